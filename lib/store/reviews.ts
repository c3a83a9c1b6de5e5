import type { Approval, ReviewEventType } from '@/lib/core/review-life';
import type { Db, Queryable } from '@/lib/platform/db/client';
import type { Approval as ApprovalRow } from '@/lib/platform/db/generated/client';
import { lockEstate } from './lock';

export function toApproval({ id, reason, approvedBy, approvedAt, expiresAt }: ApprovalRow): Approval {
  return { id, reason, approvedBy, approvedAt: approvedAt.toISOString(), expiresAt: expiresAt.toISOString() };
}

/** The latest approval in force of each of a pull request's blockers, by blocker id. */
export async function loadApprovals(db: Queryable, link: string, at: Date): Promise<Map<string, Approval>> {
  const rows = await db.approval.findMany({
    where: { link, expiresAt: { gt: at } },
    orderBy: { approvedAt: 'asc' },
  });
  return new Map(rows.flatMap((row) => row.blockerIds.map((id) => [id, toApproval(row)] as const)));
}

export async function feedReview(
  tx: Queryable,
  type: ReviewEventType,
  serial: bigint,
  at: Date,
): Promise<void> {
  await tx.$executeRaw`SELECT append_to_feed(ARRAY[(NULL, ${type}::text, ${serial}::bigint, ${at}::timestamptz)::"FeedEvent"])`;
}

/** Ends the reviews of whose apply nothing was seen in time. */
export async function expireReviews(db: Db, at: Date): Promise<void> {
  const where = { outcome: 'pending', expiresAt: { lte: at } };
  if (!(await db.review.findFirst({ where, select: { serial: true } }))) return;
  await db.$transaction(async (tx) => {
    await lockEstate(tx);
    const data = { outcome: 'expired' };
    for (const { serial } of await tx.review.updateManyAndReturn({ where, data, select: { serial: true } }))
      await feedReview(tx, 'review.expired', serial, at);
  });
}

export function reviewUrl(publicUrl: string, id: string): string {
  return `${publicUrl}/reviews/${id}`;
}
