import { expect, it } from 'vitest';
import { runTrial } from '@/lib/areas/own/trial';
import { adoptRules } from '@/lib/evaluate/marks';
import { excerptOf } from '@/lib/plans/excerpt/excerpt';
import { rehearse } from '@/lib/platform/db/client';
import { queryChecks, queryFinding } from '@/lib/queries/findings';
import { queryFixes } from '@/lib/queries/fixes';
import { firewall, instance, tcp } from '@/lib/simulator/model/resources';
import { smallCloud } from '@/test/support/cloud';
import { configure } from '@/test/support/config';
import { reviewStored } from '@/test/support/plans';
import { polled } from '@/test/support/plumbline';

const scopes = { PLUMBLINE_SCOPES: 'organizations/1' };
const publicIp = {
  id: 'own.no-public-ip',
  kind: 'instance',
  label: 'env=prod',
  when: 'resource.interfaces.exists(i, i.external)',
  severity: 'high',
  title: 'A production VM has an outside address',
  remedy: 'Remove the address.',
};
const costCenter = {
  id: 'own.cost-center',
  kind: 'project',
  when: "!('cost-center' in project.labels)",
  severity: 'low',
  title: 'No cost center',
};

function exposed(name) {
  const vm = instance('app', name, { ip: '10.0.0.9' });
  vm.networkInterfaces[0].accessConfigs = [{ type: 'ONE_TO_ONE_NAT' }];
  return vm;
}

const endings = async (plumbline, check) =>
  (await plumbline.findings({ check, state: 'resolved' }))
    .map(({ resource, resolution }) => `${resource.split('/').at(-1)} ${resolution}`)
    .sort();

it('opens a finding on a VM, blocks a plan that makes another, and says why each ended', async () => {
  const { cloud, app } = smallCloud();
  app.labels = { env: 'prod' };
  app.instances = ['mended', 'deleted'].map(exposed);
  const plumbline = await polled(cloud, scopes);
  const { context } = plumbline;
  const check = publicIp.id;

  expect(await runTrial(context, publicIp)).toMatchObject({
    projects: 1,
    resources: 2,
    matchCount: 2,
    unknownCount: 0,
  });
  const failing = { ...publicIp, id: 'own.failing', when: "resource.labels.team == 'pay'" };
  const dry = await configure(plumbline, { checks: [publicIp, costCenter, failing] }, { dryRun: true });
  expect(dry).toMatchObject({
    openCount: 4,
    warnings: [expect.stringContaining('checks[2]: gives no answer for 2 resources')],
  });
  expect(await plumbline.findings({ check })).toEqual([]);

  const mutes = [{ check: costCenter.id, project: 'other', reason: 'Soon', expiresAt: '2099-01-01' }];
  await configure(plumbline, { checks: [publicIp, costCenter], mutes });
  expect(await plumbline.findings({ check: costCenter.id })).toMatchObject([{ resource: 'projects/app' }]);
  expect((await queryChecks(context, {})).items).toContainEqual(
    expect.objectContaining({ id: check, findings: 2 }),
  );
  expect((await queryFixes(context, { limit: 100 })).items).toContainEqual(
    expect.objectContaining({ title: 'Remove the address', findings: 2 }),
  );

  const after = {
    project: 'app',
    name: 'new',
    zone: 'europe-west1-b',
    network_interface: [{ network: 'main', access_config: [{}] }],
  };
  const change = {
    address: 'vm',
    mode: 'managed',
    type: 'google_compute_instance',
    name: 'vm',
    change: { actions: ['create'], after },
  };
  const review = await reviewStored(
    context,
    excerptOf({ format_version: '1.2', resource_changes: [change] }),
  );
  expect(review.blockers).toMatchObject([
    { type: 'finding', checks: [check], title: `${publicIp.title} (in app)` },
  ]);

  app.instances = [instance('app', 'mended', { ip: '10.0.0.9' }), exposed('later')];
  await plumbline.poll();
  const [later] = await plumbline.findings({ check });
  expect(later).toMatchObject({ resource: expect.stringMatching(/later$/), baseline: false });

  await configure(plumbline, {});
  expect(await endings(plumbline, check)).toEqual(['deleted gone', 'later rules', 'mended fixed']);
  expect((await queryFinding(context, { id: later.id })).explanation[0]).toBe(
    `VM later matches: ${publicIp.when}`,
  );
});

it('judges only its own checks again when nothing else in the file has changed', async () => {
  const plumbline = await polled(smallCloud().cloud, scopes);
  const { db, context } = plumbline;
  const marked = (body) =>
    rehearse(db, async (tx) => {
      await tx.mark.deleteMany();
      await tx.config.create({ data: { version: 9, body, appliedBy: 'a test', appliedAt: new Date() } });
      await adoptRules(tx, context.settings);
      return (await tx.mark.findMany({ distinct: 'facts' })).map(({ facts }) => facts);
    });
  expect(await marked({ checks: [costCenter] })).toEqual(['own-checks']);
  expect((await marked({ checks: [costCenter], trustedDomains: ['example.com'] })).length).toBeGreaterThan(1);
});

it("changes a built-in check's severity, turns it off, and brings it back", async () => {
  const { cloud, app } = smallCloud();
  app.firewalls.push(
    firewall('app', 'idle', { sourceRanges: ['10.0.0.0/8'], allowed: tcp(80), targetTags: ['none'] }),
  );
  const plumbline = await polled(cloud, scopes);
  const check = 'firewall.no-targets';
  const [usual] = await plumbline.findings({ check });
  const override = (severity) =>
    configure(plumbline, { overrides: [{ check, folder: 'folders/2', severity, reason: 'Agreed' }] });

  await override('critical');
  expect(await plumbline.findings({ check })).toMatchObject([{ id: usual.id, severity: 'critical' }]);
  expect(await override('off')).toMatchObject({ closeCount: 1 });
  const [ended] = await plumbline.findings({ check, state: 'resolved' });
  expect(ended.resolution).toBe('rules');
  expect(ended.explanation).toContainEqual(
    expect.stringMatching(/turns firewall.no-targets off for .*folders\/2.*: Agreed/),
  );
  await configure(plumbline, {});
  expect(await plumbline.findings({ check })).toMatchObject([
    { severity: usual.severity, evidence: usual.evidence },
  ]);
});
