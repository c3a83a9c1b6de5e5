import type { Queryable } from '@/lib/platform/db/client';
import type { Poll } from '@/lib/platform/db/generated/client';

/** The latest poll or import that ran to its end, whatever it could read. */
export function loadLastDonePoll(db: Queryable): Promise<Poll | null> {
  return db.poll.findFirst({ where: { state: 'done' }, orderBy: { sequence: 'desc' } });
}
