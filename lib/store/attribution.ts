import type { Queryable } from '@/lib/platform/db/client';
import { type Change, type LogEvent, Prisma } from '@/lib/platform/db/generated/client';
import { candidatesFor, clockSkew, lagAllowance } from '@/lib/core/activity/candidates';
import { logsExplorerLink } from '@/lib/core/activity/entry';
import { groupBy } from '@/lib/util/sets';

interface Actor {
  principal: string;
  at: Date;
  chain: string[];
  tool: string | null;
  method: string;
  link: string;
}

type Observed = Pick<
  Change,
  'id' | 'owner' | 'project' | 'type' | 'subjects' | 'previousReadAt' | 'observedAt'
>;

const mostEvents = 200;

const isLoggedAsItself = Prisma.sql`c.kind NOT IN ('firewall-policy', 'resource-policy', 'named-policy')`;

/**
 * A firewall policy is logged under its own name, and stored with each network that it applies to. A bucket or
 * service account is logged without its project, under a name that its policy refers to.
 */
const loggedNames = Prisma.sql`CASE WHEN ${isLoggedAsItself} THEN ARRAY[c.resource] WHEN c.kind = 'firewall-policy' THEN c.subjects
  ELSE c.resource || (SELECT refs FROM "Version" WHERE id = coalesce(c."afterId", c."beforeId")) END`;

/** A condition on the change `c`. Postgres hashes the list for `= ANY`, and would walk it for `&&`. */
export function isLoggedAsAny(resources: string[]): Prisma.Sql {
  return Prisma.sql`CASE WHEN ${isLoggedAsItself} THEN c.resource = ANY(${resources}::text[])
    ELSE EXISTS (SELECT FROM unnest(${loggedNames}) name WHERE name = ANY(${resources}::text[])) END`;
}

/** A condition on the log event `e` and the change `c`, which every candidate meets. */
export const mayHaveCaused = Prisma.sql`e.resource = ANY(${loggedNames}) AND e.kind = replace(c.kind, 'named-policy', 'resource-policy') AND NOT e.failed AND e.outcome IS DISTINCT FROM 'no-op'
  AND e.at > c."previousReadAt" - interval '1 day' AND e."endedAt" >= c."previousReadAt" - ${lagAllowance} * interval '1 millisecond'
  AND e.at <= c."observedAt" + ${clockSkew} * interval '1 millisecond' AND e.id = coalesce(c."undoneWriteId", e.id)`;

/** `log` is the public name of the node whose log holds the entry. */
export function actorOf({ principal, at, chain, tool, method, insertId }: LogEvent, log: string): Actor {
  return { principal, at, chain, tool, method, link: logsExplorerLink(log, insertId, at) };
}

/** Joined on demand, so that an entry which comes late fills in by itself. */
export async function attribute(db: Queryable, changes: Observed[]): Promise<(change: Observed) => Actor[]> {
  const rows = await db.$queryRaw<(LogEvent & { changeId: bigint; stoodSince: Date | null })[]>`
    SELECT c.id AS "changeId", v."validFrom" AS "stoodSince", e.* FROM "Change" c LEFT JOIN "Version" v ON v.id = c."beforeId", LATERAL (
      SELECT * FROM "LogEvent" e WHERE ${mayHaveCaused} ORDER BY at DESC LIMIT ${mostEvents}
    ) e WHERE c.id = ANY(${changes.map(({ id }) => id)}::bigint[])`;
  const byChange = groupBy(rows, ({ changeId }) => changeId);
  return (change) => {
    const events = byChange.get(change.id);
    const logOf = (owner: string): string =>
      change.project && owner === change.owner ? `projects/${change.project}` : owner;
    return (events ? candidatesFor({ ...change, stoodSince: events[0].stoodSince }, events) : []).map(
      (event) => actorOf(event, logOf(event.owner)),
    );
  };
}
