import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { cached } from '@/lib/queries/cache';
import { inForce } from '@/lib/queries/subset';
import { sortedSet } from '@/lib/util/sets';

const isRole = Prisma.sql`kind IN ('predefined-role', 'custom-role')`;
const roleName = Prisma.sql`CASE kind WHEN 'custom-role' THEN resource ELSE split_part(resource, '/predefined/', 2) END`;

/** When the predefined roles were first read, if that was after this instant. Their first definitions then stand in. */
export async function rolesReadAfter(db: Queryable, at: Date | undefined): Promise<Date | undefined> {
  if (!at) return undefined;
  const [{ first }] = await cached(
    db,
    ['roles first read'],
    () => db.$queryRaw<[{ first: Date | null }]>`
      SELECT min("validFrom") AS first FROM "Version" WHERE ${isRole} AND kind = 'predefined-role'`,
  );
  return first && first > at ? first : undefined;
}

async function definedAt(db: Queryable, at: Date | undefined): Promise<Prisma.Sql> {
  const predefinedAt = (await rolesReadAfter(db, at)) ?? at;
  return Prisma.sql`${isRole} AND CASE kind WHEN 'custom-role' THEN ${inForce(at)} ELSE ${inForce(predefinedAt)} END`;
}

/** The roles that hold any of these permissions. */
export async function rolesWith(db: Queryable, permissions: string[], at?: Date): Promise<string[]> {
  const [{ names }] = await db.$queryRaw<[{ names: string[] }]>`
    SELECT ARRAY(SELECT ${roleName} FROM "Version" WHERE ${await definedAt(db, at)} AND hash = ANY(ARRAY(
      SELECT hash FROM "Document" WHERE jsonb_typeof(body -> 'permissions') = 'array' AND permissions_in(body) && ${permissions}::text[]
    ))) AS names`;
  return sortedSet(names);
}

/** Of the roles that were ever granted, those with no definition at an instant. */
export function undefinedRoles(db: Queryable, at?: Date): Promise<string[]> {
  return cached(db, ['undefined roles', at], async () => {
    // Steps through the index from one role to the next, since they are few and their grants many.
    const [{ names }] = await db.$queryRaw<[{ names: string[] }]>`
      WITH RECURSIVE granted AS (
        SELECT min(role) AS name FROM "Grant"
        UNION ALL SELECT (SELECT min(role) FROM "Grant" WHERE role > name) FROM granted WHERE name IS NOT NULL
      )
      SELECT ARRAY(
        SELECT name FROM granted WHERE name IS NOT NULL EXCEPT SELECT ${roleName} COLLATE "C" FROM "Version" WHERE ${await definedAt(db, at)}
      ) AS names`;
    return names;
  });
}

/** The custom roles whose permissions changed in a stretch of time. */
export async function rolesEditedBetween(db: Queryable, from: Date, to?: Date): Promise<string[]> {
  const changes = await db.change.findMany({
    where: { kind: 'custom-role', observedAt: { gt: from, lte: to } },
    select: { resource: true },
  });
  return changes.map(({ resource }) => resource);
}
