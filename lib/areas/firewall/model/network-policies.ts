import { once } from '@/lib/util/memoize';
import { type AttachedPolicy, attachmentsIn, joinPolicies } from './attached-policy';
import { buildNetwork } from './network';
import type { NetworkFacts } from './network-facts';
import { isNetworkPolicy } from './policy';
import { analyzeRules, type PolicyAnalysis } from './policy-analysis';

export function networkPoliciesOf(
  facts: Pick<NetworkFacts, 'host' | 'policies' | 'policiesFresh'>,
): AttachedPolicy[] {
  const attachments = attachmentsIn(facts.host, facts.policies, facts.policiesFresh, isNetworkPolicy);
  return joinPolicies(attachments, ({ region }) => region || 'global');
}

/** A project's own policies, global and regional. A rule is judged on all the networks that have its policy. */
export function analyzeNetworkPolicies(facts: NetworkFacts): PolicyAnalysis[] {
  const named = once((name: string) => buildNetwork(facts, name));
  return networkPoliciesOf(facts).map((policy) => ({
    policy,
    rules: analyzeRules(policy, {
      orders: policy.attachments.map(({ network, region }) => named(network).clausesIn(region)),
      networkOf: ({ network }) => named(network),
      measure: (rule) => facts.policyUsage?.get(policy.key)?.get(rule.priority) ?? {},
    }),
    incomplete: facts.blindSpots.length > 0,
    now: facts.now,
  }));
}
