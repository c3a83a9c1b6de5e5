import { expect, it } from 'vitest';
import { saveBaseline } from '@/lib/areas/drift/baselines';
import { declaredResources } from '@/lib/areas/drift/declared-state';
import { worstFirst } from '@/lib/core/severity';
import { addContainer, addProject, apis } from '@/lib/simulator/model/cloud';
import { bucketDestination } from '@/lib/simulator/model/log-routing';
import { backendService, firewall, policyRule, securityPolicy, tcp } from '@/lib/simulator/model/resources';
import { fullAuditLogs, smallCloud } from '@/test/support/cloud';
import { routingKey, startPagerDuty } from '@/test/support/pagerduty';
import { polled } from '@/test/support/plumbline';
import { addWebhook, allSent } from '@/test/support/receiver';

const internet = ['0.0.0.0/0'];

/** Polls, and gives the severities of the new changes and of the open findings of a check, by their resources' names. */
async function weighed(plumbline, check) {
  const known = (await plumbline.changes()).length;
  await plumbline.poll();
  const changes = await plumbline.changes();
  const byName = (items) =>
    Object.fromEntries(items.map(({ resource, severity }) => [resource.split('/').pop(), severity]));
  return [byName(changes.slice(0, changes.length - known)), byName(await plumbline.findings({ check }))];
}

function withPublicVm() {
  const parts = smallCloud();
  const [vm] = parts.app.instances;
  const outside = structuredClone({ ...vm, name: 'vm-2', tags: { items: ['public'] } });
  outside.networkInterfaces[0].accessConfigs = [{ natIP: '34.1.2.3' }];
  vm.tags = { items: ['private'] };
  parts.app.instances.push(outside);
  return parts;
}

it('gives a rule that opens SSH the severity of its finding', async () => {
  const { cloud, app } = withPublicVm();
  const plumbline = await polled(cloud);
  const open = (name, port = 22) =>
    firewall('app', name, { sourceRanges: internet, targetTags: [name], allowed: tcp(port) });
  app.firewalls.push(open('public'), open('private'), open('nobody'), open('web', 443));
  const expected = { public: 'critical', private: 'medium', nobody: 'low' };
  expect(await weighed(plumbline, 'firewall.open-to-internet')).toEqual([
    { ...expected, web: 'medium' },
    expected,
  ]);

  app.firewalls.find(({ name }) => name === 'nobody').targetTags.push('public');
  expect(await weighed(plumbline, 'firewall.open-to-internet')).toEqual([
    { nobody: 'critical' },
    { ...expected, nobody: 'critical' },
  ]);
});

it("weighs a folder's policy by what it opens and what it cuts", async () => {
  const { cloud, folder, organization } = withPublicVm();
  const plumbline = await polled(cloud);
  const after = () => weighed(plumbline, 'firewall.open-to-internet');
  const rules = [policyRule(1, 'deny', { srcIpRanges: ['192.168.0.0/16'] })];
  folder.firewallPolicy = { name: '11', shortName: 'base', rules };
  expect(await after()).toEqual([{ main: 'medium' }, {}]);
  rules.push(policyRule(2, 'allow', { srcIpRanges: ['10.0.0.0/8'] }, 'tcp', '5432'));
  expect(await after()).toEqual([{ main: 'medium' }, {}]);
  rules.push(policyRule(3, 'allow', { srcIpRanges: internet }, 'tcp', '3306'));
  expect(await after()).toEqual([{ main: 'critical' }, { 3: 'critical' }]);
  organization.firewallPolicy = {
    name: '12',
    shortName: 'wall',
    rules: [policyRule(1, 'deny', { srcIpRanges: internet })],
  };
  expect(await after()).toEqual([{ main: 'high' }, {}]);
});

it('gives a Cloud Armor policy that now denies everything the severity of its finding', async () => {
  const { cloud, app } = smallCloud();
  const policies = (action) => ['used', 'idle'].map((name) => securityPolicy(name, [], action));
  app.securityPolicies = policies('allow');
  app.backendServices = [backendService('app', 'web', 'used')];
  const plumbline = await polled(cloud);
  app.securityPolicies = policies('deny(403)');
  expect(await weighed(plumbline, 'armor.deny-all')).toEqual(
    Array(2).fill({ used: 'critical', idle: 'low' }),
  );
  app.securityPolicies = policies('allow');
  expect(await weighed(plumbline, 'armor.deny-all')).toEqual([{ used: 'medium', idle: 'medium' }, {}]);
});

/** A project with something for each harm to take away. */
function guardedCloud() {
  const parts = withPublicVm();
  const { app, folder } = parts;
  folder.policy = { auditConfigs: fullAuditLogs() };
  app.securityPolicies = [securityPolicy('edge', [])];
  app.backendServices = [
    backendService('app', 'web', 'edge'),
    backendService('app', 'api', 'edge'),
    { ...backendService('app', 'admin'), iap: { enabled: true } },
  ];
  const allow = (name, tag, port) =>
    firewall('app', name, { sourceRanges: internet, targetTags: [tag], allowed: tcp(port) });
  const deny = (name, port) =>
    firewall('app', name, { priority: 1, sourceRanges: internet, denied: tcp(port) });
  app.firewalls.push(
    allow('rdp', 'desktop', 3389),
    allow('redis', 'private', 6379),
    ...[allow('mysql', 'public', 3306), deny('no-mysql', 3306)],
    ...[allow('postgres', 'private', 5432), deny('no-postgres', 5432)],
  );
  return parts;
}

const named = (items, wanted) => items.find(({ name }) => name === wanted);
const exposed = 'firewall.open-to-internet';
const unprotected = 'armor.unprotected-backend';

// Each is done to the estate that the ones before it left.
const harms = [
  [
    'a VM takes the tag of an open rule',
    exposed,
    'critical',
    ({ app }) => app.instances[1].tags.items.push('desktop'),
  ],
  ['a deny rule before a private VM goes', exposed, 'medium', ({ app }) => app.firewalls.pop()],
  [
    'a deny rule before a public VM is disabled',
    exposed,
    'critical',
    ({ app }) => (named(app.firewalls, 'no-mysql').disabled = true),
  ],
  [
    'a VM gets an outside address',
    exposed,
    'critical',
    ({ app }) => (app.instances[0].networkInterfaces[0].accessConfigs = [{}]),
  ],
  [
    'a backend loses its policy',
    unprotected,
    'critical',
    ({ app }) => delete app.backendServices[0].securityPolicy,
  ],
  ['a backend leaves IAP', unprotected, 'critical', ({ app }) => delete app.backendServices[2].iap],
  [
    'a backend is made without a policy',
    unprotected,
    'medium',
    ({ app }) => app.backendServices.push(backendService('app', 'new')),
  ],
  [
    'a backend stops logging',
    'armor.unlogged-backend',
    'low',
    ({ app }) => (app.backendServices[1].logConfig = {}),
  ],
  [
    'an API that was never logged is enabled',
    'audit.missing-logs',
    'medium',
    ({ other }) => other.apis.push(...apis('cloudkms')),
  ],
  [
    'a member is exempted',
    'audit.exempted-members',
    'high',
    ({ folder }) => (folder.policy = { auditConfigs: fullAuditLogs(['user:sam@example.com']) }),
  ],
  [
    'a sink samples a log',
    'logs.partly-kept',
    'high',
    ({ app }) => (app.sinks = [{ name: '_Default', filter: 'sample(insertId, 0.1)' }]),
  ],
  [
    'a sink is disabled',
    'logs.not-routed',
    'high',
    ({ app }) => (app.sinks = [{ name: '_Default', disabled: true }]),
  ],
  [
    'a log is turned off',
    'audit.missing-logs',
    'high',
    ({ folder }) => folder.policy.auditConfigs[0].auditLogConfigs.pop(),
  ],
  [
    'a project leaves the folder that logs it',
    'audit.missing-logs',
    'high',
    ({ second, organization }) => (second.parent = organization.name),
  ],
  [
    'everyone gets a role',
    'iam.public-member',
    'critical',
    ({ app }) => (app.policy = { bindings: [{ role: 'roles/viewer', members: ['allUsers'] }] }),
  ],
];

it('gives each harm one severity, as a change and as a finding', async () => {
  const parts = guardedCloud();
  const logged = addContainer(parts.cloud, 'folders/3', { parent: parts.organization.name });
  logged.policy = { auditConfigs: fullAuditLogs() };
  const second = addProject(parts.cloud, 'second', { parent: logged.name, apis: apis('pubsub') });
  const plumbline = await polled(parts.cloud);
  const standing = ({ id, severity }) => `${id} ${severity}`;
  const worst = (items) => worstFirst(items)[0]?.severity;
  const seen = [];
  for (const [harm, check, , edit] of harms) {
    const known = (await plumbline.findings({ check })).map(standing);
    const told = (await plumbline.changes()).length;
    edit({ ...parts, second });
    await plumbline.poll();
    const changes = await plumbline.changes();
    const found = (await plumbline.findings({ check })).filter((each) => !known.includes(standing(each)));
    seen.push([harm, worst(changes.slice(0, changes.length - told)), worst(found)]);
  }
  expect(seen).toEqual(harms.map(([harm, , severity]) => [harm, severity, severity]));
});

it('rates only the change that does the harm, among many', async () => {
  const { cloud, app } = guardedCloud();
  const plumbline = await polled(cloud);
  for (let count = 0; count < 30; count++)
    app.instances.push({
      ...structuredClone(app.instances[1]),
      name: `new-${count}`,
      tags: { items: count === 17 ? ['desktop'] : [] },
    });
  await plumbline.poll();
  expect((await plumbline.changes()).filter(({ severity }) => severity !== 'low')).toMatchObject([
    { severity: 'critical', summary: expect.stringContaining('VM new-17: created') },
  ]);
});

it('rates a VM that joins a critical finding by what it adds', async () => {
  const { cloud, app } = guardedCloud();
  for (const vm of app.instances) vm.tags.items = [];
  const [inside, outside] = app.instances;
  app.instances.push({ ...outside, name: 'first', tags: { items: ['desktop'] } });
  const plumbline = await polled(cloud);
  for (const vm of [inside, outside]) vm.tags.items = ['desktop'];
  expect((await weighed(plumbline, exposed))[0]).toEqual({ 'vm-1': 'medium', 'vm-2': 'critical' });
});

it('pages once for a drift that denies everything', async () => {
  const { cloud, app } = guardedCloud();
  const plumbline = await polled(cloud);
  const rule = {
    priority: 2147483647,
    action: 'allow',
    match: [{ versioned_expr: 'SRC_IPS_V1', config: [{ src_ip_ranges: ['*'] }] }],
  };
  const type = 'google_compute_security_policy';
  const resources = [
    {
      address: `${type}.edge`,
      mode: 'managed',
      type,
      values: { project: 'app', name: 'edge', rule: [rule] },
    },
  ];
  await saveBaseline(
    plumbline,
    'main',
    declaredResources({ format_version: '1.0', values: { root_module: { resources } } }),
  );
  const pager = await startPagerDuty();
  await addWebhook(plumbline.context, {
    url: pager.url,
    format: 'pagerduty',
    token: routingKey,
    severity: 'critical',
  });
  for (const action of ['deny(403)', 'allow']) {
    app.securityPolicies = [securityPolicy('edge', [], action)];
    await plumbline.poll();
    await allSent(plumbline);
  }
  expect(await plumbline.findings({ check: 'terraform.drift', state: 'resolved' })).toHaveLength(1);
  expect(pager.events.map(({ event_action }) => event_action)).toEqual(['trigger', 'resolve']);
});

it("rates the loss of a writer's grant by the sink's finding, among many projects", async () => {
  const { cloud, organization, other } = smallCloud();
  for (let count = 0; count < 25; count++) addProject(cloud, `idle-${count}`, { parent: organization.name });
  const writerIdentity = 'serviceAccount:service-org-1@gcp-sa-logging.iam.gserviceaccount.com';
  const destination = 'pubsub.googleapis.com/projects/other/topics/siem';
  organization.sinks = [{ name: 'siem', includeChildren: true, destination, writerIdentity }];
  other.iamPolicies = {
    'topics/siem': { bindings: [{ role: 'roles/pubsub.publisher', members: [writerIdentity] }] },
  };
  const plumbline = await polled(cloud);
  other.iamPolicies['topics/siem'].bindings = [];
  const [changes, findings] = await weighed(plumbline, 'logs.writer-unauthorized');
  expect([Object.values(changes), findings]).toEqual([['high'], { siem: 'high' }]);
});

it('blames a lost log on the sinks that carried it, when many are edited at once', async () => {
  const { cloud, app, organization } = guardedCloud();
  const sink = (name, filter) => ({
    name,
    filter,
    includeChildren: true,
    destination: bucketDestination(organization, '_Default'),
  });
  app.sinks = [{ name: '_Default', disabled: true }];
  organization.sinks = [sink('audit', 'logName:"cloudaudit"'), sink('apps', 'logName:"stdout"')];
  const plumbline = await polled(cloud);
  organization.sinks = [sink('audit', 'logName:"stderr"'), sink('apps', 'logName:"syslog"')];
  expect((await weighed(plumbline, 'logs.not-routed'))[0]).toEqual({ audit: 'high', apps: 'low' });
});
