import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { analyze } from '@/lib/areas/firewall/model/analysis';
import { firewall, policyRule, tcp } from '@/lib/simulator/model/resources';
import { networkFacts } from '@/test/support/network';

// A world of 8 addresses, 4 ports and 3 kinds of instance, small enough to try every packet.
const upTo = (count) => Array.from({ length: count }, (_, index) => index);
const block = fc
  .tuple(fc.nat(7), fc.nat(3))
  .map(([address, bits]) => ({ first: (address >> bits) << bits, bits }));
const ports = fc.tuple(fc.nat(3), fc.nat(3)).map((ends) => ends.sort());
const match = { blocks: fc.array(block, { minLength: 1, maxLength: 2 }), ports };
const vpcRule = fc.record({
  ...match,
  priority: fc.nat(3),
  deny: fc.boolean(),
  tags: fc.subarray(['a', 'b']),
  disabled: fc.constantFrom(false, false, false, true),
});
const hierarchyRule = fc.record({ ...match, action: fc.constantFrom('allow', 'deny', 'goto_next') });

const matches = (rule, address, port) =>
  rule.blocks.some(({ first, bits }) => address >= first && address < first + 2 ** bits) &&
  port >= rule.ports[0] &&
  port <= rule.ports[1];
const applies = (rule, tags) => !rule.tags.length || rule.tags.some((tag) => tags.includes(tag));

function isShadowedByBruteForce(rule, rules, policy) {
  const earlier = rules.filter(
    (other) =>
      !other.disabled &&
      (other.priority < rule.priority || (other.priority === rule.priority && other.deny && !rule.deny)),
  );
  return [[], ['a'], ['b'], ['a', 'b']].every((tags) =>
    upTo(8).every((address) =>
      upTo(4).every((port) => {
        if (!applies(rule, tags) || !matches(rule, address, port)) return true;
        const above = policy.find((other) => matches(other, address, port));
        return (
          (above && above.action !== 'goto_next') ||
          earlier.some((other) => applies(other, tags) && matches(other, address, port))
        );
      }),
    ),
  );
}

describe('shadow analysis', () => {
  it.each([
    ['IPv4', ({ first, bits }) => `10.0.0.${first}/${32 - bits}`],
    ['IPv6', ({ first, bits }) => `2001:db8::${first}/${128 - bits}`],
  ])('agrees with brute force over %s', (_, cidr) => {
    const seen = { shadowed: 0, together: 0, clear: 0 };
    fc.assert(
      fc.property(
        fc.array(vpcRule, { maxLength: 10, size: 'max' }),
        fc.array(hierarchyRule, { maxLength: 3 }),
        (rules, policy) => {
          const facts = networkFacts({
            rules: rules.map((rule, index) =>
              firewall('host', `${index}`, {
                ...{
                  priority: rule.priority,
                  disabled: rule.disabled,
                  targetTags: rule.tags,
                  sourceRanges: rule.blocks.map(cidr),
                },
                [rule.deny ? 'denied' : 'allowed']: tcp(rule.ports.join('-')),
              }),
            ),
            policies: [
              {
                type: 'HIERARCHY',
                rules: policy.map((rule, index) =>
                  policyRule(
                    index,
                    rule.action,
                    { srcIpRanges: rule.blocks.map(cidr) },
                    'tcp',
                    rule.ports.join('-'),
                  ),
                ),
              },
            ],
          });
          for (const { rule, shadowers } of analyze(facts).rules.filter(({ rule }) => !rule.disabled)) {
            expect(shadowers.length > 0).toBe(isShadowedByBruteForce(rules[rule.name], rules, policy));
            seen[['clear', 'shadowed'][shadowers.length] ?? 'together']++;
          }
        },
      ),
      { numRuns: 500 },
    );
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(50);
  });
});
