import { clockSkew, lagAllowance } from '@/lib/core/activity/candidates';
import type { Editor } from '@/lib/core/estate';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { epoch, timestamp } from '@/lib/platform/db/json';
import { answerEach, type WriteWindow } from './records';

interface EditWindow extends WriteWindow {
  kind: string;
}

/**
 * Compute logs no delta, so an edit is judged by its request and by the reads on either side of it.
 * Edits that may have made a real change do not count, and those behind a harmless one count once.
 */
export function loadEditors(db: Queryable, windows: EditWindow[]): Promise<Editor[][]> {
  return answerEach(
    db,
    windows,
    'owner text, kind text, span float8, until float8',
    Prisma.sql`SELECT e.resource, principal, tool, ${epoch('min(at)')} AS "firstAt",
        count(*) FILTER (WHERE repeats OR (watched AND "endedAt" <= "lastOkAt" AND c.id IS NULL))
          + count(DISTINCT c.id) FILTER (WHERE NOT repeats AND c.severity = 'info') AS "noOps",
        count(*) FILTER (WHERE NOT repeats AND watched AND "endedAt" > "lastOkAt") AS unread
      FROM (
        SELECT resource, principal, tool, at, "endedAt",
          coalesce("requestHash" = lag("requestHash") OVER (PARTITION BY resource ORDER BY at, id), false) AS repeats,
          EXISTS (SELECT FROM "Version" v WHERE v.resource = l.resource AND v.kind = l.kind AND "validFrom" <= l.at) AS watched
        FROM "LogEvent" l WHERE owner = given.owner AND kind = given.kind AND NOT failed AND at > (
          SELECT coalesce(${timestamp('given.until')}, max(at)) - given.span * interval '1 ms' FROM "LogEvent" WHERE owner = given.owner)
      ) e
      LEFT JOIN "Read" r ON r.owner = given.owner AND r.kind = given.kind
      LEFT JOIN LATERAL (
        SELECT id, severity FROM "Change" WHERE resource = e.resource AND kind = given.kind
          AND e."endedAt" >= "previousReadAt" - ${lagAllowance} * interval '1 ms' AND e.at <= "observedAt" + ${clockSkew} * interval '1 ms'
        ORDER BY severity = 'info', "observedAt" < e.at, "observedAt" LIMIT 1
      ) c ON true
      GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`,
  );
}
