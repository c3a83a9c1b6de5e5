import type { Change, exportChanges } from '@/lib/api/changes';
import type { InputOf } from '@/lib/core/endpoint';
import type { Queryable } from '@/lib/platform/db/client';
import type { Prisma } from '@/lib/platform/db/generated/client';
import { groupBy, sortedSet } from '@/lib/util/sets';
import { UserError } from '@/lib/util/user-error';
import { queryChanges } from './changes';
import type { QueryContext } from './context';
import { csvDownload, jsonDownload, periodInName } from './download';
import { requireKnownFilters } from './known-filters';
import { eachItem } from './paging';

const columns = [
  ...['id', 'observedAt', 'previousReadAt', 'project', 'kind', 'resource', 'type', 'severity', 'summary'],
  ...['author', 'impersonatedBy', 'review', 'link', 'commit', 'verdict', 'recordedBy', 'approver', 'reason'],
] as const;

type Line = Record<(typeof columns)[number], string | Date | null>;

const joined = (texts: string[]): string | null => sortedSet(texts).join('; ') || null;

async function linesOf(db: Queryable, changes: Change[]): Promise<Line[]> {
  const reviews = await db.review.findMany({
    where: { id: { in: changes.flatMap(({ review }) => review?.id ?? []) } },
    select: { id: true, commit: true, recordedBy: true, blockers: { select: { approval: true } } },
  });
  const byId = groupBy(reviews, ({ id }) => id);
  return changes.map((change) => {
    const {
      id,
      observedAt,
      previousReadAt,
      project,
      kind,
      resource,
      type,
      severity,
      summary,
      actor,
      review,
    } = change;
    const [recorded] = byId.get(review?.id ?? '') ?? [];
    // An approval that came after the change did not let it through.
    const approvals = (recorded?.blockers ?? []).flatMap(({ approval }) =>
      approval && approval.approvedAt <= observedAt ? approval : [],
    );
    return {
      ...{ id, observedAt, previousReadAt, project, kind, resource, type, severity, summary },
      author: actor?.principal ?? null,
      impersonatedBy: actor?.chain[0] ?? null,
      review: review?.id ?? null,
      link: review?.link ?? null,
      commit: recorded?.commit ?? null,
      verdict: review?.verdict ?? null,
      recordedBy: recorded?.recordedBy ?? null,
      approver: joined(approvals.map(({ approvedBy }) => approvedBy)),
      reason: joined(approvals.map(({ reason }) => reason)),
    };
  });
}

/** A change belongs to the period in which it was seen, so periods that follow each other share none. */
export async function downloadChanges(
  context: QueryContext,
  { from, to = new Date(), format, ...filters }: InputOf<typeof exportChanges>,
): Promise<Response> {
  if (from >= to) throw new UserError('from must lie in the past, and before to.');
  await requireKnownFilters(context.db, filters);
  const lines = eachItem(async (paging) => {
    const page = await queryChanges(context, { ...filters, ...paging, since: from, until: to });
    return {
      ...page,
      items: await linesOf(
        context.db,
        page.items.filter(({ observedAt }) => observedAt <= to),
      ),
    };
  });
  const name = `changes-${periodInName(from, to)}`;
  return format === 'json' ? jsonDownload(name, { from, to }, lines) : csvDownload(name, columns, lines);
}

export interface ReviewedShare {
  total: number;
  /** Those that a recorded review foretold. */
  reviewed: number;
  /** Those of them whose plan was blocked. */
  blocked: number;
}

/** `where` holds conditions on the change `c`. */
export async function loadReviewedShare(db: Queryable, where: Prisma.Sql): Promise<ReviewedShare> {
  const [share] = await db.$queryRaw<[ReviewedShare]>`
    SELECT count(*)::int AS total, count(verdict)::int AS reviewed, (count(*) FILTER (WHERE verdict = 'block'))::int AS blocked
    FROM "Change" c LEFT JOIN "ChangeReview" ON "changeId" = c.id WHERE ${where}`;
  return share;
}
