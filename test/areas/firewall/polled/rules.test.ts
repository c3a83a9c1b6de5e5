import { describe, expect, it, onTestFinished } from 'vitest';
import { day } from '@/lib/util/time';
import { withoutAdditions } from '@/lib/core/model';
import { firewallPolicyModel } from '@/lib/areas/firewall/model/policy-model';
import { firewallRuleModel } from '@/lib/areas/firewall/model/rule-model';
import { queryReach } from '@/lib/areas/firewall/reach-queries';
import { createMute } from '@/lib/evaluate/mutes';
import { downloadFirewallRules } from '@/lib/areas/firewall/rule-queries';
import { logEdit } from '@/lib/simulator/model/activity';
import { addProject, apis } from '@/lib/simulator/model/cloud';
import { errors } from '@/lib/simulator/model/errors';
import {
  autopilotCluster,
  firewall,
  gkeRules,
  instance,
  logged,
  policyRule,
  tcp,
} from '@/lib/simulator/model/resources';
import { callsAbout, smallCloud } from '@/test/support/cloud';
import { advance, polled } from '@/test/support/plumbline';

const firewallFindings = async (plumbline) =>
  (await plumbline.findings()).filter(({ check }) => check.startsWith('firewall'));

function sharedVpc() {
  const { cloud, app: host } = smallCloud();
  const service = addProject(cloud, 'service', {
    parent: 'organizations/1',
    apis: apis('compute', 'container'),
  });
  service.instances = [instance('service', 'web-1', { ip: '10.10.0.9', tags: ['web'], host: 'app' })];
  host.serviceProjects = [service.number];
  host.firewalls = [firewall('app', 'web', { allowed: tcp(80), targetTags: ['web'] })];
  return { cloud, host, service };
}

describe('Shared VPC', () => {
  it("judges the host's rules by its service projects' workloads, in the same poll", async () => {
    const { cloud, host, service } = sharedVpc();
    const plumbline = await polled(cloud);
    expect((await plumbline.rules('app')).web.targeting).toBe('matches');

    service.instances = [];
    service.clusters = [autopilotCluster('app', 'pay')];
    await plumbline.poll();
    expect(await firewallFindings(plumbline)).toMatchObject([
      { check: 'firewall.cluster-traffic-blocked', project: 'service' },
      { check: 'firewall.no-targets', project: 'app' },
    ]);
    host.firewalls = gkeRules('app', service.clusters[0]);
    await plumbline.poll();
    expect(await firewallFindings(plumbline)).toEqual([]);
  });

  it.each([
    [
      'is unreadable',
      ({ cloud, service }) => cloud.faults.push({ match: callsAbout(service), outcome: errors.denied() }),
    ],
    ['is outside the scopes', ({ service }) => (service.parent = undefined)],
    [
      'cannot be listed',
      ({ cloud }) => cloud.faults.push({ match: /getXpnResources/, outcome: errors.denied() }),
    ],
  ])('says unknown, not "nothing", when a service project %s', async (_, spoil) => {
    const world = sharedVpc();
    world.service.instances = [];
    spoil(world);
    const plumbline = await polled(world.cloud);
    expect((await plumbline.rules('app')).web).toMatchObject({ targeting: 'unknown', verdict: 'unknown' });
    expect(await firewallFindings(plumbline)).toEqual([]);
  });
});

describe('hit counts', () => {
  function measured() {
    const { cloud, app, other } = smallCloud();
    app.apis.push(...apis('firewallinsights'));
    const rule = (name, fields) =>
      firewall('app', name, { sourceRanges: ['10.0.0.0/8'], allowed: tcp(80), ...logged, ...fields });
    app.firewalls = [
      rule('busy', { targetTags: ['cloud-run'] }),
      rule('quiet'),
      rule('quiet-deny', { allowed: [], denied: tcp(23) }),
      rule('unlogged', { logConfig: {} }),
      rule('ping', { allowed: [{ IPProtocol: 'icmp' }] }),
    ];
    const hit = (daysAgo, count) =>
      app.hits.push({ rule: 'busy', at: new Date(cloud.now() - daysAgo * day - 1), count });
    return { cloud, app, other, hit };
  }
  const hitsOf = async (plumbline) =>
    Object.fromEntries(Object.values(await plumbline.rules('app')).map(({ name, hits }) => [name, hits]));

  it('keep apart hits, zero and unmeasured, grow without double counting, and are never drift', async () => {
    const { cloud, hit } = measured();
    cloud.deniedLogs.push('projects/app');
    [
      [35, 1000],
      [3, 20],
      [0, 5],
    ].forEach(([daysAgo, count]) => hit(daysAgo, count));
    const plumbline = await polled(cloud);
    expect(await hitsOf(plumbline)).toEqual({
      busy: 25,
      quiet: 0,
      'quiet-deny': 0,
      unlogged: null,
      ping: null,
    });

    hit(0, 2);
    plumbline.calls.length = 0;
    await plumbline.poll();
    expect((await hitsOf(plumbline)).busy).toBe(27);
    const asked = plumbline.calls.filter(({ path }) => path.endsWith('timeSeries'));
    expect(new Set(asked.map(({ path }) => path))).toEqual(new Set(['/v3/projects/app/timeSeries']));
    expect(
      Math.min(...asked.map(({ query }) => Date.parse(query.get('interval.startTime')))),
    ).toBeGreaterThan(Date.now() - 2 * day);
    // Its target is not visible, but it has hits.
    expect([await plumbline.changes(), await firewallFindings(plumbline)]).toEqual([[], []]);
  });

  it.each([
    ['refused', errors.denied()],
    ['missing a region', { body: { unreachable: ['europe-west1'] } }],
    ['incomplete', { body: { executionErrors: [{ code: 14 }] } }],
  ])('are not zero when the reply is %s', async (_, outcome) => {
    const { cloud } = measured();
    cloud.faults.push({ match: /timeSeries/, outcome });
    const plumbline = await polled(cloud);
    expect([(await hitsOf(plumbline)).quiet, await firewallFindings(plumbline)]).toEqual([null, []]);
  });

  it('make an allow rule unused only after 30 days of known logging', async () => {
    const { cloud, app, hit } = measured();
    cloud.faults.push({ match: /entries:list/, outcome: errors.denied() });
    const plumbline = await polled(cloud, { PLUMBLINE_POLL_INTERVAL: '7d' }, { scheduled: false });
    const pollAfter = async (days) => {
      advance(cloud, days * day);
      hit(0, 1);
      await plumbline.poll();
      return (await plumbline.findings({ check: 'firewall.unused' })).map(({ title }) => title);
    };
    app.firewalls[3].logConfig = { enable: true };
    expect([await pollAfter(15), await pollAfter(14), await pollAfter(2)]).toEqual([
      [],
      [],
      ['quiet has had no hit for 30 days'],
    ]);
  });

  it('need not wait where the log shows no edit of the rule for 30 days', async () => {
    const { cloud, app } = measured();
    logEdit(
      cloud,
      app,
      { principal: 'a@example.com' },
      'v1.compute.firewalls.patch',
      'global/firewalls/busy',
      new Date(Date.now() - 9 * day),
    );
    expect(await (await polled(cloud)).findings({ check: 'firewall.unused' })).toMatchObject([
      { title: 'quiet has had no hit for 30 days', baseline: true },
    ]);
  });

  const unused = async (plumbline) =>
    (await plumbline.findings({ check: 'firewall.unused' }))
      .map(({ resource, stale }) => resource.split('/').pop() + (stale ? ' (stale)' : ''))
      .sort();
  const weekly = (cloud) => polled(cloud, { PLUMBLINE_POLL_INTERVAL: '7d' }, { scheduled: false });
  async function unusedAfter(plumbline, days) {
    advance(plumbline.cloud, days * day);
    await plumbline.poll();
    return unused(plumbline);
  }

  it('are unmeasured with the Firewall Insights API off, unless the project has some series', async () => {
    const { cloud, app } = measured();
    app.apis.pop();
    const plumbline = await polled(cloud);
    expect([(await plumbline.rules('app')).quiet, await unused(plumbline)]).toMatchObject([
      { hits: null, unmeasured: 'the Firewall Insights API is off' },
      [],
    ]);
    app.hits.push({ rule: 'since-deleted', at: new Date(cloud.now() - 1), count: 1 });
    await plumbline.poll();
    expect([(await hitsOf(plumbline)).quiet, await unused(plumbline)]).toEqual([0, ['busy', 'quiet']]);
  });

  it('count from when that API is turned on, and stop when it is turned off', async () => {
    const { cloud, app, hit } = measured();
    const api = app.apis.pop();
    const plumbline = await weekly(cloud);
    app.apis.push(api);
    expect([await unusedAfter(plumbline, 1), await unusedAfter(plumbline, 15)]).toEqual([[], []]);
    hit(0, 1);
    expect([await unusedAfter(plumbline, 14), await unusedAfter(plumbline, 2)]).toEqual([[], ['quiet']]);
    app.apis.pop();
    expect([await unusedAfter(plumbline, 1), (await hitsOf(plumbline)).quiet]).toEqual([[], null]);
  });

  it("leave out the series of other projects in a project's metrics scope", async () => {
    const { cloud, app, other } = measured();
    app.monitors = [other.id];
    other.hits.push({ rule: 'quiet', at: new Date(cloud.now() - day), count: 9 });
    expect((await hitsOf(await polled(cloud))).quiet).toBe(0);
  });

  it('are unmeasured for a quiet egress rule, even beside VMs', async () => {
    const { cloud, app } = measured();
    const egress = (name, targetTags) =>
      firewall('app', name, { direction: 'EGRESS', allowed: tcp(443), targetTags, ...logged });
    app.firewalls = [egress('cloud-run', ['run']), egress('everyone')];
    const plumbline = await polled(cloud);
    expect([await hitsOf(plumbline), await unused(plumbline)]).toEqual([
      { 'cloud-run': null, everyone: null },
      [],
    ]);
  });

  it.each([
    ['the rule', (app) => (app.firewalls.at(-1).targetTags = ['gke-pay-1a2b3c4d-node'])],
    ['the cluster', (app) => (app.clusters[0].nodePoolAutoConfig = { networkTags: { tags: ['gke-pay'] } })],
  ])('start their 30 days anew when a tag is mended on %s', async (_, mend) => {
    const { cloud, app } = measured();
    app.apis.push(...apis('container'));
    app.clusters = [autopilotCluster('app', 'pay', { id: '1a2b3c4d' })];
    app.firewalls = [firewall('app', 'r', { allowed: tcp(80), targetTags: ['gke-pay'], ...logged })];
    const plumbline = await weekly(cloud);
    for (const days of [16, 16]) await unusedAfter(plumbline, days);
    mend(app);
    const seen = [];
    for (const days of [1, 15, 14, 2]) seen.push(await unusedAfter(plumbline, days));
    expect(seen).toEqual([[], [], [], ['r']]);
  });

  it.each([
    ['ends when logging is turned off', { logConfig: {} }, []],
    ['ends when the rule matches something else', { allowed: tcp(81) }, []],
    ['outlasts a new description', { description: 'Ask Pat' }, ['quiet']],
  ])('give a finding that %s', async (_, edit, left) => {
    const { cloud, app } = measured();
    app.firewalls = [app.firewalls[1]];
    const plumbline = await weekly(cloud);
    expect([await unusedAfter(plumbline, 16), await unusedAfter(plumbline, 16)]).toEqual([
      ['quiet'],
      ['quiet'],
    ]);
    Object.assign(app.firewalls[0], edit);
    expect(await unusedAfter(plumbline, 1)).toEqual(left);
  });

  it('do not count time in which Plumbline was not running', async () => {
    const { cloud } = measured();
    cloud.faults.push({ match: /entries:list/, outcome: errors.denied() });
    const plumbline = await polled(cloud);
    advance(cloud, 40 * day);
    await plumbline.poll();
    expect(await plumbline.findings({ check: 'firewall.unused' })).toEqual([]);
  });
});

describe('firewall policies', () => {
  it('are read only where there is a network, show drift, and can shadow a rule', async () => {
    const { cloud, app, other } = smallCloud();
    other.apis.push(...apis('compute'));
    app.firewallPolicies = [{ name: '1', displayName: 'org', type: 'HIERARCHY', rules: [] }];
    const plumbline = await polled(cloud);
    expect(
      plumbline.calls
        .map(({ path }) => path)
        .filter((path) => path.endsWith('getEffectiveFirewalls'))
        .sort(),
    ).toEqual([
      '/compute/v1/projects/app/global/networks/main/getEffectiveFirewalls',
      '/compute/v1/projects/app/regions/europe-west1/firewallPolicies/getEffectiveFirewalls',
    ]);
    app.firewallPolicies[0].rules.push(policyRule(10, 'deny', { srcIpRanges: ['0.0.0.0/0'] }, 'tcp', '22'));
    await plumbline.poll();
    expect(await plumbline.changes()).toMatchObject([
      {
        kind: 'firewall-policy',
        summary: expect.stringContaining('org rule 10 added (deny tcp/22 from 0.0.0.0/0)'),
      },
    ]);
    expect(await firewallFindings(plumbline)).toMatchObject([
      { title: "ssh is overruled by org's policy rule 10" },
    ]);

    cloud.faults.push({ match: /getEffectiveFirewalls/, outcome: errors.denied() });
    await plumbline.poll();
    expect(await firewallFindings(plumbline)).toMatchObject([{ check: 'firewall.shadowed', stale: true }]);
  });
});

it('exports text that a spreadsheet will not run', async () => {
  const { cloud, app } = smallCloud();
  app.firewalls[0].targetTags = ['=cmd|"x"'];
  const { context } = await polled(cloud);
  expect(await (await downloadFirewallRules(context, {})).text()).toContain(`,"'=cmd|""x""",`);
});

it("exports as candidates for removal neither GKE's rules, nor muted ones, nor what Cloud Run may use", async () => {
  const { cloud, app } = smallCloud();
  const stray = (name, fields) => firewall('app', name, { allowed: tcp(80), targetTags: [name], ...fields });
  app.firewalls = [
    stray('old'),
    stray('kept'),
    stray('gke-pay-99999999-vms'),
    stray('run', { direction: 'EGRESS' }),
  ];
  const plumbline = await polled(cloud);
  const findings = await firewallFindings(plumbline);
  expect(findings).toHaveLength(4);
  await createMute(plumbline.context, {
    findingId: findings.find(({ resource }) => resource.endsWith('kept')).id,
    reason: 'For the batch workers',
    expiresAt: new Date(Date.now() + day),
  });
  const csv = await (await downloadFirewallRules(plumbline.context, { verdict: 'removal-candidate' })).text();
  expect(csv.trim().split('\n').slice(1)).toEqual([expect.stringMatching(/^"?app"?,"?old"?,/)]);
});

it('finds the ends of a connection by their bare names, and asks which where several fit', async () => {
  const { cloud, host, service } = sharedVpc();
  host.instances.push(instance('app', 'twin', { ip: '10.0.0.7' }));
  service.instances.push(instance('service', 'twin', { ip: '10.0.0.8', host: 'app' }));
  const { context } = await polled(cloud);
  const ask = (source, target) => queryReach(context, { source, target, protocol: 'tcp', port: 80 });
  expect(await ask('app/twin', ' web-1 ')).toMatchObject({
    outcome: 'allow',
    target: 'projects/service/zones/europe-west1-b/instances/web-1',
  });
  const which = /^Which twin .* projects\/app\/.*\/twin and projects\/service\/.*\/twin/;
  await expect(ask('twin', 'web-1')).rejects.toThrow(which);
  await expect(ask('vm-1', 'twin')).rejects.toThrow(which);
  for (const name of ['%', 'web_1', 'eb-1', '\\'])
    await expect(ask('vm-1', name)).rejects.toMatchObject({ status: 404 });
});

it('shows nothing new after an upgrade from the release that dropped unknown fields, and then sees them', async () => {
  const { cloud, app } = smallCloud();
  const rule = {
    ...policyRule(10, 'deny', { srcIpRanges: ['0.0.0.0/0'] }, 'tcp', '23'),
    enableLogging: true,
    description: 'Telnet',
    mode: 'A',
  };
  app.firewallPolicies = [{ name: '1', shortName: 'org', type: 'HIERARCHY', rules: [rule] }];
  app.firewalls[0].mode = 'A';
  app.firewalls.push(
    firewall('app', 'plain', { allowed: tcp(80) }),
    firewall('app', 'no-tunnel', { direction: 'EGRESS', denied: tcp(8132) }),
  );
  app.apis.push(...apis('container'));
  app.clusters = [autopilotCluster('app', 'pay')];
  app.subnetworks = [{ name: 'main', ipCidrRange: '10.10.0.0/20' }];
  app.firewalls.push(...gkeRules('app', app.clusters[0]));

  const models = [firewallRuleModel, firewallPolicyModel].map((model) => [model, { ...model }]);
  const upgrade = () => models.forEach(([model, current]) => Object.assign(model, current));
  onTestFinished(upgrade);
  for (const [model, current] of models)
    Object.assign(model, {
      additions: [],
      parse: (wire) => withoutAdditions(current, current.parse(wire), 0),
    });
  const plumbline = await polled(cloud);
  // That release kept no fingerprints, and did not know the port.
  await plumbline.db.$executeRaw`UPDATE "Read" SET fingerprint = NULL`;
  await plumbline.db.$executeRaw`DELETE FROM "Finding" WHERE "check" = 'firewall.cluster-traffic-blocked'`;
  await plumbline.db
    .$executeRaw`UPDATE "Evaluator" SET digest = '', checks = array_replace(checks, 'firewall.cluster-traffic-blocked@3', 'firewall.cluster-traffic-blocked')`;

  upgrade();
  await plumbline.poll();
  expect([await plumbline.changes(), await firewallFindings(plumbline)]).toMatchObject([
    [],
    [{ check: 'firewall.cluster-traffic-blocked', baseline: true }],
  ]);

  rule.mode = app.firewalls[0].mode = app.firewalls[1].mode = 'B';
  await plumbline.poll();
  expect((await plumbline.changes()).map(({ summary }) => summary).sort()).toEqual([
    'Firewall policies on main: org rule 10 mode A → B',
    'Firewall rule plain: mode none → B',
    'Firewall rule ssh: mode A → B',
  ]);
  expect((await plumbline.rules('app')).ssh).toMatchObject({
    verdict: 'not-understood',
    notes: ['cannot evaluate the field mode'],
  });
});
