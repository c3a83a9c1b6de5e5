import { type Page, serial } from '@/lib/api/fields';
import type { PlanReview } from '@/lib/api/plans';
import { found } from '@/lib/api/problem';
import type { CheckTally, listReviewChecks, listReviews, Review, ReviewDetail } from '@/lib/api/reviews';
import type { InputOf } from '@/lib/core/endpoint';
import { type Forecast, outcomeOf } from '@/lib/core/forecast';
import type { GateMode, Verdict } from '@/lib/core/gate';
import type { Outcome } from '@/lib/core/review-life';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { reviewUrl, toApproval } from '@/lib/store/reviews';
import { sortedSet } from '@/lib/util/sets';
import type { Sight } from '@/lib/platform/auth/sight';
import type { QueryContext } from './context';
import { filterNotice } from './filter-notice';
import { limitReview } from './limit-review';
import { readCursor, toPage } from './paging';
import { projectIdFilter } from './project-filter';
import { allOf, isSubset, placedSql, type SubsetFilter } from './subset';

const include = { blockers: { include: { approval: true } } } as const;
type Row = Prisma.ReviewGetPayload<{
  include: typeof include;
  omit: { body: true; forecast: true; awaits: true };
}>;

function toReview(row: Row): Review {
  const { id, link, commit, recordedBy, recordedAt, expiresAt, configVersion, projects, containers } = row;
  const approvals = new Map(row.blockers.map(({ approval }) => [approval?.id, approval]));
  return {
    ...{ id, link, commit },
    verdict: row.verdict as Verdict,
    outcome: row.outcome === 'pending' && expiresAt <= new Date() ? 'expired' : (row.outcome as Outcome),
    ...{ recordedBy, recordedAt, expiresAt, configVersion, projects, containers },
    blockerCount: row.blockers.length,
    approvals: [...approvals.values()].flatMap((approval) => (approval ? toApproval(approval) : [])),
  };
}

/** By serial, newest first. */
export async function loadReviews(db: Queryable, serials: number[] | bigint[]): Promise<Map<number, Review>> {
  if (!serials.length) return new Map();
  const rows = await db.review.findMany({
    where: { serial: { in: serials } },
    orderBy: { serial: 'desc' },
    omit: { body: true, forecast: true, awaits: true },
    include,
  });
  return new Map(rows.map((row) => [Number(row.serial), toReview(row)]));
}

/** A condition on the review `r`. A subset takes in plans for the folders above its projects, since they inherit them. */
export function reviewsInSubset(subset: SubsetFilter): Prisma.Sql {
  return Prisma.sql`r.owners && ARRAY(
    SELECT DISTINCT unnest(ancestors || owner) FROM "NodePeriod" WHERE ${placedSql(subset)} AND "validTo" IS NULL)`;
}

async function reviewsSql(db: Queryable, filter: InputOf<typeof listReviewChecks>): Promise<Prisma.Sql> {
  const { project, since } = filter;
  return allOf([
    project && Prisma.sql`${await projectIdFilter(db, project)} = ANY(r.projects)`,
    isSubset(filter) && reviewsInSubset(filter),
    since && Prisma.sql`r."recordedAt" > ${since}`,
  ]);
}

export async function queryReviews(
  { db }: QueryContext,
  input: InputOf<typeof listReviews>,
): Promise<Page<Review>> {
  const { link, verdict, outcome, check, limit } = input;
  const before = readCursor(input.cursor, serial);
  const where = allOf([
    await reviewsSql(db, input),
    link && Prisma.sql`link = ${link}`,
    verdict && Prisma.sql`verdict = ${verdict}`,
    outcome &&
      Prisma.sql`${outcome} = CASE WHEN outcome = 'pending' AND "expiresAt" <= ${new Date()} THEN 'expired' ELSE outcome END`,
    check && Prisma.sql`serial IN (SELECT "reviewSerial" FROM "ReviewBlocker" WHERE ${check} = ANY(grounds))`,
    before && Prisma.sql`serial < ${before}::bigint`,
  ]);
  const rows = await db.$queryRaw<{ serial: bigint }[]>`
    SELECT serial FROM "Review" r WHERE ${where} ORDER BY serial DESC LIMIT ${limit + 1}`;
  const page = toPage(
    rows.map((row) => row.serial),
    limit,
    String,
  );
  return {
    ...page,
    items: [...(await loadReviews(db, page.items)).values()],
    // The grounds that are no checks, such as undecided, have no dot.
    notice: rows.length
      ? undefined
      : await filterNotice(db, { ...input, check: check?.includes('.') ? check : undefined }),
  };
}

const troubleFirst = ['differs', 'partly-applied', 'pending', 'applied'];

function expectedOf({ expectations }: Forecast): ReviewDetail['expected'] {
  const rows = expectations.flatMap((expectation) => {
    const { kind, planned, parts, difference } = expectation;
    const required = parts.filter(({ isOptional }) => !isOptional);
    if (!required.length && !difference) return [];
    return {
      kind,
      planned,
      addresses: sortedSet(required.map(({ address }) => address)),
      state: outcomeOf([expectation]),
      seen: difference?.seen ?? null,
      changeId: difference?.changeId ?? parts.findLast(({ changeId }) => changeId)?.changeId ?? null,
    };
  });
  return rows.sort((a, b) => troubleFirst.indexOf(a.state) - troubleFirst.indexOf(b.state));
}

/** From the body as it is stored, in which other teams' projects can still be told apart. */
async function limitedBody(sight: Sight, id: string): Promise<PlanReview> {
  const { body } = await sight.whole.review.findUniqueOrThrow({ where: { id }, select: { body: true } });
  return limitReview(sight, body as PlanReview);
}

export async function queryReview(
  { db, settings, sight }: QueryContext,
  { id }: { id: string },
): Promise<ReviewDetail> {
  const row = found(await db.review.findUnique({ where: { id }, include }), `review ${id}`);
  const body = sight ? await limitedBody(sight, id) : (row.body as PlanReview);
  const stored = new Map(row.blockers.map((blocker) => [blocker.id, blocker]));
  return {
    ...body,
    ...toReview(row),
    url: reviewUrl(settings.publicUrl, id),
    expected: expectedOf(row.forecast as unknown as Forecast),
    risky: row.verdict === 'block',
    blockers: body.blockers.map((blocker) => {
      const { mode, approval } = stored.get(blocker.id) ?? {};
      return { ...blocker, mode: mode as GateMode, approval: approval ? toApproval(approval) : undefined };
    }),
  };
}

/** Counts pull requests, since each push to one is reviewed again. */
export async function queryReviewChecks(
  { db }: QueryContext,
  input: InputOf<typeof listReviewChecks>,
): Promise<Page<CheckTally>> {
  const items = await db.$queryRaw<CheckTally[]>`
    SELECT "check", (count(DISTINCT link) FILTER (WHERE mode = 'block'))::int AS blocked,
      (count(DISTINCT link) FILTER (WHERE mode = 'block' AND "approvalId" IS NOT NULL))::int AS approved,
      (count(DISTINCT link) FILTER (WHERE mode = 'warn'))::int AS warned
    FROM "Review" r JOIN "ReviewBlocker" ON "reviewSerial" = serial, unnest(grounds) "check"
    WHERE ${await reviewsSql(db, input)} GROUP BY 1 ORDER BY approved DESC, blocked DESC, warned DESC, 1`;
  return { items, nextCursor: null };
}
