import { type PlannedFinding, type PlanReview, type Remarks, toPlannedChange } from '@/lib/api/plans';
import { listOfCode, type Remark, type RemarkList } from '@/lib/core/remarks';
import { rankOf, worstFirst } from '@/lib/core/severity';
import { groupBy, sortedBy } from '@/lib/util/sets';
import { applyPlan } from './apply';
import { bindPlan } from './bind/bind';
import type { Draft } from './draft/draft';
import type { Live } from './draft/live';
import type { Excerpt } from './excerpt/excerpt';
import { blanking, secretsOf } from './excerpt/secrets';
import { beyondScopes, isReviewed, unreadEdits } from './extent';
import { type Judged, judgePlan } from './judge-plan';
import { blockersOf, isBlockingFinding } from './verdicts/blockers';
import { ratedByFindings } from './verdicts/changes';
import { severityOf } from './verdicts/compare';
import { asMutable, type Found, toFinding } from './verdicts/found';
import { problemsOf } from './verdicts/problems';
import { labelling, rewriteTexts } from './wording';

/** One entry for each address and code. */
function listsOf(remarks: Remark[]): Remarks {
  const merged = [...groupBy(remarks, ({ address, code }) => `${address} ${code}`).values()].map((own) => ({
    ...own[0],
    reason: [...new Set(own.map(({ reason }) => reason))].join('; '),
  }));
  const list = (name: RemarkList): Remark[] => merged.filter(({ code }) => listOfCode(code) === name);
  return {
    undecided: sortedBy(list('undecided'), ({ address }) => address),
    notReviewed: list('notReviewed'),
    warnings: list('warnings'),
  };
}

function listed(found: Found[]): PlannedFinding[] {
  return sortedBy(
    found.map(toFinding),
    ({ severity, check, project, resource }) => `${rankOf(severity)} ${check} ${project} ${resource}`,
  );
}

/** A review, with what it was made from. All but the review may hold sensitive values. */
export interface Examined {
  review: PlanReview;
  resources: Excerpt['resources'];
  draft: Draft;
  judged: Judged;
  /** Those that no mute covers. */
  opens: Found[];
  /** Labels the symbols in a text, and blanks its sensitive values. */
  reword(text: string): string;
}

/** Lays a plan over an estate, and says what would open, close and change. */
export async function examinePlan(live: Live, excerpt: Excerpt): Promise<Examined> {
  const { resources } = excerpt;
  const plan = await bindPlan(live.estate, resources);
  const draft = await applyPlan(live, plan);
  const judged = await judgePlan(live, plan, draft);

  const isMuted = (found: Found): boolean =>
    live.isMuted(asMutable(found), judged.after.place(found.node) ?? found.node);
  const { true: muted = [], false: opens = [] } = Object.fromEntries(
    groupBy(judged.opens, isMuted),
  ) as Record<string, Found[]>;
  const { meanings, unused } = judged;
  const isIdle = (found: Found): boolean =>
    meanings.isHarmless(found) || (Boolean(found.check.facts) && unused.has(found.violation.resource));
  const problems = await problemsOf(live, judged.after, draft, opens);
  const remarks = listsOf([
    ...judged.remarks,
    ...unreadEdits(resources),
    ...(await beyondScopes(live.estate, draft)),
    ...excerpt.remarks,
  ]);
  const blockers = blockersOf({
    problems: problems.filter(({ members }) => !members.every(isIdle)),
    opened: [...muted, ...opens.filter((found) => isBlockingFinding({ severity: severityOf(found) }))],
    changes: judged.changes.filter(({ resource }) => !unused.has(resource)).map(meanings.harmful),
    undecided: remarks.undecided,
    resources,
  }).map((blocker) => meanings.toldBlocker(blocker, opens));

  const undecided = new Set(remarks.undecided.map(({ address }) => address));
  const review = {
    verdict: blockers.length ? 'block' : 'pass',
    risky: blockers.length > 0,
    blockers,
    opens: listed(opens),
    closes: listed(judged.closes),
    muted: listed(muted),
    problems: problems.map((problem) => ({ ...problem, members: undefined })),
    changes: worstFirst(ratedByFindings(judged.changes, judged.opens))
      .map(meanings.toldChange)
      .map(toPlannedChange),
    ...(Object.assign({}, ...judged.fields) as Pick<PlanReview, 'armor'>),
    ...remarks,
    reviewed: plan.resources.flatMap((each) =>
      isReviewed(each) && !undecided.has(each.source.address) ? each.source.address : [],
    ),
    liveAt: new Date(Math.min(draft.readAt(), live.polledAt)).toISOString(),
    confirmedUntil:
      draft.confirmedUntil() > draft.readAt() ? new Date(draft.confirmedUntil()).toISOString() : undefined,
    reviewedAt: new Date(live.now).toISOString(),
  } satisfies PlanReview;

  const label = labelling(plan.labels);
  const named = await live.namer();
  const blank = blanking([...excerpt.secrets, ...secretsOf(resources)]);
  const titled = blockers.map((blocker) => ({
    ...blocker,
    title: named(blocker.title),
    points: blocker.points.map(named),
  }));
  const reword = (text: string): string => blank(label(text));
  const worded = rewriteTexts({ ...review, blockers: titled }, reword);
  return { review: worded, resources, draft, judged, opens, reword };
}
