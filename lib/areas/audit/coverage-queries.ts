import type { CoverageRow, getAuditCoverage, listCoverage } from './api';
import type { InputOf, OutputOf } from '@/lib/core/endpoint';
import { Prisma } from '@/lib/platform/db/generated/client';
import { isPolled, type Placement } from '@/lib/core/node';
import { iamPolicyKind } from '@/lib/areas/iam/kinds/iam-policy';
import { loadRules } from '@/lib/store/config';
import { requiredOf } from './model/required';
import { storedEstate } from '@/lib/store/estate';
import { loadReads } from '@/lib/store/reads';
import { requireKept } from '@/lib/store/retention';
import { auditOf } from './checks/audit-facts';
import type { QueryContext } from '@/lib/queries/context';
import { toPage } from '@/lib/queries/paging';
import { projectPageSql } from '@/lib/queries/project-filter';
import { projectAt, toRead } from '@/lib/queries/projects';
import { allOf, inForce } from '@/lib/queries/subset';

export async function queryAuditCoverage(
  { db, settings }: QueryContext,
  { project, at }: InputOf<typeof getAuditCoverage>,
): Promise<OutputOf<typeof getAuditCoverage>> {
  await requireKept(db, at);
  const node = (await projectAt(db, project, at)) as Placement;
  const stored = storedEstate(db, at);
  // What a project held when polling stopped says nothing about it now.
  const estate = at || isPolled(node) ? stored : { ...stored, outcome: () => Promise.resolve(undefined) };
  const { coverage, complete, lineage, rules } = await auditOf(estate, {
    node,
    now: Date.now(),
    rules: await loadRules(db, settings, at),
  });
  const chain = [node.name, ...node.ancestors];
  const reads = at ? [] : await loadReads(db, chain, [iamPolicyKind.name]);
  return {
    ...coverage,
    services: coverage.services.map((service) => ({
      ...service,
      requiredLogTypes: requiredOf(rules, service),
    })),
    complete,
    requiredLogTypes: requiredOf(rules),
    policies: lineage.map(({ name, displayName, policyFresh, parentFresh }, index) => {
      const read = reads.find(({ owner }) => owner === chain[index]);
      return {
        name,
        displayName,
        fresh: policyFresh && parentFresh,
        lastOkAt: read ? toRead(read).lastOkAt : null,
        confirmedUntil: read ? toRead(read).confirmedUntil : null,
      };
    }),
  };
}

/** Rows like those of "CoverageRow", in which a log counts only if it is kept. Without routes, none is known to be. */
function keptRowsSql(at?: Date): Prisma.Sql {
  return Prisma.sql`(SELECT c.owner, ancestors, required, complete, c."validFrom", c."validTo",
      coalesce(r.covered, 0) AS covered, coalesce(r.missing, c.missing) AS missing, coalesce(r.unknown, c.covered + c.unknown) AS unknown,
      coalesce(r.answer, nullif(c.answer, '') || '?', '') AS answer,
      coalesce(r.cells, (SELECT jsonb_object_agg(key, translate(value, 'cx', 'uu')) FROM jsonb_each_text(c.cells)), '{}') AS cells
    FROM "CoverageRow" c LEFT JOIN (SELECT * FROM "RouteRow" WHERE ${inForce(at)}) r ON r.owner = c.owner)`;
}

/** A query for the heat map's rows. Those from a stretch in which no poll ran are unknown. */
export function coverageRowsSql(filter: Omit<InputOf<typeof listCoverage>, 'limit'>): Prisma.Sql {
  const { at, show, count, answer } = filter;
  const table = count ? keptRowsSql(at) : Prisma.raw('"CoverageRow"');
  const lapsed = at
    ? Prisma.sql`name IN (SELECT owner FROM "ReadPeriod" WHERE kind = 'iam-policy' AND state = 'unobserved' AND ${inForce(at)})`
    : Prisma.sql`false`;
  const chosen = [
    show === 'gaps' && Prisma.sql`(missing + unknown > 0 OR NOT complete)`,
    answer && Prisma.sql`answer = ${answer}`,
  ];
  return Prisma.sql`SELECT * FROM (
    SELECT "projectId" AS project, owner, c.ancestors, required, complete AND NOT lapsed AS complete,
      CASE WHEN lapsed THEN 0 ELSE covered END AS covered, CASE WHEN lapsed THEN 0 ELSE missing END AS missing,
      CASE WHEN lapsed THEN covered + missing + unknown ELSE unknown END AS unknown,
      CASE WHEN lapsed THEN 'lapsed' ELSE coalesce(nullif(answer, ''), owner) END AS answer,
      CASE WHEN lapsed THEN (SELECT coalesce(jsonb_object_agg(key, 'uuu'), '{}') FROM jsonb_each(cells)) ELSE cells END AS cells
    FROM (SELECT name, "projectId", ${lapsed} AS lapsed FROM "Node" WHERE ${projectPageSql(filter)}) n JOIN ${table} c ON owner = name
    WHERE ${inForce(at)}) rows WHERE ${allOf(chosen)}`;
}

export async function queryCoverageRows(
  { db, settings }: QueryContext,
  input: InputOf<typeof listCoverage>,
): Promise<OutputOf<typeof listCoverage>> {
  await requireKept(db, input.at);
  const rows = await db.$queryRaw<
    (CoverageRow & { owner: string })[]
  >`${coverageRowsSql(input)} ORDER BY project, owner LIMIT ${input.limit + 1}`;
  return {
    ...toPage(rows, input.limit, ({ project, owner }) => [project, owner]),
    requiredLogTypes: settings.requiredLogTypes,
  };
}
