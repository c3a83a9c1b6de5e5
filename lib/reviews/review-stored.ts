import { muteFinder } from '@/lib/core/mutes';
import { type DefaultRules, rulesOf } from '@/lib/core/rules';
import type { Live } from '@/lib/plans/draft/live';
import type { Excerpt } from '@/lib/plans/excerpt/excerpt';
import { isSensitive } from '@/lib/plans/excerpt/secrets';
import { type Examined, examinePlan } from '@/lib/plans/review';
import type { Queryable } from '@/lib/platform/db/client';
import type { Settings } from '@/lib/platform/settings/settings';
import { type QueryContext, unlimited } from '@/lib/queries/context';
import { loadPlaces } from '@/lib/queries/edits';
import { loadAppliedConfig } from '@/lib/store/config';
import { storedEstate } from '@/lib/store/estate';
import { findingsLookup } from '@/lib/store/findings-lookup';
import { reviewVault } from '@/lib/store/forecasts';
import { loadMutesInForce } from '@/lib/store/mutes';
import { loadNamer } from '@/lib/store/nodes';
import { loadLastDonePoll } from '@/lib/store/polls';
import { readingLifetime } from '@/lib/store/reads';
import { storedRelations } from '@/lib/store/relations';
import { loadApprovals } from '@/lib/store/reviews';
import { hour } from '@/lib/util/time';
import { UserError } from '@/lib/util/user-error';
import type { Sight } from '@/lib/platform/auth/sight';
import { type Gated, gateReview } from './gate-review';

const noEstate =
  'There is no live data to review a plan against. Run plumbline poll or plumbline import first. plumbline armor plan needs none, and reviews Cloud Armor alone.';

function remitIn({ own, above, hosts }: Sight): Live['remit'] {
  const [edited, seen] = [new Set(own), new Set([...own, ...above, ...hosts])];
  return {
    edits: ({ name }) => edited.has(name),
    sees: ({ name, projectId }) => seen.has(name) || seen.has(projectId ?? name),
  };
}

/** The rules as the findings were last judged by them, since a command may be run with other settings than the server. */
async function defaultsOf(db: Queryable, settings: DefaultRules): Promise<DefaultRules> {
  const last = await db.evaluator.findFirst();
  return last?.rulesDigest ? (last as DefaultRules) : settings;
}

/** A blocker's id is a digest of its harm, and is published. It must not confirm a guess at a sensitive value. */
function withKeyedIds(examined: Examined, settings: Settings): Examined {
  const secret = new Set(examined.resources.filter(isSensitive).map(({ address }) => address));
  const blockers = examined.review.blockers.map(({ id, ...blocker }) => ({
    id: blocker.addresses.some((address) => secret.has(address))
      ? reviewVault(settings).digest(id).slice(0, id.length)
      : id,
    ...blocker,
  }));
  return { ...examined, review: { ...examined.review, blockers } };
}

export type StoredReview = Gated & { examined: Examined; configVersion?: number };

/** Reviews a plan against the stored estate, with the approvals of its pull request. It stores nothing. */
export async function examineStored(
  context: QueryContext,
  excerpt: Excerpt,
  at: Date,
  link?: string,
): Promise<StoredReview> {
  const { db, settings, sight } = unlimited(context);

  async function review(tx: Queryable): Promise<StoredReview> {
    await tx.$executeRaw`SET TRANSACTION READ ONLY`;
    const lastPoll = await loadLastDonePoll(tx);
    if (!lastPoll?.finishedAt) throw new UserError(noEstate);
    const muteOf = muteFinder(await loadMutesInForce(tx, at));
    const { config, version } = await loadAppliedConfig(tx);
    const rules = rulesOf(config, await defaultsOf(tx, settings));
    const live: Live = {
      estate: storedEstate(tx),
      relations: storedRelations(tx),
      rules,
      mayFindIn: findingsLookup(tx, at),
      isMuted: (finding, node) => muteOf(finding, node) !== undefined,
      places: () => loadPlaces(tx),
      namer: () => loadNamer(tx),
      remit: sight && remitIn(sight),
      now: at.getTime(),
      polledAt: lastPoll.finishedAt.getTime(),
      lifetime: readingLifetime(settings),
    };
    const examined = withKeyedIds(await examinePlan(live, excerpt), settings);
    const approvals = link ? await loadApprovals(tx, link, at) : new Map();
    return {
      ...(await gateReview(live, examined, config.gate ?? [], approvals)),
      examined,
      configVersion: version,
    };
  }

  // One snapshot, and no lock: a poll may commit meanwhile.
  return db.$transaction(review, { isolationLevel: 'RepeatableRead', timeout: hour });
}
