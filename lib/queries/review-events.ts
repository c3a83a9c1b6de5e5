import type { Review } from '@/lib/api/reviews';
import type { ReviewEventType } from '@/lib/core/review-life';
import type { Queryable } from '@/lib/platform/db/client';
import type { EventFilter } from './event-filter';
import { loadReviews, reviewsInSubset } from './reviews';
import { allOf, isSubset } from './subset';

export interface ReviewEventKey {
  type: ReviewEventType;
  /** The review's serial. */
  subjectId: number;
}

/** A review's events are of severity info, and of no area. */
export async function reviewEventsMatching<Event extends ReviewEventKey>(
  db: Queryable,
  filter: EventFilter,
  events: Event[],
): Promise<Event[]> {
  if (!events.length || (filter.severity ?? 'info') !== 'info' || filter.areas?.length || filter.unreviewed)
    return [];
  const rows = await db.$queryRaw<{ serial: bigint }[]>`
    SELECT serial FROM "Review" r WHERE serial = ANY(${events.map(({ subjectId }) => subjectId)}::bigint[]) AND ${allOf([isSubset(filter) && reviewsInSubset(filter)])}`;
  const serials = new Set(rows.map(({ serial }) => Number(serial)));
  return events.filter(({ subjectId }) => serials.has(subjectId));
}

export async function withReviews<Event extends ReviewEventKey>(
  db: Queryable,
  events: Event[],
): Promise<(Event & { data: Review })[]> {
  const reviews = await loadReviews(
    db,
    events.map(({ subjectId }) => subjectId),
  );
  return events.flatMap((event) => {
    const data = reviews.get(event.subjectId);
    return data ? { ...event, data } : [];
  });
}
