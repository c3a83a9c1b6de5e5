import { randomBytes } from 'node:crypto';
import type { Blocker, PlanReview, ReviewRequest } from '@/lib/api/plans';
import type { Excerpt } from '@/lib/plans/excerpt/excerpt';
import type { Acting } from '@/lib/platform/db/admin-actions';
import { type QueryContext, unlimited } from '@/lib/queries/context';
import { forecastColumns, reviewVault } from '@/lib/store/forecasts';
import { feedReview, reviewUrl } from '@/lib/store/reviews';
import { storableJson } from '@/lib/util/storable-json';
import { day } from '@/lib/util/time';
import { wordsIn } from '@/lib/core/remit';
import { limitReview } from '@/lib/queries/limit-review';
import { makeForecast, restsOnSecrets } from './make-forecast';
import { examineStored } from './review-stored';

/** For how long after a review its apply is expected. */
const reviewLifetime = 14 * day;

const storable = (value: object): object => JSON.parse(storableJson(JSON.stringify(value))) as object;

/** What a blocker counts against, in the tally of checks. */
function groundsOf(
  { type, checks, resource, addresses }: Blocker,
  { changes, undecided }: PlanReview,
): string[] {
  const isInDoubt = undecided.some(({ address }) => addresses.includes(address));
  if (type === 'finding') return isInDoubt ? [...checks, 'undecided'] : checks;
  const kind = type === 'change' && changes.find((change) => change.resource === resource)?.kind;
  return [kind ? `${type} ${kind}` : type];
}

/** Reviews a plan, and stores the review if that is asked for. The plan itself is never stored. */
export async function reviewAndRecord(
  context: QueryContext & Acting,
  excerpt: Excerpt,
  { record, link, commit }: ReviewRequest,
  at = new Date(),
): Promise<PlanReview> {
  const { review, places, owners, examined, configVersion } = await examineStored(context, excerpt, at, link);
  const { sight } = context;
  const shown = sight ? await limitReview(sight, review, wordsIn(JSON.stringify(excerpt.resources))) : review;
  if (record !== 'true' || !link) return shown;

  const id = randomBytes(8).toString('hex');
  const blockers = review.blockers.map((blocker) => ({
    id: blocker.id,
    grounds: groundsOf(blocker, review),
    mode: blocker.mode ?? 'block',
    owners: owners.get(blocker.id),
    approvalId: blocker.approval?.id,
  }));
  const vault = restsOnSecrets(examined) ? reviewVault(context.settings) : undefined;
  const columns = await forecastColumns(makeForecast(examined), vault);
  await unlimited(context).db.$transaction(async (tx) => {
    const { serial } = await tx.review.create({
      data: {
        ...{ id, link, commit, configVersion },
        recordedBy: context.actor,
        remit: sight?.selectors ?? [],
        recordedAt: at,
        expiresAt: new Date(at.getTime() + reviewLifetime),
        liveAt: review.liveAt,
        verdict: review.verdict,
        owners: places.owners,
        projects: places.projects,
        containers: places.containers,
        body: storable(review),
        ...columns,
        blockers: { createMany: { data: blockers, skipDuplicates: true } },
      },
      select: { serial: true },
    });
    await feedReview(tx, 'review.recorded', serial, at);
  });
  return { id, link, url: reviewUrl(context.settings.publicUrl, id), ...shown };
}
