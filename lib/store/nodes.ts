import { lastSegment, nodeTypeOf, withNames } from '@/lib/core/names';
import type { Placement } from '@/lib/core/node';
import type { Queryable } from '@/lib/platform/db/client';
import { type Node, Prisma } from '@/lib/platform/db/generated/client';
import { queryJson } from '@/lib/platform/db/json';
import { didYouMean } from '@/lib/util/did-you-mean';
import { UserError } from '@/lib/util/user-error';

/** A condition on "Node". */
export const isPolledSql = Prisma.sql`"inScope" AND "Node".state <> 'DELETE_REQUESTED'`;

/** Those of a subquery's names that are still read, as a subquery. */
export function polledNodes(names: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`(SELECT name FROM "Node" WHERE ${isPolledSql} AND name IN ${names})`;
}

export function loadNodesWhere(db: Queryable, condition: Prisma.Sql): Promise<Placement[]> {
  return queryJson(
    db,
    Prisma.sql`SELECT name, "projectId", "displayName", state, labels, ancestors, "inScope" FROM "Node" WHERE ${condition}`,
  );
}

export function loadNodes(db: Queryable, names: string[]): Promise<Placement[]> {
  return loadNodesWhere(db, Prisma.sql`name = ANY(${names})`);
}

/** Takes projects/ID too. */
export function loadNodesByEitherName(db: Queryable, names: string[]): Promise<Placement[]> {
  const ids = names.filter((name) => nodeTypeOf(name) === 'project').map(lastSegment);
  return loadNodesWhere(db, Prisma.sql`name = ANY(${names}) OR "projectId" = ANY(${ids})`);
}

export function loadNodesInScope(db: Queryable): Promise<Placement[]> {
  return loadNodesWhere(db, Prisma.sql`"inScope"`);
}

/** By id or number. A placeholder that was kept while the project could not be read comes last. */
export function findProject(db: Queryable, idOrNumber: string): Promise<Node | null> {
  return db.node.findFirst({
    where: { OR: [{ projectId: idOrNumber }, { name: `projects/${idOrNumber}` }] },
    orderBy: [{ inScope: 'desc' }, { name: 'asc' }],
  });
}

/** Says so, and names the ids that are most like it. */
export async function noSuchProject(db: Queryable, given: string): Promise<string> {
  const known = await db.node.findMany({
    where: { type: 'project' },
    select: { projectId: true },
    distinct: 'projectId',
  });
  return `No such project: no poll has seen ${given}.${didYouMean(
    given,
    known.flatMap(({ projectId }) => projectId ?? []),
  )}`;
}

/** Gives a function that puts the names of folders and organizations into a sentence that has only their numbers. */
export async function loadNamer(db: Queryable): Promise<(text: string) => string> {
  const containers = await db.$queryRaw<{ name: string; displayName: string }[]>`
    SELECT name, "displayName" FROM "Node" WHERE "projectId" IS NULL`;
  const names = new Map(containers.map(({ name, displayName }) => [name, displayName]));
  return (text) => withNames(text, names);
}

/** The name of a folder or organization that a poll has seen. A bare number is a folder's. */
export async function requireContainer(db: Queryable, given: string): Promise<string> {
  const name = given.trim().replace(/^\d+$/, 'folders/$&');
  if (await db.node.count({ where: { name, type: { not: 'project' } } })) return name;
  throw new UserError(`No poll has seen a folder or organization ${given}.`);
}
