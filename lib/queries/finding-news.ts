import type { Finding } from '@/lib/api/findings';
import type { Queryable } from '@/lib/platform/db/client';
import { wholeBehind } from '@/lib/platform/auth/sight';
import type { Finding as FindingRow } from '@/lib/platform/db/generated/client';
import { cached } from './cache';
import { findingsSql } from './finding-filter';
import { toFindings } from './findings';

/** The first instants after `since` at which a finding began or opened. Where two times share them, the same findings are new. */
function firstTimesAfter(db: Queryable, since: Date): Promise<unknown> {
  return wholeBehind(db).$queryRaw`
    SELECT (SELECT min("validFrom") FROM "Finding" WHERE "validFrom" > ${since}) AS began,
      (SELECT min("openedAt") FROM "Finding" WHERE "openedAt" > ${since} AND "validTo" IS NULL AND state = 'open' AND NOT baseline) AS opened`;
}

/** How many open findings are new or worse since an instant, with the worst few. */
export async function loadNews(
  db: Queryable,
  since: Date,
  limit: number,
): Promise<{ count: number; findings: Finding[] }> {
  const rows = await cached(
    db,
    ['news', await firstTimesAfter(db, since), limit],
    async () => db.$queryRaw<(FindingRow & { count: number })[]>`
      SELECT * FROM (
        SELECT serial, (count(*) OVER ())::int AS count FROM "Finding" WHERE ${await findingsSql(db, { state: 'open', since })}
        ORDER BY rank, serial DESC LIMIT ${limit}
      ) worst JOIN "Finding" USING (serial) ORDER BY rank, serial DESC`,
  );
  return { count: rows[0]?.count ?? 0, findings: await toFindings(db, rows) };
}
