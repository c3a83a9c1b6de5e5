import type { CountedDays } from '@/lib/core/estate';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { epoch, queryJson } from '@/lib/platform/db/json';
import { groupBy } from '@/lib/util/sets';
import { day, startOfDay } from '@/lib/util/time';

const seriesLength = 30;

/** The UTC days of a series, ending with today. */
export function seriesDays(now: number): number[] {
  return Array.from(
    { length: seriesLength },
    (_, index) => startOfDay(now) - (seriesLength - 1 - index) * day,
  );
}

const seriesStart = (now: number): Date => new Date(Math.min(...seriesDays(now)));
const isInSeries = (now: number): Prisma.Sql =>
  Prisma.sql`day BETWEEN ${seriesStart(now)} AND ${new Date(now)}`;

interface RuleKey {
  owner: string;
  rule: string;
}

const ruleKey = ({ owner, rule }: RuleKey): string => `${owner} ${rule}`;

/** Looks up a rule's hits on each day of the series, and their total. A rule with nothing on record gets zeros. */
export async function loadHitSeries(
  db: Queryable,
  owners: string[],
  now: number,
): Promise<(owner: string, rule: string) => { days: number[]; total: number }> {
  const rows = await queryJson<RuleKey & { hitsAt: Record<number, number> }>(
    db,
    Prisma.sql`SELECT owner, rule, json_object_agg(date_part('day', day - ${seriesStart(now)}::timestamptz)::int, hits) AS "hitsAt"
      FROM "HitDay" WHERE owner = ANY(${owners}) AND ${isInSeries(now)} GROUP BY owner, rule`,
  );
  const byRule = new Map(rows.map((row) => [ruleKey(row), row.hitsAt]));
  return (owner, rule) => {
    const hitsAt = byRule.get(ruleKey({ owner, rule }));
    const days = Array.from({ length: seriesLength }, (_, place) => hitsAt?.[place] ?? 0);
    return { days, total: days.reduce((total, hits) => total + hits) };
  };
}

/**
 * Looks up when a rule had hits, or without a name when any of one kind had. A day without a hit has no row, so the
 * index answers. The counts themselves lie on a different page for each day.
 */
export async function loadHitDays(
  db: Queryable,
  owners: string[],
  now: number,
): Promise<(owner: string, rule?: string, kind?: string) => CountedDays> {
  const rows = await queryJson<RuleKey & { kind: string; first: number; last: number; isRecent: boolean }>(
    db,
    Prisma.sql`SELECT owner, rule, ${epoch('first')} AS first, ${epoch('last')} AS last, "isRecent",
        (SELECT kind FROM "HitDay" WHERE (owner, rule, day) = (span.owner, span.rule, last)) AS kind
      FROM (SELECT owner, rule, min(day) AS first, max(day) AS last, bool_or(${isInSeries(now)}) AS "isRecent"
        FROM "HitDay" WHERE owner = ANY(${owners}) GROUP BY owner, rule) span`,
  );
  const [byKind, byRule] = [groupBy(rows, ({ owner, kind }) => `${owner} ${kind}`), groupBy(rows, ruleKey)];
  return (owner, rule, kind) => {
    const held = rule === undefined ? byKind.get(`${owner} ${kind}`) : byRule.get(ruleKey({ owner, rule }));
    if (!held) return { first: null, last: null, isRecent: false };
    return {
      first: Math.min(...held.map(({ first }) => first)),
      last: Math.max(...held.map(({ last }) => last)),
      isRecent: held.some(({ isRecent }) => isRecent),
    };
  };
}
