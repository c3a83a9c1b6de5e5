import fc from 'fast-check';
import { expect, it } from 'vitest';
import { covers, intersect, overlaps, subtract, union } from '@/lib/core/net/spans';

const line = Array.from({ length: 40 }, (_, index) => BigInt(index));
const position = fc.constantFrom(...line);
const spans = fc.array(
  fc.tuple(position, position).map(([a, b]) => (a < b ? [a, b] : [b, a])),
  { maxLength: 5 },
);
const holds = (set, point) => set.some(([first, last]) => first <= point && point <= last);

/** The fewest spans that hold the points that pass a test. */
function setOf(isIn) {
  const firsts = line.filter((point) => isIn(point) && !isIn(point - 1n));
  const lasts = line.filter((point) => isIn(point) && !isIn(point + 1n));
  return firsts.map((first, index) => [first, lasts[index]]);
}

it('treats sets of spans as the sets of their points', () => {
  fc.assert(
    fc.property(spans, spans, (some, others) => {
      const [a, b] = [union(some), union(others)];
      const shared = setOf((point) => holds(some, point) && holds(others, point));
      const left = setOf((point) => holds(some, point) && !holds(others, point));
      expect(a).toEqual(setOf((point) => holds(some, point)));
      expect(intersect(a, b)).toEqual(shared);
      expect(subtract(a, b)).toEqual(left);
      expect([overlaps(a, b), covers(b, a)]).toEqual([shared.length > 0, left.length === 0]);
    }),
  );
});
