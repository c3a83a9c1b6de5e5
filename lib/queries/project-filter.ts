import * as z from 'zod';
import { text } from '@/lib/api/fields';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { findProject } from '@/lib/store/nodes';
import { readCursor } from './paging';
import { allOf, isSubset, nodesIn, type SubsetFilter } from './subset';

interface ProjectFilter extends SubsetFilter {
  q?: string;
  at?: Date;
}

/** Conditions on "Node" for one page of projects, which are ordered by id and name. */
export function projectPageSql({ q, at, cursor, ...scope }: ProjectFilter & { cursor?: string }): Prisma.Sql {
  const after = readCursor(cursor, z.tuple([text, text]));
  return allOf([
    Prisma.sql`type = 'project'`,
    // Both forms of the name are searched, so that projects/123 pasted from an error finds its project.
    q &&
      Prisma.sql`strpos(lower(concat_ws(' ', 'projects/' || "projectId", name, "displayName")), ${q.trim().toLowerCase()}) > 0`,
    isSubset(scope) && Prisma.sql`name IN ${nodesIn(scope, at)}`,
    after && Prisma.sql`("projectId", name) > (${after[0]}, ${after[1]})`,
  ]);
}

/** For a `project=` filter, which may hold a number. */
export async function projectIdFilter(
  db: Queryable,
  project: string | undefined,
): Promise<string | undefined> {
  return project && ((await findProject(db, project))?.projectId ?? project);
}

/** The same, for tables that are keyed by node. An unknown project matches nothing. */
export async function ownerOf(db: Queryable, project: string | undefined): Promise<string | undefined> {
  return project && ((await findProject(db, project))?.name ?? 'none');
}

/** A condition on the column `owner`, for a list that is filtered by project, folder or label. */
export async function ownerSql(
  db: Queryable,
  { project, ...scope }: SubsetFilter & { project?: string },
): Promise<Prisma.Sql> {
  const owner = await ownerOf(db, project);
  return allOf([
    owner && Prisma.sql`owner = ${owner}`,
    isSubset(scope) && Prisma.sql`owner IN ${nodesIn(scope)}`,
  ]);
}
