import { allChecks, isSpared, kindLabel } from '@/lib/core/registry';
import { notImported } from '@/lib/core/secondary-failure';
import type { Severity } from '@/lib/core/severity';
import type { QueryContext } from '@/lib/queries/context';
import { loadLastReadAt } from '@/lib/queries/last-read';
import { queryStatus } from '@/lib/queries/polls';
import { type Choice, chosenNodes, type SubsetFilter } from '@/lib/queries/subset';
import { loadRules } from '@/lib/store/config';
import { loadFailedReads } from '@/lib/store/failures';
import { findProject } from '@/lib/store/nodes';
import { readingLifetime } from '@/lib/store/reads';
import { ownersWithUnknowns } from '@/lib/store/totals';
import { printable } from '@/lib/util/printable';
import { sortedSet } from '@/lib/util/sets';
import { UserError } from '@/lib/util/user-error';
import { listOf } from '@/lib/util/words';
import { requireData } from './startup';
import { kindsNeededBy, whyUnjudged } from './unjudged';

interface Freshness {
  /** The end of the last poll that read anything, or when the oldest of the chosen projects was imported. */
  asOf: Date;
  /** What is missing or stale, in sentences. */
  gaps: string[];
  /** So much is that the lack of a finding means nothing. */
  isBlind: boolean;
}

type Filters = SubsetFilter & { project?: string; check?: string };

/** What could not be read in the chosen projects and above them, and whether that is so in most of them. */
async function loadUnread({ db }: QueryContext, choice: Choice): Promise<Omit<Freshness, 'asOf'>> {
  const chosen = chosenNodes(choice);
  const [{ owners, projects, unreadable }] = await db.$queryRaw<
    [{ owners: string[]; projects: number; unreadable: number }]
  >`SELECT ARRAY(SELECT DISTINCT unnest(ancestors || owner) FROM "NodePeriod" WHERE "validTo" IS NULL AND owner IN ${chosen}) AS owners,
      count(*)::int AS projects, count(*) FILTER (WHERE failed)::int AS unreadable
    FROM "CoverageRow" LEFT JOIN (${ownersWithUnknowns()}) unknowns USING (owner)
    WHERE "validTo" IS NULL AND owner IN ${chosen}`;
  const failures = await loadFailedReads(db, owners);
  const ungranted = sortedSet(failures.flatMap((read) => (read.ungranted ? kindLabel(read.kind) : [])));
  const unread = failures.filter((read) => !isSpared(read));
  const failed = sortedSet(
    unread.flatMap(({ reason, resource }) => (reason === notImported ? [] : resource)),
  );
  const gaps = [
    failed.length > 0 && `${listOf(failed)} could not be read in full; plumbline doctor says why.`,
    ungranted.length > 0 && `Plumbline lacks the permission to read ${listOf(ungranted)}.`,
    unread.some(({ reason }) => reason === notImported) &&
      'The imported files lack some of what a poll reads.',
  ];
  return {
    gaps: gaps.filter((gap) => gap !== false),
    isBlind: projects ? unreadable > projects / 2 : failed.length > 0,
  };
}

/** How far the stored findings of some projects can be trusted. */
export async function loadFreshness(context: QueryContext, filters: Filters = {}): Promise<Freshness> {
  const { db, settings } = context;
  const { project, folder, label } = filters;
  await requireData(context);
  const { lastPoll } = await queryStatus(context);
  const choice = { folder, label, owner: project && (await findProject(db, project))?.name };
  const check = allChecks(await loadRules(db, settings)).find(({ id }) => id === filters.check);
  const asOf = await loadLastReadAt(db, choice, kindsNeededBy(check));
  if (!asOf) throw new UserError('No poll has read anything yet; plumbline doctor says why.');
  const lastReading = `The last real reading was at ${asOf.toISOString()}.`;
  // Without scopes, a poll fails before it has tried anything.
  if (lastPoll?.error && lastPoll.startedAt)
    return {
      asOf,
      gaps: [`The last poll read nothing; plumbline doctor says why. ${lastReading}`],
      isBlind: true,
    };
  if (Date.now() - asOf.getTime() > readingLifetime(settings)) {
    const isPartly = lastPoll?.trigger === 'import' && asOf < lastPoll.requestedAt;
    const why = isPartly ? ', since later imports left out some projects or some of their data' : '';
    return { asOf, gaps: [`The data is stale${why}. ${lastReading}`], isBlind: true };
  }
  const unread = await loadUnread(context, choice);
  const unjudged = await whyUnjudged(db, choice, check);
  return unjudged ? { asOf, gaps: [unjudged, ...unread.gaps], isBlind: true } : { asOf, ...unread };
}

/** Warns of what is missing. A gate that cannot see must not pass, so with `--fail-on` that is an error. */
export function tellGaps({ gaps, isBlind }: Freshness, failOn: Severity | undefined): void {
  if (failOn && isBlind) throw new UserError(`--fail-on has too little to go by. ${gaps.join(' ')}`);
  for (const gap of gaps) console.error(printable(`Warning: ${gap}`));
}
