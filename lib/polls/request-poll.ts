import { randomUUID } from 'node:crypto';
import { type Db, lock, type Queryable } from '@/lib/platform/db/client';
import { enqueue } from '@/lib/platform/queue/enqueue';

type Trigger = 'schedule' | 'api' | 'command';

/** The walk is a task like each project, so that a poll cannot end while it may yet find more. */
export const walkTask = 'walk';

/** Polls run one at a time. The caller holds the `polls` lock. */
export async function startQueuedPoll(tx: Queryable): Promise<void> {
  const active = await tx.poll.findMany({
    where: { state: { in: ['queued', 'running'] } },
    orderBy: { sequence: 'asc' },
  });
  const [poll] = active;
  if (!poll || active.some(({ state }) => state === 'running')) return;
  const { count } = await tx.pollTask.createMany({
    data: [{ pollId: poll.id, name: walkTask }],
    skipDuplicates: true,
  });
  if (count) await enqueue(tx, 'walk', [{ pollId: poll.id }]);
}

async function queuePoll(tx: Queryable, trigger: Trigger, requestedAt: Date): Promise<string> {
  const waiting = await tx.poll.findFirst({ where: { state: 'queued' } });
  // A request that joins a scheduled poll must still have everything read.
  if (waiting?.trigger === 'schedule') await tx.poll.update({ where: { id: waiting.id }, data: { trigger } });
  const { id } =
    waiting ?? (await tx.poll.create({ data: { id: randomUUID(), trigger, state: 'queued', requestedAt } }));
  await startQueuedPoll(tx);
  return id;
}

/** Returns a poll that has yet to read anything, so that it sees all that happened before this call. */
export function requestPoll(db: Db, trigger: Trigger, now: Date): Promise<string> {
  return db.$transaction(async (tx) => {
    await lock(tx, 'polls');
    return queuePoll(tx, trigger, now);
  });
}

/** Starts a poll that is queued and has no job, as after an upgrade. */
export function resumePolls(db: Db): Promise<void> {
  return db.$transaction(async (tx) => {
    await lock(tx, 'polls');
    await startQueuedPoll(tx);
  });
}

/** Safe to call from any number of workers. */
export function requestPollIfDue(db: Db, interval: number, now: Date): Promise<void> {
  return db.$transaction(async (tx) => {
    await lock(tx, 'polls');
    const recent = await tx.poll.findFirst({
      where: {
        OR: [
          { state: { in: ['queued', 'running'] } },
          // Not one from the future, or a clock that stepped back would hold polling up.
          { requestedAt: { gt: new Date(now.getTime() - interval), lt: new Date(now.getTime() + interval) } },
        ],
      },
    });
    if (!recent) await queuePoll(tx, 'schedule', now);
  });
}
