import { wholeBehind } from '@/lib/platform/auth/sight';
import type { Queryable } from '@/lib/platform/db/client';

const mostEntries = 200;
const caches = new WeakMap<Queryable, { stamp: string; results: Map<string, Promise<unknown>> }>();

/**
 * For figures that take a pass over the whole estate. Each write of the estate adds a row to one of these tables,
 * and writers take turns, so a result is kept for exactly as long as it is true.
 */
export async function cached<Result>(
  db: Queryable,
  key: unknown[],
  compute: () => Promise<Result>,
): Promise<Result> {
  // A team's answers rest on others' rows too: its fixes are cut from those of the whole estate.
  const [{ stamp }] = await wholeBehind(db).$queryRaw<[{ stamp: string }]>`
    SELECT concat_ws(' ', (SELECT max(serial) FROM "Finding"), (SELECT max(id) FROM "Version"), (SELECT max(id) FROM "NodePeriod"),
      (SELECT max(id) FROM "ReadPeriod"), (SELECT max(id) FROM "CoverageRow"), (SELECT max(id) FROM "RouteRow"),
      (SELECT max(version) FROM "Config"),
      (SELECT max(sequence) FROM "Poll" WHERE "finishedAt" IS NOT NULL)) AS stamp`;
  const earlier = caches.get(db);
  const { results } =
    earlier?.stamp === stamp && earlier.results.size < mostEntries
      ? earlier
      : { results: new Map<string, Promise<unknown>>() };
  caches.set(db, { stamp, results });
  const name = JSON.stringify(key);
  const result = (results.get(name) as Promise<Result> | undefined) ?? compute();
  results.set(name, result);
  result.catch(() => results.delete(name));
  return result;
}
