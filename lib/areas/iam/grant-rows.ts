import { canonicalMember } from '@/lib/core/iam/member';
import type { Grant } from '@/lib/core/iam/policy';
import { pathsTaking } from '@/lib/core/iam/resource-names';
import { publicName } from '@/lib/core/node';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { epoch, queryJson } from '@/lib/platform/db/json';
import { cached } from '@/lib/queries/cache';
import { ownerOf } from '@/lib/queries/project-filter';
import { allOf, inForce, isSubset, placedSql } from '@/lib/queries/subset';
import type { GrantFilters } from './grant-api';
import { rolesWith } from './role-queries';

/** One period of a grant. Times are epoch milliseconds. */
export interface GrantRow extends Grant {
  id: number;
  owner: string;
  /** Below its project. Empty for a node's own policy. */
  path: string;
  on: string;
  /** The version of the policy that first held it. */
  versionId: number;
  from: number;
  to: number | null;
}

/** A question, with its filters as conditions on "Grant". */
export interface Question extends GrantFilters {
  /** The nodes that it is about, with their ancestors of that time. Undefined for all. */
  owners?: string[];
  /** The nodes that polls no longer reached. */
  departed: string[];
  /** On the column `owner` of any table. */
  placeSql: Prisma.Sql;
  timeSql: Prisma.Sql;
  memberSql: Prisma.Sql;
  roleSql: Prisma.Sql;
  /** The roles that hold the permission. */
  roles?: string[];
}

export const domainSql = Prisma.sql`split_part(member, '@', 2)`;

/** Names the domains too, since the index begins with those. */
export function isOneOf(members: string[]): Prisma.Sql {
  const domains = [...new Set(members.map((member) => member.split('@')[1] ?? ''))];
  return Prisma.sql`${domainSql} = ANY(${domains}::text[]) AND member = ANY(${members}::text[])`;
}

/** What a member may be stored as, given with or without its prefix. */
export function spellingsOf(member: string): string[] {
  const prefixes = member.includes(':') ? [''] : ['', 'user:', 'group:', 'serviceAccount:', 'domain:'];
  return prefixes.map((prefix) => canonicalMember(prefix + member));
}

/** The grants that would give a permission, if their role held it. */
export function appliesSql(permission: string): Prisma.Sql {
  const paths = pathsTaking(permission).map(({ source }) => source);
  return Prisma.sql`(path = '' OR path ~ ANY(${paths}::text[])) AND member NOT LIKE 'deleted:%'`;
}

/** A node that has left did so at the first poll that no longer read it. */
function departedBy(db: Queryable, at: Date | undefined): Promise<string[]> {
  const byThen =
    at &&
    Prisma.sql`(SELECT max("requestedAt") FROM "Poll" WHERE state = 'done' AND "finishedAt" <= ${at})
      > coalesce((SELECT "readAt" FROM "Read" WHERE owner = name AND kind = 'iam-policy'), 'epoch')`;
  return cached(db, ['departed', at], async () => {
    const nodes = await db.$queryRaw<{ name: string }[]>`
      SELECT name FROM "Node" WHERE (NOT "inScope" OR state = 'DELETE_REQUESTED') AND ${allOf([byThen])}`;
    return nodes.map(({ name }) => name);
  });
}

async function ownersIn(db: Queryable, filters: GrantFilters): Promise<string[] | undefined> {
  const owner = await ownerOf(db, filters.project);
  if (!owner && !isSubset(filters)) return undefined;
  const chosen = allOf([placedSql(filters), inForce(filters.at), owner && Prisma.sql`owner = ${owner}`]);
  const [{ names }] = await db.$queryRaw<[{ names: string[] }]>`
    SELECT ARRAY(SELECT DISTINCT unnest(ancestors || owner) FROM "NodePeriod" WHERE ${chosen}) AS names`;
  return names;
}

function heldSql({ at, changedSince }: GrantFilters): Prisma.Sql {
  if (!changedSince) return inForce(at);
  return allOf([
    at && Prisma.sql`"validFrom" <= ${at}`,
    Prisma.sql`("validTo" IS NULL OR "validTo" > ${changedSince})`,
  ]);
}

export async function questionOf(db: Queryable, filters: GrantFilters): Promise<Question> {
  const { project, member, role, permission, at } = filters;
  const [owners, departed, roles] = await Promise.all([
    ownersIn(db, filters),
    departedBy(db, at),
    permission ? rolesWith(db, [permission], at) : undefined,
  ]);
  return {
    ...filters,
    owners,
    departed,
    roles,
    placeSql: allOf([
      owners && Prisma.sql`owner = ANY(${owners}::text[])`,
      !project && departed.length && Prisma.sql`owner <> ALL(${departed}::text[])`,
    ]),
    timeSql: heldSql(filters),
    memberSql: allOf([member && isOneOf(spellingsOf(member))]),
    roleSql: allOf([
      role && Prisma.sql`role = ${role.includes('/') ? role : `roles/${role}`}`,
      permission && Prisma.sql`role = ANY(${roles}::text[]) AND ${appliesSql(permission)}`,
    ]),
  };
}

export const byRoleAndMember = Prisma.sql`ORDER BY role, member, id`;

type Selected = Omit<GrantRow, 'on' | 'condition'> & {
  projectId: string | null;
  expression: string;
  title: string;
};

/** `choice` orders or limits them. */
export async function loadGrants(
  db: Queryable,
  where: Prisma.Sql[],
  choice = byRoleAndMember,
): Promise<GrantRow[]> {
  const rows = await queryJson<Selected>(
    db,
    Prisma.sql`SELECT id, owner, path, role, member, expression, title, "versionId", ${epoch('"validFrom"')} AS "from", ${epoch('"validTo"')} AS "to",
        (SELECT "projectId" FROM "Node" WHERE name = owner COLLATE "default")
      FROM (SELECT * FROM "Grant" WHERE ${allOf(where)} ${choice}) g`,
  );
  return rows.map(({ projectId, expression, title, ...row }) => ({
    ...row,
    on: [publicName({ name: row.owner, projectId }), row.path].filter(Boolean).join('/'),
    condition: expression || title ? { expression, title, description: '' } : undefined,
  }));
}
