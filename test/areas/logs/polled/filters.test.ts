import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { queryLogRoutes } from '@/lib/areas/logs/queries';
import { queryFixes } from '@/lib/queries/fixes';
import { addProject, apis } from '@/lib/simulator/model/cloud';
import { bucketDestination } from '@/lib/simulator/model/log-routing';
import { assetsOf } from '@/lib/simulator/routes/assets';
import { fullAuditLogs, smallCloud } from '@/test/support/cloud';
import { configure } from '@/test/support/config';
import { importInto, lines } from '@/test/support/imports';
import { reviewOf } from '@/test/support/plans';
import { polled, startPlumbline } from '@/test/support/plumbline';
import { describeWithShared, sharedJson, sharedPath } from '@/test/support/shared';

function loggedCloud() {
  const parts = smallCloud();
  parts.organization.policy.auditConfigs = fullAuditLogs();
  return parts;
}

const excluding = (...filters) => ({
  name: '_Default',
  exclusions: filters.map((filter, index) => ({ name: `out-${index}`, filter })),
});

async function statesIn({ context }, project) {
  const { services } = await queryLogRoutes(context, { project });
  return Object.fromEntries(services.map(({ service, state }) => [service.split('.')[0], state]));
}

const logFindings = async (plumbline) =>
  (await plumbline.findings()).filter(({ check }) => check.startsWith('logs.'));

it('blames the exclusion that loses most of a required log, and ends the finding once that is removed', async () => {
  const { cloud, app } = loggedCloud();
  const plumbline = await polled(cloud);
  await configure(plumbline, { audit: [{ services: ['storage.googleapis.com'], logTypes: ['DATA_READ'] }] });
  app.sinks = [excluding('resource.labels.bucket_name="cache"', 'severity<ERROR sample(insertId, 0.9)')];
  await plumbline.poll();
  expect(await logFindings(plumbline)).toMatchObject([
    { check: 'logs.partly-kept', project: 'app', resource: 'storage.googleapis.com', severity: 'high' },
  ]);
  expect(await plumbline.changes()).toMatchObject([
    { severity: 'high', summary: expect.stringContaining('now lose most of their entries') },
  ]);
  const { items } = await queryFixes(plumbline.context, { limit: 100 });
  expect(items.find(({ checks }) => checks.includes('logs.partly-kept')).fix.steps[0].code).toBe(
    'gcloud logging sinks update _Default --project=app --remove-exclusions=out-1',
  );

  app.sinks[0].exclusions.pop();
  await plumbline.poll();
  expect(await logFindings(plumbline)).toEqual([]);
  expect(await statesIn(plumbline, 'app')).toEqual({ compute: 'kept', storage: 'partly-kept' });
});

it("counts Kubernetes API calls as part of GKE's log", async () => {
  const { cloud, folder } = loggedCloud();
  const project = addProject(cloud, 'gke', { parent: folder.name, apis: apis('container', 'storage') });
  project.sinks = [excluding('protoPayload.serviceName="k8s.io"')];
  const plumbline = await polled(cloud);
  expect(await statesIn(plumbline, 'gke')).toEqual({ container: 'partly-kept', storage: 'kept' });
});

it("names only the projects that lose by an edit of the organization's sink", async () => {
  const { cloud, organization, folder } = loggedCloud();
  const logs = addProject(cloud, 'logs', { parent: folder.name, logBuckets: [{ name: 'vault' }] });
  const sinksOf = { bare: [{ name: '_Default', disabled: true }], plain: [] };
  for (const [name, sinks] of Object.entries(sinksOf))
    for (const id of [`${name}-1`, `${name}-2`, `${name}-3`])
      addProject(cloud, id, { parent: folder.name, apis: apis('storage'), sinks });
  const filter = 'resource.labels.project_id!="bare-3"';
  const sink = { name: 'all', filter, includeChildren: true, destination: bucketDestination(logs, 'vault') };
  organization.sinks = [sink];
  const plumbline = await polled(cloud);
  sink.disabled = true;
  await plumbline.poll();
  const [{ summary }] = await plumbline.changes();
  expect(summary).toContain('Data Access logs of 2 projects are no longer kept');
});

describeWithShared('filters from incidents', () => {
  it('give their states and findings in an imported estate', async () => {
    const rows = sharedJson('incidents/filters.json');
    const { cloud, organization, folder } = loggedCloud();
    for (const [index, { only, exclude }] of rows.entries()) {
      const id = `case-${index}`;
      const filter = (only ?? exclude).replace('PROJECT', id);
      const sinks = [only ? { name: '_Default', filter } : excluding(filter)];
      addProject(cloud, id, { parent: folder.name, apis: apis('cloudkms', 'storage'), sinks });
    }
    const plumbline = await startPlumbline(cloud);
    const assets = ['RESOURCE', 'IAM_POLICY'].flatMap((type) => assetsOf(cloud, organization.name, type));
    await importInto(plumbline, lines(assets));
    const findings = await logFindings(plumbline);
    for (const [index, { only, exclude, opens, ...states }] of rows.entries()) {
      const id = `case-${index}`;
      const checks = findings.filter(({ project }) => project === id).map(({ check }) => check);
      const expected = Object.values(states).flatMap((state) =>
        state === 'dropped' ? 'logs.not-routed' : (opens ?? []),
      );
      expect([await statesIn(plumbline, id), checks], only ?? exclude).toEqual([states, expected]);
    }
  });

  it('block the plan that drops successful calls, and pass those that drop containers or debugging', async () => {
    const plumbline = await startPlumbline(smallCloud().cloud);
    const files = ['incidents/shop.jsonl', 'modules/world/roles.jsonl'];
    await importInto(plumbline, ...files.map((file) => readFileSync(sharedPath(file))));
    const review = (name) => reviewOf(plumbline, sharedJson(`incidents/exclude-${name}.plan.json`));
    for (const name of ['containers', 'debug'])
      expect(await review(name)).toMatchObject({ risky: false, opens: [], undecided: [] });
    const { risky, opens } = await review('info');
    expect(risky).toBe(true);
    expect(new Set(opens.map(({ check, project }) => `${check} ${project}`))).toEqual(
      new Set(['logs.partly-kept pay-prod']),
    );
  });
});
