import type { Consequences } from '@/lib/core/area';
import type { Document, Estate } from '@/lib/core/estate';
import type { Consequence, Effect } from '@/lib/core/model';
import { rankOf } from '@/lib/core/severity';
import { weighedAs } from '@/lib/core/weigh';
import { armorFacts } from './checks/armor-facts';
import { denyAll } from './checks/deny-all';
import { armorPolicyKind } from './kinds/armor-policy';
import { diffPolicies } from './model/diff';
import type { ArmorPolicy } from './model/policy';
import { denyingAll } from './model/shadow';

/** Putting back what a lock-out replaced is its fix, and must not wake anyone a second time. */
const restoring: Consequence = {
  severity: 'medium',
  text: '',
  standsFor: ({ severity }) => rankOf(severity) < rankOf('medium'),
};

async function isRestored(
  estate: Estate,
  owner: string,
  { resource, body }: Document<ArmorPolicy>,
): Promise<boolean> {
  const { versions } = await estate.history(owner, armorPolicyKind);
  const lastOpen = versions.find((each) => each.resource === resource && each.to && !denyingAll(each.body));
  return Boolean(lastOpen && !diffPolicies(lastOpen.body, body, false).changes.some(({ real }) => real));
}

/** An edit that makes a policy deny everything is as severe as its finding, which turns on what the policy guards. */
export const armorWeights: Consequences = {
  kinds: [armorPolicyKind],
  facts: armorFacts,
  async effects(estate, { owner, resource, before }, subjects) {
    const subject = subjects.find(({ node }) => node.name === owner);
    const after = (await estate.documents(owner, armorPolicyKind)).find((each) => each.resource === resource);
    if (!subject || !before || !after) return [];
    if (denyingAll(before as ArmorPolicy)) return (await isRestored(estate, owner, after)) ? [restoring] : [];
    if (!denyingAll(after.body)) return [];
    const { violations, unknown } = denyAll.evaluate(await armorFacts.gather(estate, subject));
    if (unknown === 'all') return [];
    const violation = violations.find((each) => each.resource === resource);
    const rank = rankOf(violation ? (violation.severity ?? denyAll.severity) : 'low');
    const standsFor = ({ severity }: Effect): boolean => severity === 'critical' || rankOf(severity) < rank;
    return [weighedAs(denyAll, resource, violation, standsFor)];
  },
};
