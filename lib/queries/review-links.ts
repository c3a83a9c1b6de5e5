import type { Change } from '@/lib/api/changes';
import type { Finding } from '@/lib/api/findings';
import type { Verdict } from '@/lib/core/gate';
import { hiddenWord } from '@/lib/core/remit';
import type { Queryable } from '@/lib/platform/db/client';
import { type Finding as FindingRow, Prisma } from '@/lib/platform/db/generated/client';
import { toApproval } from '@/lib/store/reviews';
import { groupBy } from '@/lib/util/sets';
import { hour } from '@/lib/util/time';

/** A condition on the change `c`. */
export const isForetold = Prisma.sql`EXISTS (SELECT FROM "ChangeReview" WHERE "changeId" = c.id)`;

/** By change id. Of a review that the caller may not see, it gives only the verdict. */
export async function loadChangeReviews(
  db: Queryable,
  ids: bigint[],
): Promise<Map<bigint, Change['review']>> {
  if (!ids.length) return new Map();
  const rows = await db.$queryRaw<{ changeId: bigint; id: string; link: string; verdict: Verdict }[]>`
    SELECT "changeId", coalesce(id, ${hiddenWord}) AS id, coalesce(link, ${hiddenWord}) AS link, c.verdict
    FROM "ChangeReview" c LEFT JOIN "Review" ON serial = "reviewSerial" WHERE "changeId" = ANY(${ids}::bigint[])`;
  return new Map(rows.map(({ changeId, ...review }) => [changeId, review]));
}

/** A finding may open some minutes after its change, when the poll has read what else it rests on. */
const longestLag = hour;

/** Gives the approval of the plan that opened a finding. It does not cover a later opening, or a worse harm. */
export async function approvalFinder(
  db: Queryable,
  findings: FindingRow[],
): Promise<(finding: FindingRow) => Finding['approval']> {
  const links = await db.reviewFinding.findMany({
    where: { findingId: { in: findings.map(({ id }) => id) }, blocker: { approvalId: { not: null } } },
    include: { blocker: { select: { approval: true, review: { select: { id: true, link: true } } } } },
    orderBy: { appliedAt: 'desc' },
  });
  const linksOf = groupBy(links, ({ findingId }) => findingId);
  return ({ id, rank, openedAt, validFrom }) => {
    const { approval, review } =
      linksOf.get(id)?.find((link) => {
        const appliedAt = link.appliedAt.getTime();
        return (
          rank >= link.rank && +openedAt <= appliedAt + longestLag && +validFrom >= appliedAt - longestLag
        );
      })?.blocker ?? {};
    return approval && review ? { ...toApproval(approval), review } : null;
  };
}
