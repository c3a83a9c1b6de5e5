import { text } from '@/lib/api/fields';
import type { Page } from '@/lib/api/fields';
import type { Db } from '@/lib/platform/db/client';
import { findVersions, ofKind, type StoredVersion } from '@/lib/store/versions';
import type { Kind } from '@/lib/core/kind';
import { readCursor, toPage } from './paging';
import { ownerSql } from './project-filter';
import type { SubsetFilter } from './subset';

interface Filter extends SubsetFilter {
  project?: string;
  resource?: string;
  cursor?: string;
  limit: number;
}

/** One page of a kind, across the projects that are polled and have its API on. */
export async function pageOfKind<Body>(
  db: Db,
  kind: Kind<Body>,
  { resource, cursor, limit, ...place }: Filter,
): Promise<Page<StoredVersion<Body>>> {
  const ids = await db.$queryRaw<{ id: bigint }[]>`
    SELECT v.id FROM "Version" v JOIN "Read" r USING (owner, kind) JOIN "Node" n ON n.name = owner
    WHERE kind = ${kind.name} AND r.state <> 'off' AND "inScope" AND n.state = 'ACTIVE' AND "validTo" IS NULL
      AND resource > ${readCursor(cursor, text) ?? ''} AND ${await ownerSql(db, place)}
      AND (${resource ?? null}::text IS NULL OR resource = ${resource ?? null})
    ORDER BY resource LIMIT ${limit + 1}`;
  const versions = await findVersions(db, {
    where: { id: { in: ids.map(({ id }) => id) } },
    orderBy: { resource: 'asc' },
  });
  return toPage(ofKind(versions, kind), limit, (version) => version.resource);
}
