import { describe, expect, it } from 'vitest';
import { queryFirewallOrder } from '@/lib/areas/firewall/order-queries';
import { queryFirewallPolicies, queryFirewallPolicy } from '@/lib/areas/firewall/policy-queries';
import { logEntry } from '@/lib/simulator/model/activity';
import { addProject, apis } from '@/lib/simulator/model/cloud';
import { errors } from '@/lib/simulator/model/errors';
import { firewall, instance, logged, policyRule, region, tcp } from '@/lib/simulator/model/resources';
import { day } from '@/lib/util/time';
import { smallCloud } from '@/test/support/cloud';
import { advance, polled } from '@/test/support/plumbline';
import { addWebhook, allSent } from '@/test/support/receiver';

const policy = 'locations/global/firewallPolicies/77';
const from = (range) => ({ srcIpRanges: [range] });
const counted = (...rule) => ({ ...policyRule(...rule), enableLogging: true });

function withNetwork(cloud, id, parent) {
  return addProject(cloud, id, {
    parent,
    apis: apis('compute', 'firewallinsights'),
    firewalls: [firewall(id, 'web', { sourceRanges: ['10.0.0.0/8'], allowed: tcp(80) })],
    instances: [instance(id, `${id}-vm`, { ip: '10.0.0.3' })],
  });
}

/** The folder's policy applies to app and shop, and not to lab. Rule 10 has hits in both, 20 in shop, and 30 none. */
function world() {
  const { cloud, folder, app } = smallCloud();
  app.apis.push(...apis('firewallinsights'));
  const [shop, lab] = [withNetwork(cloud, 'shop', folder.name), withNetwork(cloud, 'lab', 'organizations/1')];
  const rules = [10, 20, 30].map((priority) =>
    counted(priority, 'allow', from(`192.168.${priority}.0/24`), 'tcp'),
  );
  folder.firewallPolicy = { name: '77', shortName: 'team', rules };
  const hit = (project, priority, count, rule = '77') =>
    project.hits.push({ rule, priority, count, at: new Date(cloud.now() - 2 * day) });
  [
    [app, 10, 5],
    [shop, 10, 7],
    [shop, 20, 1],
  ].forEach((each) => hit(...each));
  return { cloud, folder, app, shop, lab, rules, hit };
}

const findingsOf = async (plumbline) =>
  (await plumbline.findings()).filter(({ check }) => /^(firewall|access)/.test(check));
const details = (plumbline, resource = policy) => queryFirewallPolicy(plumbline.context, { resource });
const hitsOf = async (...policy) => (await details(...policy)).rules.map(({ hits }) => hits);
const hitCalls = ({ calls }) => calls.filter(({ query }) => query.get('filter')?.includes('/all/'));

describe.each(['api', 'assets'])("a folder's policy, read from %s", (source) => {
  it('has its hits summed, one finding for each fault, and a history with who made it', async () => {
    const { cloud, folder, shop, rules, hit } = world();
    const plumbline = await polled(cloud, { PLUMBLINE_SOURCE: source });
    const webhook = await addWebhook(plumbline.context);
    expect(await hitsOf(plumbline)).toEqual([12, 1, 0]);
    expect(new Set(hitCalls(plumbline).map(({ path }) => path.split('/')[3]))).toEqual(
      new Set(['app', 'shop']),
    );
    const [unused, ...others] = await findingsOf(plumbline);
    expect([unused, others]).toMatchObject([
      { check: 'firewall.unused', project: null, resource: `${policy}/rules/30`, baseline: true },
      [],
    ]);
    expect(unused.fix.steps[1].code).toBe(
      'gcloud compute firewall-policies rules update 30 --firewall-policy=77 --disabled',
    );
    expect(await details(plumbline)).toMatchObject({
      under: folder.name,
      rules: [{}, {}, { findingId: unused.id }],
    });
    expect(await plumbline.findings({ folder: folder.name, check: unused.check })).toHaveLength(1);

    // Nothing has changed, so with Asset Inventory the policies are not read again. Their hits are.
    shop.hits.push({ rule: '77', priority: 20, count: 2, at: cloud.now() });
    await plumbline.poll();
    await allSent(plumbline);
    expect([await hitsOf(plumbline), await plumbline.changes(), webhook.requests]).toEqual([
      [12, 3, 0],
      [],
      [],
    ]);

    rules.push(
      policyRule(40, 'allow', from('0.0.0.0/0'), 'tcp', '5432'),
      policyRule(50, 'deny', from('192.168.10.9'), 'tcp'),
    );
    hit(shop, 30, 1);
    shop.hits.at(-1).at = cloud.now();
    const edit = { methodName: 'beta.compute.firewallPolicies.addRule', resourceName: policy };
    logEntry(cloud, folder, { principal: 'kim@example.com' }, edit);
    logEntry(cloud, folder, { principal: 'lee@example.com' }, { ...edit, resourceName: `${policy}7` });
    await plumbline.poll();
    expect(await findingsOf(plumbline)).toMatchObject([
      {
        severity: 'high',
        baseline: false,
        title: "team's policy rule 50 is overruled by team's policy rule 10",
      },
      {
        baseline: false,
        title: "team's policy rule 40 opens PostgreSQL on vm-1 and shop-vm to the internet",
      },
    ]);
    expect((await details(plumbline)).changes).toMatchObject([
      {
        summary: expect.stringMatching(/^team rule 40 added/),
        candidates: [{ principal: 'kim@example.com', link: expect.stringContaining('?folder=2') }],
      },
    ]);
    const byActor = async (actor) =>
      (await plumbline.changes({ actor })).map(({ project }) => project).sort();
    expect([await byActor('kim@example.com'), await byActor('lee@example.com')]).toEqual([
      ['app', 'shop'],
      [],
    ]);

    delete folder.firewallPolicy;
    await plumbline.poll();
    expect([
      await findingsOf(plumbline),
      (await queryFirewallPolicies(plumbline.context, { limit: 9 })).items,
    ]).toEqual([[], []]);
  });
});

describe('a quiet hierarchical rule', () => {
  const refuse =
    (match) =>
    ({ cloud }) =>
      void cloud.faults.push({ match, outcome: errors.denied() });
  const isUnused = async (plumbline) => (await plumbline.findings({ check: 'firewall.unused' })).length > 0;

  it.each([
    [
      'the hits of one project are refused',
      refuse(/shop\/timeSeries/),
      /hit counts of shop could not be read/,
    ],
    [
      'the policies of one project are refused',
      refuse(/shop\/.*getEffective/),
      /networks of shop could not be read/,
    ],
    [
      'one project is not counted',
      ({ app }) => void Object.assign(app, { hits: [], apis: apis('compute') }),
      /Insights API is off in app/,
    ],
    [
      'one project is excluded',
      () => ({ PLUMBLINE_EXCLUDE: 'projects/shop' }),
      /part of folders\/2 is outside/,
    ],
    [
      'one project is the scope',
      () => ({ PLUMBLINE_SCOPES: 'projects/app' }),
      /part of folders\/2 is outside/,
    ],
  ])('is unmeasured when %s', async (_, spoil, reason) => {
    const spoiled = world();
    const plumbline = await polled(spoiled.cloud, spoil(spoiled));
    expect([await isUnused(plumbline), (await details(plumbline)).rules[2]]).toMatchObject([
      false,
      { hits: null, unmeasured: expect.stringMatching(reason) },
    ]);
  });

  it('is unused whatever becomes of a project that it cannot apply to, and stale when one beneath goes dark', async () => {
    const { cloud } = world();
    withNetwork(cloud, 'dark', 'organizations/1');
    refuse(/projects\/dark\//)({ cloud });
    const plumbline = await polled(cloud);
    expect(await plumbline.findings({ check: 'firewall.unused' })).toMatchObject([{ stale: false }]);
    refuse(/shop\/timeSeries/)({ cloud });
    await plumbline.poll();
    expect(await plumbline.findings({ check: 'firewall.unused' })).toMatchObject([{ stale: true }]);
  });

  it('waits 30 days after an edit that only the log shows, and starts anew when it matches something else', async () => {
    const { cloud, folder, rules } = world();
    rules.splice(0, 2);
    const edit = { methodName: 'v1.compute.firewallPolicies.patchRule', resourceName: policy };
    logEntry(cloud, folder, { principal: 'kim@example.com' }, edit, new Date(Date.now() - 20 * day));
    const plumbline = await polled(cloud, { PLUMBLINE_POLL_INTERVAL: '7d' }, { scheduled: false });
    const after = async (days) => (advance(cloud, days * day), await plumbline.poll(), isUnused(plumbline));
    expect([await isUnused(plumbline), await after(11)]).toEqual([false, true]);
    rules[0].match.srcIpRanges = ['192.168.31.0/24'];
    expect(await after(1)).toBe(false);
  });
});

it("keeps the VPC rules' counts, and stays quiet, where Google does not serve the policies' metric", async () => {
  const { cloud, app } = world();
  Object.assign(app.firewalls[0], logged);
  app.hits.push({ rule: 'ssh', count: 4, at: new Date(cloud.now() - 1) });
  const plumbline = await polled(cloud);
  // Both kinds keep their counts in one table.
  await plumbline.poll();
  expect([(await plumbline.rules('app')).ssh.hits, await hitsOf(plumbline)]).toEqual([4, [12, 1, 0]]);
  cloud.faults.push({ match: /all(\/|%2F)firewall_hit_count/, outcome: errors.notFound() });
  await plumbline.poll();
  expect([(await plumbline.rules('app')).ssh.hits, await hitsOf(plumbline)]).toEqual([4, [12, 1, null]]);
  expect(await findingsOf(plumbline)).toMatchObject([{ check: 'firewall.unused', stale: true }]);
  expect(await plumbline.projects({ show: 'unreadable' })).toEqual([]);
});

it("judges a project's own policies there, and shows them in Google's order", async () => {
  const { cloud, app, hit, rules } = world();
  rules.forEach((rule) => delete rule.enableLogging);
  app.firewallPolicies = [
    { name: 'edge', type: 'NETWORK', rules: [policyRule(1, 'deny', from('10.1.0.0/16'), 'tcp', '22')] },
    {
      name: 'edge',
      type: 'NETWORK_REGIONAL',
      region,
      rules: [2, 3].map((at) => counted(at, 'allow', from(`172.16.${at}.0/24`))),
    },
  ];
  app.firewallPolicies.reverse();
  hit(app, 2, 9, 'edge');
  const plumbline = await polled(cloud);
  const [global, regional] = ['global', `regions/${region}`].map(
    (place) => `projects/app/${place}/firewallPolicies/edge`,
  );
  expect(await findingsOf(plumbline)).toMatchObject([
    {
      project: 'app',
      resource: `${global}/rules/1`,
      title: "edge's policy rule 1 is overruled by ssh at 1000",
    },
    { project: 'app', resource: `${regional}/rules/3`, check: 'firewall.unused' },
  ]);
  expect([
    await hitsOf(plumbline, regional),
    new Set(hitCalls(plumbline).map(({ path }) => path)).size,
  ]).toEqual([[9, 0], 1]);
  const order = async (input) =>
    (await queryFirewallOrder(plumbline.context, { project: 'app', network: 'main', ...input })).layers.map(
      ({ type, rules }) => `${type} ${rules.map(({ priority }) => priority)}`,
    );
  expect(await order()).toEqual(['HIERARCHY 10,20,30', 'VPC 1000', 'NETWORK 1']);
  await expect(order({ network: 'mian' })).rejects.toMatchObject({ status: 404 });
  const listed = async (project) =>
    (await queryFirewallPolicies(plumbline.context, { project, limit: 9 })).items.map(
      ({ resource }) => resource,
    );
  expect([await listed('app'), await listed('shop'), await listed('lab')]).toEqual([
    [policy, global, regional],
    [policy],
    [],
  ]);

  app.policyOrder = 'BEFORE_CLASSIC_FIREWALL';
  app.firewallPolicies[0].rules.pop();
  const resourceName = regional.replace('app', app.number);
  logEntry(
    cloud,
    app,
    { principal: 'kim@example.com' },
    { methodName: 'v1.compute.regionNetworkFirewallPolicies.removeRule', resourceName },
  );
  await plumbline.poll();
  expect(await order({ region })).toEqual([
    'HIERARCHY 10,20,30',
    'NETWORK 1',
    'NETWORK_REGIONAL 2',
    'VPC 1000',
  ]);
  expect([await findingsOf(plumbline), (await details(plumbline, regional)).changes]).toMatchObject([
    [],
    [{ actor: { principal: 'kim@example.com' } }],
  ]);
});
