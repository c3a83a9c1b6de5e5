import type { CountSeries } from '@/lib/core/estate';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { epoch, queryJson } from '@/lib/platform/db/json';
import { groupBy } from '@/lib/util/sets';
import { day, startOfDay } from '@/lib/util/time';

const seriesLength = 30;

interface Counted {
  owner: string;
  kind: string;
  rule: string;
  first: number;
  last: number;
  /** The places in the series of its recent days, and their hits. */
  places: number[] | null;
  hits: number[] | null;
}

/** The UTC days of a series, ending with today. */
export function seriesDays(now: number): number[] {
  return Array.from(
    { length: seriesLength },
    (_, index) => startOfDay(now) - (seriesLength - 1 - index) * day,
  );
}

/** Looks up a series by owner and rule name. A rule with nothing on record gets zeros, and without a name all of one kind are summed. */
export async function loadHitSeries(
  db: Queryable,
  owners: string[],
  now: number,
): Promise<(owner: string, rule?: string, kind?: string) => CountSeries> {
  const start = new Date(Math.min(...seriesDays(now)));
  const rows = await queryJson<Counted>(
    db,
    // The first and last days come from the index alone, so only recent rows are visited.
    Prisma.sql`SELECT owner, rule, ${epoch('first')} AS first, ${epoch('last')} AS last, recent.*,
        (SELECT kind FROM "HitDay" WHERE (owner, rule, day) = (span.owner, span.rule, last)) AS kind
      FROM (SELECT owner, rule, min(day) AS first, max(day) AS last FROM "HitDay" WHERE owner = ANY(${owners}) GROUP BY owner, rule) span,
      LATERAL (SELECT array_agg(date_part('day', day - ${start}::timestamptz)::int) AS places, array_agg(hits) AS hits FROM "HitDay"
        WHERE (owner, rule) = (span.owner, span.rule) AND day BETWEEN ${start} AND ${new Date(now)}) recent`,
  );
  const [byOwner, byRule] = [
    groupBy(rows, ({ owner, kind }) => `${owner} ${kind}`),
    groupBy(rows, ({ owner, rule }) => `${owner} ${rule}`),
  ];
  return (owner, rule, kind) => {
    const held =
      (rule === undefined ? byOwner.get(`${owner} ${kind}`) : byRule.get(`${owner} ${rule}`)) ?? [];
    const days = new Array<number>(seriesLength).fill(0);
    for (const { places, hits } of held)
      places?.forEach((place, index) => (days[place] = (days[place] ?? 0) + (hits?.[index] ?? 0)));
    return {
      days,
      total: days.reduce((total, hits) => total + hits),
      first: held.length ? Math.min(...held.map((row) => row.first)) : null,
      last: held.length ? Math.max(...held.map((row) => row.last)) : null,
    };
  };
}
