import { describe, expect, it } from 'vitest';
import { analyze } from '@/lib/areas/firewall/model/analysis';
import { ignoredFields } from '@/lib/areas/firewall/model/ignored-fields';
import { firewallPolicyModel } from '@/lib/areas/firewall/model/policy-model';
import { isGkeManaged } from '@/lib/areas/firewall/model/rule';
import { firewallRuleModel } from '@/lib/areas/firewall/model/rule-model';
import { driftOf } from '@/lib/areas/drift/model/declared';
import { declaredResources } from '@/lib/areas/drift/declared-state';
import { firewall, policyRule, tcp } from '@/lib/simulator/model/resources';
import { discovery } from '@/test/support/discovery';
import { networkFacts } from '@/test/support/network';
import { describeWithShared, recording, sharedJson } from '@/test/support/shared';

/** The path of each field of a schema that holds a plain value. `[]` steps into a list. */
function leavesOf(schema, path = []) {
  if (schema.$ref) return leavesOf(discovery('compute').schemas[schema.$ref], path);
  if (schema.items) return leavesOf(schema.items, [...path, 0]);
  if (schema.additionalProperties) return leavesOf(schema.additionalProperties, [...path, 'key']);
  if (!schema.properties) return [{ path, schema }];
  return Object.entries(schema.properties).flatMap(([key, inner]) => leavesOf(inner, [...path, key]));
}

function valuesFor({ path, schema }) {
  const name = path.findLast((step) => step !== 0);
  if (schema.enum) return schema.enum.filter((value) => value !== 'UNSPECIFIED').slice(0, 2);
  if (schema.type !== 'string') return schema.type === 'boolean' ? [false, true] : [7, 8];
  if (/Ranges$/.test(name)) return ['192.0.2.0/24', '198.51.100.0/24'];
  return (
    { ports: ['7', '8'], IPProtocol: ['tcp', 'udp'], ipProtocol: ['tcp', 'udp'] }[name] ?? ['one', 'two']
  );
}

function withValue(holder, [step, ...rest], value) {
  if (step === undefined) return value;
  const inner = withValue(holder?.[step], rest, value);
  return step === 0 ? [inner] : { ...holder, [step]: inner };
}

const vpcRule = firewall('host', 'r', { allowed: tcp(22), logConfig: { enable: true } });
const rule = policyRule(1, 'allow', { srcIpRanges: ['10.0.0.0/8'] }, 'tcp');
const policy = { name: '1', type: 'HIERARCHY', rules: [rule], packetMirroringRules: [rule] };
const parsePolicy = (body) =>
  firewallPolicyModel.parse({
    network: 'main',
    region: body.type.endsWith('_REGIONAL') ? 'r' : '',
    firewallPolicys: [body],
  });
const policyChange = (before, after) => firewallPolicyModel.updated(parsePolicy(before), parsePolicy(after));
const ruleChange = (before, after) =>
  firewallRuleModel.updated(...[before, after].map(firewallRuleModel.parse));

describeWithShared("Google's schemas", () => {
  it.each([
    [
      'Firewall',
      (path) => (path[0] === 'denied' ? { ...vpcRule, allowed: [], denied: tcp(22) } : vpcRule),
      ruleChange,
    ],
    ['NetworksGetEffectiveFirewallsResponseEffectiveFirewallPolicy', () => policy, policyChange],
    [
      'RegionNetworkFirewallPoliciesGetEffectiveFirewallsResponseEffectiveFirewallPolicy',
      () => policy,
      policyChange,
    ],
  ])(
    'have no field of %s that can change unseen, unless it is ignored for a reason',
    (name, baseFor, change) => {
      const leaves = leavesOf({ $ref: name });
      const unseen = leaves
        .filter(
          (leaf) =>
            !change(...valuesFor(leaf).map((value) => withValue(baseFor(leaf.path), leaf.path, value)))
              .length,
        )
        .map(({ path }) => path.filter((step) => step !== 0).join('.'));
      expect(leaves.length).toBeGreaterThan(20);
      // A VPC rule's name is its identity, so another name is another rule.
      const identity = name === 'Firewall' ? ['name'] : [];
      expect(unseen.filter((path) => !ignoredFields.get(path.replace(/^\w*[rR]ules\./, '')))).toEqual(
        identity,
      );
    },
  );

  it.each(['fw-policy', 'gke1', 'gce3', 'vpc2'])('leave nothing unknown in the recorded %s', (name) => {
    const reply = recording(`gcpdiag/${name}/compute-effective-firewalls-default`);
    const { policies } = firewallPolicyModel.parse({ ...reply, network: 'default' });
    const parts = [
      ...reply.firewalls.map(firewallRuleModel.parse),
      ...policies,
      ...policies.flatMap(({ rules }) => rules),
    ];
    expect(parts.map(({ unmodelled }) => unmodelled)).toEqual(parts.map(() => undefined));
  });
});

describeWithShared('a firewall rule in a Terraform state', () => {
  it('holds nothing unknown today, and is compared on an attribute that the provider adds later', () => {
    const state = sharedJson('terraform/audit-and-firewall/state.json');
    const rules = () => declaredResources(state).declared.filter(({ kind }) => kind === 'firewall-rule');
    const [plain, other] = rules();
    expect([plain.body.unmodelled, other.body.unmodelled]).toEqual([undefined, undefined]);

    state.values.root_module.resources.find(({ address }) => address === plain.address).values.source_groups =
      ['a'];
    const live = (...sourceGroups) => ({ ...plain.body, unmodelled: { sourceGroups } });
    expect([driftOf(rules()[0], live('a')), driftOf(rules()[0], live('b'))]).toMatchObject([
      [],
      [{ text: 'sourceGroups ["a"] → ["b"]' }],
    ]);
  });
});

describe('a field that Google adds later', () => {
  it.each([
    [{ sourceGroups: ['partners'] }, 'sourceGroups none → ["partners"]'],
    [{ allowed: [{ ...tcp(22)[0], portGroups: ['web'] }] }, 'allowed.portGroups none → ["web"]'],
    [{ logConfig: { enable: true, sampleRate: 0.5 } }, 'logConfig.sampleRate none → 0.5'],
  ])('is a change of a VPC rule: %j', (fields, text) => {
    expect(ruleChange(vpcRule, { ...vpcRule, ...fields })).toEqual([{ severity: 'medium', text }]);
  });

  it('is no change while it is empty', () => {
    expect(ruleChange(vpcRule, { ...vpcRule, groups: [], options: {}, strict: false })).toEqual([]);
  });

  it.each([
    [{ enforcement: 'DRY_RUN' }, '1 enforcement none → DRY_RUN'],
    [{ rules: [{ ...rule, match: { ...rule.match, srcAsns: [1] } }] }, '1 rule 1 match.srcAsns none → [1]'],
  ])('is a change of a policy: %j', (fields, text) => {
    expect(policyChange(policy, { ...policy, ...fields })).toEqual([{ severity: 'medium', text }]);
  });

  const wide = { sourceRanges: ['10.0.0.0/8'], allowed: tcp(22) };
  const judged = (first, policies) =>
    analyze(
      networkFacts({
        rules: [
          ...first.map((fields) => firewall('host', 'first', { ...wide, priority: 1, ...fields })),
          firewall('host', 'later', wide),
        ],
        policies,
      }),
    ).rules;

  it('leaves its VPC rule unjudged, and what it might shadow, unless it is about logging', () => {
    const [first, later] = judged([{ onlyOnTuesdays: true }]);
    expect([first.notUnderstood, later.shadowers]).toEqual([['the field onlyOnTuesdays'], 'unknown']);
    expect(judged([{ logConfig: { sampleRate: 1 } }])[1].shadowers).toHaveLength(1);
  });

  it.each([
    [{ enforcement: 'DRY_RUN' }],
    [{ type: 'NETWORK_ZONAL' }],
    [{ rules: [{ ...rule, targetType: 'GATEWAYS' }] }],
    [{ rules: [{ ...rule, match: { ...rule.match, srcAsns: [1] } }] }],
  ])('leaves it unknown whether a policy with %j shadows a rule', (fields) => {
    expect([policy, { ...policy, ...fields }].map((each) => judged([], [each])[0].shadowers)).toMatchObject([
      [{ ref: { policy: '1' } }],
      'unknown',
    ]);
  });
});

it("knows GKE's own rules by each name that Google documents, and no likeness of them", () => {
  const hash = 'a1b2c3d4e5f60718293a4b5c6d7e8f90';
  const own = [
    ...['master', 'vms', 'all', 'inkubelet', 'exkubelet', 'mcsd'].map((end) => `gke-pay-1a2b3c4d-${end}`),
    ...['gke-1a2b3c4d-ipv6-all', `k8s-fw-${hash}`, `k8s-fw-${hash}-deny`, 'k8s-fw-l7--0123456789abcdef'],
    ...[
      'k8s-0123456789abcdef-node-http-hc',
      'k8s-0123456789abcdef-node-hc',
      `k8s-${hash}-http-hc`,
      `${hash}-hc`,
    ],
    ...[
      'k8s2-x1y2z3-shop-web-9z8y7x-fw',
      'k8s2-x1y2z3-l4-shared-hc-fw',
      'gkegw1-l7-main-global',
      'gkemcg1-l7-main-global',
    ],
  ];
  const others = ['web-hc', 'cafe-hc', 'gke-pay-all', 'k8s-ssh'];
  expect([...own, ...others].filter((name) => isGkeManaged({ name }))).toEqual(own);
});

it('says that the old sources gain the port, where an edit adds a source and a port', () => {
  const [narrow, wide] = [
    { sourceRanges: ['10.1.0.0/16'], allowed: [{ IPProtocol: 'tcp', ports: ['80'] }] },
    { sourceRanges: ['10.1.0.0/16', '10.9.0.0/16'], allowed: [{ IPProtocol: 'tcp', ports: ['80', '22'] }] },
  ].map((fields) => firewallRuleModel.parse({ name: 'web', network: 'main', ...fields }));
  const words = (before, after) => firewallRuleModel.updated(before, after).map(({ text }) => text);
  expect(words(narrow, wide)).toEqual([
    'now open to 10.9.0.0/16 on tcp/22 and tcp/80',
    'now open to 10.1.0.0/16 on tcp/22',
  ]);
  expect(words(wide, narrow)).toContain('no longer open to 10.1.0.0/16 on tcp/22');
});
