import { type Facts, readsAny } from '@/lib/core/facts';
import { readKinds } from '@/lib/core/registry';
import { auditLogKind } from '@/lib/core/walk-kinds';
import { Prisma } from '@/lib/platform/db/generated/client';
import { epoch, queryJson } from '@/lib/platform/db/json';
import { readingLifetime } from '@/lib/store/reads';
import type { QueryContext } from './context';
import { overlaps } from './subset';

/** The kinds that a poll reads in every project, and without which some facts are unknown. */
function kindsBehind(facts: Facts<unknown>): string[] {
  return readKinds()
    .filter(({ reader, hasFallback }) => reader && !hasFallback && (reader.on?.includes('project') ?? true))
    .filter(({ informsOthers }) => !informsOthers)
    .flatMap(({ name }) => (readsAny(facts, [name]) ? name : []))
    .concat(readsAny(facts, [auditLogKind.name]) ? auditLogKind.name : []);
}

/** Looks up for what share of a range, from 0 to 1, some facts were read in these projects and their ancestors. */
export async function loadObservedShares(
  { db, settings }: QueryContext,
  projects: string[],
  from: Date,
  to: Date,
): Promise<(facts: Facts<unknown>) => number> {
  const rows = await queryJson<{ kind: string; observed: number; ancestors: number }>(
    db,
    Prisma.sql`SELECT kind, count(DISTINCT owner) FILTER (WHERE owner NOT LIKE 'projects/%') AS ancestors,
        coalesce(sum(greatest(${epoch('ends')} - ${epoch('starts')}, 0)) FILTER (WHERE state IN ('ok', 'off')), 0) AS observed
      FROM (
        SELECT owner, kind, p.state, greatest("validFrom", ${from}) AS starts,
          least(coalesce("validTo", "readAt" + ${readingLifetime(settings)} * interval '1 millisecond'), ${to}) AS ends
        FROM "ReadPeriod" p JOIN "Read" USING (owner, kind) WHERE ${overlaps(from, to)} AND owner IN (
          SELECT unnest(ancestors || owner) FROM "NodePeriod" WHERE owner = ANY(${projects}) AND ${overlaps(from, to)})
      ) periods GROUP BY kind`,
  );
  const length = to.getTime() - from.getTime();
  const shares = new Map(
    rows.map(({ kind, observed, ancestors }) => [kind, observed / ((projects.length + ancestors) * length)]),
  );
  return (facts) => {
    const kinds = kindsBehind(facts);
    const anything = Math.max(0, ...shares.values());
    return Math.min(anything, ...kinds.map((kind) => shares.get(kind) ?? 0));
  };
}
