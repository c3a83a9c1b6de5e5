import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { findProject } from '@/lib/simulator/model/cloud';
import { firewall, tcp } from '@/lib/simulator/model/resources';
import { guardedServer } from '@/test/support/guarded-server';
import { plannedCloud } from '@/test/support/planned-cloud';
import { planOf } from '@/test/support/plans';
import { runCommand, scratchFolder } from '@/test/support/process';
import { realTerraform, terraformPrefix } from '@/test/support/real-terraform';
import { grant, openPorts, pull } from '@/test/support/reviews';

const member = 'user:ana@example.com';
const configuration = `
resource "google_compute_firewall" "bastion" {
  project       = "host"
  name          = "bastion"
  network       = "main"
  source_ranges = ["0.0.0.0/0"]
  allow {
    protocol = "tcp"
    ports    = ["22"]
  }
}

resource "google_project_iam_member" "ana" {
  project = "sandbox"
  role    = "roles/browser"
  member  = "${member}"
}
`;

/** What Terraform would plan and write for that configuration. */
const standIn = (cloud) => ({
  plan: () =>
    JSON.stringify(planOf(openPorts('bastion', [22]), grant('ana', 'sandbox', 'roles/browser', member))),
  apply() {
    findProject(cloud, 'host').firewalls.push(
      firewall('host', 'bastion', { sourceRanges: ['0.0.0.0/0'], allowed: tcp(22) }),
    );
    findProject(cloud, 'sandbox').policy = { bindings: [{ role: 'roles/browser', members: [member] }] };
  },
});

const [planner, terraformFor] = terraformPrefix
  ? ['Terraform', realTerraform]
  : ['a stand-in for Terraform', standIn];

it(`blocks, approves, applies and confirms a plan, with the client and ${planner}`, async () => {
  const cloud = plannedCloud();
  const [{ url, env }, terraform] = await Promise.all([guardedServer(cloud), terraformFor(cloud)]);
  const tokenOf = async (role) =>
    (await runCommand(['token', 'create', '--role', role, '--name', role], env)).stdout.trim();
  const [pipeline, admin, plan] = await Promise.all([
    tokenOf('ci'),
    tokenOf('admin'),
    terraform.plan(configuration),
  ]);
  const bin = join(scratchFolder(), 'plumbline-plan.mjs');
  writeFileSync(bin, await (await fetch(`${url}/plumbline-plan.mjs`)).text());
  const check = (format) =>
    runCommand(
      ['-', '--server', url, '--record', '--link', pull(1), format],
      { PLUMBLINE_TOKEN: pipeline },
      { bin, input: plan },
    );
  const approve = (id) =>
    runCommand(['approve', id, '--reason', 'For the audit', '--server', url, '--token', admin]);
  const ask = async (path, method) =>
    (await fetch(`${url}/api/v1${path}`, { method, headers: { authorization: `Bearer ${admin}` } })).json();

  const blocked = await check('--json');
  const { id, blockers } = JSON.parse(blocked.stdout);
  expect([blocked.code, blockers]).toMatchObject([2, [{ addresses: ['google_compute_firewall.bastion'] }]]);

  expect(await approve('0123456789abcdef')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('There is no review'),
  });
  expect(await approve(id)).toMatchObject({ code: 0 });
  expect(await check('--markdown')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/Approved by token admin.*For the audit/),
  });

  await terraform.apply();
  const poll = await ask('/polls', 'POST');
  await vi.waitFor(async () => expect((await ask(`/polls/${poll.id}`)).state).toBe('done'), {
    timeout: 60_000,
  });

  const confirmed = { link: pull(1), verdict: 'approved', outcome: 'applied' };
  expect((await ask('/reviews')).items).toMatchObject([confirmed, confirmed]);
  const foretold = { review: { link: pull(1) }, summary: expect.not.stringContaining('blocked') };
  expect((await ask('/changes')).items).toMatchObject([foretold, foretold]);
  expect((await ask('/findings?check=firewall.open-to-internet')).items).toMatchObject([
    { approval: { reason: 'For the audit' } },
  ]);
});
