import { authorWords } from '@/lib/api/changes';
import { closesWords } from '@/lib/api/fixes';
import type { RouteStretch } from '@/lib/areas/logs/stretches';
import { fateWords } from '@/lib/core/log-routes';
import { groupBy, sortedSet } from '@/lib/util/sets';
import { startOfDay } from '@/lib/util/time';
import { listOf, plural } from '@/lib/util/words';
import type { FindingLine, ProjectLine, ReportContents, Score } from './contents';

// What the HTML and Markdown forms both say, as plain text.

export interface Section {
  title: string;
  /** Said in place of an empty table. */
  whenEmpty: string;
  columns: string[];
  rows: (string | number)[][];
  omitted: number;
}

/** The JSON form has the rest. */
const mostRows = 200;

export const reportCaveat =
  'Coverage is the share of Data Access logs that are configured for enabled APIs. Unknown counts against it. Routes are worked out from sinks and buckets, and do not show that logs were routed or kept as configured.';

export function timeWords(at: Date): string {
  return `${at.toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}

export function percentWords(percent: Score['percent']): string {
  return percent === null ? 'unknown' : `${percent}%`;
}

export function titleOf({ scope: { folderName, label } }: ReportContents): string {
  const limits = [folderName, label].filter(Boolean).join(', ');
  return `Weekly coverage report${limits && `: ${limits}`}`;
}

export function headlineOf({ coverage: { now, before }, projects }: ReportContents): string {
  const earlier = before.percent === null ? 'no earlier figure' : `${before.percent}% the week before`;
  return `Audit coverage is ${percentWords(now.percent)} in ${plural(projects.length, 'project')} (${earlier})`;
}

function reviewedWords({ total, reviewed, blocked }: ReportContents['changes']): string[] {
  if (!total) return [];
  const share = `${reviewed.toLocaleString('en')} of ${plural(total, 'change')} (${Math.floor((100 * reviewed) / total)}%)`;
  const overridden = blocked ? `, and ${blocked} of those came from a blocked plan` : '';
  return [`Plan reviews foretold ${share}${overridden}.`];
}

function unreadWords(projects: ProjectLine[], unreadable: ReportContents['unreadable']): string[] {
  const notInFiles = projects.filter(({ state }) => state === 'not in the files').length;
  const failed = projects.filter(({ state }) => state !== 'read').length - notInFiles;
  const containers = sortedSet(
    unreadable.flatMap(({ resource, cause }) =>
      resource.startsWith('projects/') || cause === 'not in the files' ? [] : resource,
    ),
  ).length;
  const sentences = [
    failed > 0 && `${plural(failed, 'project')} could not be read in full.`,
    containers > 0 &&
      `${plural(containers, 'folder or organization', 'folders or organizations')} could not be read in full, so projects may be missing or judged only in part.`,
    notInFiles > 0 &&
      `The imported files lack some of what a poll reads in ${plural(notInFiles, 'project')}.`,
  ].filter((sentence) => sentence !== false);
  return sentences.length ? sentences : ['Every project was read.'];
}

export function summaryOf({
  gaps,
  coverage: { now },
  projects,
  stale,
  lastPollAt,
  ...report
}: ReportContents): string[] {
  return [
    ...(stale
      ? [
          `No poll has completed ${lastPollAt ? `since ${timeWords(lastPollAt)}` : 'yet'}, so today's coverage is unknown.`,
        ]
      : []),
    ...report.fixes.slice(0, 1).map((fix) => `First: ${fix.title} (${closesWords(fix)}).`),
    ...(report.overdue.length ? [`${plural(report.overdue.length, 'fix', 'fixes')} overdue.`] : []),
    `${plural(now.covered, 'log')} covered, ${now.missing.toLocaleString('en')} missing and ${now.unknown.toLocaleString('en')} unknown.`,
    `${plural(gaps.opened.length, 'gap')} opened, ${gaps.fixed.length} fixed and ${gaps.noLongerVisible.length} no longer visible.`,
    ...(report.openFirewallRules.length
      ? [`${plural(report.openFirewallRules.length, 'firewall rule')} open to the internet.`]
      : []),
    `${plural(report.ineffectiveFirewallRules.length, 'ineffective firewall rule')}, ${plural(report.armorChanges.length, 'Cloud Armor change')} and ${plural(report.schedulesAtRisk.length, 'schedule')} at risk.`,
    ...reviewedWords(report.changes),
    ...unreadWords(projects, report.unreadable),
  ];
}

function section<Item>(
  title: string,
  items: Item[],
  cells: Record<string, (item: Item) => string | number>,
  limit = mostRows,
): Section {
  return {
    title: `${title} (${items.length.toLocaleString('en')})`,
    whenEmpty: 'None seen.',
    columns: Object.keys(cells),
    rows: items.slice(0, limit).map((item) => Object.values(cells).map((cell) => cell(item))),
    omitted: Math.max(items.length - limit, 0),
  };
}

function findings(title: string, lines: FindingLine[]): Section {
  return section(title, lines, {
    Severity: (line) => line.severity,
    Project: (line) => line.project ?? '',
    Finding: (line) => line.title,
  });
}

const worstRouteFirst: RouteStretch['route'][] = [
  'dropped',
  'partly-kept',
  'unknown',
  'exported',
  'kept',
  'not-read',
];

/** Projects whose logs went the same way on the same days share a row. */
function routes(stretches: RouteStretch[]): Section {
  const wordsOf = ({ route, ...kept }: RouteStretch): string =>
    route === 'not-read' ? 'routes were not read' : fateWords({ ...kept, state: route });
  const rank = ({ route }: RouteStretch): number => worstRouteFirst.indexOf(route);
  const groups = groupBy(
    stretches.toSorted((a, b) => rank(a) - rank(b) || +a.from - +b.from),
    (stretch) => [wordsOf(stretch), ...[stretch.from, stretch.to].map((at) => startOfDay(+at))].join(),
  );
  return section('Where the logs went', [...groups.values()], {
    Route: ([first]) => wordsOf(first),
    Projects: (group) => listOf(sortedSet(group.map(({ project }) => project))),
    Services: (group) => listOf(sortedSet(group.flatMap(({ services }) => services))),
    From: ([first]) => timeWords(first.from),
    To: (group) => timeWords(new Date(Math.max(...group.map(({ to }) => +to)))),
  });
}

export function sectionsOf(report: ReportContents): Section[] {
  return [
    section('What to fix first', report.fixes, {
      Severity: (row) => row.severity,
      Fix: (row) => row.title,
      Findings: (row) => row.findings,
      Projects: (row) => row.projects,
    }),
    section('Overdue fixes', report.overdue, {
      Due: (row) => timeWords(row.dueAt),
      Severity: (row) => row.severity,
      Fix: (row) => row.title,
      Team: (row) => row.team ?? '',
      Ticket: (row) => row.link ?? '',
    }),
    section('Could not be read', report.unreadable, {
      Resource: (row) => row.resource,
      Cause: (row) => row.cause,
      What: (row) => row.kinds.join(', '),
    }),
    findings('Gaps opened', report.gaps.opened),
    findings('Gaps fixed', report.gaps.fixed),
    findings('Gaps no longer visible, and not known to be fixed', report.gaps.noLongerVisible),
    routes(report.routes),
    section('New APIs', report.newApis, {
      Project: (row) => row.project,
      API: (row) => row.api,
      Seen: (row) => timeWords(row.at),
    }),
    section('New exemptions', report.newExemptions, {
      Policy: (row) => row.resource,
      Service: (row) => row.service,
      Log: (row) => row.logType,
      Member: (row) => row.member,
    }),
    findings('Firewall rules open to the internet', report.openFirewallRules),
    findings('Ineffective firewall rules', report.ineffectiveFirewallRules),
    section('Cloud Armor changes', report.armorChanges, {
      Severity: (row) => row.severity,
      Project: (row) => row.project ?? '',
      Change: (row) => row.summary,
      Who: authorWords,
    }),
    section('Top IAM churners', report.topChurners, {
      Writer: (row) => row.name,
      'No-ops': (row) => row.noOp,
      Changes: (row) => row.changed,
      Failed: (row) => row.failed,
      Unknown: (row) => row.unknown,
    }),
    section('Schedules at risk', report.schedulesAtRisk, {
      VM: (row) => row.resource,
      State: (row) => row.state,
      Why: (row) => row.reason,
    }),
    section('Mutes that end within 14 days', report.mutesEnding, {
      Mute: (row) => row.mute,
      Reason: (row) => row.reason,
      By: (row) => row.createdBy,
      Ends: (row) => timeWords(row.expiresAt),
    }),
    section(
      'Every project',
      report.projects,
      {
        Project: (row) => row.project,
        State: (row) => row.state,
        Coverage: (row) => percentWords(row.percent),
        'Week before': (row) => percentWords(row.percentBefore),
        Missing: (row) => row.missing,
        Unknown: (row) => row.unknown,
        'Open findings': (row) => row.openFindings,
      },
      Infinity,
    ),
  ];
}
