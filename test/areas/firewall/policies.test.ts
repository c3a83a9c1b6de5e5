import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { hierarchyFacts } from '@/lib/areas/firewall/checks/hierarchy-facts';
import { networkFacts } from '@/lib/areas/firewall/checks/network-facts';
import { resourceName } from '@/lib/core/model';
import { neverRead } from '@/lib/core/node';
import { emptyEstate } from '@/lib/core/overlay';
import { judge } from '@/lib/evaluate/judge';
import { firewall, instance, link, policyRule, tcp } from '@/lib/simulator/model/resources';
import { describeWithShared, recording } from '@/test/support/shared';

const host = { ...neverRead('projects/host'), state: 'ACTIVE', ancestors: ['organizations/1'] };

/** The verdicts on one network of one project, as `check name priority`. */
async function verdicts({ policies, rules = [], instances = [], order, network = 'main' }) {
  const held = {
    'firewall-policy': [{ project: 'host', network, order, firewallPolicys: policies }],
    'firewall-rule': rules,
    instance: instances,
  };
  const estate = {
    ...emptyEstate,
    allNodes: async () => [host],
    referrers: async () => [host],
    outcome: async () => ({ state: 'ok' }),
    documents: async (_, { name, model }) =>
      (held[name] ?? [])
        .map(model.parse)
        .map((body) => ({ resource: resourceName(model, host.name, body), body })),
  };
  const judged = await Promise.all(
    [hierarchyFacts, networkFacts].map((facts) => judge(estate, facts, { node: host, now: 0, rules: {} })),
  );
  const judgements = judged
    .flatMap((each) => each.judgements)
    .filter(({ check }) => /shadowed|open/.test(check.id));
  const named = (check, key) => `${check.id.slice(9)} ${key.replace(/^.*\/| rule/g, '')}`;
  const all = judgements.flatMap(({ check, violations }) =>
    violations.map((violation) => ({ check, ...violation })),
  );
  return {
    found: all.map(({ check, key, resource }) => named(check, key ?? resource)).sort(),
    unknown: judgements.flatMap(({ check, unknown }) => unknown.map((key) => named(check, key))).sort(),
    all,
  };
}

const hierarchical = (...rules) => [{ name: '1', shortName: 'org', type: 'HIERARCHY', rules }];
const anywhere = { srcIpRanges: ['0.0.0.0/0'] };
const ssh = (priority, action, match = anywhere, fields = {}) => ({
  ...policyRule(priority, action, match, 'tcp', '22'),
  ...fields,
});
const tag = [{ name: 'tagValues/5', state: 'EFFECTIVE' }];

describe("a policy's rule", () => {
  it.each([
    [
      'an address group',
      ssh(5, 'allow', { srcAddressGroups: ['partners'] }),
      ['open-to-internet', 'shadowed'],
    ],
    [
      'a target secure tag',
      ssh(5, 'allow', anywhere, { targetSecureTags: tag }),
      ['open-to-internet', 'shadowed'],
    ],
    [
      'a field that is not known',
      ssh(5, 'allow', anywhere, { onWeekdays: true }),
      ['open-to-internet', 'shadowed'],
    ],
    ['countries', ssh(5, 'allow', { srcRegionCodes: ['US'] }), ['open-to-internet']],
    ['a source secure tag', ssh(5, 'allow', { srcSecureTags: tag }, { targetSecureTags: tag }), ['shadowed']],
    [
      'an inner network context',
      ssh(5, 'allow', { ...anywhere, srcNetworkContext: 'INTRA_VPC' }),
      ['shadowed'],
    ],
  ])('with %s is no finding, and unknown where that could matter', async (_, rule, checks) => {
    const policies = hierarchical(ssh(1, 'deny', { srcIpRanges: ['10.0.0.0/8'] }), rule);
    expect(await verdicts({ policies })).toMatchObject({
      found: [],
      unknown: checks.map((check) => `${check} org 5`),
    });
  });

  it('may be shadowed by an address group, and is surely so where all that it could match is decided', async () => {
    const [group, office] = [{ srcAddressGroups: ['blocked'] }, { srcIpRanges: ['192.0.2.0/24'] }];
    expect(
      await verdicts({ policies: hierarchical(ssh(1, 'deny', group), ssh(2, 'allow', office)) }),
    ).toMatchObject({
      found: [],
      unknown: ['shadowed org 2'],
    });
    const tagged = ssh(2, 'allow', office, { targetSecureTags: tag });
    expect((await verdicts({ policies: hierarchical(ssh(1, 'deny'), tagged) })).found).toEqual([
      'shadowed org 2',
    ]);
  });

  it('is not shadowed by one that targets only the network that has been seen', async () => {
    const targetResources = [link('host', 'global/networks/main')];
    const deny = ssh(1, 'deny', anywhere, { targetResources });
    const office = (fields) => ssh(2, 'allow', { srcIpRanges: ['192.0.2.0/24'] }, fields);
    expect((await verdicts({ policies: hierarchical(deny, office()) })).found).toEqual([]);
    expect((await verdicts({ policies: hierarchical(deny, office({ targetResources })) })).found).toEqual([
      'shadowed org 2',
    ]);
  });

  it('that is open is critical for a VM with an outside address, and its fix keeps the private sources', async () => {
    const vm = instance('host', 'db', { ip: '10.0.0.2' });
    vm.networkInterfaces[0].accessConfigs = [{ natIP: '203.0.113.9' }];
    const rule = ssh(5, 'allow', { ...anywhere, srcNetworkContext: 'INTERNET' });
    const { all } = await verdicts({
      policies: [{ name: 'edge', type: 'NETWORK', rules: [rule] }],
      instances: [vm],
    });
    expect(all).toMatchObject([
      { severity: 'critical', resource: 'projects/host/global/firewallPolicies/edge/rules/5' },
    ]);
    expect(all[0].check.fix(all[0].evidence).steps[1].code).toMatch(
      /^gcloud compute network-firewall-policies rules update 5 --firewall-policy=edge --global-firewall-policy --project=host --src-ip-ranges=\S*10\.0\.0\.0\/8\S* --layer4-configs='?tcp:22/,
    );
  });
});

describe('the verdicts on all the rules of a network', () => {
  // Four quarters of the internet, three ports and three service accounts: few enough to try every packet.
  const [quarters, ports, accounts] = [
    [0, 1, 2, 3],
    [21, 22, 24],
    ['a@x.com', 'b@x.com', 'c@x.com'],
  ];
  const ruleOf = (...actions) =>
    fc.record({
      action: fc.constantFrom(...actions),
      sources: fc.constantFrom([0, 1, 2, 3], [0, 1, 2, 3], [0, 1], [2, 3], [1]),
      ports: fc.subarray(ports, { minLength: 1 }),
      accounts: fc.constantFrom([], [], [accounts[0]], accounts.slice(0, 2)),
      disabled: fc.constantFrom(false, false, false, false, true),
    });
  const policy = fc.array(ruleOf('allow', 'deny', 'goto_next'), { maxLength: 3 });
  const network = fc.record({
    org: policy,
    folder: policy,
    vpc: fc.array(ruleOf('allow', 'deny'), { maxLength: 2 }),
    own: policy,
    before: fc.boolean(),
  });

  const matches = (rule, { quarter, port, account }) =>
    !rule.disabled &&
    rule.sources.includes(quarter) &&
    rule.ports.includes(port) &&
    (!rule.accounts.length || rule.accounts.includes(account));
  const packets = quarters.flatMap((quarter) =>
    ports.flatMap((port) => accounts.map((account) => ({ quarter, port, account }))),
  );

  /** The rules that act on a packet: any that passes it on, and the one that decides it. */
  function actingOn(layers, packet) {
    const acting = [];
    for (const rules of layers) {
      const first = rules.find((rule) => matches(rule, packet));
      if (first) acting.push(first);
      if (first && first.action !== 'goto_next') break;
    }
    return acting;
  }

  function byEveryPacket(world) {
    const names = ['org', 'folder', ...(world.before ? ['own', 'vpc'] : ['vpc', 'own'])];
    const layers = names.map((name) => world[name]);
    return names.flatMap((name) =>
      world[name].flatMap((rule, index) => {
        const acts = packets.some((packet) => actingOn(layers, packet).includes(rule));
        // Another allow is a fault of its own, and no protection.
        const alone = layers.map((rules) =>
          rules.filter((other) => other === rule || other.action !== 'allow'),
        );
        const isOpen = accounts.some(
          (account) =>
            quarters.filter((quarter) => actingOn(alone, { quarter, port: 22, account }).includes(rule))
              .length >= 2,
        );
        return [
          ...(rule.disabled || acts ? [] : [`shadowed ${name} ${index}`]),
          ...(rule.action === 'allow' && isOpen ? [`open-to-internet ${name} ${index}`] : []),
        ];
      }),
    );
  }

  const ranges = ({ sources }) => sources.map((quarter) => `${quarter * 64}.0.0.0/2`);
  const common = ({ disabled, accounts }) => ({ disabled, targetServiceAccounts: accounts });
  const wireOf = (name, type, rules) => ({
    name,
    type,
    rules: rules.map((rule, index) => ({
      ...policyRule(index, rule.action, { srcIpRanges: ranges(rule) }, 'tcp', ...rule.ports.map(String)),
      ...common(rule),
    })),
  });

  it('agree with trying every packet', async () => {
    const seen = new Map();
    await fc.assert(
      fc.asyncProperty(network, async (world) => {
        const { found, unknown } = await verdicts({
          policies: [
            wireOf('org', 'HIERARCHY', world.org),
            wireOf('folder', 'HIERARCHY', world.folder),
            wireOf('own', 'NETWORK', world.own),
          ],
          rules: world.vpc.map((rule, priority) =>
            firewall('host', `vpc ${priority}`, {
              priority,
              sourceRanges: ranges(rule),
              [rule.action === 'deny' ? 'denied' : 'allowed']: tcp(...rule.ports),
              ...common(rule),
            }),
          ),
          order: world.before ? 'BEFORE_CLASSIC_FIREWALL' : undefined,
        });
        expect([found, unknown]).toEqual([byEveryPacket(world).sort(), []]);
        for (const kind of found.map((verdict) => verdict.slice(0, -2)))
          seen.set(kind, (seen.get(kind) ?? 0) + 1);
      }),
      { numRuns: 300, seed: 16 },
    );
    expect([seen.size, Math.min(...seen.values()) > 5]).toEqual([8, true]);
  });
});

describeWithShared('recorded policies', () => {
  const recorded = (name) =>
    verdicts({
      network: 'default',
      policies: recording(`gcpdiag/${name}/compute-effective-firewalls-default`).firewallPolicys,
    });

  it('show the rules that follow a goto_next for all traffic, and spare the default rules', async () => {
    const { found, unknown, all } = await recorded('gce3');
    const shadowed = [488, 600, 601, 602, 603, 604, 700].map(
      (priority) => `shadowed default-firewall-policy ${priority}`,
    );
    expect([found, unknown]).toEqual([shadowed, []]);
    expect(all.at(-1)).toMatchObject({
      severity: 'high',
      resource: 'locations/global/firewallPolicies/902824820698/rules/700',
    });
  });

  it.each(['gke1', 'gce5'])('find nothing in %s, which lacks that rule', async (name) => {
    expect(await recorded(name)).toMatchObject({ found: [], unknown: [] });
  });
});
