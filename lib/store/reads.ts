import type { Outcome } from '@/lib/core/estate';
import type { StoredRead } from '@/lib/core/reads';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { epoch, queryJson } from '@/lib/platform/db/json';
import type { Settings } from '@/lib/platform/settings/settings';
import { groupBy } from '@/lib/util/sets';
import { day } from '@/lib/util/time';

/** How long a reading vouches for what it saw. Time beyond that is unobserved. */
export function readingLifetime({ pollInterval }: Pick<Settings, 'pollInterval'>): number {
  return Math.max(day, 3 * (pollInterval ?? 0));
}

function epochs(...columns: string[]): Prisma.Sql {
  return Prisma.join(columns.map((name) => Prisma.sql`${epoch(`"${name}"`)} AS ${Prisma.raw(`"${name}"`)}`));
}

const times = epochs(
  'readAt',
  'lastOkAt',
  'confirmedUntil',
  'changedAt',
  'directAt',
  'cursor',
  'coveredFrom',
);

/** A log that is `pending` has a cursor, and no outcome yet. */
function loadReadsWhere(db: Queryable, condition: Prisma.Sql): Promise<StoredRead[]> {
  return queryJson(
    db,
    Prisma.sql`SELECT owner, kind, state, failure, "readSequence", "changeSequence", digest, fingerprint, basis, additions, ${times}
      FROM "Read" WHERE state <> 'pending' AND ${condition} ORDER BY owner, kind`,
  );
}

/** Of every kind, unless some are named. */
export function loadReads(db: Queryable, owners: string[], kinds?: string[]): Promise<StoredRead[]> {
  const ofKinds = kinds ? Prisma.sql`AND kind = ANY(${kinds})` : Prisma.empty;
  return loadReadsWhere(db, Prisma.sql`owner = ANY(${owners}) ${ofKinds}`);
}

/** Looks up the reads of any one of these owners. */
export async function loadReadsByOwner(
  db: Queryable,
  owners: string[],
  kinds?: string[],
): Promise<(owner: string) => StoredRead[]> {
  const reads = groupBy(await loadReads(db, [...new Set(owners)], kinds), ({ owner }) => owner);
  return (owner) => reads.get(owner) ?? [];
}

/** For each owner, just what checks ask of its reads. Most of its kinds were read together, and share one answer. */
export async function loadOutcomes(db: Queryable, owners: string[]): Promise<Map<string, Outcome>[]> {
  const rows = await queryJson<{ groups: (Outcome & { kinds: string[] })[] | null }>(
    db,
    Prisma.sql`SELECT (SELECT json_agg(alike) FROM (
      SELECT array_agg(kind) AS kinds, state, failure, basis, additions, ${epochs('readAt', 'confirmedUntil', 'cursor', 'coveredFrom')}
      FROM "Read" r WHERE owner = given.name AND state <> 'pending'
      GROUP BY state, failure, basis, additions, r."readAt", r."confirmedUntil", r.cursor, r."coveredFrom"
    ) alike) AS groups FROM unnest(${owners}::text[]) AS given(name)`,
  );
  return rows.map(({ groups }) => {
    const outcomes = new Map<string, Outcome>();
    for (const { kinds, ...outcome } of groups ?? []) for (const kind of kinds) outcomes.set(kind, outcome);
    return outcomes;
  });
}

/** The direct reads of the hierarchy that Asset Inventory may not have caught up with. */
export function loadDirectNodeReads(db: Queryable): Promise<StoredRead[]> {
  return loadReadsWhere(
    db,
    Prisma.sql`"directAt" IS NOT NULL AND kind IN ('organization', 'folder', 'project')`,
  );
}

/** False where every call that a poll made about the hierarchy failed. */
export async function readAnything(db: Queryable, pollId: string): Promise<boolean> {
  const rows = await db.$queryRaw<unknown[]>`
    SELECT 1 FROM "Read" WHERE state = 'ok' AND kind IN ('project', 'children', 'iam-policy')
      AND "readSequence" > (SELECT sequence FROM "Poll" WHERE id = ${pollId}) LIMIT 1`;
  return rows.length > 0;
}
