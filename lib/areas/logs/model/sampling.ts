import { perObject } from '@/lib/util/memoize';
import { allOf, type Condition, not, oneOf, type Open } from './condition';
import { findEntry } from './find-entry';

// `sample` hashes an entry to a place, and takes the first so many places. So a smaller sample lies within a larger.
const question = 'place in samples';
const places = Array.from({ length: 1000 }, (_, place) => place);

/** Of a fraction between 0 and 1. However near to either it is, it takes some entries and leaves some. */
export function sampled(fraction: number, place?: number): Condition {
  const taken = Math.min(Math.max(Math.round(fraction * places.length), 1), places.length - 1);
  if (place !== undefined) return place < taken;
  const holds = places.map((each) => each < taken);
  return oneOf(question, holds);
}

/** The places at which no entry meets the condition. Undefined where that is too hard to tell. */
function placesWithout(condition: Condition, surely: boolean): number[] | undefined {
  const entry = findEntry(condition, surely);
  if (!(entry instanceof Map)) return entry === 'none' ? places : undefined;
  const answers = entry.get(question)?.answers;
  if (answers === undefined) return [];
  const met = places.map((place) => Boolean((answers >> BigInt(place)) & 1n));
  return placesWithout(allOf([condition, not(oneOf(question, met))]), surely)?.filter((place) => !met[place]);
}

const isMost = (some: number[]): boolean => some.length > places.length / 2;

const middleMissed = perObject((open: Open): number | 'unknown' | undefined => {
  const missed = placesWithout(open, false);
  if (missed && isMost(missed)) return missed[Math.floor(missed.length / 2)];
  return isMost(placesWithout(open, true) ?? places) ? 'unknown' : undefined;
});

/** Where a condition misses the entries at most places, whatever else they hold, one of those places. */
export function missedPlace(condition: Condition): number | 'unknown' | undefined {
  if (typeof condition === 'boolean') return condition ? undefined : places.length / 2;
  return middleMissed(condition);
}
