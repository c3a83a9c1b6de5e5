import { hasDocuments, type ReadKind } from '@/lib/core/kind';
import { emptyDigest } from '@/lib/core/reading';
import type { StoredRead } from '@/lib/core/reads';
import { demandsFor } from '@/lib/core/registry';
import { textHash } from '@/lib/util/hash';
import { hour, minute } from '@/lib/util/time';
import { lagAllowance } from './candidates';
import { anyKind } from './edit-signs';

/** Some changes leave no entry, and Asset Inventory does not list all, so neither vouches for a reading longer than this. */
const longestSkip = 6 * hour;

/** How often a kind is read whatever the log says. It leaves room for the wait until the next poll. */
export function rotationOf(pollInterval: number | null): number {
  return longestSkip - Math.max(pollInterval ?? 0, 15 * minute);
}

/** Asset Inventory lists everything for less than the log costs, and a view may not hold a project's log at all. */
export function scheduledPollsSkip(settings: {
  source: string;
  logView?: string;
  pollInterval: number | null;
}): boolean {
  return settings.source === 'api' && !settings.logView && rotationOf(settings.pollInterval) > 0;
}

/** A project's Admin Activity log, as this poll has just read it. Times are epoch milliseconds. */
export interface Witness {
  /** It was read without a gap between these two. */
  from: number;
  to: number;
  /** By kind, or under `anyKind`: when the log last gave a sign of an edit. */
  signs: Record<string, number>;
  rotation: number;
}

/** All that bears on whether one kind is read in one node. */
interface Occasion {
  now: number;
  last: StoredRead | undefined;
  /** For the watch: the kinds that entries have touched. */
  touched?: string[];
  /** For a scheduled poll. */
  witness?: Witness;
  /** For a kind with `keptFor`: one that it follows has just changed. */
  isOutdated?: boolean;
  /** For a follow-up: the digest of its needs, with that of Asset Inventory's signal where there is one. */
  followUp?: { asked: string; basis: string; onlyNewNeeds?: boolean };
}

/** `confirmed`: the log shows that the last reading still holds. `left`: nothing calls for a new one. */
type Standing = 'due' | 'confirmed' | 'left';

function isTouched(kind: ReadKind, touched: string[]): boolean {
  const followed = [kind.reader, ...demandsFor(kind)].flatMap((follower) => follower?.follows ?? []);
  return touched.includes(kind.name) || followed.some((other) => isTouched(other, touched));
}

/** Each project's turns begin at a time of its own, so that every poll reads a like share of them. */
function turnAt(time: number, owner: string, rotation: number): number {
  const offset = parseInt(textHash(owner).slice(0, 12), 16) % rotation;
  return Math.floor((time + offset) / rotation);
}

function isConfirmed(kind: ReadKind, last: StoredRead, witness: Witness, now: number): boolean {
  const { from, to, signs, rotation } = witness;
  const { owner, readAt } = last;
  // An import or an inventory may have shown a moment long before it was read.
  const isDirect = last.directAt === readAt;
  const isWhole = hasDocuments(kind) && last.additions >= (kind.model.additions?.length ?? 0);
  // A reading may not yet show an edit that was made just before it. An empty one may rest on Asset Inventory.
  const since = readAt - (last.digest === emptyDigest ? longestSkip : lagAllowance);
  const isQuiet = [kind.name, anyKind].every((name) => (signs[name] ?? -Infinity) < since);
  const isWitnessed = from <= since && readAt <= to && to <= now;
  const isInTurn = rotation > 0 && turnAt(readAt, owner, rotation) === turnAt(now, owner, rotation);
  return isDirect && isWhole && isQuiet && isWitnessed && isInTurn;
}

/** Decides whether a kind is read. Whatever is in doubt is due. */
export function standingOf(kind: ReadKind, occasion: Occasion): Standing {
  const { now, last, touched, witness, isOutdated, followUp } = occasion;
  if (touched) return isTouched(kind, touched) ? 'due' : 'left';
  if (followUp?.onlyNewNeeds) return last?.basis?.startsWith(followUp.asked) ? 'left' : 'due';
  if (last?.state !== 'ok') return 'due';

  const isWithin = (span: number, time: number | null): boolean =>
    time !== null && Math.abs(now - time) < span;
  if (followUp) {
    const isSignalled = followUp.basis !== followUp.asked && followUp.basis === last.basis;
    return isSignalled && isWithin(longestSkip, last.readAt) ? 'left' : 'due';
  }
  if (kind.keptFor && !isOutdated && isWithin(kind.keptFor, last.directAt)) return 'left';
  return kind.provedBy?.length && witness && isConfirmed(kind, last, witness, now) ? 'confirmed' : 'due';
}
