import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { diffPolicies } from '@/lib/areas/armor/model/diff';
import { parseArmorPolicy, parseArmorRule } from '@/lib/areas/armor/model/policy';
import { armorRule, securityPolicy } from '@/lib/simulator/model/resources';
import { partialPolicy } from '@/lib/areas/armor/terraform/values';

// The oracle here is plain JavaScript, and shares nothing with the model.

const hosts = [0, 1, 2, 3, 4, 5, 6, 7];
const address = (host) => `10.0.0.${host}`;
const requests = [...hosts, 200].flatMap((host) =>
  ['/a', '/a/b', '/ab', '/c'].flatMap((path) =>
    [undefined, '1', '2'].flatMap((header) =>
      [false, true].map((attack) => ({ host, path, header, attack })),
    ),
  ),
);

/** Each has two spellings. Undefined is CEL's error, for a header that is absent. */
const atoms = [
  [["request.path == '/a'", '"/a"==request.path'], ({ path }) => path === '/a'],
  [["request.path != '/c'", "!(request.path == '/c')"], ({ path }) => path !== '/c'],
  [
    ["request.path.startsWith('/a')", 'request.path.startsWith( R"/a" )'],
    ({ path }) => path.startsWith('/a'),
  ],
  [
    ["request.path.startsWith('/a/')", '(request.path.startsWith("/a/"))'],
    ({ path }) => path.startsWith('/a/'),
  ],
  [["request.path.endsWith('b')", "!(!request.path.endsWith('b'))"], ({ path }) => path.endsWith('b')],
  [
    ["request.headers['x'] == '1'", `!(request.headers["x"] != '1')`],
    ({ header }) => header && header === '1',
  ],
  [
    [
      "inIpRange(origin.ip, '10.0.0.0/30')",
      "(inIpRange(origin.ip, '10.0.0.2/31') || inIpRange(origin.ip, '10.0.0.0/31'))",
    ],
    ({ host }) => host < 4,
  ],
  [
    [
      "evaluatePreconfiguredWaf('sqli')",
      "evaluatePreconfiguredWaf('sqli', {'opt_out_rule_ids': [], 'sensitivity': 4})",
    ],
    ({ attack }) => attack,
  ],
];

const literal = fc.record({ atom: fc.nat(atoms.length - 1), negated: fc.constantFrom(false, false, true) });
const condition = fc.oneof(
  fc.record({ hosts: fc.subarray(hosts, { minLength: 1 }) }),
  fc.record({ literals: fc.array(literal, { minLength: 1, maxLength: 2 }), all: fc.boolean() }),
);
const action = fc.constantFrom('allow', 'deny(403)', 'deny(404)');
const rule = fc.record({ condition, action, preview: fc.constantFrom(false, false, false, true) });
const policy = fc.record({ rules: fc.array(rule, { minLength: 1, maxLength: 5 }), fallback: action });

function matches({ hosts, literals, all }, request) {
  if (hosts) return hosts.includes(request.host);
  const holds = ({ atom, negated }) => atoms[atom][1](request) === !negated;
  return all ? literals.every(holds) : literals.some(holds);
}

const outcome = ({ rules, fallback }, request) =>
  rules.find(({ condition, preview }) => !preview && matches(condition, request))?.action ?? fallback;

function matchOf({ hosts, literals, all }, respelled) {
  if (hosts && !respelled) return hosts.map(address);
  if (hosts) return hosts.map((host) => `inIpRange(origin.ip, '${address(host)}/32')`).join(' || ');
  const texts = literals.map(
    ({ atom, negated }) => `${negated ? '!' : ''}(${atoms[atom][0][Number(respelled)]})`,
  );
  return (respelled ? texts.toReversed() : texts).join(all ? ' && ' : '\n|| ');
}

function build({ rules, fallback }, { respelled = false, first = 1, step = 1 } = {}) {
  const wire = rules.map(({ condition, action, preview }, index) =>
    armorRule(first + index * step, action, matchOf(condition, respelled), { preview }),
  );
  return parseArmorPolicy(securityPolicy('p', respelled ? wire.toReversed() : wire, fallback));
}

const style = fc.record({ respelled: fc.boolean(), first: fc.nat(4), step: fc.integer({ min: 1, max: 3 }) });
const realChanges = (before, after) => diffPolicies(before, after, false).changes.filter(({ real }) => real);

/** Each takes rules and gives others, which may or may not mean the same. */
const edit = fc.oneof(
  fc.tuple(fc.nat(4), rule).map(
    ([at, added]) =>
      (rules) =>
        rules.toSpliced(at, 0, added),
  ),
  fc.nat(4).map((at) => (rules) => rules.toSpliced(at, 1)),
  fc.tuple(fc.nat(4), fc.nat(4)).map(
    ([from, to]) =>
      (rules) =>
        rules.toSpliced(from, 1).toSpliced(to, 0, ...rules.slice(from, from + 1)),
  ),
  fc.tuple(fc.nat(4), rule, fc.constantFrom('condition', 'action', 'preview')).map(
    ([at, other, field]) =>
      (rules) =>
        rules.map((old, index) => (index === at ? { ...old, [field]: other[field] } : old)),
  ),
);

describe('over pairs of policies', () => {
  it('"not real" means that every request gets the same', () => {
    const counts = { different: 0, listed: 0 };
    fc.assert(
      fc.property(
        policy,
        fc.array(edit, { minLength: 1, maxLength: 3 }),
        style,
        (before, edits, spelling) => {
          const after = { ...before, rules: edits.reduce((rules, apply) => apply(rules), before.rules) };
          const { changes } = diffPolicies(build(before), build(after, spelling), false);
          const real = changes.some((change) => change.real);
          const differs = requests.some((request) => outcome(before, request) !== outcome(after, request));
          if (differs) counts.different++;
          if (!real && changes.some(({ text }) => text.includes('treats no request differently')))
            counts.listed++;
          return real || !differs;
        },
      ),
      { numRuns: 600 },
    );
    expect(Math.min(counts.different, counts.listed)).toBeGreaterThan(60);
  });

  it('"not real" in some separate rules holds whatever the other rules are', () => {
    // Each of six priorities has a rule of another state, and on each side perhaps one of ours.
    const slot = fc.record({ theirs: fc.option(rule, { freq: 2 }), ours: fc.boolean() });
    let listed = 0;
    fc.assert(
      fc.property(
        fc.array(slot, { minLength: 6, maxLength: 6 }),
        policy,
        edit,
        (slots, { rules, fallback }, apply) => {
          const free = slots.flatMap(({ ours }, priority) => (ours ? priority : []));
          const versions = [rules, apply(rules)].map(
            (list) => new Map(list.slice(0, free.length).map((item, index) => [free[index], item])),
          );
          const [before, after] = versions.map((own) => {
            const wire = [...own].map(([priority, { condition, action, preview }]) =>
              armorRule(priority, action, matchOf(condition, false), { preview }),
            );
            const whole = slots.flatMap(
              ({ ours, theirs }, priority) => (ours ? own.get(priority) : theirs) ?? [],
            );
            return { seen: partialPolicy('p', wire.map(parseArmorRule)), whole: { rules: whole, fallback } };
          });
          const { changes } = diffPolicies(before.seen, after.seen, false);
          if (changes.some(({ real }) => real)) return true;
          if (changes.length) listed++;
          return requests.every(
            (request) => outcome(before.whole, request) === outcome(after.whole, request),
          );
        },
      ),
      { numRuns: 600 },
    );
    expect(listed).toBeGreaterThan(20);
  });

  it('respelling and renumbering are never real', () => {
    fc.assert(
      fc.property(policy, style, (subject, spelling) => {
        expect(realChanges(build(subject), build(subject, spelling))).toEqual([]);
      }),
      { numRuns: 300 },
    );
  });

  it('dealing the same ranges over any number of like rules is never real', () => {
    const deal = fc.array(fc.nat(2), { minLength: hosts.length, maxLength: hosts.length });
    const dealing = fc.record({ listed: fc.subarray(hosts, { minLength: 1 }), action, at: fc.nat(4) });
    fc.assert(
      fc.property(
        policy,
        dealing,
        deal,
        deal,
        style,
        (subject, { listed, action, at }, first, second, spelling) => {
          function dealt(hands) {
            const lists = [0, 1, 2].map((hand) => listed.filter((host) => hands[host] === hand));
            const like = lists.flatMap((hosts) =>
              hosts.length ? { condition: { hosts }, action, preview: false } : [],
            );
            return { ...subject, rules: subject.rules.toSpliced(at, 0, ...like) };
          }
          expect(realChanges(build(dealt(first)), build(dealt(second), spelling))).toEqual([]);
        },
      ),
      { numRuns: 300 },
    );
  });
});
