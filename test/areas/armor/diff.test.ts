import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { diffPolicies } from '@/lib/areas/armor/model/diff';
import { parseArmorPolicy, treatmentOf } from '@/lib/areas/armor/model/policy';
import { denyingAll, shadowedRules } from '@/lib/areas/armor/model/shadow';
import { evaluateRequest, simulate } from '@/lib/areas/armor/model/simulate';
import { requestSchema } from '@/lib/areas/armor/model/simulation-schema';
import { armorRule, securityPolicy, throttle } from '@/lib/simulator/model/resources';

const policy = (rules, fallback) => parseArmorPolicy(securityPolicy('p', rules, fallback));
const deny = (priority, match, fields) => armorRule(priority, 'deny(403)', match, fields);
const request = (fields) => requestSchema.parse({ ip: '192.0.2.1', ...fields });
const changes = (before, after) => diffPolicies(policy(before), policy(after)).changes;

describe('a Cloud Armor diff', () => {
  it('ignores layout, quotes and comments, but not the inside of a string', () => {
    const base = [deny(1, "request.path == '/a' && origin.region_code == 'US'")];
    expect(
      changes(base, [deny(1, '(request.path=="/a")\n  && origin.region_code == R"US" // note')]),
    ).toEqual([]);
    expect(changes(base, [deny(1, "request.path == '/a ' && origin.region_code == 'US'")])).toMatchObject([
      { real: true },
    ]);
  });

  it('compares an expression that does not parse as text, and says so', () => {
    expect(changes([deny(1, 'a ==')], [deny(1, 'a  ==')])).toMatchObject([
      { real: true, text: expect.stringContaining('compared as text') },
    ]);
  });

  it('says which addresses came and went, with a confirmed example', () => {
    expect(changes([deny(1, ['203.0.113.0/28', '192.0.2.1'])], [deny(1, ['203.0.113.0/27'])])).toMatchObject([
      {
        text: 'rule 1: 203.0.113.16/28 added, 192.0.2.1/32 removed',
        example: { text: expect.stringMatching(/^192.0.2.1 GET \/ was refused with 403, now is allowed$/) },
      },
    ]);
    expect(changes([deny(1, ['203.0.113.0/28'])], [deny(1, ['203.0.113.0/27'])])[0].example.text).toBe(
      '203.0.113.16 GET / was allowed, now gets 403',
    );
  });

  it('calls a renumbering real only when the order changes', () => {
    const rules = (first, second) => [
      armorRule(first, 'allow', ['192.0.2.0/24']),
      deny(second, "request.path == '/admin'"),
    ];
    expect(changes(rules(1, 2), rules(2, 3))).toMatchObject([
      { type: 'moved', real: false },
      { type: 'moved', real: false },
    ]);
    expect(changes(rules(1, 2), rules(3, 2))).toMatchObject([
      { type: 'moved', real: true, example: { request: { path: '/admin' } } },
    ]);
  });

  it('keeps a change real when it finds no example', () => {
    expect(changes([deny(1, "evaluatePreconfiguredWaf('sqli')")], [])).toMatchObject([
      { real: true, example: undefined },
    ]);
  });

  it('is critical for a default that opens, and for a policy that becomes deny-all', () => {
    const office = [armorRule(1, 'allow', ['192.0.2.0/24'])];
    expect(diffPolicies(policy(office, 'deny(403)'), policy(office)).changes).toMatchObject([
      { type: 'default-action', severity: 'critical' },
    ]);
    expect(diffPolicies(policy(office, 'deny(403)'), policy([], 'deny(403)')).changes[0]).toMatchObject({
      severity: 'critical',
      text: 'now denies every request',
    });
  });
});

describe('the simulator', () => {
  it.each([
    [
      "has(request.headers['x-a']) && request.headers['x-a'].lower().contains('bot')",
      { headers: ['X-A: GoodBot'] },
      true,
    ],
    ["!(request.headers['absent'] == 'x')", {}, false],
    ["request.path.matches('(?i)^/ADMIN')", { path: '/admin/x' }, true],
    ["request.path.matches('^/(a+)+$')", { path: `/${'a'.repeat(5000)}!` }, false],
    ["request.query.urlDecode().contains('<s')", { path: '/?q=%3Cs' }, true],
    [
      "request.headers['k'].base64Decode() == 'hi' && size(request.path) == 1",
      { headers: ['k: aGk='] },
      true,
    ],
    [
      "inIpRange(origin.ip, '2001:db8::/32') && origin.region_code == 'SE'",
      { ip: '2001:DB8::1', region: 'se' },
      true,
    ],
    ["request.method == 'POST' && evaluatePreconfiguredWaf('sqli')", {}, false],
  ])('evaluates %s', (expression, fields, denied) => {
    expect(simulate(policy([deny(1, expression)]), request(fields))).toMatchObject({
      dependsOn: [],
      decidedBy: { action: denied ? 'deny(403)' : 'allow' },
    });
  });

  it.each([
    "evaluatePreconfiguredWaf('sqli')",
    "evaluateThreatIntelligence('tor')",
    'token.recaptcha_action.score < 0.5',
    "origin.region_code == 'US'",
  ])('gives both outcomes for %s, and names the preview rules', (expression) => {
    expect(
      simulate(policy([deny(5, ['*'], { preview: true }), deny(7, expression)]), request()),
    ).toMatchObject({
      summary:
        'The outcome depends on rule 7. If rule 7 matches, it is refused with 403. Otherwise it is allowed by the default rule.',
      previews: [{ priority: 5 }],
    });
  });
});

describe('shadowing', () => {
  const api = "request.path.startsWith('/api')";
  const limit = (priority, match) => armorRule(priority, 'throttle', match, throttle(10));
  const waf = "evaluatePreconfiguredWaf('sqli')";
  it.each([
    [
      'a union of a list and inIpRange',
      [deny(1, ['10.0.0.0/25']), deny(2, "inIpRange(origin.ip, '10.0.0.128/25')"), deny(3, ['10.0.0.0/24'])],
      [3],
    ],
    ['equal expressions, on throttles', [limit(1, api), limit(2, api)], [2]],
    ['A && B after A', [deny(1, waf), deny(2, `request.method == 'GET' && ${waf}`)], [2]],
    [
      'a longer prefix after a throttle on a shorter',
      [limit(1, api), deny(2, "request.path.startsWith('/api/admin')")],
      [2],
    ],
    ['nothing behind a preview', [deny(1, api, { preview: true }), deny(2, api)], []],
    ['nothing for a shorter prefix', [deny(1, "request.path.startsWith('/api/v1')"), deny(2, api)], []],
    [
      'nothing behind a signature with exclusions',
      [deny(1, waf, { preconfiguredWafConfig: { exclusions: [{ targetRuleSet: 'sqli' }] } }), deny(2, waf)],
      [],
    ],
  ])('proves %s', (_, rules, priorities) => {
    expect([...shadowedRules(policy(rules)).keys()].map(({ priority }) => priority)).toEqual(priorities);
  });

  it.each([
    [
      [['10.0.0.0/25'], ['10.0.1.0/24'], ['10.0.0.128/25']],
      [0, 2],
    ],
    [[['10.0.0.0/25'], ['10.0.0.0/8'], ['10.0.0.128/25']], [1]],
  ])('names the rules that take its requests: %j', (lists, takers) => {
    const rules = [...lists, ['10.0.0.0/24']].map((ranges, priority) => deny(priority, ranges));
    expect([...shadowedRules(policy(rules)).values()].at(-1).map(({ priority }) => priority)).toEqual(takers);
  });
});

describe('over random policies', () => {
  const atom = fc.constantFrom(
    ...[
      "request.path.startsWith('/a')",
      "request.path.startsWith('/a/b')",
      "request.path == '/a'",
      "request.path != '/c'",
      "request.path.contains('b')",
    ],
    ...[
      "inIpRange(origin.ip, '10.0.0.0/31')",
      "inIpRange(origin.ip, '10.0.0.2/31')",
      "request.headers['x'] == '1'",
    ],
  );
  const expression = fc.oneof(
    atom,
    atom.map((a) => `!(${a})`),
    fc.tuple(atom, fc.constantFrom('&&', '||'), atom).map((parts) => parts.join(' ')),
  );
  const fields = {
    priority: fc.nat(9),
    match: fc.oneof(
      expression,
      fc.subarray(['10.0.0.0/31', '10.0.0.2', '10.0.0.3', '*'], { minLength: 1, maxLength: 2 }),
    ),
    action: fc.constantFrom('allow', 'deny(403)', 'deny(404)'),
    preview: fc.constantFrom(false, false, true),
  };
  const rules = fc.uniqueArray(fc.record(fields), {
    selector: ({ priority }) => priority,
    minLength: 1,
    maxLength: 5,
  });
  const build = (list, fallback) =>
    policy(
      list.map(({ priority, action, match, preview }) => armorRule(priority, action, match, { preview })),
      fallback,
    );
  const requests = ['10.0.0.0', '10.0.0.2', '10.0.0.3', '192.0.2.1'].flatMap((ip) =>
    ['/a', '/a/b', '/ax', '/c', '/b'].flatMap((path) =>
      [[], ['x: 1'], ['x: 2']].map((headers) => request({ ip, path, headers })),
    ),
  );
  const treatment = (subject, asked) => JSON.stringify(treatmentOf(evaluateRequest(subject, asked).decider));

  it('the diff is real whenever the simulator treats a request differently, and its examples hold', () => {
    const edits = fc.array(fc.record(fields, { requiredKeys: [] }), { minLength: 1, maxLength: 2 });
    let differing = 0;
    fc.assert(
      fc.property(rules, edits, (list, patches) => {
        const edited = [
          ...new Map(
            list.map((rule, index) => ({ ...rule, ...patches[index] })).map((rule) => [rule.priority, rule]),
          ).values(),
        ];
        const [before, after] = [build(list), build(edited)];
        const diff = diffPolicies(before, after).changes;
        if (requests.some((asked) => treatment(before, asked) !== treatment(after, asked))) {
          differing++;
          expect(diff.some(({ real }) => real)).toBe(true);
        }
        for (const { example } of diff.filter(({ example }) => example))
          expect(treatment(before, example.request)).not.toBe(treatment(after, example.request));
      }),
      { numRuns: 600 },
    );
    expect(differing).toBeGreaterThan(200);
  });

  it('no rule called shadowed ever decides, and a deny-all lets nothing in', () => {
    fc.assert(
      fc.property(rules, (list) => {
        const subject = build(list, 'deny(403)');
        const deciders = requests.map((asked) => evaluateRequest(subject, asked).decider);
        expect(deciders.filter((rule) => shadowedRules(subject).has(rule))).toEqual([]);
        if (denyingAll(subject)) expect(deciders.filter(({ action }) => action === 'allow')).toEqual([]);
      }),
    );
  });
});
