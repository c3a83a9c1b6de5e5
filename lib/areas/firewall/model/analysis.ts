import { projectOf } from '@/lib/core/names';
import { sortedSet } from '@/lib/util/sets';
import { measurementOf } from './measurement';
import { buildNetwork, type Network } from './network';
import { type NetworkFacts, networkOfCluster } from './network-facts';
import { analyzeNetworkPolicies } from './network-policies';
import type { PolicyAnalysis } from './policy-analysis';
import { type FirewallRule, unknownFieldsOf } from './rule';
import { shadowersOf } from './shadow';
import { partsNotUnderstood, type Clause } from './clauses';
import {
  type Aim,
  mayBeAutomaticTag,
  missedAutopilots,
  partlyReached,
  type Targeting,
  targetingOf,
} from './targeting';
import type { Measurement } from './usage';

export interface RuleAnalysis extends Measurement {
  resource: string;
  rule: FirewallRule;
  clause: Clause;
  network: Network;
  targeting: Targeting;
  /** Values that could not be parsed, and unknown fields. Such a rule is not judged. */
  notUnderstood: string[];
  shadowers: Clause[] | 'unknown';
}

export interface NetworkAnalysis {
  facts: NetworkFacts;
  networks: Network[];
  rules: RuleAnalysis[];
  policies: PolicyAnalysis[];
  /** Every aim that a tag on the nodes would mend. */
  unmet: Aim[];
}

function findShadowers(clause: Clause, network: Network, policiesFresh: boolean): RuleAnalysis['shadowers'] {
  const shadowers = shadowersOf(clause, network.clausesIn());
  if (shadowers === 'unknown') return 'unknown';
  if (policiesFresh || shadowers.every(({ ref }) => ref.policy === null)) return shadowers;
  // The proof leans on a policy that could not be read again. VPC rules alone may still make it.
  const withoutPolicies = shadowersOf(clause, network.vpcClauses);
  return withoutPolicies !== 'unknown' && withoutPolicies.length ? withoutPolicies : 'unknown';
}

export function analyze(facts: NetworkFacts): NetworkAnalysis {
  const clusterNetworks = facts.clusters
    .map(networkOfCluster)
    .filter((name) => projectOf(name) === facts.host);
  const networks = sortedSet([...facts.rules.map(({ network }) => network), ...clusterNetworks]).map((name) =>
    buildNetwork(facts, name),
  );
  const rules = networks.flatMap((network) =>
    network.rules.map(({ rule, clause }): RuleAnalysis => {
      const notUnderstood = partsNotUnderstood(rule, unknownFieldsOf(rule));
      const targeting = targetingOf(clause, network, facts.blindSpots);
      return {
        resource: `projects/${facts.host}/global/firewalls/${rule.name}`,
        rule,
        clause,
        network,
        notUnderstood,
        targeting,
        shadowers:
          rule.disabled || notUnderstood.length ? [] : findShadowers(clause, network, facts.policiesFresh),
        ...measurementOf(rule, targeting, facts),
      };
    }),
  );
  const unmet = rules
    .filter(({ rule, notUnderstood }) => !rule.disabled && !notUnderstood.length)
    .flatMap((each) => [
      ...missedAutopilots(each).filter((aim) => !mayBeAutomaticTag(aim)),
      ...partlyReached(each.targeting),
    ]);
  return { facts, networks, rules, policies: analyzeNetworkPolicies(facts), unmet };
}
