import type { Db } from '@/lib/platform/db/client';
import { announceTrouble } from '@/lib/store/outbox';
import { minute } from '@/lib/util/time';

/** A worker that has just started gets the same time to finish a poll as any other. */
export async function announceIfStale(db: Db, interval: number, startedAt: Date, now: Date): Promise<void> {
  const where = { state: 'done', trigger: { not: 'import' } };
  const last = (await db.poll.findFirst({ where, orderBy: { requestedAt: 'desc' } }))?.finishedAt;
  const quietFor = now.getTime() - Math.max(last?.getTime() ?? 0, startedAt.getTime());
  if (quietFor < Math.max(3 * interval, minute)) return;
  const text = `No poll has completed ${last ? `since ${last.toISOString()}` : 'yet'}, so changes are going unseen.`;
  await db.$transaction((tx) => announceTrouble(tx, 'staleness', 'poll.stale', text));
}
