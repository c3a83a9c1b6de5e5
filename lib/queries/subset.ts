import type { Queryable } from '@/lib/platform/db/client';
import { type Node, Prisma } from '@/lib/platform/db/generated/client';

// A folder or label means the projects that had it at the time in question.

export type SubsetFilter = Partial<Record<'folder' | 'label', string | null>>;

export function isSubset({ folder, label }: SubsetFilter): boolean {
  return Boolean(folder || label);
}

export function allOf(conditions: (Prisma.Sql | '' | 0 | false | null | undefined)[]): Prisma.Sql {
  return Prisma.join([Prisma.sql`true`, ...conditions.filter(Boolean)], ' AND ');
}

/** Conditions on the rows of any table that has periods. */
export function inForce(at?: Date): Prisma.Sql {
  return at
    ? Prisma.sql`"validFrom" <= ${at} AND ("validTo" IS NULL OR "validTo" > ${at})`
    : Prisma.sql`"validTo" IS NULL`;
}

export function overlaps(from: Date, to: Date): Prisma.Sql {
  return Prisma.sql`"validFrom" <= ${to} AND ("validTo" IS NULL OR "validTo" > ${from})`;
}

function labelSql(label: string): Prisma.Sql {
  const [key = '', value] = label.split(/[=:]/);
  if (value === '') return Prisma.sql`owner LIKE 'projects/%' AND coalesce(labels ->> ${key}, '') = ''`;
  return value === undefined
    ? Prisma.sql`labels ->> ${key} IS NOT NULL`
    : Prisma.sql`labels ->> ${key} = ${value}`;
}

/** Conditions on "NodePeriod". A folder is in its own subset. */
export function placedSql({ folder, label }: SubsetFilter): Prisma.Sql {
  return allOf([
    folder && Prisma.sql`${folder.replace(/^\d+$/, 'folders/$&')} = ANY(ancestors || owner)`,
    label && labelSql(label),
  ]);
}

/** The names of the nodes in a subset, now or at an instant, as a subquery. */
export function nodesIn(filter: SubsetFilter, at?: Date): Prisma.Sql {
  return Prisma.sql`(SELECT owner FROM "NodePeriod" WHERE ${placedSql(filter)} AND ${inForce(at)})`;
}

/** A subset, or one node of it by its name. */
export type Choice = SubsetFilter & { owner?: string };

/** The names of the nodes that are chosen now, as a subquery. */
export function chosenNodes({ owner, ...subset }: Choice): Prisma.Sql {
  return Prisma.sql`(SELECT owner FROM ${nodesIn(subset)} placed WHERE ${allOf([owner && Prisma.sql`owner = ${owner}`])})`;
}

/**
 * Whether the node `owner` was one of the `placed` at the instant `at`, or lay above one. Both ends of a period
 * count, so that a move belongs to the subset that was left too.
 */
export function reachedAt(placed: Prisma.Sql, owner: string, at: string): Prisma.Sql {
  return Prisma.sql`EXISTS (
    SELECT FROM (SELECT DISTINCT unnest(ancestors || owner) AS name, "validFrom" AS since, "validTo" AS until FROM "NodePeriod" WHERE ${placed}) reached
    WHERE reached.name = ${Prisma.raw(owner)} AND since <= ${Prisma.raw(at)} AND (until IS NULL OR until >= ${Prisma.raw(at)}))`;
}

export async function nodesInOrAbove(db: Queryable, filter: SubsetFilter): Promise<string[]> {
  const nodes = await db.$queryRaw<{ name: string }[]>`
    SELECT DISTINCT unnest(ancestors || owner) AS name FROM "NodePeriod" WHERE ${placedSql(filter)} AND "validTo" IS NULL`;
  return nodes.map(({ name }) => name);
}

export interface Subset {
  /** Those no longer polled too, with the stretches in which each was in the subset. */
  projects: (Pick<Node, 'name' | 'projectId' | 'state' | 'inScope'> & {
    stays: { from: number; to: number | null }[];
  })[];
  /** The nodes that are in it now, and their ancestors. */
  owners: string[];
}

/** The projects that have been in a subset since an instant. */
export async function loadSubset(db: Queryable, filter: SubsetFilter, since: Date): Promise<Subset> {
  const placed = placedSql(filter);
  const projects = await db.$queryRaw<Subset['projects']>`
    SELECT name, "projectId", state, "inScope", stays FROM "Node" JOIN (
      SELECT owner, json_agg(json_build_object('from', extract(epoch FROM "validFrom") * 1000, 'to', extract(epoch FROM "validTo") * 1000)) AS stays
      FROM "NodePeriod" WHERE ${placed} AND ("validTo" IS NULL OR "validTo" > ${since}) GROUP BY owner
    ) p ON owner = name WHERE type = 'project' ORDER BY "projectId", name`;
  return { projects, owners: await nodesInOrAbove(db, filter) };
}
