import type { CellCounts } from '@/lib/api/projects';
import type { Queryable } from '@/lib/platform/db/client';
import { coveragePercent } from '@/lib/areas/audit/model/score';
import { projectNumberOf } from '@/lib/core/names';
import { groupBy } from '@/lib/util/sets';
import { day } from '@/lib/util/time';
import type { Subset } from '@/lib/queries/subset';
import type { ProjectLine, ReportContents, Score } from './contents';

type Row = CellCounts & { owner: string; validFrom: Date; validTo: Date | null };

const chartDays = 28;

function scoreOf(rows: (CellCounts | undefined)[]): Score {
  const sum = (state: keyof CellCounts): number =>
    rows.reduce((total, row) => total + (row?.[state] ?? 0), 0);
  const counts = { covered: sum('covered'), missing: sum('missing'), unknown: sum('unknown') };
  return { ...counts, percent: coveragePercent(counts) };
}

function asUnknown({ covered, missing, unknown }: CellCounts): CellCounts {
  return { covered: 0, missing: 0, unknown: covered + missing + unknown };
}

/** The earliest instant that a report shows. */
export function chartStart(from: Date, to: Date): Date {
  return new Date(Math.min(from.getTime(), to.getTime() - chartDays * day));
}

export async function loadCoverage(
  db: Queryable,
  { projects }: Subset,
  { from, to, stale, unreadable }: Pick<ReportContents, 'from' | 'to' | 'stale' | 'unreadable'>,
): Promise<Pick<ReportContents, 'coverage' | 'projects'>> {
  const owners = projects.map(({ name }) => name);
  const rows = await db.$queryRaw<Row[]>`
    SELECT owner, covered, missing, unknown, "validFrom", "validTo" FROM "CoverageRow"
    WHERE owner = ANY(${owners}) AND ("validTo" IS NULL OR "validTo" > ${chartStart(from, to)}) ORDER BY id`;
  const open = await db.finding.groupBy({
    by: ['project'],
    where: { validTo: null, state: 'open' },
    _count: true,
  });
  const openIn = new Map(open.map(({ project, _count }) => [project, _count]));
  const rowsOf = groupBy(rows, ({ owner }) => owner);
  const failing = groupBy(unreadable, ({ resource }) => resource);

  /** A project that dropped out of view this week, with no deletion seen, counts as unknown: losing sight of it is no gain. */
  function countsAt({ name, state, stays }: Subset['projects'][number], at: Date): CellCounts | undefined {
    if (!stays.some((stay) => stay.from <= +at && (stay.to ?? Infinity) > +at)) return undefined;
    const row = rowsOf.get(name)?.findLast(({ validFrom }) => validFrom <= at);
    if (!row?.validTo || row.validTo > at) return row && stale && at >= to ? asUnknown(row) : row;
    return state === 'ACTIVE' && row.validTo > from ? asUnknown(row) : undefined;
  }
  const totalAt = (at: Date): Score => scoreOf(projects.map((project) => countsAt(project, at)));

  const lines = projects.flatMap((project): ProjectLine[] => {
    const counts = countsAt(project, to);
    if (!counts) return [];
    const causes = (failing.get(`projects/${project.projectId}`) ?? []).map(({ cause }) => cause);
    const failed = stale || causes.some((cause) => cause !== 'not in the files');
    const readState = failed ? 'unreadable' : causes.length ? 'not in the files' : 'read';
    return [
      {
        project: project.projectId ?? '',
        number: projectNumberOf(project.name),
        state: project.inScope ? readState : 'out of view',
        ...scoreOf([counts]),
        percentBefore: scoreOf([countsAt(project, from)]).percent,
        openFindings: openIn.get(project.projectId) ?? 0,
      },
    ];
  });
  const history = Array.from(
    { length: chartDays },
    (_, index) => new Date(to.getTime() - (chartDays - 1 - index) * day),
  );
  return {
    coverage: {
      now: totalAt(to),
      before: totalAt(from),
      history: history.map((at) => ({ at, ...totalAt(at) })),
    },
    projects: lines,
  };
}
