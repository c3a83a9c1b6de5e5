import { perObject } from '@/lib/util/memoize';
import { type Condition, not, type Open } from './condition';
import { findEntry } from './find-entry';
import type { shares } from './path-terms';

/** How many of the entries meet a condition. */
type Share = (typeof shares)[number];

const noneMeets = perObject((open: Open) => findEntry(open, false) === 'none');
const someMeet = perObject((open: Open) => findEntry(open, true) instanceof Map);

/** Provably, no entry meets it. */
export const isNone = (condition: Condition): boolean =>
  typeof condition === 'boolean' ? !condition : noneMeets(condition);

/** Provably, some entry meets it. */
const occurs = (condition: Condition): boolean =>
  typeof condition === 'boolean' ? condition : someMeet(condition);

/** Weighs the terms together, so that two sinks which split a log between them take all of it. */
export function shareOf(condition: Condition): Share {
  if (isNone(not(condition))) return 'all';
  if (isNone(condition)) return 'none';
  return occurs(condition) && occurs(not(condition)) ? 'some' : 'unknown';
}
