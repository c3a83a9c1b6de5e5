import type { Failure, LocatedFailure } from '@/lib/core/reads';
import { readKinds } from '@/lib/core/registry';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { queryJson } from '@/lib/platform/db/json';
import { groupBy } from '@/lib/util/sets';
import { isPolledSql } from './nodes';

interface ReadKey {
  owner: string;
  kind: string;
}

/**
 * The refused reads that have never worked, leaving out nodes that refuse even their IAM policy.
 * One `isOwn` where its node alone refuses a read that another answers.
 */
function neverAllowed(): Prisma.Sql {
  const kinds = readKinds().flatMap(({ name, essential, hasFallback }) =>
    essential || hasFallback ? [] : name,
  );
  return Prisma.sql`SELECT owner, kind, "projectId", CASE WHEN count(*) OVER (PARTITION BY kind) > 1 THEN false
      ELSE EXISTS (SELECT FROM "Read" other WHERE other.kind = refused.kind AND other."lastOkAt" IS NOT NULL) END AS "isOwn"
    FROM "Read" refused JOIN "Node" ON name = owner
    WHERE refused.state = 'unreadable' AND "lastOkAt" IS NULL AND kind = ANY(${kinds}) AND ${isPolledSql}
      AND failure->>'cause' IN ('permission-denied', 'not-found') AND failure->>'reason' IS DISTINCT FROM 'ASSET_LISTING'
      AND owner NOT IN (SELECT owner FROM "Read" WHERE kind = 'iam-policy' AND state = 'unreadable')`;
}

/** Holds for a row of "Read" that fails because Plumbline was never given its permission. */
export function isUngranted(): Prisma.Sql {
  return Prisma.sql`(owner, kind) IN (SELECT owner, kind FROM (${neverAllowed()}) refusals WHERE NOT "isOwn")`;
}

/** For each owner, the kinds whose permission Plumbline was never given there. */
export async function loadUngrantedKinds(db: Queryable, owners: string[]): Promise<string[][]> {
  const reads = await db.$queryRaw<ReadKey[]>`
    SELECT owner, kind FROM (${neverAllowed()}) refusals WHERE NOT "isOwn" AND owner = ANY(${owners})`;
  const readsOf = groupBy(reads, ({ owner }) => owner);
  return owners.map((owner) => readsOf.get(owner)?.map(({ kind }) => kind) ?? []);
}

/** The refusals that count against their nodes only because of how other nodes answered. */
export function loadLoneRefusals(db: Queryable): Promise<(ReadKey & { projectId: string | null })[]> {
  return db.$queryRaw`SELECT owner, kind, "projectId" FROM (${neverAllowed()}) refusals WHERE "isOwn" ORDER BY kind`;
}

/** The failed reads of everything that is still being polled. */
export async function loadFailedReads(db: Queryable, owners?: string[]): Promise<LocatedFailure[]> {
  const rows = await queryJson<Omit<LocatedFailure, keyof Failure> & { failure: Failure }>(
    db,
    Prisma.sql`SELECT kind, failure, ancestors, coalesce('projects/' || "projectId", name) AS resource,
        "lastOkAt" IS NOT NULL AS "hasWorked", ${isUngranted()} AS ungranted
      FROM "Read" JOIN "Node" ON name = owner
      WHERE "Read".state = 'unreadable' AND ${isPolledSql} AND (${!owners} OR owner = ANY(${owners ?? []}))
      ORDER BY resource, kind`,
  );
  return rows.map(({ failure, ...place }) => ({ ...failure, ...place }));
}
