import { plan } from '@bufbuild/cel';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { directTest } from '@/lib/areas/armor/model/direct-tests';
import { armorEnvironment } from '@/lib/areas/armor/model/functions';
import { createJudge } from '@/lib/areas/armor/model/judge-request';
import { readRequestEntry } from '@/lib/areas/armor/model/request-entry';
import { parseExpression } from '@/lib/core/cel/syntax';
import { armorRule, throttle } from '@/lib/simulator/model/resources';
import { defaultRule, logged, replayOf, verdict, webPolicy } from '@/test/support/requests';

/** Each with its truth, from the whole request. The log holds neither the key nor the attack. */
const tests = [
  ["inIpRange(origin.ip, '192.0.2.0/31')", ({ address }) => /\.[01]$/.test(address)],
  ["request.path == '/login'", ({ path }) => path === '/login'],
  ["request.path.startsWith('/l')", ({ path }) => path.startsWith('/l')],
  ["has(request.headers['x-key'])", ({ key }) => key],
  ["evaluatePreconfiguredWaf('sqli-v33-stable')", ({ attack }) => attack],
].flatMap(([text, holds]) => [
  { text, holds },
  { text: `!(${text})`, holds: (request) => !holds(request) },
]);
const test = fc.constantFrom(...tests);
const joined = fc.tuple(test, fc.boolean(), test).map(([a, both, b]) => ({
  text: `${a.text} ${both ? '&&' : '||'} ${b.text}`,
  holds: (request) => (both ? a.holds(request) && b.holds(request) : a.holds(request) || b.holds(request)),
}));
const fields = {
  priority: fc.integer({ min: 0, max: 6 }),
  action: fc.constantFrom('allow', 'deny(403)', 'deny(404)', 'redirect', 'throttle', 'throttle'),
  condition: fc.oneof(test, joined),
  preview: fc.constantFrom(false, false, true),
  limit: fc.integer({ min: 1, max: 3 }),
};
const rules = fc.uniqueArray(fc.record(fields), { maxLength: 5, selector: ({ priority }) => priority });
const requests = fc.array(
  fc.record({
    address: fc.constantFrom('192.0.2.1', '192.0.2.9'),
    path: fc.constantFrom('/login', '/list', '/'),
    key: fc.boolean(),
    attack: fc.boolean(),
  }),
  { minLength: 16, maxLength: 16 },
);

const policyOf = (list) =>
  webPolicy(
    list.map(({ priority, action, condition, preview, limit }) =>
      armorRule(priority, action, condition.text, {
        preview,
        ...(action === 'throttle' && throttle(limit)),
        ...(action === 'redirect' && { redirectOptions: { type: 'EXTERNAL_302', target: 'https://a/' } }),
      }),
    ),
  );

/** What Google would log for a minute's requests. */
function serve(list, all) {
  const counts = new Map();
  return all.map((request) => {
    const verdicts = {};
    for (const { priority, action, condition, preview, limit } of list.toSorted(
      (a, b) => a.priority - b.priority,
    )) {
      if (verdicts.enforced || !condition.holds(request)) continue;
      const key = `${priority} ${request.address}`;
      counts.set(key, (counts.get(key) ?? 0) + 1);
      const fired = request.attack && condition.text.includes('Waf');
      verdicts[preview ? 'preview' : 'enforced'] ??= verdict(priority, action, {
        exceeded: action === 'throttle' && counts.get(key) > limit,
        signature: fired ? 'owasp-crs-v030301-id942100-sqli' : undefined,
      });
    }
    const enforced = verdicts.enforced ?? verdict(defaultRule, 'allow');
    return logged({ ...verdicts, enforced, address: request.address, url: `https://a${request.path}` });
  });
}

it("a policy's own log changes nothing, and is all decided when the policy is known to have made it", () => {
  fc.assert(
    fc.property(rules, requests, (list, all) => {
      const [policy, entries] = [policyOf(list), serve(list, all)];
      expect(replayOf(policy, entries)).toMatchObject({ requests: all.length, changed: [] });
      expect(replayOf(policy, entries, { current: policy })).toMatchObject({ unchanged: all.length });
    }),
    { seed: 16, numRuns: 200 },
  );
});

it('what is called changed or unchanged is so, whatever the log left out', () => {
  const edits = fc.array(fc.tuple(fc.nat(5), fc.record(fields), fc.subarray(Object.keys(fields))), {
    minLength: 1,
    maxLength: 2,
  });
  const seen = { changed: 0, unchanged: 0, undecided: 0 };
  fc.assert(
    fc.property(rules, edits, requests, (list, patches, all) => {
      const edited = [...list];
      for (const [index, rule, names] of patches)
        edited[index] = {
          ...rule,
          ...edited[index],
          ...Object.fromEntries(names.map((name) => [name, rule[name]])),
        };
      const next = [...new Map(edited.filter(Boolean).map((rule) => [rule.priority, rule])).values()];
      const [before, after] = [serve(list, all), serve(next, all)];
      for (const current of [undefined, policyOf(list)]) {
        const judge = createJudge({ policy: policyOf(next), current });
        for (const [index, entry] of before.entries()) {
          const { type } = judge(readRequestEntry(entry, false));
          seen[type]++;
          const differs = entry.httpRequest.status !== after[index].httpRequest.status;
          expect(type, `request ${index}`).not.toBe(differs ? 'unchanged' : 'changed');
        }
      }
    }),
    { seed: 16, numRuns: Number(process.env.RUNS ?? 300) },
  );
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(300);
});

it('a direct test gives what the CEL library does', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'A', 'É', '/', '%41', '+', 'YQ=='), maxLength: 3 });
  const subject = fc.constantFrom('request.path', "request.headers['a']", "request.headers['absent']");
  const conversion = fc.constantFrom('', '.lower()', '.upper()', '.urlDecode().lower()', '.base64Decode()');
  const operator = fc.constantFrom(' == ', ' != ', '.startsWith', '.endsWith', '.contains', '.matches');
  fc.assert(
    fc.property(subject, conversion, operator, text, text, (name, convert, compare, operand, value) => {
      const { expr } = parseExpression(`${name}${convert}${compare}('${operand.replaceAll('+', '.')}')`);
      const attributes = { 'request.path': value, 'request.headers': new Map([['a', value]]) };
      const expected = plan(armorEnvironment, expr)(attributes);
      expect(directTest(expr)({ attributes })).toBe(typeof expected === 'boolean' ? expected : 'error');
    }),
    { seed: 16, numRuns: 300 },
  );
});
