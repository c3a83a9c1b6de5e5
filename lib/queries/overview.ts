import { day } from '@/lib/util/time';
import type { InputOf, OutputOf } from '@/lib/core/endpoint';
import type { getOverview } from '@/lib/api/overview';
import { lockedWebhooks } from '@/lib/store/locked-webhooks';
import type { Db } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { loadTotals, type Totals } from '@/lib/store/totals';
import { countBelowUnread } from '@/lib/store/unread-ancestors';
import { atLeast, severities, type Severity } from '@/lib/core/severity';
import { changesSql, loadChanges } from './changes';
import type { QueryContext } from './context';
import { countFindings } from './finding-filter';
import { loadNews } from './finding-news';
import { cached } from './cache';
import { withTracking } from './fix-tracking';
import { fixesOf, topFixes } from './fixes';
import { loadOwners } from './owners';
import { estimatePollTime } from './poll-time';
import { queryStatus } from './polls';

type Overview = OutputOf<typeof getOverview>;

const shown = 5;
const fixesShown = 6;

async function loadWorse(db: Db, since: Date): Promise<Overview['worse']> {
  const risky = await changesSql(db, { severity: 'medium', since });
  const [news, fixedCount, [{ changeCount }], ...changes] = await Promise.all([
    loadNews(db, since, shown),
    countFindings(db, { state: 'resolved', fixedSince: since }),
    db.$queryRaw<
      [{ changeCount: number }]
    >`SELECT count(*)::int AS "changeCount" FROM "Change" c WHERE ${risky}`,
    ...atLeast('medium').map((severity) =>
      loadChanges(db, Prisma.sql`${risky} AND severity = ${severity}`, shown),
    ),
  ]);
  return {
    since,
    findingCount: news.count,
    changeCount,
    fixedCount,
    findings: news.findings,
    changes: changes.flat().slice(0, shown),
  };
}

/** The totals of each day's last poll. */
async function loadCoverageHistory(db: Db, from: Date): Promise<Overview['coverageHistory']> {
  const firstDay = new Date(Math.floor(+from / day) * day);
  const days = await cached(
    db,
    ['coverage history', firstDay],
    () => db.$queryRaw<{ at: Date; totals: Totals }[]>`
    SELECT "finishedAt" AS at, totals FROM "Poll" WHERE id IN (
      SELECT DISTINCT ON ("finishedAt"::date) id FROM "Poll" WHERE state = 'done' AND "requestedAt" > ${firstDay}
      ORDER BY "finishedAt"::date, "finishedAt" DESC
    ) ORDER BY 1`,
  );
  return days.flatMap(({ at, totals: { covered, missing, unknown } }) =>
    at > from ? { at, covered, missing, unknown } : [],
  );
}

export async function queryOverview(
  context: QueryContext,
  { days }: InputOf<typeof getOverview>,
): Promise<Overview> {
  const { db } = context;
  const now = Date.now();
  const [
    { projects, unreadable, notInFiles, incomplete, ...coverage },
    belowUnread,
    status,
    open,
    worse,
    coverageHistory,
    fixes,
    owners,
  ] = await Promise.all([
    loadTotals(db),
    cached(db, ['below unread'], () => countBelowUnread(db)),
    queryStatus(context),
    cached(db, ['severities'], () =>
      db.finding.groupBy({ by: ['rank'], where: { validTo: null, state: 'open' }, _count: true }),
    ),
    loadWorse(db, new Date(now - days * day)),
    loadCoverageHistory(db, new Date(now - 90 * day)),
    fixesOf(db, {}),
    loadOwners(db),
  ]);
  const waiting = fixes.filter(({ waitsOnOthers }) => waitsOnOthers);
  const ready = fixes.filter(({ waitsOnOthers }) => !waitsOnOthers);
  const counts = severities.map((severity, rank) => [
    severity,
    open.find((group) => group.rank === rank)?._count ?? 0,
  ]);
  return {
    projects: {
      total: projects,
      fresh: status.overdue ? 0 : projects - unreadable - notInFiles - belowUnread,
      ancestorUnreadable: belowUnread,
      unreadable,
      notInFiles,
      incomplete,
    },
    coverage,
    coverageHistory,
    openFindings: Object.fromEntries(counts) as Record<Severity, number>,
    fixes: await withTracking(db, [...topFixes(ready, fixesShown), ...topFixes(waiting, fixesShown)]),
    waitingCount: context.sight && waiting.length,
    fixCount: fixes.length,
    pollTime: context.sight ? null : await estimatePollTime(context),
    owners,
    lockedWebhooks: await lockedWebhooks(db, context.settings),
    worse,
  };
}
