import { findCheck } from '@/lib/core/registry';
import type { PlanFinding } from '@/lib/core/resource-type';
import type { Said } from '@/lib/plans/draft/draft';
import { isSensitive } from '@/lib/plans/excerpt/secrets';
import type { Blame } from './blame';
import { type Comparison, isUnknown } from './compare';

type Doubts = Comparison['doubts'];

/** Without those that the plan settles, by making the needed grant in a policy that is not read. */
export function unsettled(doubts: Doubts, told: Said['told']): Doubts {
  const given = new Set(told.flatMap(({ gives = [] }) => gives));
  return doubts.filter(({ need }) => !need || !given.has(need.grant));
}

/** To take away a grant that something uses is a harm, unless another is known to suffice. */
export async function lostGrants(doubts: Doubts, blame: Blame): Promise<PlanFinding[]> {
  const check = findCheck('plan.breaks-dependency');
  const found = doubts.map(async (doubt): Promise<PlanFinding[]> => {
    const { need, wasMet, key, reached } = doubt;
    if (!check || !need || !wasMet) return [];
    const sources = await blame(doubt, (judgement) => isUnknown(judgement, key));
    const { violations } = check.evaluate({
      resource: need.resource,
      act: `takes away ${need.use}`,
      needs: [],
      outcome: `No other grant is known to take its place. ${doubt.check.risk}`,
      advice: 'Keep the grant, or make it again in the same plan.',
    });
    const fields = { check, node: reached.node, sources, isSensitive: sources.some(isSensitive) };
    return violations.map((violation) => ({ ...fields, violation }));
  });
  return (await Promise.all(found)).flat();
}
