import { describe, expect, it } from 'vitest';
import { groupProblems } from '@/lib/areas/setup/model/problems';
import { queryAccessProblems } from '@/lib/areas/setup/queries';
import { queryLogRoutes } from '@/lib/areas/logs/queries';
import { applyConfig } from '@/lib/config/apply';
import { parseConfig } from '@/lib/config/parse';
import { diagnose } from '@/lib/polls/diagnose';
import { queryFixes } from '@/lib/queries/fixes';
import { logEntry } from '@/lib/simulator/model/activity';
import { addProject, apis } from '@/lib/simulator/model/cloud';
import { errors } from '@/lib/simulator/model/errors';
import { bucketDestination } from '@/lib/simulator/model/log-routing';
import { assetsOf } from '@/lib/simulator/routes/assets';
import { connectGoogle } from '@/lib/sources/google/connect';
import { day } from '@/lib/util/time';
import { callsAbout, fullAuditLogs, smallCloud } from '@/test/support/cloud';
import { importInto, lines } from '@/test/support/imports';
import { advance, polled, startPlumbline } from '@/test/support/plumbline';

const dataAccess = 'log_id("cloudaudit.googleapis.com/data_access")';
const disabledDefault = { name: '_Default', disabled: true };
const configCalls = /\/v2\/.*\/(sinks|buckets)\?/;

/** Every log is on, and the project `logs` has a locked bucket that nothing is sent to yet. */
function loggedCloud() {
  const parts = smallCloud();
  parts.organization.policy.auditConfigs = fullAuditLogs();
  const vault = { name: 'vault', retentionDays: 400, locked: true };
  const logs = addProject(parts.cloud, 'logs', { parent: parts.organization.name, logBuckets: [vault] });
  const toVault = { name: 'audit', filter: dataAccess, destination: bucketDestination(logs, 'vault') };
  return { ...parts, logs, vault, toVault };
}

async function routes({ context }, project, at) {
  const { services } = await queryLogRoutes(context, { project, at });
  return Object.fromEntries(services.map((route) => [route.service.split('.')[0], route]));
}
const logFindings = async (plumbline) =>
  (await plumbline.findings()).filter(({ check }) => check.startsWith('logs.'));
const logFixes = async ({ context }) =>
  (await queryFixes(context, { limit: 100 })).items.filter(({ checks }) => checks[0].startsWith('logs.'));
const requireDays = ({ context, cloud }, retention) =>
  applyConfig(context, parseConfig(Buffer.from(JSON.stringify({ retention }))), { at: cloud.now() });

describe.each(['api', 'assets'])('with %s as the source', (source) => {
  const start = (cloud, more) => polled(cloud, { PLUMBLINE_SOURCE: source, ...more });

  it("keeps a plain project's logs for 30 days, for two calls or none", async () => {
    const plumbline = await start(loggedCloud().cloud);
    expect((await routes(plumbline, 'app')).storage).toMatchObject({
      ...{ state: 'kept', retentionDays: 30, locked: false },
      sinks: ['projects/app/sinks/_Default'],
    });
    expect(await logFindings(plumbline)).toEqual([]);
    const calls = plumbline.calls.filter(({ path }) =>
      /^\/v2\/projects\/app\/|\/other\/timeSeries/.test(path),
    );
    expect(calls).toHaveLength(source === 'api' ? 2 : 0);
  });

  it("says what an organization's sink loses, who changed it, and gives one fix", async () => {
    const { cloud, organization, app, other, toVault } = loggedCloud();
    const sink = { ...toVault, includeChildren: true };
    organization.sinks = [sink];
    app.sinks = other.sinks = [disabledDefault];
    const plumbline = await start(cloud);
    expect((await routes(plumbline, 'other')).pubsub).toMatchObject({
      state: 'kept',
      retentionDays: 400,
      locked: true,
    });

    sink.filter = " LOG_ID('cloudaudit.googleapis.com/data_access') -- for the auditors";
    await plumbline.poll();
    expect(await plumbline.changes()).toEqual([]);

    const before = cloud.now();
    sink.exclusions = [{ name: 'costly', filter: 'protoPayload.serviceName:("storage" OR "pubsub")' }];
    logEntry(
      cloud,
      organization,
      { principal: 'kim@example.com' },
      {
        methodName: 'google.logging.v2.ConfigServiceV2.UpdateSink',
        serviceName: 'logging.googleapis.com',
        resourceName: 'organizations/1/sinks/audit',
      },
    );
    await plumbline.poll();
    expect(await plumbline.changes()).toMatchObject([
      {
        ...{ kind: 'log-sink', resource: 'organizations/1/sinks/audit', severity: 'high' },
        summary: expect.stringContaining('Data Access logs of 2 projects are no longer kept'),
        actor: { principal: 'kim@example.com' },
      },
    ]);
    expect(await routes(plumbline, 'app')).toMatchObject({
      storage: { state: 'dropped', sinks: [] },
      compute: { state: 'kept' },
    });
    expect((await routes(plumbline, 'app', before)).storage.state).toBe('kept');
    const [fix, ...more] = await logFixes(plumbline);
    expect(more).toEqual([]);
    expect(fix).toMatchObject({ target: 'organizations/1', findings: 2, projects: 2 });
    expect(fix.fix.steps[0].code).toBe(
      'gcloud logging sinks update audit --organization=1 --remove-exclusions=costly',
    );

    sink.exclusions[0].disabled = true;
    await plumbline.poll();
    expect(await logFindings(plumbline)).toEqual([]);
    expect((await plumbline.changes())[0].severity).toBe('low');
  });

  it('sees a sink above the scopes, and knows nothing of a bucket outside them', async () => {
    const { cloud, organization, app, toVault } = loggedCloud();
    organization.sinks = [{ ...toVault, includeChildren: true }];
    app.sinks = [disabledDefault];
    const plumbline = await start(cloud, { PLUMBLINE_SCOPES: 'folders/2' });
    expect((await routes(plumbline, 'app')).storage).toMatchObject({
      state: 'unknown',
      sinks: ['organizations/1/sinks/audit'],
    });
    expect(await logFindings(plumbline)).toEqual([]);
  });
});

it('follows an intercepting sink through a second project to a bucket in a third, and judges again when that changes', async () => {
  const { cloud, folder, other, vault, toVault } = loggedCloud();
  const destination = `logging.googleapis.com/${other.name}`;
  folder.sinks = [{ name: 'central', destination, includeChildren: true, interceptChildren: true }];
  other.sinks = [
    { name: '_Default', exclusions: [{ name: 'foreign', filter: '-source(projects/other)' }] },
    toVault,
  ];
  vault.locked = false;
  const plumbline = await polled(cloud);
  await requireDays(plumbline, [{ folder: folder.name, days: 365 }]);
  expect((await routes(plumbline, 'app')).storage).toMatchObject({
    ...{ state: 'kept', retentionDays: 400, requiredDays: 365 },
    sinks: ['folders/2/sinks/central', 'projects/other/sinks/audit'],
  });
  expect(await logFindings(plumbline)).toEqual([]);

  vault.retentionDays = 90;
  await plumbline.poll();
  expect((await plumbline.changes())[0]).toMatchObject({
    ...{ kind: 'log-bucket', severity: 'medium' },
    summary: expect.stringContaining('Data Access logs of 1 project are now kept for 90 days, down from 400'),
  });
  expect(await logFixes(plumbline)).toMatchObject([
    { checks: ['logs.short-retention'], target: 'projects/logs', findings: 2 },
  ]);

  vault.lifecycleState = 'DELETE_REQUESTED';
  await plumbline.poll();
  expect(
    (await logFindings(plumbline))
      .map(({ check, project, resource }) => `${check} ${project} ${resource}`)
      .sort(),
  ).toEqual([
    'logs.not-routed app compute.googleapis.com',
    'logs.not-routed app storage.googleapis.com',
    'logs.sink-failing other projects/other/sinks/audit',
  ]);
  for (const { fix } of await logFixes(plumbline))
    expect(fix.steps[0].code).toBe('gcloud logging buckets undelete vault --location=global --project=logs');
});

it('makes one fix of the same edit in many projects, and finds nothing where a log is off or is exported', async () => {
  const { cloud, organization, folder, app, other } = loggedCloud();
  [folder.policy, organization.policy] = [organization.policy, {}];
  const sibling = addProject(cloud, 'sibling', { parent: folder.name, apis: apis('pubsub') });
  const shipper = addProject(cloud, 'shipper', { parent: folder.name, apis: apis('pubsub') });
  app.sinks = other.sinks = sibling.sinks = [disabledDefault];
  shipper.sinks = [
    disabledDefault,
    { name: 'siem', destination: 'pubsub.googleapis.com/projects/logs/topics/siem' },
  ];
  const plumbline = await polled(cloud);
  await requireDays(plumbline, [{ days: 365 }]);
  expect((await routes(plumbline, 'other')).pubsub).toMatchObject({ state: 'dropped', switchedOn: false });
  expect((await routes(plumbline, 'shipper')).pubsub).toMatchObject({
    state: 'exported',
    retentionDays: null,
  });
  expect(await logFixes(plumbline)).toMatchObject([
    { title: 'Enable the _Default sink', target: null, findings: 3, projects: 2 },
  ]);
});

it('reports the errors of sinks that carry audit logs, until they have stopped for a day', async () => {
  const { cloud, organization, app, other, toVault } = loggedCloud();
  const failure = (sink) => ({ sink, code: 'permission_denied', at: cloud.now() });
  const archive = 'storage.googleapis.com/archive';
  organization.sinks = [{ ...toVault, includeChildren: true }];
  organization.sinkErrors = [failure('audit')];
  app.sinks = [
    { name: 'all', destination: archive },
    { name: 'web', destination: archive, filter: 'log_id("requests")' },
  ];
  app.sinkErrors = [failure('all'), failure('web')];
  other.sinks = [disabledDefault];
  const plumbline = await polled(cloud);
  const failing = async () => (await logFindings(plumbline)).map(({ resource }) => resource).sort();
  expect(await failing()).toEqual(['organizations/1/sinks/audit', 'projects/app/sinks/all']);
  expect((await routes(plumbline, 'other')).pubsub.state).toBe('unknown');

  advance(cloud, 2 * day);
  await plumbline.poll();
  expect(await failing()).toEqual([]);
  expect((await routes(plumbline, 'other')).pubsub.state).toBe('kept');
  expect(await plumbline.changes()).toEqual([]);
});

it.each([
  ['403', errors.denied()],
  ['404', errors.notFound()],
])('gives one finding, and no unreadable project, where sinks and buckets answer %s', async (_, outcome) => {
  const { cloud, app } = loggedCloud();
  app.sinks = [disabledDefault];
  cloud.faults.push({ match: configCalls, outcome });
  const plumbline = await polled(cloud);
  const access = async () =>
    (await plumbline.findings()).filter(({ check }) => /^(access|logs)\./.test(check));
  const [finding, ...others] = await access();
  expect(others).toEqual([]);
  expect(finding).toMatchObject({ check: 'access.missing-permissions', project: null });
  expect(finding.title).toContain('logging.buckets.list and logging.sinks.list');
  expect(finding.fix.steps[0].code).toMatch(/^gcloud organizations add-iam-policy-binding 1 [^\n]+$/);
  expect(await plumbline.projects({ show: 'unreadable' })).toEqual([]);
  expect(Object.values((await plumbline.project('app')).reads).filter(({ cause }) => cause)).toEqual([]);
  expect((await queryAccessProblems(plumbline.context)).items).toMatchObject([
    { optional: true, fix: { steps: finding.fix.steps } },
  ]);
  expect((await routes(plumbline, 'app')).storage.state).toBe('unknown');

  cloud.faults = [];
  await plumbline.poll();
  expect((await access()).map(({ check }) => check)).toEqual(['logs.not-routed', 'logs.not-routed']);
  expect(await plumbline.changes()).toEqual([]);
  expect(await plumbline.db.finding.count({ where: { baseline: false } })).toBe(0);

  cloud.faults.push({ match: configCalls, outcome });
  await plumbline.poll();
  expect(await logFindings(plumbline)).toMatchObject([{ stale: true }, { stale: true }]);
});

it('routes by imported files, and knows nothing while they lack sinks', async () => {
  const { cloud, organization, app, toVault } = loggedCloud();
  organization.sinks = [{ ...toVault, includeChildren: true, filter: 'protoPayload.serviceName:compute' }];
  app.sinks = [disabledDefault];
  const plumbline = await startPlumbline(cloud);
  const assets = ['RESOURCE', 'IAM_POLICY'].flatMap((type) => assetsOf(cloud, organization.name, type));
  await importInto(plumbline, lines(assets.filter(({ assetType }) => !assetType.startsWith('logging.'))));
  expect((await routes(plumbline, 'app')).storage.state).toBe('unknown');
  expect((await plumbline.findings()).filter(({ check }) => /^(access|logs)\./.test(check))).toEqual([]);

  await importInto(plumbline, lines(assets));
  expect(await routes(plumbline, 'app')).toMatchObject({
    compute: { state: 'kept', retentionDays: 400, locked: true },
    storage: { state: 'dropped' },
  });
  expect(await logFindings(plumbline)).toHaveLength(1);
  expect(await plumbline.changes()).toEqual([]);
});

it('weighs a change that was made while sinks could not be read, and one that comes with a new bucket', async () => {
  const { cloud, organization, app, other, logs, toVault } = loggedCloud();
  const sink = { ...toVault, includeChildren: true, filter: 'protoPayload.serviceName:pubsub' };
  [organization.sinks, other.sinks] = [[sink], [disabledDefault]];
  const plumbline = await polled(cloud);
  cloud.faults.push({ match: /projects\/app\/(sinks|locations)/, outcome: errors.denied() });
  await plumbline.poll();
  const { failures } = await diagnose(
    {
      settings: plumbline.settings,
      now: cloud.now,
      google: connectGoogle(plumbline.settings.google, new AbortController().signal),
    },
    () => undefined,
  );
  expect(groupProblems(failures)[0].fix.notes[0]).toContain('logging.buckets.list and logging.sinks.list');

  cloud.faults = [];
  app.sinks = [disabledDefault];
  logs.logBuckets.push({ name: 'next', retentionDays: 400, locked: true });
  sink.destination = bucketDestination(logs, 'next');
  await plumbline.poll();
  const changes = await plumbline.changes({ kind: 'log-sink' });
  expect(Object.fromEntries(changes.map(({ resource, severity }) => [resource, severity]))).toEqual({
    'projects/app/sinks/_Default': 'high',
    'organizations/1/sinks/audit': 'medium',
  });
  expect((await logFindings(plumbline)).map(({ project }) => project)).toEqual(['app', 'app']);
});

it.each([
  ['the project', ({ app }) => callsAbout(app)],
  ["its folder's policy", () => /folders\/2:getIamPolicy/],
])('does not know whether a log is on while %s is unreadable', async (_, callsOf) => {
  const parts = smallCloud();
  const plumbline = await polled(parts.cloud);
  const states = async () =>
    new Set(Object.values(await routes(plumbline, 'app')).map((route) => route.switchedOn));
  expect(await states()).toEqual(new Set([false]));
  parts.cloud.faults.push({ match: callsOf(parts), outcome: errors.denied() });
  await plumbline.poll();
  expect(await states()).toEqual(new Set([null]));
});
