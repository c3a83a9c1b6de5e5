import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { headline, reviewAsMarkdown, reviewAsText } from '@/lib/areas/armor/model/review-text';
import { simulate } from '@/lib/areas/armor/model/simulate';
import { requestSchema } from '@/lib/areas/armor/model/simulation-schema';
import { declaredResources } from '@/lib/areas/drift/declared-state';
import { policiesIn, readPolicyFile } from '@/lib/areas/armor/terraform/policy-file';
import { readDocument } from '@/lib/terraform/read-document';
import { reviewFiles, reviewPlan } from '@/lib/areas/armor/terraform/review';
import { fixture, fixturePath } from '@/test/support/terraform';

const read = (text) => readDocument(Buffer.from(text));
const file = (name) => read(readFileSync(fixturePath(`cases/${name}`)));
const diff = (a, b) => reviewFiles(policiesIn(file(a)), policiesIn(file(b)));
const changesOf = ({ policies }) => policies.flatMap(({ changes }) => changes);
const realTexts = (review) => changesOf(review).flatMap(({ real, text }) => (real ? text : []));
const addresses = ({ notReviewed }) => notReviewed.map(({ address }) => address);

function change(type, before, after, rest = {}) {
  const actions = [!before ? 'create' : after ? 'update' : 'delete'];
  const address = `${type}.${before ? 'old' : 'new'}`;
  return { address, type, change: { actions, before, after, ...rest } };
}
const planOf = (...resource_changes) => ({ resource_changes });
const rule = (priority, action, fields = {}) => ({
  priority,
  action,
  match: [{ config: [{ src_ip_ranges: ['192.0.2.0/24'] }] }],
  ...fields,
});
function policyEdit(before, after, rest) {
  const values = (fields) => ({ name: 'web', project: 'app', ...fields });
  return planOf(change('google_compute_security_policy', values(before), values(after), rest));
}

describe('what the model does not know', () => {
  it('makes an unreadable match a real change, and no deny-all', () => {
    const review = diff('bare-ranges-a.yaml', 'bare-ranges-b.yaml');
    expect(realTexts(review)).toEqual(['rule 100: match.srcIpRanges ["192.0.2.0/24"] → ["198.51.100.0/24"]']);
    expect(review.findings).toEqual([]);
    expect(addresses(review)).toContain('edge (match.srcIpRanges of rule 100)');
  });

  it('does not take a rule without a condition for one that matches everything', () => {
    const policy = (srcIpRanges) =>
      policiesIn({ rules: [{ priority: 1, action: 'deny(403)', match: { config: { srcIpRanges } } }] });
    expect(reviewFiles(policy(['*']), policy([]))).toMatchObject({ realChange: true, findings: [] });
  });

  it('compares the whole of a match that has both ranges and an expression', () => {
    const policy = (range) =>
      policiesIn({
        rules: [
          {
            priority: 1,
            action: 'deny(403)',
            match: { config: { srcIpRanges: [range] }, expr: { expression: 'true' } },
          },
        ],
      });
    expect(reviewFiles(policy('192.0.2.1'), policy('192.0.2.2'))).toMatchObject({
      realChange: true,
      findings: [],
    });
  });

  it.each([
    [{ new_mode: 'A' }, { new_mode: 'B' }, 'newMode A → B'],
    [{}, { advanced_options_config: [{ new_size: 4 }] }, 'advancedOptionsConfig.newSize none → 4'],
    [
      { rule: [rule(1, 'allow')] },
      { rule: [rule(1, 'allow', { is_new: true })] },
      'rule 1: isNew none → true',
    ],
  ])('is compared in a plan: %j to %j', (before, after, text) => {
    expect(realTexts(reviewPlan(policyEdit(before, after)))).toEqual([text]);
  });

  it('is named beside a pass', () => {
    const review = reviewPlan(policyEdit({ new_mode: 'A' }, { new_mode: 'A', description: 'Edited' }));
    expect(headline(review)).toBe('No real change in what was reviewed.');
    for (const text of [reviewAsText(review), reviewAsMarkdown(review)])
      expect(text).toMatch(/Not reviewed[^]*newMode/);
  });

  it.each([
    ['google_compute_organization_security_policy_rule', { action: 'deny' }, { action: 'allow' }, true],
    ['google_compute_organization_security_policy', { description: 'a' }, { description: 'b' }, false],
    ['google_compute_organization_security_policy_association', { attachment_id: 'folders/1' }, null, true],
    ['google_compute_network_edge_security_service', { security_policy: 'a' }, { security_policy: '' }, true],
    ['google_compute_target_pool', { security_policy: 'a' }, { security_policy: null }, true],
    ['google_network_services_edge_cache_service', { edge_security_policy: 'a' }, {}, true],
  ])('is compared in a %s', (type, before, after, realChange) => {
    const review = reviewPlan(planOf(change(type, before, after)));
    expect([review.realChange, changesOf(review).length]).toEqual([realChange, 1]);
  });

  it('is listed, when it is another kind of resource', () => {
    const plan = fixture('audit-and-firewall/plan');
    expect(addresses(reviewPlan(plan))).toEqual(plan.resource_changes.map(({ address }) => address));
    const secret = reviewPlan(planOf(change('google_sql_user', { password: 'a' }, { password: 'hunter2' })));
    expect([secret.realChange, addresses(secret)]).toEqual([false, ['google_sql_user.old']]);
    expect(JSON.stringify(secret)).not.toContain('hunter2');
  });

  it('is listed for a state too', () => {
    const states = [fixture('kitchen-sink/state'), fixture('audit-and-firewall/state')];
    expect(readPolicyFile(states).others).toContainEqual({
      address: 'google_compute_firewall.ssh',
      reason: 'not a Cloud Armor policy',
    });
    expect(declaredResources(states).otherTypes).toEqual(['google_project_service']);
  });
});

describe('a change beside the policy', () => {
  it.each([
    ['address-group', 'addresses of 0.0.0.0/0 added'],
    ['backend-readdressed', 'lost its Cloud Armor policy edge'],
    [
      'default-rule-alone',
      'the default rule: set to allow for every request, overwriting a rule that is not shown here',
    ],
  ])('is real in %s', (name, text) => {
    expect(realTexts(reviewPlan(file(`${name}.plan.json`)))).toEqual([text]);
  });

  it('is not real where a backend keeps its policy under a new address', () => {
    const backend = { name: 'web', security_policy: 'edge' };
    const type = 'google_compute_backend_service';
    expect(reviewPlan(planOf(change(type, backend, null), change(type, null, backend))).realChange).toBe(
      false,
    );
  });
});

describe('equal meaning', () => {
  it('is quiet when addresses are dealt differently, and names the one that is new', () => {
    expect(realTexts(reviewPlan(file('rechunked.plan.json')))).toEqual([]);
    expect(realTexts(reviewPlan(file('rechunked-plus-one.plan.json')))).toEqual([
      'rule 100: 192.0.2.1/32 added',
    ]);
  });

  it("is quiet for a signature's options and exclusions in another order", () => {
    expect(diff('waf-respelled-a.json', 'waf-respelled-b.json').realChange).toBe(false);
  });

  it.each([
    ["origin.region_code in ['SE', 'NO']", "origin.region_code in ['NO', 'SE']", false],
    ["origin.region_code in ['SE', 'NO']", "origin.region_code in ['NO']", true],
    ['origin.asn != 12', '!(12 == origin.asn)', false],
    ['origin.asn != 12', 'origin.asn == 12', true],
    ["inIpRange(origin.user_ip, '192.0.2.1')", "inIpRange(origin.user_ip, '192.0.2.1/32')", false],
    ["inIpRange(origin.user_ip, '192.0.2.1')", "inIpRange(origin.ip, '192.0.2.1')", true],
    ["evaluatePreconfiguredWaf('xss', {'sensitivity': 1})", "evaluatePreconfiguredWaf('xss')", true],
  ])('judges %s against %s', (before, after, real) => {
    const denying = (expression) => ({
      rule: [rule(1, 'deny(403)', { match: [{ expr: [{ expression }] }] })],
    });
    expect(reviewPlan(policyEdit(denying(before), denying(after))).realChange).toBe(real);
  });

  it.each([
    [101, false],
    [102, true],
  ])('judges addresses dealt between separate rules 100 and %i by the room between them', (second, real) => {
    const dealt = (priority, ...hands) =>
      change(
        'google_compute_security_policy_rule',
        ...hands.map((src_ip_ranges) =>
          rule(priority, 'deny(403)', { security_policy: 'web', match: [{ config: [{ src_ip_ranges }] }] }),
        ),
      );
    const [a, b, c] = ['192.0.2.1', '192.0.2.3', '192.0.2.5'];
    expect(reviewPlan(planOf(dealt(100, [a, b], [a]), dealt(second, [c], [b, c]))).realChange).toBe(real);
  });

  it('lists a swap that decides nothing, and a log level, as not real', () => {
    const path = (priority, action, value) =>
      rule(priority, action, { match: [{ expr: [{ expression: `request.path == '${value}'` }] }] });
    const review = reviewPlan(
      policyEdit(
        { rule: [path(1, 'deny(404)', '/a'), path(2, 'deny(403)', '/b')] },
        {
          rule: [path(2, 'deny(404)', '/a'), path(1, 'deny(403)', '/b')],
          advanced_options_config: [{ log_level: 'VERBOSE' }],
        },
      ),
    );
    expect([review.realChange, changesOf(review).map(({ type }) => type)]).toEqual([
      false,
      ['policy', 'moved', 'moved'],
    ]);
  });

  it.each([
    [{ enforce_on_key: 'IP' }, { enforce_on_key_configs: [{ enforce_on_key_type: 'IP' }] }, false],
    [{ enforce_on_key: 'IP' }, { enforce_on_key_configs: [{ enforce_on_key_type: 'XFF_IP' }] }, true],
    [
      { enforce_on_key: 'HTTP_HEADER', enforce_on_key_name: 'X-Key' },
      { enforce_on_key: 'HTTP_HEADER', enforce_on_key_name: 'x-key' },
      false,
    ],
    [
      { enforce_on_key: 'HTTP_COOKIE', enforce_on_key_name: 'Sid' },
      { enforce_on_key: 'HTTP_COOKIE', enforce_on_key_name: 'sid' },
      true,
    ],
  ])("judges a rate limit's key %j against %j", (before, after, real) => {
    const limited = (options) => ({ rule: [rule(1, 'throttle', { rate_limit_options: [options] })] });
    expect(reviewPlan(policyEdit(limited(before), limited(after))).realChange).toBe(real);
  });

  it('sees two moves where an exclusion stayed behind', () => {
    expect(changesOf(diff('exclusion-shifted-a.json', 'exclusion-shifted-b.json'))).toMatchObject([
      { type: 'moved', priority: 101, real: true, text: expect.stringContaining('on the wrong rule') },
      { type: 'moved', priority: 102, real: true },
    ]);
  });
});

describe('an apply that Google may refuse', () => {
  const limit = { rate_limit_options: [{ rate_limit_threshold: [{ count: 10, interval_sec: 60 }] }] };
  it.each([
    [rule(1, 'rate_based_ban', limit), rule(1, 'deny(403)'), 1],
    [rule(1, 'rate_based_ban', limit), rule(1, 'throttle', limit), 1],
    [rule(1, 'throttle', limit), rule(1, 'allow'), 1],
    [rule(1, 'throttle', limit), rule(1, 'rate_based_ban', limit), 0],
    [rule(1, 'rate_based_ban', limit), rule(2, 'deny(403)'), 0],
  ])('is warned of: %#', (before, after, warnings) => {
    const [{ status, notes }] = reviewPlan(policyEdit({ rule: [before] }, { rule: [after] })).policies;
    expect([status, notes]).toEqual([
      'changed',
      Array(warnings).fill(expect.stringContaining('the apply may fail')),
    ]);
  });
});

describe('a simulated request', () => {
  const outcome = (name, fields) =>
    simulate(policiesIn(file(name))[0].policy, requestSchema.parse({ ip: '192.0.2.7', ...fields }));

  it('depends on what was not given', () => {
    expect(outcome('has-params.json', { query: 'lang=en' }).dependsOn).toMatchObject([{ priority: 10 }]);
    expect(outcome('host-rule.json').dependsOn).toMatchObject([{ priority: 10 }]);
    expect(outcome('host-rule.json', { headers: ['Host: other.example'] }).summary).toBe(
      'The request is refused with 403 by rule 10.',
    );
  });

  it.each([
    ["request.headers.host == 'a'", 1],
    ["request.headers.exists(name, name == 'host')", 1],
    ['!has(connection.client_cert)', 1],
    ["!has(request.headers['referer'])", 0],
    ["['/', '/a'].exists(path, request.path == path)", 0],
  ])('leaves %s open %i times', (expression, count) => {
    const [{ policy }] = policiesIn({
      rules: [{ priority: 1, action: 'allow', match: { expr: { expression } } }],
    });
    const { dependsOn, decidedBy } = simulate(policy, requestSchema.parse({ ip: '192.0.2.7' }));
    expect([dependsOn.length, decidedBy.priority === 1]).toEqual([count, !count]);
  });
});

describe('a header name with capitals', () => {
  it('is a finding, with the name to use', () => {
    expect(diff('header-case.json', 'header-case.json').findings).toMatchObject([
      {
        check: 'armor.shadowed-rule',
        severity: 'high',
        title: 'Rule 50 of edge can never act',
        fix: { steps: [{ code: 'request.headers["referer"]' }] },
      },
    ]);
  });

  it.each([
    ["has(request.headers['User-Agent']) && request.path == '/'", 1],
    ["request.headers['Host'].lower() != 'a'", 1],
    ["!has(request.headers['Referer'])", 0],
    ["request.headers['Referer'] == 'a' || request.path == '/'", 0],
    ["request.headers['referer'] == 'Partner'", 0],
  ])('in %s gives %i findings', (expression, count) => {
    const policies = policiesIn({
      rules: [{ priority: 1, action: 'allow', match: { expr: { expression } } }],
    });
    expect(reviewFiles(policies, policies).findings).toHaveLength(count);
  });
});

it('tells of separate rules under the address of one that changes', () => {
  const type = 'google_compute_security_policy_rule';
  const values = (priority, action) => rule(priority, action, { project: 'app', security_policy: 'web' });
  const kept = change(type, values(1, 'allow'), values(1, 'allow'), { actions: ['no-op'] });
  const added = change(type, null, values(0, 'deny(403)'));
  expect(reviewPlan(planOf(kept, added)).policies).toMatchObject([
    { address: added.address, status: 'changed' },
  ]);
});

describe("Terragrunt's output", () => {
  const [first, second] = readFileSync(fixturePath('cases/several.plans.jsonl'), 'utf8').split('\n');
  const pretty = (line) => JSON.stringify(JSON.parse(line), null, 2);

  it.each([
    ['one plan to a line', `${first}\n${second}\n`],
    ['indented plans', `${pretty(first)}\r\n${pretty(second)}\r\n`],
    ['a prefix for each unit', `[/live/a] ${first}\n[/live/b] ${second}\n`],
    [
      'a log with messages of several lines',
      `16:14:45.001 INFO   The stack at . will be processed in the following order:\nGroup 1\n- Module ./a\n\n${pretty(first)}\n16:14:46.000 WARN   [b] Mock outputs are used\nfor ./a\n16:14:46.050 STDOUT [b] tofu: ${second}\n`,
    ],
    [
      'a coloured log',
      `16:14:45.001 INFO   Running 2 units\n\x1b[0;90m16:14:46.042\x1b[0m STDOUT [a] tofu: ${first}\n16:14:46.050 STDOUT [b] tofu: ${second}\n`,
    ],
  ])('is read as %s', (_, text) => {
    expect(reviewPlan(read(text)).policies.map(({ status }) => status)).toEqual(['noise', 'changed']);
  });

  it('is read with a log prefix alone', () => {
    expect(realTexts(reviewPlan(file('log-prefixed.plan.txt')))).toEqual([
      'lost its Cloud Armor policy edge',
    ]);
  });

  it('is read as one state', () => {
    const lines = ['kitchen-sink', 'standalone-only'].map((name) => JSON.stringify(fixture(`${name}/state`)));
    expect(declaredResources(read(lines.join('\n'))).declared).toHaveLength(2);
  });

  it.each([
    [`16:14:46.042 STDOUT terraform: ${first}\n16:14:47.000 ERROR  [b] failed\n`, /error at line 2/],
    [`${first}\n${second.slice(0, -9)}`, /truncated/],
    [`${first}\n16:14:45.001 INFO   Running\nunit b: ${second}\n`, /not valid JSON/],
    ['{"time":"2026-01-01T00:00:00Z", "level":"stdout", "msg":"{}"}\n', /--log-disable/],
    ['time=2026-01-01T00:00:00Z level=stdout msg={}\n', /--log-disable/],
  ])('is refused where a plan may be missing: %#', (text, message) => {
    expect(() => reviewPlan(read(text))).toThrow(message);
  });
});

it.each([
  `{"format_version":"1.0","values":{"root_module":${'{"child_modules":['.repeat(50_000)}${']}'.repeat(50_000)}}}`,
  `${'['.repeat(100_000)}${']'.repeat(100_000)}`,
  `rules: ${'['.repeat(20_000)}${']'.repeat(20_000)}`,
  `${'- '.repeat(20_000)}a`,
])('names the cause for deeply nested file %#', (text) => {
  expect(() => declaredResources(read(text))).toThrow(/nested more than 200 levels/);
});
