import { describe, expect, it } from 'vitest';
import { parseArmorPolicy } from '@/lib/areas/armor/model/policy';
import { createHitCounter } from '@/lib/areas/armor/model/rule-hits';
import { replayAsText } from '@/lib/areas/armor/model/traffic-text';
import { armorRule, securityPolicy, throttle } from '@/lib/simulator/model/resources';
import { defaultRule, logged, replayOf, verdict, webPolicy } from '@/test/support/requests';
import { describeWithShared, recording } from '@/test/support/shared';

const deny = (priority, match, fields) => armorRule(priority, 'deny(403)', match, fields);
const sqli = "evaluatePreconfiguredWaf('sqli-v33-stable')";
const signature = 'owasp-crs-v030301-id942100-sqli';
const login = (count) => armorRule(50, 'throttle', "request.path == '/login'", throttle(count));

function outcome(rules, request, { current, fields, ...proposal } = {}) {
  const { changed, unchanged } = replayOf(webPolicy(rules, fields), [logged(request)], {
    ...proposal,
    current: current && webPolicy(current),
  });
  return (
    changed.map(({ from, to, rule }) => `${from} > ${to} by ${rule}`)[0] ??
    (unchanged ? 'unchanged' : 'undecided')
  );
}

describe('a new deny rule', () => {
  const request = {
    url: 'https://shop.example.com/a/../Admin?q=%3Cb%3E',
    userAgent: 'curl/8',
    country: 'ES',
  };
  it.each([
    ["request.path == '/a/../Admin'", true],
    ["request.path.lower().matches('admin$')", true],
    ["request.query.urlDecode().contains('<b>')", true],
    ["request.headers['host'] == 'shop.example.com' && request.scheme == 'https'", true],
    ["request.headers['user-agent'].startsWith('curl')", true],
    ["origin.region_code == 'ES' && origin.asn == 64500", true],
    ["size(request.path) > 3 && inIpRange(origin.user_ip, '192.0.2.0/24')", true],
    ["has(request.headers['cookie']) || request.method == 'GET'", true],
    ["has(request.headers['referer'])", false],
    ["request.headers['referer'] != 'a'", false],
    ["request.headers['Cookie'] == 'a'", false],
    [`${sqli} && request.method == 'POST'`, false],
    ["has(request.headers['cookie'])", undefined],
    ["!has(request.headers['x-key'])", undefined],
    ["request.headers.exists(name, name == 'x-key')", undefined],
    ["origin.tls_ja3_fingerprint == 'abc'", undefined],
    ['token.recaptcha_session.score < 0.5', undefined],
    ["request.path.matches('(?=a)')", undefined],
    [sqli, undefined],
  ])('on %s matches: %s', (expression, matches) => {
    const expected = { true: 'allow > deny(403) by 1', false: 'unchanged', undefined: 'undecided' };
    expect(outcome([deny(1, expression)], request)).toBe(expected[matches]);
  });

  it('is decided where what is unknown cannot matter', () => {
    const cookie = "has(request.headers['cookie'])";
    expect(outcome([armorRule(1, 'allow', cookie)])).toBe('unchanged');
    expect(outcome([deny(1, cookie), deny(2, ['192.0.2.0/24'])])).toBe('allow > deny(403) by 2');
    expect(outcome([armorRule(1, 'allow', cookie), deny(2, ['192.0.2.0/24'])])).toBe('undecided');
    expect(outcome([deny(1, ['*'], { preview: true })])).toBe('unchanged');
  });

  it('is a change for a request that was denied only if its status differs', () => {
    const request = { enforced: verdict(7, 'deny(403)') };
    expect(outcome([deny(1, ['*'])], request)).toBe('unchanged');
    expect(outcome([armorRule(1, 'deny(404)', ['*'])], request)).toBe('deny(403) > deny(404) by 1');
  });
});

describe('a signature that fired', () => {
  const request = { preview: verdict(9, 'deny(403)', { signature }) };
  it.each([
    [sqli, true],
    ["evaluatePreconfiguredExpr('sqli-v33-canary')", true],
    [
      `evaluatePreconfiguredWaf('sqli-v33-stable', {'sensitivity': 0, 'opt_in_rule_ids': ['${signature}']})`,
      true,
    ],
    [`evaluatePreconfiguredWaf('sqli-v33-stable', {'opt_out_rule_ids': ['${signature}']})`, false],
    [`evaluatePreconfiguredExpr('sqli-v33-stable', ['${signature}'])`, false],
    ["evaluatePreconfiguredWaf('sqli-v33-stable', {'sensitivity': 1})", false],
    ["evaluatePreconfiguredWaf('sqli-stable')", false],
    ["evaluatePreconfiguredWaf('xss-v33-stable')", false],
  ])('decides %s: %s', (expression, decides) => {
    expect(outcome([deny(1, expression)], request)).toBe(decides ? 'allow > deny(403) by 1' : 'undecided');
  });

  it('decides nothing under an exclusion', () => {
    const exclusions = [{ targetRuleSet: 'sqli-v33-stable', requestUrisToExclude: [{ op: 'EQUALS_ANY' }] }];
    expect(outcome([deny(1, sqli, { preconfiguredWafConfig: { exclusions } })], request)).toBe('undecided');
  });
});

describe('given the policy that made the log', () => {
  it('a signature that was tried is known not to have fired, unless more is now inspected', () => {
    const current = [deny(10, sqli)];
    expect(outcome([deny(20, sqli)], {}, { current })).toBe('unchanged');
    const fields = { advancedOptionsConfig: { jsonParsing: 'STANDARD' } };
    expect(outcome(current, {}, { current, fields })).toBe('undecided');
    expect(
      outcome(
        current,
        { enforced: verdict(5, 'allow') },
        { current: [armorRule(5, 'allow', ['*']), ...current] },
      ),
    ).toBe('undecided');
  });

  it('a body that Google never saw may still fire a signature', () => {
    const [current, enforced] = [[deny(10, sqli), deny(20, ['192.0.2.1'])], verdict(20, 'deny(403)')];
    expect(outcome([current[0]], { enforced }, { current })).toBe(`deny(403) > allow by ${defaultRule}`);
    expect(outcome([current[0]], { enforced, method: 'POST' }, { current })).toBe('undecided');
  });

  it('an address group that the plan edits is unknown', () => {
    const current = [deny(10, "evaluateAddressGroup('bad', origin.ip)")];
    expect(outcome(current, {}, { current })).toBe('unchanged');
    expect(outcome(current, {}, { current, groupsChange: true })).toBe('undecided');
  });

  it('an entry that it cannot have made proves nothing, and is named', () => {
    const current = webPolicy([deny(5, ['192.0.2.1']), deny(10, sqli)]);
    expect(replayOf(webPolicy([deny(10, sqli)]), [logged()], { current })).toMatchObject({
      undecided: 1,
      notes: [expect.stringContaining('1 request cannot have been logged under the current version')],
    });
  });

  it.each([
    [100, false, 'unchanged'],
    [100, true, 'unchanged'],
    [500, false, 'unchanged'],
    [500, true, 'undecided'],
    [20, false, 'undecided'],
    [20, true, 'unchanged'],
  ])('a limit of 100 that becomes %i leaves a request (beyond it: %s) %s', (count, exceeded, expected) => {
    const request = { url: 'https://a/login', enforced: verdict(50, 'throttle', { exceeded }) };
    expect(outcome([login(count)], request, { current: [login(100)] })).toBe(expected);
    expect(outcome([login(count)], request)).toBe('undecided');
  });
});

describe('the entries that are taken', () => {
  const policy = webPolicy([deny(1, ['*'])]);
  const bare = (place) => logged({ enforced: undefined }, place);

  it('are those of the policy or its backends', () => {
    const other = { enforced: verdict(defaultRule, 'allow', { policy: 'old' }) };
    const entries = [
      logged(),
      logged(other),
      bare(),
      logged(other, { backend: 'api' }),
      bare({ backend: 'api' }),
      undefined,
    ];
    expect(replayOf(policy, entries)).toMatchObject({ requests: 1, skipped: 5, sampleRate: null });
    expect(replayOf(policy, entries, { backends: new Map([['site', 0.1]]) })).toMatchObject({
      ...{ requests: 3, skipped: 3, sampleRate: 0.1 },
      changed: [{ from: 'allow', count: 3 }],
    });
  });

  it('leave out those of a namesake in another project or region', () => {
    const entries = [logged(), logged({}, { project: 'other' }), logged({}, { region: 'us-east1' })];
    expect(replayOf(policy, entries, { resource: 'projects/app/global/securityPolicies/web' })).toMatchObject(
      {
        requests: 1,
        notes: [expect.stringContaining('Left out: 2 requests')],
      },
    );
  });

  it.each(['203.0.113.10:60102', '[2001:db8::1]:443', '2001:db8::1', '2001:db8:0:0:0:0:0:1:443'])(
    'may have the address %s',
    (remoteIp) => {
      const entry = logged({}, { region: 'us-east1' });
      entry.httpRequest.remoteIp = remoteIp;
      expect(replayOf(webPolicy([deny(1, ['203.0.113.10', '2001:db8::1'])]), [entry]).changed).toHaveLength(
        1,
      );
    },
  );

  it('are undecided without an address or a verdict, and unchanged if the cache answered', () => {
    const [dropped, cached] = [bare(), bare()];
    dropped.jsonPayload.statusDetails = 'client_disconnected_before_any_response';
    cached.httpRequest.cacheHit = true;
    expect(
      replayOf(policy, [logged({ address: 'redacted' }), dropped, cached], {
        backends: new Map([['site', 1]]),
      }),
    ).toMatchObject({ unchanged: 1, undecided: 2, changed: [] });
  });
});

it('says what was decided, when and at what rate, and keeps a log from acting on the terminal', () => {
  const entries = [
    logged({ url: 'https://a/admin\u001b[2J' }),
    logged({ url: 'https://a/login', at: Date.UTC(2026, 0, 6) }),
    logged(),
  ];
  const policy = webPolicy([deny(1, "request.path.startsWith('/admin')"), login(5)]);
  expect(replayAsText(replayOf(policy, entries, { sampleRate: 0.25 }))).toBe(
    `web: Of 3 requests, 1 would now be denied, by rule 1. 1 cannot be decided.
66.6% decided, 1 unchanged. Logged from 2026-01-05 09:00 to 2026-01-06 00:00 UTC. The sample rate is 25%.

Rule 1: 1 request allowed, now denied with 403
  192.0.2.1 GET https://a/admin [2J

Undecided:
  1 request turns on the client's rate, in rule 50`,
  );
});

it('gives away no sensitive value', () => {
  const policy = webPolicy([deny(1, ['192.0.2.1']), deny(2, "request.headers['x-key'] != 'hunter2'")]);
  const replay = replayOf(policy, [logged(), logged({ address: '192.0.2.2' })], { sensitive: true });
  expect(replay).toMatchObject({ undecided: 1, changed: [{ count: 1 }] });
  expect(JSON.stringify(replay)).not.toMatch(/hunter2|192\.0\.2/);
});

describe('hits', () => {
  const previewing = (priority, match) => deny(priority, match, { preview: true });
  const policy = webPolicy([
    previewing(1, sqli),
    previewing(2, ['192.0.2.1']),
    previewing(3, "has(request.headers['a'])"),
    deny(4, ['10.0.0.0/8']),
  ]);
  function hits(entries, backends = [], since = 0) {
    const counter = createHitCounter(policy, new Map(backends), () => since);
    entries.forEach(counter.add);
    return counter.result().rules;
  }

  it('try a preview rule that an earlier one hides from the log', () => {
    expect(hits([logged({ preview: verdict(1, 'deny(403)') })])).toMatchObject([
      { hits: 1, preview: { wouldBlock: 1 } },
      { hits: 1, preview: { wouldBlock: 1 } },
      { hits: null, preview: { wouldBlock: 0, undecided: 1 } },
      { hits: 0 },
      { hits: 1 },
    ]);
  });

  it('are unmeasured, and not zero, behind a backend that does not log, or with no request since a change', () => {
    expect(hits([logged()], [['api', 0]]).map((rule) => rule.hits)).toEqual([null, null, null, null, 1]);
    expect(hits([logged()], [], Date.UTC(2026, 1)).at(-1)).toMatchObject({
      hits: null,
      since: '2026-02-01T00:00:00.000Z',
    });
  });
});

describeWithShared('recorded requests', () => {
  const entries = () =>
    [
      'enforced_security_policy',
      'enforced_edge_security_policy',
      'two_security_policies',
      'regional_external_application_load_balancer',
    ].map((name) => recording(`opentelemetry-collector-contrib/lb-requests/${name}`));
  const policyOf = (name, type, rules) => parseArmorPolicy({ ...securityPolicy(name, rules), type });

  it.each([
    ['test-armor-policy', 'CLOUD_ARMOR'],
    ['test-edge-policy', 'CLOUD_ARMOR_EDGE'],
  ])('are unchanged by %s, which made them, and changed without its rule', (name, type) => {
    expect(replayOf(policyOf(name, type, [deny(1, "origin.region_code == 'ES'")]), entries())).toMatchObject({
      ...{ requests: 2, unchanged: 2, undecided: 0, changed: [] },
    });
    expect(replayOf(policyOf(name, type, []), entries()).changed).toMatchObject([
      { from: 'deny(403)', to: 'allow', rule: defaultRule, count: 1 },
    ]);
  });

  it('stay denied at the edge, and are matched by address without the port', () => {
    const backends = new Map(
      ['bakcend-test-2', 'gcp-fixture-alb-backend-service'].map((name) => [name, null]),
    );
    const policy = policyOf('test-armor-policy', 'CLOUD_ARMOR', [deny(1, ['203.0.113.10'])]);
    expect(replayOf(policy, entries(), { backends })).toMatchObject({
      ...{ requests: 4, unchanged: 3 },
      changed: [
        {
          from: 'allow',
          count: 1,
          examples: [{ address: '203.0.113.10', url: 'https://198.51.100.2/?curl=' }],
        },
      ],
    });
  });
});
