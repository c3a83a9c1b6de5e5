import type { listFindings } from '@/lib/api/findings';
import type { InputOf } from '@/lib/core/endpoint';
import { rankOf } from '@/lib/core/severity';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { requireKept } from '@/lib/store/retention';
import { closedBy } from './edits';
import { projectIdFilter } from './project-filter';
import { allOf, inForce, isSubset, nodesIn, type SubsetFilter } from './subset';

export type FindingFilter = SubsetFilter &
  Partial<Omit<InputOf<typeof listFindings>, 'limit' | 'cursor' | keyof SubsetFilter>>;

function concernsSubset(filter: SubsetFilter, at?: Date): Prisma.Sql {
  return Prisma.sql`concerns && ARRAY(SELECT "projectId" FROM "Node" WHERE name IN ${nodesIn(filter, at)})`;
}

/** A finding belongs to its owner's scopes, and to those of the projects whose workloads it concerns. */
export function findingsInSubset(filter: SubsetFilter): Prisma.Sql {
  return Prisma.sql`(owner IN ${nodesIn(filter)} OR ${concernsSubset(filter)})`;
}

/** The same for the rows in force, in a form that an index of serials and owners can answer. */
function periodsInSubset(filter: SubsetFilter, at?: Date): Prisma.Sql {
  return Prisma.sql`(owner IN ${nodesIn(filter, at)}
    OR serial IN (SELECT serial FROM "Finding" WHERE concerns <> '{}' AND ${inForce(at)} AND ${concernsSubset(filter, at)}))`;
}

async function newOrWorseSince(db: Queryable, since: Date): Promise<Prisma.Sql> {
  const worsened = Prisma.sql`FROM "Finding" WHERE step = 'worsened' AND "validFrom" > ${since}`;
  // Given the ids, which are mostly few, the planner can use indexes for both halves.
  const [{ ids }] = await db.$queryRaw<[{ ids: string[] }]>`SELECT ARRAY(SELECT id ${worsened}) AS ids`;
  return Prisma.sql`"validFrom" > ${since} AND (("openedAt" > ${since} AND NOT baseline)
    OR (id = ANY(${ids}) AND (id, rank) IN (SELECT id, rank ${worsened})))`;
}

/** Conditions on "Finding". Lists, the overview and reports all count by these, so that their figures agree. */
export async function findingsSql(db: Queryable, filter: FindingFilter): Promise<Prisma.Sql> {
  const { at, project, state, check, resource, severity, since, fixedSince, fix } = filter;
  // Findings that are still open are never pruned.
  await requireKept(db, at, fixedSince, state === 'resolved' ? since : undefined);
  return allOf([
    inForce(at),
    // Written out, so that the planner can use the indexes of open findings.
    state && Prisma.raw(`state = '${state}'`),
    project && Prisma.sql`project = ${await projectIdFilter(db, project)}`,
    isSubset(filter) && periodsInSubset(filter, at),
    fix && (await closedBy(db, fix)),
    check && Prisma.sql`"check" = ${check}`,
    resource && Prisma.sql`resource = ${resource}`,
    severity && Prisma.sql`rank <= ${rankOf(severity)}`,
    since && (await newOrWorseSince(db, since)),
    fixedSince && Prisma.sql`resolution = 'fixed' AND "validFrom" > ${fixedSince}`,
  ]);
}

export async function countFindings(db: Queryable, filter: FindingFilter): Promise<number> {
  const [{ count }] = await db.$queryRaw<
    [{ count: number }]
  >`SELECT count(*)::int FROM "Finding" WHERE ${await findingsSql(db, filter)}`;
  return count;
}
