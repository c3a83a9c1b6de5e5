import type { RoutePeriod } from '@/lib/core/log-routes';
import type { Queryable } from '@/lib/platform/db/client';
import { groupBy } from '@/lib/util/sets';
import { day } from '@/lib/util/time';
import { backdated, type JudgedPeriod, loadRouteEdits } from './route-edits';
import { overlaps } from './subset';

/**
 * Looks up a project's routes over a range, oldest first. A poll stores coverage as it reads each project and
 * routes as it ends, so where one poll changed both, the route is given the time of the coverage.
 */
export async function loadRoutePeriods(
  db: Queryable,
  owners: string[],
  from: Date,
  to: Date,
): Promise<(owner: string) => RoutePeriod[]> {
  // An edit within the range may have been found after it.
  const foundBy = new Date(+to + day);
  const rows = await db.$queryRaw<(JudgedPeriod & { owner: string })[]>`
    WITH periods AS MATERIALIZED (
      SELECT id, owner, routes, "validFrom", "validTo" FROM "RouteRow" WHERE owner = ANY(${owners}) AND ${overlaps(from, foundBy)}
    ), edges AS MATERIALIZED (
      SELECT DISTINCT owner, unnest(ARRAY["validFrom", "validTo"]) AS at FROM periods
    ), polled AS MATERIALIZED (
      SELECT at, (SELECT max("startedAt") FROM "Poll" WHERE "startedAt" <= at AND coalesce("finishedAt", at) >= at) AS since
      FROM (SELECT DISTINCT at FROM edges) e
    ), moved AS MATERIALIZED (
      SELECT owner, at, coalesce((
        SELECT max("validFrom") FROM "CoverageRow" c WHERE c.owner = edges.owner AND "validFrom" BETWEEN since AND at), at) AS shown
      FROM edges JOIN polled USING (at)
    )
    SELECT p.owner, routes, "validFrom" AS "storedAt", f.shown AS "validFrom", t.shown AS "validTo" FROM periods p
      JOIN moved f ON (f.owner, f.at) = (p.owner, "validFrom") LEFT JOIN moved t ON (t.owner, t.at) = (p.owner, "validTo") ORDER BY id`;
  const byOwner = groupBy(rows, ({ owner }) => owner);
  const edits = rows.length > byOwner.size ? await loadRouteEdits(db, from, to) : [];
  return (owner) => backdated(owner, byOwner.get(owner) ?? [], edits);
}
