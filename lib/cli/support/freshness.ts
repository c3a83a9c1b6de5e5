import { isSpared, kindLabel } from '@/lib/core/registry';
import { notImported } from '@/lib/core/secondary-failure';
import type { Severity } from '@/lib/core/severity';
import { Prisma } from '@/lib/platform/db/generated/client';
import type { QueryContext } from '@/lib/queries/context';
import { queryStatus } from '@/lib/queries/polls';
import { allOf, inForce, placedSql, type SubsetFilter } from '@/lib/queries/subset';
import { loadFailedReads } from '@/lib/store/failures';
import { findProject } from '@/lib/store/nodes';
import { readingLifetime } from '@/lib/store/reads';
import { ownersWithUnknowns } from '@/lib/store/totals';
import { printable } from '@/lib/util/printable';
import { sortedSet } from '@/lib/util/sets';
import { UserError } from '@/lib/util/user-error';
import { listOf } from '@/lib/util/words';
import { requireData } from './startup';

interface Freshness {
  /** The end of the last poll or import that read anything. */
  asOf: Date;
  /** What is missing or stale, in sentences. */
  gaps: string[];
  /** So much is that the lack of a finding means nothing. */
  isBlind: boolean;
}

type Filters = SubsetFilter & { project?: string };

/** What could not be read in the chosen projects and above them, and whether that is so in most of them. */
async function loadUnread({ db }: QueryContext, filters: Filters): Promise<Omit<Freshness, 'asOf'>> {
  const only = filters.project && (await findProject(db, filters.project));
  const chosen = allOf([inForce(), placedSql(filters), only && Prisma.sql`owner = ${only.name}`]);
  const [{ owners, projects, unreadable }] = await db.$queryRaw<
    [{ owners: string[]; projects: number; unreadable: number }]
  >`SELECT ARRAY(SELECT DISTINCT unnest(ancestors || owner) FROM "NodePeriod" WHERE ${chosen}) AS owners,
      count(*)::int AS projects, count(*) FILTER (WHERE failed)::int AS unreadable
    FROM "CoverageRow" LEFT JOIN (${ownersWithUnknowns()}) unknowns USING (owner)
    WHERE "validTo" IS NULL AND owner IN (SELECT owner FROM "NodePeriod" WHERE ${chosen})`;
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
  await requireData(context);
  const { lastPoll, lastReadAt: asOf } = await queryStatus(context);
  if (!asOf) throw new UserError('No poll has read anything yet; plumbline doctor says why.');
  const lastReading = `The last real reading was at ${asOf.toISOString()}.`;
  // Without scopes, a poll fails before it has tried anything.
  if (lastPoll?.error && lastPoll.startedAt)
    return {
      asOf,
      gaps: [`The last poll read nothing; plumbline doctor says why. ${lastReading}`],
      isBlind: true,
    };
  if (Date.now() - asOf.getTime() > readingLifetime(context.settings))
    return { asOf, gaps: [`The data is stale. ${lastReading}`], isBlind: true };
  return { asOf, ...(await loadUnread(context, filters)) };
}

/** Warns of what is missing. A gate that cannot see must not pass, so with `--fail-on` that is an error. */
export function tellGaps({ gaps, isBlind }: Freshness, failOn: Severity | undefined): void {
  if (failOn && isBlind) throw new UserError(`--fail-on has too little to go by. ${gaps.join(' ')}`);
  for (const gap of gaps) console.error(printable(`Warning: ${gap}`));
}
