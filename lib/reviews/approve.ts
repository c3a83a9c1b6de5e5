import { randomUUID } from 'node:crypto';
import { found, HttpError, noSuchReview } from '@/lib/api/problem';
import { approvalDays, type postApproval } from '@/lib/api/reviews';
import type { InputOf } from '@/lib/core/endpoint';
import { verdictOf } from '@/lib/core/gate';
import type { Approval } from '@/lib/core/review-life';
import { type Acting, recordAction } from '@/lib/platform/db/admin-actions';
import type { Queryable } from '@/lib/platform/db/client';
import { type QueryContext, unlimited } from '@/lib/queries/context';
import { lockEstate } from '@/lib/store/lock';
import { feedReview, toApproval } from '@/lib/store/reviews';
import { day } from '@/lib/util/time';
import { beyondRemit } from '@/lib/queries/maintained';

interface Subject {
  serial: bigint;
  link: string;
  blockerIds: string[];
}

async function lockSubject(tx: Queryable, id: string): Promise<Subject> {
  // Confirming writes reviews too, and must see an approval whole or not at all.
  await lockEstate(tx);
  const select = { serial: true, link: true, blockers: { select: { id: true } } };
  const { blockers, ...review } = found(
    await tx.review.findUnique({ where: { id }, select }),
    `review ${id}`,
    noSuchReview,
  );
  return { ...review, blockerIds: blockers.map((blocker) => blocker.id) };
}

/** Reaches the pull request's other reviews too. One that has been applied keeps the verdict that it had then. */
async function setApproval(
  tx: Queryable,
  { serial, link, blockerIds }: Subject,
  approvalId: string | null,
): Promise<void> {
  const review = { link, OR: [{ outcome: 'pending' }, ...(approvalId ? [{ serial }] : [])] };
  await tx.reviewBlocker.updateMany({ where: { id: { in: blockerIds }, review }, data: { approvalId } });
  const reached = await tx.review.findMany({
    where: review,
    select: { serial: true, blockers: { select: { mode: true, approval: true } } },
  });
  for (const each of reached)
    await tx.review.updateMany({
      where: { serial: each.serial },
      data: { verdict: verdictOf(each.blockers) },
    });
}

/** An approval holds for the whole pull request, so another's review of the same harm is no way round this. */
async function refuseOwn(tx: Queryable, actor: string, { link, blockerIds }: Subject): Promise<void> {
  const where = { link, recordedBy: actor, blockers: { some: { id: { in: blockerIds } } } };
  if (await tx.review.count({ where }))
    throw new HttpError(403, 'You recorded a review of this plan, so someone else must approve it.');
}

/** A limited maintainer approves only a review all of whose blockers are known to lie in its own projects. */
async function asApprover<Context extends QueryContext>(context: Context, id: string): Promise<Context> {
  const { db, sight, maintained } = context;
  if (!sight) return context;
  const select = { blockers: { select: { owners: true, grounds: true } } };
  const { blockers } = found(
    await db.review.findUnique({ where: { id }, select }),
    `review ${id}`,
    noSuchReview,
  );
  const isOwn = (name: string): boolean => maintained?.own.includes(name) ?? false;
  // What could not be judged may reach further than its known places.
  const isWithin = ({ owners, grounds }: (typeof blockers)[number]): boolean =>
    !grounds.includes('undecided') && owners.length > 0 && owners.every(isOwn);
  if (!blockers.every(isWithin)) throw beyondRemit('This plan');
  return unlimited(context);
}

export async function approveReview(
  context: QueryContext & Acting,
  { id, reason, expiresAt: given }: InputOf<typeof postApproval>,
  at = new Date(),
): Promise<Approval> {
  const { db, actor, settings } = await asApprover(context, id);
  const expiresAt = given ?? new Date(at.getTime() + approvalDays.usual * day);
  if (expiresAt <= at || expiresAt.getTime() > at.getTime() + approvalDays.most * day)
    throw new HttpError(400, `An approval must expire in the future, and within ${approvalDays.most} days.`);

  return db.$transaction(async (tx) => {
    const subject = await lockSubject(tx, id);
    const { serial, link, blockerIds } = subject;
    if (!blockerIds.length) throw new HttpError(409, 'This review has no blocker, so it needs no approval.');
    if (settings.signIn.mode !== 'local') await refuseOwn(tx, actor, subject);
    const approval = await tx.approval.create({
      data: { id: randomUUID(), link, blockerIds, reason, approvedBy: actor, approvedAt: at, expiresAt },
    });
    await setApproval(tx, subject, approval.id);
    await recordAction(tx, actor, 'review.approved', `${link}: ${reason}`);
    await feedReview(tx, 'review.approved', serial, at);
    return toApproval(approval);
  });
}

export async function withdrawApproval(
  context: QueryContext & Acting,
  { id }: { id: string },
  at = new Date(),
): Promise<void> {
  const { db, actor } = await asApprover(context, id);
  await db.$transaction(async (tx) => {
    const subject = await lockSubject(tx, id);
    const { link } = subject;
    const where = { link, blockerIds: { hasSome: subject.blockerIds }, expiresAt: { gt: at } };
    const ended = await tx.approval.updateManyAndReturn({ where, data: { expiresAt: at } });
    if (!ended.length) throw new HttpError(404, 'This review has no approval in force.');
    await setApproval(tx, { ...subject, blockerIds: ended.flatMap(({ blockerIds }) => blockerIds) }, null);
    await recordAction(tx, actor, 'review.approval-withdrawn', link);
  });
}
