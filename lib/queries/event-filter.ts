import { wholeEstate } from '@/lib/core/facts';
import { areaOfCheck, areasOfChange } from '@/lib/core/registry';
import { rankOf, type Severity } from '@/lib/core/severity';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { queryJson } from '@/lib/platform/db/json';
import { findingsInSubset } from './finding-filter';
import { isSubset, placedSql, reachedAt, type SubsetFilter } from './subset';

export interface EventKey {
  type: 'change' | 'opened' | 'worsened' | 'returned' | 'updated' | 'resolved';
  /** The change's id, or the serial of the finding's period. */
  subjectId: number;
}

export type EventFilter = SubsetFilter & { severity?: string; areas?: string[]; unreviewed?: boolean };

/** What the filters ask of an event's change or finding. */
export interface Traits {
  project: string | null;
  check: string | null;
  /** Of a finding that eases or ends, the worst that it has been, so that all who were told of it hear that too. */
  rank: number | null;
  kind: string;
  subjects: string[] | null;
  severity: Severity;
  /** A review foretold the change, and let it through. */
  isReviewed: boolean;
}

/** The columns of `Traits`, from the change `c` or the finding `f` that `subjectJoins` adds to the event `e`. */
export const traitColumns =
  Prisma.raw(`coalesce(c.project, f.project) AS project, f."check", c.kind, c.subjects, c.severity,
  c.id IS NOT NULL AND EXISTS (SELECT FROM "ChangeReview" WHERE "changeId" = c.id AND verdict <> 'block') AS "isReviewed",
  CASE WHEN e.type IN ('opened', 'worsened') THEN f.rank ELSE least(f.rank, f."worstRank") END AS rank`);
export const subjectJoins = Prisma.raw(`LEFT JOIN "Change" c ON e.type = 'change' AND c.id = e."subjectId"
  LEFT JOIN "Finding" f ON e.type <> 'change' AND e.type NOT LIKE 'review.%' AND f.serial = e."subjectId"`);

export function rankOfEvent({ rank, severity }: Traits): number {
  return rank ?? rankOf(severity);
}

function areasOf({ check, kind, subjects }: Traits): string[] {
  return check ? [areaOfCheck(check)] : areasOfChange(kind, subjects ?? []);
}

export function subjectIds(events: EventKey[]): { changes: number[]; periods: number[] } {
  return {
    changes: events.flatMap(({ type, subjectId }) => (type === 'change' ? subjectId : [])),
    periods: events.flatMap(({ type, subjectId }) => (type === 'change' ? [] : subjectId)),
  };
}

/** A subset takes in what happens above its projects, since they inherit it, and the change by which a project leaves. */
async function inScope<Event extends EventKey>(
  db: Queryable,
  subset: SubsetFilter,
  events: Event[],
): Promise<Event[]> {
  const [placed, { changes, periods }] = [placedSql(subset), subjectIds(events)];
  const rows = await queryJson<{ key: string }>(
    db,
    Prisma.sql`
    SELECT 'true ' || id AS key FROM "Change" c WHERE id = ANY(${changes}::bigint[]) AND ${reachedAt(placed, 'c.owner', 'c."observedAt"')}
    UNION ALL SELECT 'false ' || serial FROM "Finding" WHERE serial = ANY(${periods}::bigint[]) AND (owner = ${wholeEstate}
      OR owner IN (SELECT unnest(ancestors) FROM "NodePeriod" WHERE ${placed} AND "validTo" IS NULL) OR ${findingsInSubset(subset)})`,
  );
  const keys = new Set(rows.map(({ key }) => key));
  return events.filter(({ type, subjectId }) => keys.has(`${type === 'change'} ${subjectId}`));
}

/** The events that the filters of a webhook, or of a reader of the feed, let through. */
export async function eventsMatching<Event extends EventKey & Traits>(
  db: Queryable,
  { severity = 'info', areas = [], unreviewed, folder, label }: EventFilter,
  events: Event[],
): Promise<Event[]> {
  const wanted = events.filter(
    (event) =>
      !(unreviewed && event.isReviewed) &&
      rankOfEvent(event) <= rankOf(severity as Severity) &&
      (!areas.length || areasOf(event).some((area) => areas.includes(area))),
  );
  return wanted.length && isSubset({ folder, label }) ? inScope(db, { folder, label }, wanted) : wanted;
}
