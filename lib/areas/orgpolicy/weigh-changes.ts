import type { Consequences } from '@/lib/core/area';
import { lastSegment } from '@/lib/core/names';
import { levelsOf, policyLevels } from './checks/levels';
import { weakened } from './checks/weakened';
import { orgPolicyKind } from './kinds/org-policy';
import { guardrailOf } from './model/guardrails';
import type { OrgPolicy } from './model/policy';
import { weakeningOf } from './model/weakening';

/** A change is weighed by what is in effect at its node, with it and without it. */
export const lostGuardrails: Consequences = {
  kinds: [orgPolicyKind],
  facts: policyLevels,
  async effects(estate, { owner, resource, before }) {
    const constraint = lastSegment(resource);
    const guardrail = guardrailOf(constraint);
    const node = guardrail && (await estate.node(owner));
    if (!node) return [];
    const [own, ...above] = await levelsOf(estate, node);
    const others = own.policies.filter((policy) => policy.constraint !== constraint);
    const undone = { ...own, policies: before ? [...others, before as OrgPolicy] : others };
    const weakening = weakeningOf(guardrail, [undone, ...above], [own, ...above]);
    if (!weakening) return [];
    const text = weakening.text.replace(constraint, 'this constraint');
    return [{ severity: weakening.severity, text, check: weakened.id }];
  },
};
