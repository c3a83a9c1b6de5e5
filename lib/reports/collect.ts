import { notImported } from '@/lib/core/secondary-failure';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { loadReviewedShare } from '@/lib/queries/change-evidence';
import { loadFailedReads } from '@/lib/store/failures';
import { readingLifetime } from '@/lib/store/reads';
import { publicName } from '@/lib/core/node';
import type { Failure } from '@/lib/core/reads';
import { isSpared, kindLabel } from '@/lib/core/registry';
import { muteScopeWords } from '@/lib/core/mute-scope';
import type { ScheduleAccess } from '@/lib/areas/schedules/model/access';
import { groupBy } from '@/lib/util/sets';
import { severityAt } from '@/lib/core/severity';
import { day, startOfDay } from '@/lib/util/time';
import { changesSql, loadChanges } from '@/lib/queries/changes';
import { type FindingFilter, findingsInSubset, findingsSql } from '@/lib/queries/finding-filter';
import { fixesOf, topFixes } from '@/lib/queries/fixes';
import { loadLastReadAt } from '@/lib/queries/last-read';
import { loadNamer } from '@/lib/store/nodes';
import { openToInternet } from '@/lib/areas/firewall/checks/open-to-internet';
import { rankByNoOps } from '@/lib/areas/iam/churn-queries';
import { loadRouteStretches } from '@/lib/areas/logs/stretches';
import {
  allOf,
  isSubset,
  loadSubset,
  placedSql,
  reachedAt,
  type Subset,
  type SubsetFilter,
} from '@/lib/queries/subset';
import type { Settings } from '@/lib/platform/settings/settings';
import { listOf } from '@/lib/util/words';
import type { FindingLine, ReportContents } from './contents';
import { chartStart, loadCoverage } from './coverage';
import { loadOverdue } from './overdue';

export interface ReportRequest {
  from: Date;
  to: Date;
  folder: string | null;
  label: string | null;
}

const mostFixes = 10;
const muteNotice = 14 * day;
const ineffectiveRuleChecks = [
  'autopilot-tag-mismatch',
  'partial-node-coverage',
  'no-targets',
  'unused',
  'shadowed',
].map((name) => `firewall.${name}`);

async function loadPeriods(db: Queryable, where: Prisma.Sql): Promise<FindingLine[]> {
  const rows = await db.$queryRaw<(Omit<FindingLine, 'severity'> & { rank: number })[]>`
    SELECT id, "check", project, resource, title, rank FROM "Finding" WHERE ${where} ORDER BY rank, project, resource`;
  const named = await loadNamer(db);
  return rows.map(({ rank, title, ...line }) => ({
    ...line,
    title: named(title),
    severity: severityAt(rank),
  }));
}

async function loadFindings(
  db: Queryable,
  filter: FindingFilter,
  also = Prisma.sql`true`,
): Promise<FindingLine[]> {
  return loadPeriods(db, Prisma.sql`${await findingsSql(db, filter)} AND (${also})`);
}

/** Each opening and each fix counts, whatever became of the gap afterwards. */
async function loadGaps(db: Queryable, scope: SubsetFilter, from: Date): Promise<ReportContents['gaps']> {
  const check = 'audit.missing-logs';
  const thisWeek = allOf([
    Prisma.sql`"check" = ${check} AND "validFrom" > ${from}`,
    isSubset(scope) && findingsInSubset(scope),
  ]);
  return {
    opened: await loadPeriods(
      db,
      Prisma.sql`${thisWeek} AND step = 'opened' AND NOT baseline AND "openedAt" > ${from}`,
    ),
    fixed: await loadPeriods(db, Prisma.sql`${thisWeek} AND resolution = 'fixed'`),
    noLongerVisible: await loadFindings(
      db,
      { ...scope, check },
      Prisma.sql`stale OR (resolution = 'gone' AND "validFrom" > ${from})`,
    ),
  };
}

async function loadAdditions(
  db: Queryable,
  changed: Prisma.Sql,
): Promise<Pick<ReportContents, 'newApis' | 'newExemptions'>> {
  const recent = Prisma.sql`SELECT project, resource, kind, "afterId", "observedAt" AS at, unnest(subjects) AS subject FROM "Change" c WHERE ${changed}`;
  return {
    newApis: await db.$queryRaw`
      SELECT project, subject AS api, at FROM (${recent} AND kind = 'services') c JOIN "Version" v ON v.id = "afterId" JOIN "Document" USING (hash)
      WHERE body -> 'enabled' @> to_jsonb(subject) ORDER BY project, api`,
    newExemptions: await db.$queryRaw`
      SELECT resource, split_part(subject, ' ', 2) AS service, split_part(subject, ' ', 3) AS "logType", split_part(subject, ' except ', 2) AS member, at
      FROM (${recent} AND kind = 'iam-policy') c WHERE subject LIKE '+audit % except %' ORDER BY resource, subject`,
  };
}

async function loadSchedules(db: Queryable, inScope: Prisma.Sql): Promise<ReportContents['schedulesAtRisk']> {
  const rows = await db.$queryRaw<{ body: ScheduleAccess }[]>`
    SELECT body FROM "ScheduleRow" WHERE ${inScope} AND body ->> 'state' <> 'healthy' ORDER BY resource`;
  return rows.map(({ body: { resource, state, lacking, reasons } }) => ({
    resource,
    state,
    reason: state === 'missing' ? `The service agent lacks ${listOf(lacking)}` : reasons.join('; '),
  }));
}

async function loadMutesEnding(
  db: Queryable,
  inScope: Prisma.Sql,
  to: Date,
): Promise<ReportContents['mutesEnding']> {
  const used = await db.$queryRaw<{ id: string }[]>`
    SELECT DISTINCT "muteId" AS id FROM "Finding" WHERE "validTo" IS NULL AND state = 'muted' AND (${inScope} OR owner = 'plumbline')`;
  const mutes = await db.mute.findMany({
    where: { id: { in: used.map(({ id }) => id) }, expiresAt: { lt: new Date(to.getTime() + muteNotice) } },
    orderBy: { expiresAt: 'asc' },
  });
  return mutes.map(({ reason, createdBy, expiresAt, ...scope }) => ({
    mute: muteScopeWords(scope),
    reason,
    createdBy,
    expiresAt,
  }));
}

async function loadUnreadable(
  db: Queryable,
  { owners, projects }: Subset,
): Promise<ReportContents['unreadable']> {
  const names = new Set(owners);
  for (const project of projects) if (names.has(project.name)) names.add(publicName(project));
  const failed = (await loadFailedReads(db)).filter((read) => names.has(read.resource) && !isSpared(read));
  const causeOf = ({ reason, cause }: Failure): string =>
    reason === notImported ? 'not in the files' : cause;
  return [...groupBy(failed, (read) => `${read.resource} ${causeOf(read)}`).values()].map((group) => ({
    resource: group[0].resource,
    cause: causeOf(group[0]),
    kinds: group.map(({ kind }) => kindLabel(kind)),
  }));
}

export async function collectReport(
  db: Queryable,
  settings: Settings,
  id: string,
  { from, to, folder, label }: ReportRequest,
): Promise<ReportContents> {
  const scope = await loadSubset(db, { folder, label }, chartStart(from, to));
  const changed = await changesSql(db, {
    folder: folder ?? undefined,
    label: label ?? undefined,
    since: from,
  });
  const inScope = Prisma.sql`owner IN (SELECT unnest(${scope.owners}::text[]))`;
  const lastPollAt = await loadLastReadAt(db, { folder, label });
  const stale = !lastPollAt || to.getTime() - lastPollAt.getTime() > readingLifetime(settings);
  const unreadable = await loadUnreadable(db, scope);
  const folderName =
    folder && ((await db.node.findUnique({ where: { name: folder } }))?.displayName || folder);
  return {
    id,
    from,
    to,
    scope: { folder, folderName, label },
    lastPollAt,
    stale,
    ...(await loadCoverage(db, scope, { from, to, stale, unreadable })),
    fixes: topFixes(await fixesOf(db, { folder, label }), mostFixes).map(
      ({ id, title, severity, target, findings, projects }) => ({
        id,
        title,
        severity,
        target,
        findings,
        projects,
      }),
    ),
    overdue: await loadOverdue(db, { folder, label }, to),
    gaps: await loadGaps(db, { folder, label }, from),
    routes: await loadRouteStretches(db, scope.projects, { from, to, lifetime: readingLifetime(settings) }),
    changes: await loadReviewedShare(db, changed),
    ...(await loadAdditions(db, changed)),
    openFirewallRules: await loadFindings(db, { folder, label, state: 'open', check: openToInternet.id }),
    ineffectiveFirewallRules: await loadFindings(
      db,
      { folder, label, state: 'open' },
      Prisma.sql`"check" = ANY(${ineffectiveRuleChecks})`,
    ),
    armorChanges: await loadChanges(db, Prisma.sql`${changed} AND kind IN ('armor-policy', 'backend')`, null),
    topChurners: await rankByNoOps(
      db,
      'principal',
      Prisma.sql`${reachedAt(placedSql({ folder, label }), '"WriteDay".owner', 'day')} AND day > ${new Date(startOfDay(from.getTime()))}`,
    ),
    schedulesAtRisk: await loadSchedules(db, inScope),
    mutesEnding: await loadMutesEnding(db, inScope, to),
    unreadable,
  };
}
