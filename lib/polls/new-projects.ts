import type { Placement } from '@/lib/core/node';
import { childrenKind } from '@/lib/core/walk-kinds';
import type { Db } from '@/lib/platform/db/client';
import type { Poll } from '@/lib/platform/db/generated/client';
import type { Settings } from '@/lib/platform/settings/settings';
import { contentHash } from '@/lib/util/hash';
import { sortedSet } from '@/lib/util/sets';
import type { PollContext } from './context';
import type { Visit } from './hierarchy';

export function scopesDigest({ scopes, exclude }: Settings): string {
  return contentHash([sortedSet(scopes), sortedSet(exclude)]);
}

/** Polls with other scopes may have run since. The last one counts too if its scopes are unknown. */
async function lastPollWith(db: Db, scopesDigest: string): Promise<Poll | null> {
  const where = { state: 'done', trigger: { not: 'import' } };
  const orderBy = { sequence: 'desc' } as const;
  const last = await db.poll.findFirst({ where, orderBy });
  if (!last?.scopesDigest || last.scopesDigest === scopesDigest) return last;
  return db.poll.findFirst({ where: { ...where, scopesDigest }, orderBy });
}

/**
 * Gives a function that notes, on the visit of a project which an earlier poll would have found, when it was
 * last missing. A project that only new settings or permissions bring into view is not new.
 */
export async function newProjectMarker(
  { db, settings }: PollContext,
  known: Placement[],
): Promise<(visit: Visit) => Visit> {
  const last = await lastPollWith(db, scopesDigest(settings));
  if (!last?.finishedAt) return (visit) => visit;

  const periods = await db.readPeriod.findMany({
    where: { kind: childrenKind.name, validFrom: { lte: last.finishedAt } },
    select: { owner: true, state: true },
  });
  const [tried, listed] = [periods, periods.filter(({ state }) => state === 'ok')].map(
    (some) => new Set(some.map(({ owner }) => owner)),
  ) as [Set<string>, Set<string>];
  const names = new Set(known.map(({ name }) => name));
  const absentAt = last.requestedAt.getTime();
  return (visit) => {
    if (names.has(visit.name) || !listed.has(visit.placement.ancestors.find((name) => tried.has(name)) ?? ''))
      return visit;
    return { ...visit, readings: visit.readings.map((reading) => ({ ...reading, absentAt })) };
  };
}
