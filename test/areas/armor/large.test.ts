import { parse, unparse } from '@bufbuild/cel';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { diffPolicies } from '@/lib/areas/armor/model/diff';
import { parseArmorPolicy } from '@/lib/areas/armor/model/policy';
import { shadowedRules } from '@/lib/areas/armor/model/shadow';
import { parseExpression } from '@/lib/core/cel/syntax';
import { armorRule, securityPolicy } from '@/lib/simulator/model/resources';

describe('what makes large policies quick', () => {
  it("parses an expression's outline to the same text as the expression itself", () => {
    const content = fc.string({ unit: fc.constantFrom(...`a0/ '"\\\né`), maxLength: 3 });
    const string = fc
      .tuple(fc.constantFrom('', '', '', 'R', 'b'), fc.constantFrom("'", '"', "'''"), content)
      .map(([prefix, quote, text]) => `${prefix}${quote}${text}${quote}`);
    const expression = fc.oneof(
      fc.tuple(string, string).map(([a, b]) => `f(${a}, {${b}: 1}) || x == ${a}`),
      fc.tuple(string, string).map(([a, b]) => `has(m[${a}].k) && l.exists(v, v == ${b})`),
      fc.tuple(string, string).map(([a, b]) => `x == ${a} // ${b}`),
    );
    function direct(source) {
      try {
        return unparse(parse(`${source}\n`));
      } catch {
        return undefined;
      }
    }
    fc.assert(
      fc.property(expression, (source) => {
        expect(parseExpression(source)?.text).toBe(direct(source));
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  it('calls shadowed exactly the address lists that decide no address', () => {
    const range = fc.record({ first: fc.nat(31), bits: fc.nat(4) });
    const holds = ({ first, bits }, address) => first >> bits === address >> bits;
    fc.assert(
      fc.property(fc.array(fc.array(range, { minLength: 1, maxLength: 3 }), { maxLength: 12 }), (lists) => {
        const rules = lists.map((list, priority) =>
          armorRule(
            priority,
            'allow',
            list.map(({ first, bits }) => `10.0.0.${first}/${32 - bits}`),
          ),
        );
        const deciders = Array.from({ length: 32 }, (_, address) =>
          lists.findIndex((list) => list.some((item) => holds(item, address))),
        );
        const shadowed = shadowedRules(parseArmorPolicy(securityPolicy('p', rules)));
        expect([...shadowed.keys()].map(({ priority }) => priority)).toEqual(
          [...lists.keys()].filter((priority) => !deciders.includes(priority)),
        );
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('reversing 2,000 expression rules', () => {
  function realChanges(ruleAt) {
    const [before, after] = [(index) => index, (index) => 1999 - index].map((priorityOf) =>
      parseArmorPolicy(
        securityPolicy(
          'p',
          Array.from({ length: 2000 }, (_, index) => armorRule(priorityOf(index), ...ruleAt(index))),
        ),
      ),
    );
    return diffPolicies(before, after, false).changes.filter(({ real }) => real);
  }
  const actionAt = (index) => (index % 2 ? 'allow' : 'deny(403)');

  it('is no real change where they all do the same', () => {
    expect(realChanges((index) => ['deny(403)', `request.path.contains('/${index}/')`])).toEqual([]);
  });

  it('is none where no request matches two', () => {
    expect(realChanges((index) => [actionAt(index), `request.path == '/${index}'`])).toEqual([]);
  });

  it('is one change where there is too much to prove', () => {
    const pages = (index) =>
      ['a', 'b', 'c'].map((page) => `request.path == '/${index}/${page}'`).join(' || ');
    expect(realChanges((index) => [actionAt(index), pages(index)])).toMatchObject([
      { text: expect.stringMatching(/^too large to compare: [\d,]+ rules moved/) },
    ]);
  });
});
