import { describe, expect, it } from 'vitest';
import { networkFacts as networkFactsOfHost } from '@/lib/areas/firewall/checks/network-facts';
import { analyze } from '@/lib/areas/firewall/model/analysis';
import { endsOfSource, endsOfWorkload } from '@/lib/areas/firewall/model/ends';
import { reach } from '@/lib/areas/firewall/model/reach';
import { trafficSet } from '@/lib/core/net/traffic';
import { checksOf } from '@/lib/core/registry';
import {
  autopilotCluster,
  firewall,
  gkeRules,
  instance,
  link,
  policyRule,
  tcp,
} from '@/lib/simulator/model/resources';
import { networkFacts } from '@/test/support/network';

const pay = autopilotCluster('host', 'pay', { id: '1a2b3c4d5e6f' });
const nodeTag = 'gke-pay-1a2b3c4d-node';
const rule = (name, fields) =>
  firewall('host', name, { sourceRanges: ['10.20.0.0/16'], allowed: tcp(8443), ...fields });
const denyAll = (name, fields) => firewall('host', name, { denied: [{ IPProtocol: 'all' }], ...fields });

function run({ rules = [], cluster = pay, ...rest }) {
  const analysis = analyze(
    networkFacts({ rules: [...gkeRules('host', pay), ...rules], clusters: [cluster], ...rest }),
  );
  const findings = checksOf(networkFactsOfHost).flatMap((check) =>
    check.evaluate(analysis).violations.map(({ resource, title, evidence }) => ({
      id: `${check.id.replace('firewall.', '')} ${resource.split('/').pop()}`,
      text: JSON.stringify([title, check.explain(evidence), check.fix(evidence)]),
    })),
  );
  const targeting = Object.fromEntries(
    analysis.rules.map((entry) => [entry.rule.name, entry.targeting.state]),
  );
  return { analysis, targeting, findings, ids: findings.map(({ id }) => id) };
}

describe('targets', () => {
  it("include an Autopilot cluster's hidden nodes, by tag or by service account", () => {
    const rules = [
      rule('by-tag', { targetTags: [nodeTag] }),
      rule('by-account', { targetServiceAccounts: ['7-compute@developer.gserviceaccount.com'] }),
    ];
    expect(run({ rules })).toMatchObject({
      ids: [],
      targeting: { 'by-tag': 'matches', 'by-account': 'matches' },
    });
  });

  it("are inferred from GKE's rules for a cluster with no id, and unknown without those", () => {
    const rules = [rule('by-tag', { targetTags: [nodeTag] })];
    expect(run({ rules, cluster: { ...pay, id: undefined } }).targeting['by-tag']).toBe('matches');
    expect(
      analyze(networkFacts({ rules, clusters: [{ ...pay, id: undefined }] })).rules[0].targeting.state,
    ).toBe('unknown');
  });

  it('do not include an earlier cluster of the same name', () => {
    const targetTags = ['gke-pay-99999999-node'];
    const { ids, targeting } = run({
      rules: [rule('ours', { targetTags }), rule('gke-pay-99999999-vms', { targetTags })],
    });
    expect(targeting.ours).toBe('nothing');
    expect(ids).toEqual(['autopilot-tag-mismatch ours', 'no-targets gke-pay-99999999-vms']);
  });

  it('are unknown, and no finding, for the tags of VPC connectors', () => {
    const tags = ['vpc-connector', 'vpc-connector-europe-west1-run', 'vpc-connector-clients'];
    const logged = { logConfig: { enable: true } };
    const { ids, targeting, analysis } = run({
      rules: tags.map((tag) => rule(tag, { targetTags: [tag], ...logged })),
    });
    expect(ids).toEqual(['no-targets vpc-connector-clients']);
    expect(tags.map((tag) => targeting[tag])).toEqual(['unknown', 'unknown', 'nothing']);
    expect(
      analysis.rules
        .filter(({ unmeasured }) => /connectors/.test(unmeasured))
        .map(({ rule }) => rule.name)
        .sort(),
    ).toEqual(tags.slice(0, 2));
  });

  it("count only on the rule's own network", () => {
    const elsewhere = {
      network: link('host', 'global/networks/other'),
      targetTags: [nodeTag, 'web', 'gke-pay'],
    };
    expect(
      run({
        rules: [rule('r', elsewhere)],
        instances: [instance('host', 'vm', { ip: '10.0.0.2', tags: ['web'] })],
      }).ids,
    ).toEqual(['no-targets r']);
  });

  it('are partial where auto-provisioned pools lack the tag, but not for a tag meant for one pool', () => {
    const nodePools = [
      { name: 'manual', config: { tags: ['gke-pay', 'gpu'] } },
      { name: 'nap-1', autoscaling: { autoprovisioned: true } },
    ];
    const { findings } = run({
      cluster: { ...pay, autopilot: {}, nodePools },
      rules: [rule('r', { targetTags: ['gke-pay'] }), rule('gpu', { targetTags: ['gpu'] })],
    });
    expect(findings).toMatchObject([
      { id: 'partial-node-coverage r', text: expect.stringContaining('but not on nap-1') },
    ]);
  });

  it('are never said to be safe to delete, and a deny rule is not even to be disabled', () => {
    const { findings } = run({
      rules: [rule('allow', { targetTags: ['x'] }), denyAll('deny', { priority: 2000, targetTags: ['x'] })],
    });
    expect(
      findings.map(({ text }) => [
        /no visible target.*scaled to zero/.test(text),
        /delet/i.test(text),
        /disabl/i.test(text),
      ]),
    ).toEqual([
      [true, false, true],
      [true, false, false],
    ]);
  });
});

describe('a tag mismatch', () => {
  it('is mended with the merged list, naming every rule that the tag brings into force', () => {
    const cluster = { ...pay, nodePoolAutoConfig: { networkTags: { tags: ['nat'] } } };
    const rules = [
      rule('r', { priority: 900, targetTags: ['gke-pay'] }),
      rule('allow-internal', { sourceRanges: ['10.0.0.0/8'] }),
      denyAll('lockdown', { priority: 2000, targetTags: ['gke-pay'] }),
      rule('from-pay', { sourceRanges: [], sourceTags: ['gke-pay'], allowed: tcp(5432) }),
    ];
    const { text } = run({ cluster, rules }).findings.find(({ id }) => id === 'autopilot-tag-mismatch r');
    expect(text).toContain('allow-internal at 1000 is passing this traffic instead');
    expect(text).toContain('--autoprovisioning-network-tags=gke-pay,nat');
    expect(text).toContain(
      'r (allow at 900), from-pay (allow at 1000, as its source) and lockdown (deny at 2000)',
    );
  });
});

describe('fixes for one cluster', () => {
  const listsIn = ({ text }) =>
    [...text.matchAll(/--(?:autoprovisioning-network-)?tags=([\w,-]+)/g)].map(([, list]) => list);

  it('set the same list, so that neither undoes the other, and name all that it brings into force', () => {
    const { findings } = run({
      rules: [
        rule('a', { targetTags: ['gke-pay'] }),
        rule('b', { targetTags: ['pay-nodes'] }),
        rule('off', { targetTags: ['pay'], disabled: true }),
      ],
    });
    expect(findings.map(listsIn)).toEqual([['gke-pay,pay-nodes'], ['gke-pay,pay-nodes']]);
    expect(findings[0].text).toContain('a (allow at 1000) and b (allow at 1000)');
  });

  it('give each pool only the tags that it lacks', () => {
    const pool = (name, ...tags) => ({ name, config: { tags } });
    const { findings } = run({
      cluster: {
        ...pay,
        autopilot: {},
        autoscaling: {},
        nodePools: [pool('all', 'gke-pay', 'pay'), pool('none', 'gpu'), pool('some', 'pay')],
      },
      rules: [rule('a', { targetTags: ['gke-pay'] }), rule('b', { targetTags: ['pay'] })],
    });
    expect(findings.map(listsIn)).toEqual([['gke-pay,gpu,pay', 'gke-pay,pay'], ['gke-pay,gpu,pay']]);
  });
});

describe("a cluster's traffic", () => {
  const peered = { ...pay, privateClusterConfig: { ...pay.privateClusterConfig, peeringName: 'peer' } };
  const hierarchy = (match) => [
    { type: 'HIERARCHY', name: 'org', rules: [policyRule(1, 'deny', match, 'udp')] },
  ];

  it.each([
    [
      'all egress is denied',
      { rules: [denyAll('d', { direction: 'EGRESS', priority: 65000 })] },
      /egress to its nodes, egress to its pods, egress to the control plane and egress to Google APIs/,
    ],
    [
      'a deny ties with its rules',
      { rules: [denyAll('d', { sourceRanges: ['10.64.0.0/24'] })] },
      /ingress from its pods/,
    ],
    [
      'it is peered and nothing lets the control plane in',
      { cluster: peered },
      /ingress from the control plane.*the implied rule/,
    ],
    ['a policy denies it', { policies: hierarchy({ srcIpRanges: ['10.0.0.0/8'] }) }, /org's policy rule 1/],
  ])('is blocked when %s', (_, input, text) => {
    expect(run(input).findings).toMatchObject([
      { id: 'cluster-traffic-blocked pay', text: expect.stringMatching(text) },
    ]);
  });

  it('needs the Konnectivity port of the control plane as well as 443', () => {
    const allowing = (...ports) =>
      run({
        rules: [
          denyAll('d', { direction: 'EGRESS', priority: 65000, destinationRanges: ['172.16.0.0/12'] }),
          firewall('host', 'out', {
            direction: 'EGRESS',
            destinationRanges: ['172.16.0.0/28'],
            allowed: tcp(...ports),
          }),
        ],
      }).findings;
    expect(allowing(443)).toMatchObject([
      {
        text: expect.stringMatching(
          /on tcp\/8132 is denied.*allow-pay-1a2b3c4d-egress-to-control-plane.*--allow=tcp:443,tcp:8132/,
        ),
      },
    ]);
    expect(allowing(443, 8132)).toEqual([]);
  });

  it.each([
    ['a later deny-all, with no peering', { rules: [denyAll('d', { priority: 65000 })] }],
    ['a deny of SSH', { rules: [firewall('host', 'd', { priority: 1, denied: tcp(22) })] }],
    ['an address group that we cannot see into', { policies: hierarchy({ srcAddressGroups: ['g'] }) }],
  ])('is not called blocked for %s', (_, input) => {
    expect(run(input).ids).toEqual([]);
  });
});

describe('evaluation', () => {
  function ask(input, source = '10.20.0.5') {
    const { facts, networks } = run(input).analysis;
    const target = facts.clusters[0].resource;
    const { outcome, legs } = reach(
      networks[0],
      endsOfSource(source, target, networks[0], facts),
      endsOfWorkload(target, networks[0], facts),
      trafficSet(['tcp/8443']),
    );
    return { outcome, ...legs.at(-1), by: legs.at(-1).decisions[0].rule };
  }
  const policy = (type, action, match = { srcIpRanges: ['0.0.0.0/0'] }) => ({
    type,
    name: type,
    rules: [policyRule(5, action, match)],
  });
  const rules = [rule('vpc')];

  it.each([
    ['the implied rule', {}, 'deny', undefined],
    ['no disabled rule', { rules: [rule('vpc', { disabled: true })] }, 'deny', undefined],
    [
      'deny at equal priority',
      { rules: [...rules, denyAll('tie', { sourceRanges: ['10.20.0.0/24'] })] },
      'deny',
      'tie',
    ],
    ['the hierarchy first', { rules, policies: [policy('HIERARCHY', 'deny')] }, 'deny', 'HIERARCHY'],
    ['goto_next', { rules, policies: [policy('HIERARCHY', 'goto_next')] }, 'allow', 'vpc'],
    [
      'a regional system policy',
      { rules, policies: [policy('SYSTEM_REGIONAL', 'deny')] },
      'deny',
      'SYSTEM_REGIONAL',
    ],
    ['VPC rules before network policies', { rules, policies: [policy('NETWORK', 'deny')] }, 'allow', 'vpc'],
    [
      'the swapped order',
      { rules, policies: [policy('NETWORK', 'deny')], order: 'BEFORE_CLASSIC_FIREWALL' },
      'deny',
      'NETWORK',
    ],
    [
      'global before regional',
      { policies: [policy('NETWORK_REGIONAL', 'deny'), policy('NETWORK', 'allow')] },
      'allow',
      'NETWORK',
    ],
  ])('follows %s', (_, input, outcome, name) => {
    const answer = ask(input);
    expect([answer.outcome, answer.by?.policy ?? answer.by?.name]).toEqual([outcome, name]);
  });

  it('takes policies of one type by the priority of their attachment', () => {
    const policies = [
      { ...policy('SYSTEM_REGIONAL', 'deny'), priority: 20 },
      { ...policy('SYSTEM_REGIONAL', 'allow'), priority: 10 },
    ];
    expect(ask({ policies }).outcome).toBe('allow');
  });

  it('is unknown behind a VPC rule with a field that is not known, for the ports that it names', () => {
    const behind = (port) =>
      ask({
        rules: [
          ...rules,
          firewall('host', 'd', {
            priority: 1,
            denied: tcp(port),
            sourceRanges: ['192.0.2.0/24'],
            sourceGroups: ['g'],
          }),
        ],
      }).outcome;
    expect([behind(8443), behind(22)]).toEqual(['unknown', 'allow']);
  });

  it.each([
    { srcSecureTags: [{ name: 'tagValues/1' }] },
    { srcAddressGroups: ['partners'] },
    { srcFqdns: ['example.com'] },
  ])('is unknown, with the reason, behind %j', (match) => {
    expect(ask({ rules, policies: [policy('HIERARCHY', 'deny', match)] })).toMatchObject({
      outcome: 'unknown',
      decisions: [{ doubts: [expect.stringContaining('cannot evaluate')] }],
    });
  });

  it("honours a source VM's tags and its egress rules", () => {
    const instances = [instance('host', 'vm', { ip: '10.30.0.2', tags: ['client'] })];
    const allow = rule('from-client', { sourceRanges: [], sourceTags: ['client'] });
    expect(ask({ instances, rules: [allow] }, 'vm').outcome).toBe('allow');
    expect(
      ask(
        { instances, rules: [allow, denyAll('out', { direction: 'EGRESS', targetTags: ['client'] })] },
        '10.30.0.2',
      ).outcome,
    ).toBe('deny');
  });

  it('goes on past a rule that it cannot parse', () => {
    const { ids, analysis } = run({
      rules: [rule('odd', { priority: 1, allowed: tcp('http') }), rule('a', { priority: 2 }), rule('b')],
    });
    expect([analysis.rules[0].notUnderstood, ids]).toEqual([['the value "tcp/http"'], ['shadowed b']]);
  });
});
