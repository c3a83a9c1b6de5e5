import type { DeclaredRow, History, LastCoverage, LastEdit, PolicyWrites } from '@/lib/core/estate';
import { type Placement, publicName } from '@/lib/core/node';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { epoch, queryJson, recordset, timestamp } from '@/lib/platform/db/json';
import { groupBy } from '@/lib/util/sets';
import type { Holding } from './versions';

// What the stored estate holds beside documents. Each function answers many questions in one statement.

/** Runs `query` for each question, which it sees as the row `given`. */
export async function answerEach<Row>(
  db: Queryable,
  questions: readonly object[],
  columns: string,
  query: Prisma.Sql,
): Promise<Row[][]> {
  const numbered = questions.map((question, index) => ({ index, ...question }));
  const answers = await queryJson<{ index: number; answer: Row }>(
    db,
    Prisma.sql`SELECT index, answer FROM ${recordset(numbered, `${columns}, index int`)}, LATERAL (${query} OFFSET 0) answer`,
  );
  const byIndex = groupBy(answers, ({ index }) => index);
  return questions.map((_, index) => byIndex.get(index)?.map(({ answer }) => answer) ?? []);
}

export function loadReferrers(
  db: Queryable,
  nodes: readonly Pick<Placement, 'name' | 'projectId'>[],
): Promise<Placement[][]> {
  return answerEach(
    db,
    nodes.map((node) => ({ ref: publicName(node) })),
    'ref text',
    Prisma.sql`SELECT name, "projectId", "displayName", state, labels, ancestors, "inScope" FROM "Node" WHERE name = ANY(ARRAY(
      SELECT DISTINCT owner FROM (SELECT owner, "validTo" FROM "Version" WHERE refs @> ARRAY[given.ref] OFFSET 0) v WHERE "validTo" IS NULL))`,
  );
}

export async function loadLastCoverage(
  db: Queryable,
  owners: readonly string[],
): Promise<(LastCoverage | undefined)[]> {
  const rows = await answerEach<LastCoverage>(
    db,
    owners.map((owner) => ({ owner })),
    'owner text',
    Prisma.sql`SELECT cells, lost FROM "CoverageRow" WHERE owner = given.owner AND "validTo" IS NULL`,
  );
  return rows.map(([row]) => row);
}

export function loadGaps(db: Queryable, holdings: readonly Holding[]): Promise<History<unknown>['gaps'][]> {
  return answerEach(
    db,
    holdings,
    'owner text, kind text',
    Prisma.sql`SELECT state, ${epoch('"validFrom"')} AS "from", ${epoch('"validTo"')} AS "to" FROM "ReadPeriod"
      WHERE owner = given.owner AND kind = given.kind AND state <> 'ok' AND "validTo" IS NOT NULL`,
  );
}

export function loadLastEdits(db: Queryable, holdings: readonly Holding[]): Promise<LastEdit[][]> {
  return answerEach(
    db,
    holdings,
    'owner text, kind text',
    // Postgres would find a plain max() by walking all of history back in time, which OFFSET 0 rules out.
    Prisma.sql`SELECT resource,
        (SELECT ${epoch('max("endedAt")')} FROM "LogEvent"
          WHERE resource = ANY(v.resource || v.refs) AND kind = v.kind AND (outcome IS NULL AND NOT failed) IS TRUE) AS "loggedAt",
        (SELECT ${epoch('max("observedAt")')} FROM (
          SELECT "observedAt" FROM "Change" WHERE resource = v.resource AND kind = v.kind OFFSET 0) own) AS "observedAt"
      FROM "Version" v WHERE owner = given.owner AND kind = given.kind AND "validTo" IS NULL`,
  );
}

export interface WriteWindow {
  owner: string;
  span: number;
  until?: number;
}

export async function loadPolicyWrites(
  db: Queryable,
  windows: readonly WriteWindow[],
): Promise<PolicyWrites[]> {
  const within = Prisma.sql`owner = given.owner AND at > (
    SELECT coalesce(${timestamp('given.until')}, max(at)) - given.span * interval '1 ms' FROM "LogEvent" WHERE owner = given.owner)`;
  const writers = Prisma.sql`SELECT resource, principal, tool, count(*) FILTER (WHERE outcome = 'no-op') AS "noOps",
      count(*) FILTER (WHERE blind) AS blind, ${epoch('min(at)')} AS "firstAt"
    FROM "LogEvent" WHERE ${within} AND outcome <> 'failed' GROUP BY 1, 2, 3 ORDER BY 1, 2, 3`;
  // Where the response was not logged, the stored policy that followed the write gives the count.
  const changes = Prisma.sql`SELECT resource, principal, tool, ${epoch('at')} AS at, subjects, coalesce("grantsAfter", (
      SELECT jsonb_array_length(jsonb_path_query_array(body, '$.bindings[*].members[*]')) FROM "Version" v JOIN "Document" USING (hash)
      WHERE v.resource = e.resource AND v.kind = e.kind AND v."validFrom" >= e.at ORDER BY v."validFrom" LIMIT 1)) AS "grantsAfter"
    FROM "LogEvent" e WHERE ${within} AND outcome = 'changed' ORDER BY e.at, id`;
  const answers = await answerEach<PolicyWrites>(
    db,
    windows,
    'owner text, span float8, until float8',
    Prisma.sql`SELECT ARRAY(SELECT w FROM (${writers}) w) AS writers, ARRAY(SELECT c FROM (${changes}) c) AS changes`,
  );
  return answers.flat();
}

export function loadDeclared(db: Queryable, nodes: readonly Placement[]): Promise<DeclaredRow[][]> {
  return answerEach(
    db,
    nodes.map((node) => ({ names: [node.name, publicName(node)] })),
    'names text[]',
    Prisma.sql`SELECT "baselineName" AS baseline, owner, kind, path, service, address, body, format, additions, sensitive
      FROM "Declared" WHERE owner = ANY(given.names) ORDER BY id`,
  );
}
