import { type Caller, involves, isManual } from '@/lib/core/activity/actors';
import { lagAllowance } from '@/lib/core/activity/candidates';
import { sightBehind } from '@/lib/platform/auth/sight';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { epoch, queryJson, recordset } from '@/lib/platform/db/json';
import { isLoggedAsAny, mayHaveCaused } from '@/lib/store/attribution';
import { loadConfig } from '@/lib/store/config';
import { sortedSet } from '@/lib/util/sets';
import { allOf } from './subset';

interface ActorFilter {
  accepts(caller: Caller): boolean;
  /** Met by every change `c` that has an accepted candidate, and by a few more. */
  narrowing: Prisma.Sql;
}

const isEdit = Prisma.sql`kind IS NOT NULL AND NOT failed AND outcome IS DISTINCT FROM 'no-op'`;

/** Steps through the index from one caller to the next, since they are few and their edits many. */
function loadCallers(db: Queryable): Promise<Caller[]> {
  const next = (after: Prisma.Sql): Prisma.Sql =>
    Prisma.sql`(SELECT principal, chain FROM "LogEvent" WHERE ${isEdit} AND ${after} ORDER BY principal, chain LIMIT 1)`;
  return queryJson(
    db,
    Prisma.sql`WITH RECURSIVE callers AS (
      ${next(Prisma.sql`true`)}
      UNION ALL SELECT n.* FROM callers c, LATERAL ${next(Prisma.sql`(principal, chain) > (c.principal, c.chain)`)} n
    ) SELECT * FROM callers`,
  );
}

const fewEdits = 5000;

/** The edits of some callers: when the last one ended, and what they edited, unless that is too much to list. */
interface Trail {
  callers: Caller[];
  last: Date | null;
  resources?: string[];
}

async function loadTrail(db: Queryable, accepts: ActorFilter['accepts']): Promise<Trail> {
  const callers = (await loadCallers(db)).filter(accepts);
  const given = recordset(callers, 'principal text, chain text[]');
  const edits = Prisma.sql`"LogEvent" e WHERE ${isEdit} AND e.principal = given.principal AND e.chain = given.chain`;
  const [{ last, resources }] = await db.$queryRaw<[{ last: Date | null; resources: string[] }]>`
    SELECT (SELECT max("endedAt") FROM ${given}, LATERAL (SELECT "endedAt" FROM ${edits} ORDER BY 1 DESC LIMIT 1) e) AS last,
      ARRAY(SELECT resource FROM ${given}, LATERAL (SELECT resource FROM ${edits} LIMIT ${fewEdits}) e LIMIT ${fewEdits}) AS resources`;
  return { callers, last, resources: resources.length < fewEdits ? resources : undefined };
}

/** In one pass, since a team's view masks the callers and so cannot use their index. */
async function loadTeamTrail(db: Queryable, accepts: ActorFilter['accepts']): Promise<Trail> {
  const all = await queryJson<Caller & { last: number; resources: string[] }>(
    db,
    Prisma.sql`SELECT principal, chain, ${epoch('max("endedAt")')} AS last, array_agg(DISTINCT resource) AS resources
      FROM "LogEvent" WHERE ${isEdit} GROUP BY 1, 2`,
  );
  const accepted = all.filter(accepts);
  return {
    callers: accepted.map(({ principal, chain }) => ({ principal, chain })),
    last: accepted.length ? new Date(Math.max(...accepted.map(({ last }) => last))) : null,
    resources: accepted.flatMap(({ resources }) => resources),
  };
}

/** Looking up each change's entries is slow, so this first rules out those that came later, or lie elsewhere. */
function withinReachOf({ last, resources }: Trail): Prisma.Sql {
  if (!last) return Prisma.sql`false`;
  return allOf([
    Prisma.sql`c."previousReadAt" <= ${new Date(last.getTime() + lagAllowance)}`,
    resources && isLoggedAsAny(sortedSet(resources)),
  ]);
}

export async function actorFilter(
  db: Queryable,
  { actor, manual }: { actor?: string; manual?: string },
): Promise<ActorFilter | undefined> {
  if (!actor && manual !== 'true') return undefined;
  const { automation = [] } = await loadConfig(db);
  const accepts = (caller: Caller): boolean =>
    (!actor || involves(caller, actor)) && (manual !== 'true' || isManual(caller, automation));
  const trail = await (sightBehind(db) ? loadTeamTrail : loadTrail)(db, accepts);
  const { callers } = trail;
  // OFFSET 0 keeps it a look-up for each change. As a join, it would compare every change with every entry.
  const narrowing = Prisma.sql`${withinReachOf(trail)} AND EXISTS (
    SELECT FROM "LogEvent" e WHERE ${mayHaveCaused} AND e.kind IS NOT NULL AND principal = ANY(${callers.map(({ principal }) => principal)})
      AND (principal, chain) IN (SELECT * FROM ${recordset(callers, 'principal text, chain text[]')}) OFFSET 0)`;
  return { accepts, narrowing };
}
