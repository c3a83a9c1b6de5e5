import { describe, expect, it } from 'vitest';
import { queryLogRoutes } from '@/lib/areas/logs/queries';
import { createCompany, organization as company } from '@/lib/simulator/demo/company';
import { story } from '@/lib/simulator/demo/story';
import { grant, revoke } from '@/lib/simulator/model/activity';
import { grantClusterAgents, sinkWriter } from '@/lib/simulator/model/agents';
import { apis } from '@/lib/simulator/model/cloud';
import { errors } from '@/lib/simulator/model/errors';
import { bucketDestination } from '@/lib/simulator/model/log-routing';
import { writeResourcePolicy } from '@/lib/simulator/model/resource-policies';
import { autopilotCluster } from '@/lib/simulator/model/resources';
import { assetsOf } from '@/lib/simulator/routes/assets';
import { smallCloud } from '@/test/support/cloud';
import { configure } from '@/test/support/config';
import { runGcloud } from '@/test/support/gcloud';
import { importInto, lines } from '@/test/support/imports';
import { advance, polled, startPlumbline } from '@/test/support/plumbline';
import { addWebhook, allSent } from '@/test/support/receiver';

const day = 86_400_000;
const kim = { principal: 'kim@example.com' };
const only = (role, member) => ({ bindings: [{ role, members: [member] }] });
const refuseInventory = { match: /\/assets\?/, outcome: errors.denied() };

function world() {
  const made = smallCloud();
  made.organization.displayName = 'example.com';
  return made;
}

const found = (plumbline, check) => plumbline.findings({ check });
const applyFix = (cloud, { fix }) => runGcloud(cloud, fix.steps.find(({ tool }) => tool === 'gcloud').code);

describe('roles', () => {
  it('are listed once a day if predefined, and for a project only once it grants one of its own', async () => {
    const { cloud, app } = world();
    cloud.roles['projects/app/roles/deploy'] = ['run.services.update'];
    grant('projects/app/roles/deploy', 'group:ops@example.com')(app.policy);
    const plumbline = await polled(cloud);
    const listed = () =>
      plumbline.calls.splice(0).flatMap(({ path }) => (path.endsWith('/roles') ? path : []));
    const custom = ['/v1/organizations/1/roles', '/v1/projects/app/roles'];
    expect(listed().sort()).toEqual([...custom, '/v1/roles']);
    await plumbline.poll();
    expect(listed().sort()).toEqual(custom);

    cloud.roles['roles/viewer'].push('run.services.get');
    advance(cloud, day + 1000);
    await plumbline.poll();
    const where = { resource: 'organizations/1/predefined/roles/viewer' };
    expect([await plumbline.db.version.count({ where }), await plumbline.changes()]).toEqual([2, []]);
  });

  it('that gain a permission are a change for their holders, and can open a finding', async () => {
    const { cloud, folder } = world();
    const role = 'organizations/1/roles/helper';
    cloud.roles[role] = ['resourcemanager.projects.get'];
    grant(role, 'user:sam@example.com')(folder.policy);
    const plumbline = await polled(cloud);
    expect(await found(plumbline, 'iam.escalation')).toEqual([]);
    cloud.roles[role].push('resourcemanager.projects.setIamPolicy');
    await plumbline.poll();
    expect(await plumbline.changes()).toMatchObject([
      { resource: role, severity: 'high', summary: expect.stringContaining('to user:sam@example.com') },
    ]);
    expect(await found(plumbline, 'iam.escalation')).toMatchObject([
      { resource: 'folders/2', baseline: false },
    ]);
  });
});

describe.each(['api', 'assets'])("resources' policies, with %s", (source) => {
  it('show in Changes with their author, weighed by who gains what', async () => {
    const { cloud, app } = world();
    const account = 'serviceAccounts/deployer@app.iam.gserviceaccount.com';
    app.iamPolicies = { 'buckets/exports': only('roles/storage.objectViewer', 'group:ops@example.com') };
    const plumbline = await polled(cloud, { PLUMBLINE_SOURCE: source });
    advance(cloud, 60_000);
    const write = (path, ...given) => writeResourcePolicy(cloud, app, path, kim, grant(...given));
    write('buckets/exports', 'roles/storage.objectViewer', 'allUsers');
    write(account, 'roles/iam.serviceAccountTokenCreator', 'group:ops@example.com');
    write('secrets/key', 'roles/secretmanager.secretAccessor', 'user:lee@partner.example');
    await plumbline.poll();
    const changes = await plumbline.changes({ kind: 'resource-policy' });
    expect(
      changes.map(({ resource, severity, actor }) => [resource, severity, actor?.principal]).sort(),
    ).toEqual([
      ['projects/app/buckets/exports', 'critical', kim.principal],
      ['projects/app/secrets/key', 'high', kim.principal],
      [`projects/app/${account}`, 'medium', kim.principal],
    ]);

    const [open] = await found(plumbline, 'iam.public-member');
    applyFix(cloud, open);
    await plumbline.poll();
    expect(await found(plumbline, 'iam.public-member')).toEqual([]);
    expect(app.iamPolicies['buckets/exports'].bindings.flatMap(({ members }) => members)).toEqual([
      'group:ops@example.com',
    ]);
  });
});

it('imports the policies of resources, and roles from a file of their own', async () => {
  const { cloud, app, folder } = world();
  const account = 'serviceAccounts/deployer@app.iam.gserviceaccount.com';
  app.iamPolicies = { [account]: only('roles/iam.serviceAccountUser', 'user:lee@partner.example') };
  grant('roles/builder', 'user:sam@example.com')(folder.policy);
  const plumbline = await startPlumbline(cloud);
  await importInto(
    plumbline,
    ...['RESOURCE', 'IAM_POLICY'].map((type) => lines(assetsOf(cloud, 'organizations/1', type))),
  );
  expect(await found(plumbline, 'iam.outside-member')).toMatchObject([
    { resource: `projects/app/${account}` },
  ]);
  expect(await found(plumbline, 'iam.escalation')).toEqual([]);
  for (const name of ['roles/builder', 'roles/other'])
    await importInto(plumbline, lines([{ name, includedPermissions: ['cloudbuild.builds.create'] }]));
  expect(await found(plumbline, 'iam.escalation')).toMatchObject([{ resource: 'folders/2', stale: false }]);
});

describe('an outsider', () => {
  it('is one until its domain is trusted or its grant approved', async () => {
    const { cloud, app } = world();
    for (const member of ['user:a@partner.example', 'user:b@other.example', 'user:c@example.com'])
      grant('roles/viewer', member)(app.policy);
    const plumbline = await polled(cloud);
    expect(await found(plumbline, 'iam.outside-member')).toHaveLength(2);
    await configure(plumbline, {
      trustedDomains: ['Partner.example'],
      approvedGrants: [
        { member: 'user:B@other.example', role: 'roles/viewer', project: 'app', reason: 'Auditor' },
      ],
    });
    await plumbline.poll();
    expect(await plumbline.findings({ check: 'iam.outside-member', state: 'resolved' })).toMatchObject([
      { resolution: 'rules' },
      { resolution: 'rules' },
    ]);
  });

  it.each([
    ['organizations/1', ['etl@vendor']],
    ['folders/2', []],
  ])('that is a service account is proved so only by the whole organization: %s', async (scope, expected) => {
    const { cloud, app } = world();
    for (const name of ['etl@vendor', 'etl@other'])
      grant('roles/viewer', `serviceAccount:${name}.iam.gserviceaccount.com`)(app.policy);
    const plumbline = await polled(cloud, { PLUMBLINE_SCOPES: scope });
    const titles = (await found(plumbline, 'iam.outside-member')).map(
      ({ title }) => /etl@\w+/.exec(title)[0],
    );
    expect(titles).toEqual(expected);
  });
});

describe("a sink's writer", () => {
  const exports = [
    ['storage.googleapis.com/audit', 'buckets/audit', 'roles/storage.objectCreator'],
    ['pubsub.googleapis.com/projects/app/topics/audit', 'topics/audit', 'roles/pubsub.publisher'],
    ['bigquery.googleapis.com/projects/app/datasets/audit', 'datasets/audit', 'roles/bigquery.dataEditor'],
  ];

  it.each([
    ['listed', []],
    ['read one by one', [refuseInventory]],
  ])('needs a grant on what it exports to, or above, where policies are %s', async (_, faults) => {
    const { cloud, app, other, folder } = world();
    const writerIdentity = sinkWriter(other);
    cloud.faults = faults;
    other.sinks = exports.map(([destination], index) => ({
      name: `out-${index}`,
      destination,
      writerIdentity,
    }));
    app.iamPolicies = Object.fromEntries(exports.map(([, path, role]) => [path, only(role, writerIdentity)]));
    const plumbline = await polled(cloud);
    expect(await found(plumbline, 'logs.writer-unauthorized')).toEqual([]);

    for (const [, path] of exports) app.iamPolicies[path] = only('roles/browser', writerIdentity);
    await plumbline.poll();
    expect(await found(plumbline, 'logs.writer-unauthorized')).toHaveLength(3);

    for (const [, , role] of exports) grant(role, writerIdentity)(folder.policy);
    await plumbline.poll();
    expect(await found(plumbline, 'logs.writer-unauthorized')).toEqual([]);
  });

  it('keeps no log once it provably cannot write to its bucket', async () => {
    const { cloud, app, other, folder } = world();
    const writerIdentity = sinkWriter(folder);
    other.logBuckets = [{ name: 'audit', retentionDays: 400 }];
    folder.sinks = [
      {
        name: 'audit',
        destination: bucketDestination(other, 'audit'),
        includeChildren: true,
        writerIdentity,
      },
    ];
    app.sinks = [{ name: '_Default', disabled: true }];
    grant('roles/logging.bucketWriter', writerIdentity)(other.policy);
    const plumbline = await polled(cloud);
    const state = async () => (await queryLogRoutes(plumbline.context, { project: 'app' })).services[0].state;
    expect(await state()).toBe('kept');

    revoke('roles/logging.bucketWriter', writerIdentity)(other.policy);
    await plumbline.poll();
    const findings = await found(plumbline, 'logs.writer-unauthorized');
    expect([await state(), findings]).toMatchObject(['dropped', [{ resource: 'folders/2/sinks/audit' }]]);

    applyFix(cloud, findings[0]);
    await plumbline.poll();
    expect([await state(), await found(plumbline, 'logs.writer-unauthorized')]).toEqual(['kept', []]);
  });

  it('that the demo cuts off is mended by its fix', async () => {
    const cloud = createCompany();
    for (const chapter of story) chapter.act?.(cloud);
    cloud.entries = [];
    const plumbline = await polled(cloud, { PLUMBLINE_SCOPES: company });
    const findings = await found(plumbline, 'logs.writer-unauthorized');
    expect(findings).toMatchObject([{ resource: `${company}/sinks/activity-to-siem` }]);
    expect(await found(plumbline, 'iam.agent-missing-role')).toEqual([]);
    applyFix(cloud, findings[0]);
    await plumbline.poll();
    expect(await found(plumbline, 'logs.writer-unauthorized')).toEqual([]);
  });
});

it.each([
  ['listed', []],
  ['read one by one', [refuseInventory]],
])("counts an agent's grant on a shared subnet, where policies are %s", async (_, faults) => {
  const { cloud, app: host, other } = world();
  cloud.faults = faults;
  other.apis.push(...apis('compute', 'container'));
  other.clusters = [autopilotCluster('app', 'pay')];
  grantClusterAgents(cloud);
  const onSubnet = host.policy.bindings.filter(({ role }) => role === 'roles/compute.networkUser');
  host.policy.bindings = host.policy.bindings.filter((binding) => !onSubnet.includes(binding));
  host.iamPolicies = { 'regions/europe-west1/subnetworks/main': { bindings: onSubnet } };
  const plumbline = await polled(cloud);
  expect(await found(plumbline, 'iam.agent-missing-role')).toEqual([]);

  onSubnet.pop();
  host.policy.bindings = [];
  other.policy.bindings.shift();
  await plumbline.poll();
  const findings = await found(plumbline, 'iam.agent-missing-role');
  expect(findings.map(({ title }) => /roles\/\S+/.exec(title)[0]).sort()).toEqual([
    'roles/compute.networkUser',
    'roles/container.hostServiceAgentUser',
    'roles/container.serviceAgent',
  ]);
  for (const finding of findings.filter(({ resource }) => !resource.includes('subnetworks')))
    applyFix(cloud, finding);
  await plumbline.poll();
  expect(await found(plumbline, 'iam.agent-missing-role')).toHaveLength(1);
});

it('names the permissions that it lacks in one finding, and announces nothing old once it has them', async () => {
  const { cloud, app, organization } = world();
  const writerIdentity = sinkWriter(organization);
  app.iamPolicies = { 'buckets/site': only('roles/storage.objectViewer', 'allUsers') };
  organization.sinks = [
    { name: 'out', destination: 'pubsub.googleapis.com/projects/app/topics/t', writerIdentity },
  ];
  cloud.faults = [
    { match: /\/assets\?/, outcome: errors.serviceDisabled('cloudasset.googleapis.com', '555') },
    { match: /\/roles\?|topics/, outcome: errors.denied() },
  ];
  const plumbline = await polled(cloud);
  const aboutAccess = async () =>
    (await plumbline.findings()).filter(({ check }) => /^(access|iam|logs)\./.test(check));
  const [lack, ...others] = await aboutAccess();
  expect([lack.title, others]).toEqual([expect.stringMatching(/listIamPolicy.*iam\.roles\.list/), []]);
  expect(JSON.stringify(lack.fix)).toMatch(
    /organizations add-iam-policy-binding 1 .*services enable cloudasset/,
  );

  const webhook = await addWebhook(plumbline.context);
  cloud.faults = [];
  await plumbline.poll();
  await allSent(plumbline);
  expect((await aboutAccess()).map(({ check, baseline }) => [check, baseline]).sort()).toEqual([
    ['iam.public-member', true],
    ['logs.writer-unauthorized', true],
  ]);
  expect(webhook.requests.flatMap(({ body }) => [...body.data.changes, ...body.data.opened])).toEqual([]);
});
