import { readsAny } from '@/lib/core/facts';
import { kindsWithFallback, readKinds, registry } from '@/lib/core/registry';
import { notImported } from '@/lib/core/secondary-failure';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { isUngranted } from './failures';
import { ownersWithUnknowns } from './totals';

/** The kinds of a folder or organization by which its projects are judged. Nothing turns on an organization's details. */
export function inheritedKinds(): string[] {
  const facts = [...registry().facts.values()];
  const ignored = ['organization', ...kindsWithFallback()];
  return readKinds()
    .map(({ name }) => name)
    .filter((name) => !ignored.includes(name) && facts.some((each) => readsAny(each, [name], ['ancestors'])));
}

function unreadContainers(): Prisma.Sql {
  return Prisma.sql`(SELECT owner FROM "Read" WHERE state = 'unreadable' AND owner NOT LIKE 'projects/%'
    AND kind = ANY(${inheritedKinds()}) AND failure ->> 'reason' IS DISTINCT FROM ${notImported} AND NOT ${isUngranted()})`;
}

/** A condition on a row with `ancestors`: what it inherits from one of them could not be read. Mostly there is none, and no row is looked at. */
export function hasUnreadAncestor(): Prisma.Sql {
  return Prisma.sql`(EXISTS ${unreadContainers()} AND ancestors && ARRAY${unreadContainers()})`;
}

/** The projects that were read in full, and still cannot be judged in full. */
export async function countBelowUnread(db: Queryable): Promise<number> {
  const [{ count }] = await db.$queryRaw<[{ count: number }]>`
    SELECT count(*)::int FROM "CoverageRow" WHERE "validTo" IS NULL AND ${hasUnreadAncestor()}
      AND owner NOT IN (SELECT owner FROM (${ownersWithUnknowns()}) unknowns)`;
  return count;
}
