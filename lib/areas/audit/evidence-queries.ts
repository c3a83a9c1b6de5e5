import { Readable } from 'node:stream';
import type { exportEvidence } from './api';
import { controlsCaveat } from '@/lib/core/controls';
import type { InputOf } from '@/lib/core/endpoint';
import type { Db } from '@/lib/platform/db/client';
import { type Node, Prisma } from '@/lib/platform/db/generated/client';
import { requireContainer } from '@/lib/store/nodes';
import { loadReads, loadReadsByOwner, readingLifetime } from '@/lib/store/reads';
import {
  type CoveragePeriod,
  evidenceCaveat,
  evidenceOf,
  type EvidenceRow,
  unroutedCaveat,
} from '@/lib/areas/audit/model/evidence';
import type { Stretch } from '@/lib/areas/audit/model/interludes';
import { projectNumberOf } from '@/lib/core/names';
import type { StoredRead } from '@/lib/core/reads';
import { isSecondary } from '@/lib/core/secondary-failure';
import { auditLogKind } from '@/lib/core/walk-kinds';
import { groupBy, sortedBy } from '@/lib/util/sets';
import { UserError } from '@/lib/util/user-error';
import { listOf } from '@/lib/util/words';
import { requireKept } from '@/lib/store/retention';
import type { QueryContext } from '@/lib/queries/context';
import { type ControlLine, loadControlSummary } from '@/lib/queries/controls';
import { csvDownload, jsonDownload, periodInName } from '@/lib/queries/download';
import { requireKnownFilters } from '@/lib/queries/known-filters';
import { projectPageSql } from '@/lib/queries/project-filter';
import { requireProject } from '@/lib/queries/projects';
import { loadRoutePeriods } from '@/lib/queries/route-periods';
import { overlaps, placedSql } from '@/lib/queries/subset';
import { loadInterludes, loadMoves } from './interlude-queries';

type Input = InputOf<typeof exportEvidence>;
type Row = EvidenceRow & { project: string | null; projectNumber: string | null };
type Subject = Pick<Node, 'name' | 'projectId'>;

const projectsAtOnce = 100;
const unreadLogNote = 'an Admin Activity log could not be read, so a gap between two polls would not show';

/** What a row rests on, of the kinds that polls may skip. */
const skippable: Record<string, string> = {
  'iam-policy': 'policy',
  'log-sink': 'sinks',
  'log-bucket': 'log buckets',
};

/** For a row that reaches past the project's last readings, where polls have since taken the log's word. */
function skipNotes({ state, route, to }: EvidenceRow, reads: StoredRead[]): string[] {
  const isRouted = route !== null && route !== 'not-read';
  const confirmed = reads.filter(
    ({ kind, readAt, confirmedUntil }) =>
      confirmedUntil &&
      state !== 'not-observed' &&
      to.getTime() > readAt &&
      (isRouted || kind === 'iam-policy'),
  );
  const timesOf = ({ readAt, confirmedUntil }: StoredRead): string =>
    `read at ${new Date(readAt).toISOString()}, then only confirmed by the Admin Activity log until ${new Date(confirmedUntil ?? 0).toISOString()}`;
  return [
    ...groupBy(
      sortedBy(confirmed, ({ kind }) => kind),
      timesOf,
    ),
  ].map(
    ([times, alike]) => `the project's ${listOf(alike.map(({ kind }) => skippable[kind] ?? kind))}: ${times}`,
  );
}

/** A folder or label takes in every project that had it at some time in the range, deleted ones too. */
async function loadSubjects(
  db: Db,
  { project, folder, label, q, from }: Input,
  to: Date,
): Promise<Subject[]> {
  const only = project ? Prisma.sql`AND name = ${(await requireProject(db, project)).name}` : Prisma.empty;
  await requireKnownFilters(db, { label });
  const placed = placedSql({ folder: folder && (await requireContainer(db, folder)), label });
  return db.$queryRaw`
    SELECT name, "projectId" FROM "Node" WHERE ${projectPageSql({ q })} ${only}
      AND EXISTS (SELECT FROM "CoverageRow" WHERE owner = name AND ("validTo" IS NULL OR ("validTo" > ${from} AND "validFrom" < ${to})))
      AND name IN (SELECT owner FROM "NodePeriod" WHERE ${placed} AND ${overlaps(from, to)})
    ORDER BY "projectId", name`;
}

async function* evidenceRows(
  context: QueryContext,
  subjects: Subject[],
  from: Date,
  to: Date,
): AsyncGenerator<Row> {
  const { db, settings } = context;
  const configs = await db.config.findMany({
    select: { version: true, appliedAt: true },
    orderBy: { version: 'asc' },
  });
  for (let start = 0; start < subjects.length; start += projectsAtOnce) {
    const batch = subjects.slice(start, start + projectsAtOnce);
    const owners = batch.map(({ name }) => name);
    const periods = await db.$queryRaw<CoveragePeriod[]>`
      SELECT * FROM "CoverageRow" WHERE owner = ANY(${owners}) AND "validFrom" < ${to} ORDER BY id`;
    // The latest reading vouches for only so long, whether or not a later poll has said so yet.
    const lapses = await db.$queryRaw<(Stretch & { owner: string })[]>`
      SELECT owner, "validFrom", "validTo" FROM "ReadPeriod" WHERE owner = ANY(${owners}) AND kind = 'iam-policy' AND state = 'unobserved'
      UNION ALL SELECT owner, "readAt" + ${readingLifetime(settings)} * interval '1 millisecond', NULL FROM "Read" WHERE owner = ANY(${owners}) AND kind = 'iam-policy'`;
    const lineage = [...new Set([...owners, ...periods.flatMap(({ ancestors }) => ancestors)])];
    const interludesOf = groupBy(await loadInterludes(context, lineage, from), ({ owner }) => owner);
    const movesOf = groupBy(await loadMoves(db, owners), ({ owner }) => owner);
    const logs = await loadReads(db, lineage, [auditLogKind.name]);
    const failedLogs = logs.filter(({ failure }) => failure && !isSecondary(failure));
    const readsOf = await loadReadsByOwner(db, owners, Object.keys(skippable));
    const routesOf = await loadRoutePeriods(db, owners, from, to);
    const [periodsOf, lapsesOf] = [
      groupBy(periods, ({ owner }) => owner),
      groupBy(lapses, ({ owner }) => owner),
    ];
    for (const { name, projectId } of batch) {
      const own = periodsOf.get(name) ?? [];
      const policies = new Set([name, ...own.flatMap(({ ancestors }) => ancestors)]);
      const record = {
        periods: own,
        routes: routesOf(name),
        lapses: lapsesOf.get(name) ?? [],
        interludes: [...policies].flatMap((owner) => interludesOf.get(owner) ?? []),
        moves: movesOf.get(name) ?? [],
        configs,
      };
      const logsReadTo = Math.min(
        ...failedLogs.flatMap(({ owner, cursor }) => (policies.has(owner) ? (cursor ?? 0) : [])),
      );
      for (const row of evidenceOf(record, from, to)) {
        const restsOnReadings = row.state === 'covered' && row.to.getTime() > logsReadTo;
        const doubts = restsOnReadings && !row.note ? [unreadLogNote] : skipNotes(row, readsOf(name));
        const note = [row.note, ...doubts].filter(Boolean).join('; ');
        yield { project: projectId, projectNumber: projectNumberOf(name), ...row, note };
      }
    }
  }
}

async function* withCaveat(rows: AsyncIterable<Row>): AsyncGenerator<object> {
  for await (const row of rows)
    yield { ...row, caveat: row.route && row.route !== 'not-read' ? evidenceCaveat : unroutedCaveat };
}

export async function downloadEvidence(context: QueryContext, input: Input): Promise<Response> {
  const { from, format } = input;
  await requireKept(context.db, from);
  const to = new Date(Math.min(input.to?.getTime() ?? Infinity, Date.now()));
  if (from >= to) throw new UserError('from must lie in the past, and before to.');
  const subjects = await loadSubjects(context.db, input, to);
  const rows = evidenceRows(context, subjects, from, to);
  const name = `audit-evidence-${periodInName(from, to)}`;
  const summary = (): Promise<ControlLine[]> =>
    loadControlSummary(
      context,
      subjects.map((subject) => subject.name),
      from,
      to,
    );
  if (input.by) {
    const lines = Readable.from((await summary()).map((line) => ({ ...line, caveat: controlsCaveat })));
    const columns = 'framework control checks findings openAtEnd mutedAtEnd caveat state observedPercent';
    return format === 'json'
      ? jsonDownload(`${name}-by-control`, { caveat: controlsCaveat, from, to }, lines)
      : csvDownload(`${name}-by-control`, columns.split(' '), lines);
  }
  if (format === 'json')
    return jsonDownload(
      name,
      { caveat: evidenceCaveat, from, to, controlsCaveat, controls: await summary() },
      rows,
    );
  const columns =
    'project projectNumber service logType state from to grantedBy exemptedMembers note caveat required rulesVersion route retentionDays locked sinks';
  return csvDownload(name, columns.split(' '), withCaveat(rows));
}
