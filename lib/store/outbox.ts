import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { minute } from '@/lib/util/time';

// Events are written in the transaction that makes them. lib/notify gathers them into messages.

/** A poll that is still running lets its events go after this long. */
export const longestHold = 3 * minute;

export const anyoneListens = Prisma.sql`EXISTS (SELECT FROM "Webhook" WHERE enabled)`;

/** An event that waited for this poll to confirm it goes out with this poll's message. */
export async function releaseHeldEvents(tx: Queryable, pollId: string): Promise<void> {
  await tx.$executeRaw`
    UPDATE "AlertEvent" SET "heldPolls" = "heldPolls" - 1, "pollId" = ${pollId}, "createdAt" = clock_timestamp()
    WHERE "heldPolls" > 0`;
}

type PollTrouble = 'poll.failed' | 'poll.stale';

async function announce(tx: Queryable, pollId: string, type: string, text: string): Promise<void> {
  await tx.$executeRaw`INSERT INTO "AlertEvent" ("pollId", type, text) SELECT ${pollId}, ${type}, ${text} WHERE ${anyoneListens}`;
}

/** Said once, however long the trouble lasts. */
export async function announceTrouble(
  tx: Queryable,
  pollId: string,
  type: PollTrouble,
  text: string,
): Promise<void> {
  const raised = await tx.$executeRaw`
    INSERT INTO "Flag" SELECT 'poll-trouble', now() WHERE ${anyoneListens} ON CONFLICT DO NOTHING`;
  if (raised) await announce(tx, pollId, type, text);
}

/** Said once in a poll, however often its walk is tried. */
export async function announceNarrowing(tx: Queryable, pollId: string, text: string): Promise<void> {
  const type = 'poll.narrowed';
  if (!(await tx.alertEvent.count({ where: { pollId, type } }))) await announce(tx, pollId, type, text);
}

export async function announceRecovery(tx: Queryable, pollId: string): Promise<void> {
  const { count } = await tx.flag.deleteMany({ where: { name: 'poll-trouble' } });
  if (count) await announce(tx, pollId, 'poll.recovered', 'Polling works again.');
}
