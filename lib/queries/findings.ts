import * as z from 'zod';
import { controlsOf } from '@/lib/core/controls';
import type { InputOf, OutputOf } from '@/lib/core/endpoint';
import { type Page, serial } from '@/lib/api/fields';
import type { exportFindings, Finding, getFinding, listChecks, listFindings } from '@/lib/api/findings';
import { found } from '@/lib/api/problem';
import type { Queryable } from '@/lib/platform/db/client';
import { type Finding as FindingRow, Prisma } from '@/lib/platform/db/generated/client';
import { loadRules } from '@/lib/store/config';
import { loadNamer } from '@/lib/store/nodes';
import { loadReads } from '@/lib/store/reads';
import { allChecks, findCheck } from '@/lib/core/registry';
import { namedFix } from '@/lib/core/fix';
import { publicName } from '@/lib/core/node';
import { overrideIn } from '@/lib/core/overrides';
import { rankOf, severityAt } from '@/lib/core/severity';
import { cached } from './cache';
import type { QueryContext } from './context';
import { csvDownload } from './download';
import { eachItem, readCursor, toPage } from './paging';
import { editClosing } from './edits';
import { filterNotice } from './filter-notice';
import { findingsSql } from './finding-filter';
import { toMute } from './mutes';
import { approvalFinder } from './review-links';
import { allOf } from './subset';
import { toRead } from './projects';

/** The fix is written from the evidence on demand, so that old findings get today's advice. */
function toFinding(row: FindingRow, named: (text: string) => string): Omit<Finding, 'approval'> {
  const { id, project, resource, title, evidence, stale, baseline, openedAt } = row;
  const { state, resolution } = row as Pick<Finding, 'state' | 'resolution'>;
  const check = found(findCheck(row.check), `check ${row.check}`);
  return {
    ...{
      id,
      check: check.id,
      severity: severityAt(row.rank),
      state,
      resolution,
      project,
      resource,
      title: named(title),
      evidence,
    },
    explanation: [...check.explain(evidence), ...overrideIn(evidence)].map(named),
    fix: namedFix(check.fix(evidence), named),
    ...{ stale, baseline, openedAt, resolvedAt: state === 'resolved' ? row.validFrom : null },
  };
}

export async function toFindings(db: Queryable, rows: FindingRow[]): Promise<Finding[]> {
  const named = await loadNamer(db);
  const approvalOf = await approvalFinder(db, rows);
  return rows.map((row) => ({ ...toFinding(row, named), approval: approvalOf(row) }));
}

export async function queryFindings(
  { db }: QueryContext,
  input: InputOf<typeof listFindings>,
): Promise<Page<Finding>> {
  const after = readCursor(input.cursor, z.tuple([z.int32(), serial]));
  const rest =
    after && Prisma.sql`rank >= ${after[0]} AND (rank > ${after[0]} OR serial < ${after[1]}::bigint)`;
  // What is new is a small part, and is sooner sorted than looked for in the index of ranks.
  const rank = Prisma.raw(input.since ? 'rank + 0' : 'rank');
  const rows = await db.$queryRaw<FindingRow[]>`
    SELECT * FROM "Finding" WHERE serial IN (
      SELECT serial FROM "Finding" WHERE ${allOf([await findingsSql(db, input), rest])} ORDER BY ${rank}, serial DESC LIMIT ${input.limit + 1}
    ) ORDER BY rank, serial DESC`;
  const page = toPage(rows, input.limit, (row) => [row.rank, String(row.serial)]);
  return { ...page, items: await toFindings(db, page.items) };
}

export function downloadFindings(
  context: QueryContext,
  filters: InputOf<typeof exportFindings>,
): Promise<Response> {
  const columns =
    'id check severity state resolution project resource title explanation fix.summary stale openedAt resolvedAt';
  return csvDownload(
    'findings',
    columns.split(' '),
    eachItem((page) => queryFindings(context, { ...filters, ...page })),
  );
}

export async function queryChecks(
  { db, settings }: QueryContext,
  input: InputOf<typeof listChecks>,
): Promise<OutputOf<typeof listChecks>> {
  const groups = await cached(
    db,
    ['checks', input],
    async () => db.$queryRaw<{ check: string; rank: number; count: number }[]>`
    SELECT "check", min(rank) AS rank, count(*)::int FROM "Finding" WHERE ${await findingsSql(db, input)} GROUP BY 1`,
  );
  const inForce = allChecks(await loadRules(db, settings, input.at));
  const ids = new Set(inForce.map(({ id }) => id));
  const former = groups.flatMap(({ check }) => (ids.has(check) ? [] : (findCheck(check) ?? [])));
  const items = [...inForce, ...former].map(({ id, expects, severity }) => {
    const group = groups.find(({ check }) => check === id);
    return {
      id,
      expects,
      controls: controlsOf(id),
      severity: severityAt(group?.rank ?? rankOf(severity)),
      findings: group?.count ?? 0,
    };
  });
  return { items, nextCursor: null, notice: groups.length ? undefined : await filterNotice(db, input) };
}

export async function queryFinding(
  { db, settings }: QueryContext,
  { id, at }: InputOf<typeof getFinding>,
): Promise<OutputOf<typeof getFinding>> {
  const periods = await db.finding.findMany({
    where: { id, validFrom: { lte: at } },
    orderBy: { serial: 'desc' },
    take: 50,
  });
  const current = found(periods[0], `finding ${id}`);
  const then = allChecks(await loadRules(db, settings, current.validFrom)).find(
    (each) => each.id === current.check,
  );
  const { inputs, risk } = found(then ?? findCheck(current.check), `check ${current.check}`);
  const node = await db.node.findUnique({ where: { name: current.owner } });
  const mute = current.muteId ? await db.mute.findUnique({ where: { id: current.muteId } }) : null;
  const reads = node && !at ? await loadReads(db, [node.name, ...node.ancestors]) : [];
  return {
    ...found((await toFindings(db, [current]))[0], `finding ${id}`),
    risk,
    controls: controlsOf(current.check),
    fixId: (current.state === 'open' && !at && (await editClosing(db, current))) || null,
    mute: mute && toMute(mute),
    sources: reads
      .filter(({ kind }) => inputs.includes(kind))
      .map((read) => ({
        ...toRead(read),
        kind: read.kind,
        resource: read.owner === node?.name ? publicName(node) : read.owner,
      })),
    periods: periods.map(({ state, stale, title, validFrom }) => ({
      state: state as Finding['state'],
      stale,
      title,
      from: validFrom,
    })),
  };
}
