import { needsOf } from '@/lib/core/needs';
import { publicName } from '@/lib/core/node';
import { overridden, overrideOf } from '@/lib/core/overrides';
import { registry } from '@/lib/core/registry';
import type { Remark } from '@/lib/core/remarks';
import type { Difference, Outlook } from '@/lib/core/resource-type';
import { once } from '@/lib/util/memoize';
import type { BoundPlan } from './bind/bind';
import type { Draft, Said } from './draft/draft';
import type { Live } from './draft/live';
import { type PlannedEstate, plannedEstate } from './draft/planned-estate';
import { differencesIn } from './draft/patch';
import { isSensitive } from './excerpt/secrets';
import { type Blame, createBlame, sourcesOf } from './verdicts/blame';
import { type Change, changesOf } from './verdicts/changes';
import { keyOf, severityOf, type Shift, type Views } from './verdicts/compare';
import { compareAll } from './verdicts/compare-all';
import { conflictsIn } from './verdicts/conflicts';
import { remarksOn } from './verdicts/doubts';
import type { Found } from './verdicts/found';
import { type Meanings, meaningsOf } from './verdicts/meanings';
import { lostGrants, unsettled } from './verdicts/needed-grants';
import { type Reached, reachOf } from './verdicts/reach';

export interface Judged {
  opens: Found[];
  closes: Found[];
  changes: Change[];
  remarks: Remark[];
  /** The resources whose changes and ordinary findings block nothing. */
  unused: Set<string>;
  meanings: Meanings;
  fields: object[];
  after: PlannedEstate;
  bound: BoundPlan['resources'];
}

function viewsOf({ estate, now, rules, mayFindIn }: Live, draft: Draft): Views {
  const view: Views['with'] = (includes) => plannedEstate(estate, draft, now, includes);
  const before: PlannedEstate = {
    ...estate,
    place: (node) => (draft.made.has(node.name) ? undefined : node),
  };
  return { before, after: view(() => true), with: view, rules, now, mayFindIn };
}

function explained(shifts: Shift[], blame: Blame, opened: boolean): Promise<Found[]> {
  const touchesSecret = once(({ differences }: Reached) => sourcesOf(differences).some(isSensitive));
  return Promise.all(
    shifts.map(async (shift) => {
      const { reached, check, key, violation, was, spreadsTo } = shift;
      const isSame = (other: Shift['violation']): boolean =>
        keyOf(other) === key &&
        severityOf({ check, violation: other }) === severityOf(shift) &&
        (spreadsTo?.every((item) => other.affects?.includes(item)) ?? true);
      const sources = await blame(
        shift,
        (judgement) => Boolean(judgement?.violations.some(isSame)) === opened,
      );
      return {
        check,
        violation,
        node: reached.node,
        sources,
        isSensitive: touchesSecret(reached),
        was,
        spreadsTo,
      };
    }),
  );
}

/** The findings that only a plan can have do not pass through the evaluator, which does this for the rest. */
function underOverrides({ rules, after }: Views, found: Found): Found[] {
  const override = overrideOf(rules, found.check.id, after.place(found.node) ?? found.node);
  return overridden(override, [found.violation]).map((violation) => ({ ...found, violation }));
}

function outlookOf(
  { before, after, rules }: Views,
  plan: BoundPlan,
  draft: Draft,
  differences: Difference[],
): Outlook {
  const undecided = new Set(draft.undecided.map(({ address }) => address));
  const patches = [...draft.holdings.values()].flatMap((holding) => holding.patches);
  const remade = new Set(patches.flatMap(({ isRemoving, resource }) => (isRemoving ? resource : [])));
  return {
    ...{ before, after, rules, differences, planned: plan.planned },
    isUndecided: ({ address }) => undecided.has(address),
    isRemade: (resource) => remade.has(resource),
  };
}

/** What the resources said, once they have seen the whole plan. */
async function saidIn({ works }: Draft, outlook: Outlook): Promise<Said> {
  const all = [...works.values()].flat();
  await Promise.all(all.flatMap(({ later }) => later.map((judge) => judge(outlook))));
  return {
    remarks: all.flatMap(({ remarks }) => remarks),
    findings: all.flatMap(({ findings }) => findings),
    told: all.flatMap(({ told }) => told),
  };
}

function needsAfter(difference: Difference | undefined): string[] {
  if (!difference?.after || difference.kind.model.isShared) return [];
  return needsOf(difference.kind.model, difference.after, publicName(difference.node)).map(
    ({ thing }) => thing,
  );
}

/** Runs the checks on what a draft reaches, before and after it. */
export async function judgePlan(live: Live, plan: BoundPlan, draft: Draft): Promise<Judged> {
  const views = viewsOf(live, draft);
  const differences = [...draft.holdings.values()].flatMap(differencesIn);
  const reached = await reachOf(live, draft, differences);
  const comparison = await compareAll(live, views, reached);
  const outlook = outlookOf(views, plan, draft, differences);
  const said = await saidIn(draft, outlook);
  const reviews = await Promise.all(
    registry().areas.flatMap(({ planRules }) => planRules?.review?.(outlook) ?? []),
  );
  const harms = new Map(reviews.flatMap((review) => [...(review.harms ?? [])]));
  const blame = createBlame(views);
  const differenceAt = new Map(differences.map((each) => [each.resource, each]));
  const { changes, weighty } = await changesOf(views, differences, reached, said.told);
  const doubts = unsettled(comparison.doubts, said.told);
  return {
    opens: [
      ...[
        ...said.findings,
        ...(await lostGrants(doubts, blame)),
        ...(await conflictsIn(views.after, plan.resources)),
        ...reviews.flatMap(({ findings }) => findings ?? []),
      ].flatMap((found) => underOverrides(views, found)),
      ...(await explained(comparison.opens, blame, true)),
    ],
    closes: await explained(comparison.closes, blame, false),
    changes: changes.map((change) => ({
      ...change,
      harm: change.harm ?? harms.get(change.resource),
      needs: needsAfter(differenceAt.get(change.resource)),
    })),
    remarks: [
      ...draft.undecided,
      ...said.remarks,
      ...reviews.flatMap(({ remarks }) => remarks ?? []),
      ...(await remarksOn(live.estate, doubts, weighty, blame)),
    ],
    unused: new Set(reviews.flatMap(({ unused }) => unused ?? [])),
    meanings: meaningsOf(
      reviews.flatMap(({ meanings }) => meanings ?? []),
      differences,
    ),
    fields: reviews.flatMap(({ fields }) => fields ?? []),
    after: views.after,
    bound: plan.resources,
  };
}
