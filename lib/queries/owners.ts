import type { OwnerRow } from '@/lib/api/overview';
import { ownersWithUnknowns } from '@/lib/store/totals';
import { hasUnreadAncestor } from '@/lib/store/unread-ancestors';
import { severities } from '@/lib/core/severity';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { queryJson } from '@/lib/platform/db/json';
import { loadConfig } from '@/lib/store/config';
import { cached } from './cache';
import { inForce } from './subset';

/** A way to deal projects out. Each part's `value` is the filter that gives its lists. */
export interface Division {
  filter: 'label' | 'folder';
  /** Expressions on "NodePeriod". */
  value: Prisma.Sql;
  text: Prisma.Sql;
}

export function byLabel(key: string): Division {
  const value = Prisma.sql`coalesce(labels ->> ${key}, '')`;
  return {
    filter: 'label',
    value: Prisma.sql`${key} || '=' || ${value}`,
    text: Prisma.sql`coalesce(nullif(${value}, ''), ${`no ${key}`})`,
  };
}

/** By the folders directly inside one, or else by the highest folders. Projects that lie in none are left out. */
export function byFolder(parent?: string): Division {
  const position = parent
    ? Prisma.sql`array_position(ancestors, ${parent.replace(/^\d+$/, 'folders/$&')}) - 1`
    : Prisma.sql`cardinality(ancestors) - (ancestors[cardinality(ancestors)] LIKE 'organizations/%')::int`;
  const value = Prisma.sql`ancestors[${position}]`;
  return {
    filter: 'folder',
    value,
    // The inner select keeps the folder's own ancestors from standing in for the project's.
    text: Prisma.sql`coalesce((SELECT nullif("displayName", '') FROM (SELECT name, "displayName" FROM "Node") n WHERE name = ${value}), ${value})`,
  };
}

function partsSql({ value, text }: Division, at?: Date): Prisma.Sql {
  return Prisma.sql`SELECT owner, ${value} AS value, ${text} AS text
    FROM "NodePeriod" p WHERE owner LIKE 'projects/%' AND ${inForce(at)} AND ${value} IS NOT NULL`;
}

export interface PartCount {
  value: string;
  text: string;
  rank: number;
  count: number;
}

/** A finding counts once for each part that owns it or that it concerns. */
export function countByPart(
  db: Queryable,
  division: Division,
  where: Prisma.Sql,
  at?: Date,
): Promise<PartCount[]> {
  return queryJson(
    db,
    Prisma.sql`WITH parts AS MATERIALIZED (${partsSql(division, at)})
      SELECT value, text, rank, sum(count) AS count FROM (
        SELECT value, text, rank, count FROM (SELECT owner, rank, count(*) FROM "Finding" WHERE ${where} GROUP BY 1, 2) f JOIN parts USING (owner)
        UNION ALL SELECT value, text, rank, 1 FROM (
          SELECT DISTINCT serial, other.value, other.text, rank FROM (SELECT serial, owner, rank, unnest(concerns) AS "projectId" FROM "Finding" WHERE ${where} AND concerns <> '{}') f
          JOIN "Node" USING ("projectId") JOIN parts other ON other.owner = name LEFT JOIN parts own ON own.owner = f.owner WHERE own.value IS DISTINCT FROM other.value) concerned
      ) counted GROUP BY 1, 2, 3`,
  );
}

async function summarizeOwners(db: Queryable): Promise<OwnerRow[]> {
  const { ownerLabel } = await loadConfig(db);
  const division = ownerLabel ? byLabel(ownerLabel) : byFolder();
  const [parts, counts] = await Promise.all([
    queryJson<Omit<OwnerRow, 'filter' | 'openFindings'>>(
      db,
      Prisma.sql`SELECT value, text AS name, count(*) AS projects, sum(covered) AS covered, sum(missing) AS missing, sum(unknown) AS unknown, bool_and(complete) AS complete,
          count(*) FILTER (WHERE owner IN (SELECT owner FROM (${ownersWithUnknowns()}) unknowns WHERE failed) OR ${hasUnreadAncestor()}) AS unreadable
        FROM (${partsSql(division)}) parts JOIN "CoverageRow" USING (owner) WHERE "validTo" IS NULL GROUP BY 1, 2 ORDER BY 2`,
    ),
    countByPart(db, division, Prisma.sql`"validTo" IS NULL AND state = 'open'`),
  ]);
  const countOf = new Map(counts.map(({ value, rank, count }) => [`${value} ${rank}`, count]));
  const rows = parts.map((part) => ({
    part,
    open: severities.map((_, rank) => countOf.get(`${part.value} ${rank}`) ?? 0),
  }));
  return rows
    .sort((a, b) => a.open.reduce((order, count, rank) => order || (b.open[rank] ?? 0) - count, 0))
    .map(({ part, open }) => ({
      ...part,
      filter: division.filter,
      openFindings: Object.fromEntries(
        severities.map((severity, rank) => [severity, open[rank]]),
      ) as OwnerRow['openFindings'],
    }));
}

/** By the owner label, or by top folder where the configuration names none. The worst first. */
export function loadOwners(db: Queryable): Promise<OwnerRow[]> {
  return cached(db, ['owners'], () => summarizeOwners(db));
}
