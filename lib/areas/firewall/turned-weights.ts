import type { Estate } from '@/lib/core/estate';
import type { Subject } from '@/lib/core/facts';
import type { Consequence } from '@/lib/core/model';
import { formatRanges } from '@/lib/core/net/addresses';
import { covers, overlaps } from '@/lib/core/net/spans';
import { formatTraffic } from '@/lib/core/net/traffic';
import { same } from '@/lib/util/same';
import { listOf, plural } from '@/lib/util/words';
import { clusterTrafficBlocked } from './checks/cluster-traffic-blocked';
import { healthChecksBlocked } from './checks/health-checks-blocked';
import { openToInternet } from './checks/open-to-internet';
import { firewallHitsKind } from './kinds/firewall-hits';
import { policyHitsKind } from './kinds/policy-hits';
import { resourceOf } from './model/attached-policy';
import { letsInternetIn } from './model/exposure';
import { googleAddresses, isInternet, sensitiveTraffic, strangersIn } from './model/internet';
import { buildNetwork, type Network } from './model/network';
import type { NetworkFacts } from './model/network-facts';
import { type EffectivePolicies, type FirewallPolicy, isHierarchical } from './model/policy';
import { policyRuleName } from './model/policy-names';
import type { PolicyRule } from './model/policy-rule';
import type { FirewallRule } from './model/rule';
import { policyClause, type Clause } from '@/lib/areas/firewall/model/clauses';
import { liveTargets, possibleTargets, type Turned, turnedTraffic } from './model/turned-traffic';

/** A rule that has been deleted or edited, as it was. */
interface FormerRule {
  clause: Clause;
  /** Within the last 30 days. */
  hits: number;
  before: Network;
  after: Network;
}

/** The check whose finding, if one opens, tells of the same harm. */
function checkOf({ direction, ref }: Clause, { peers, traffic }: Turned): string | undefined {
  if (ref.action === 'deny')
    return isInternet(peers) && overlaps(traffic, sensitiveTraffic) ? openToInternet.id : undefined;
  if (direction === 'EGRESS') return clusterTrafficBlocked.id;
  return peers.length && covers(googleAddresses, peers) ? healthChecksBlocked.id : undefined;
}

function turnedEffects({ clause, hits, before, after }: FormerRule, facts: NetworkFacts): Consequence[] {
  const isDenial = clause.ref.action === 'deny';
  // Scanners give hits to any open admin port, and closing one is a fix.
  if (!isDenial && (clause.ref.action !== 'allow' || !hits || letsInternetIn(clause))) return [];
  const live = liveTargets(clause, after);
  const mayHaveOthers = isDenial || facts.blindSpots.length > 0 || !clause.targets.length;
  const targets = live.length || !mayHaveOthers ? live : possibleTargets(clause, before);
  const turned = turnedTraffic(clause, targets, before, after);
  if (!turned) return [];

  const peers = listOf([...formatRanges(turned.peers), ...turned.peerIdentities], 3);
  const traffic = `${clause.direction === 'INGRESS' ? 'from' : 'to'} ${peers} on ${listOf(formatTraffic(turned.traffic), 3)}`;
  const rule = clause.ref.policy ? `${clause.ref.policy} ${clause.ref.name}` : 'the rule';
  return [
    {
      severity: hits || strangersIn(turned.peers).length ? 'high' : 'medium',
      text: `traffic ${traffic} ${turned.isCertain ? 'is no longer' : 'may no longer be'} ${isDenial ? 'denied' : 'allowed'}${hits ? ` (${rule} had ${plural(hits, 'hit')} in 30 days)` : ''}`,
      check: checkOf(clause, turned),
    },
  ];
}

/** Less of a deny rule matters only as far as traffic changes sides. */
const lessDenied: Consequence = {
  severity: 'low',
  text: '',
  standsFor: ({ text }) => /^(deleted|disabled|no longer|now applies only)/.test(text),
};

/** Judges the deletion or edit of a VPC rule by the traffic that changes sides. `facts` are those after it. */
export async function weighFormerRule(
  estate: Estate,
  { node, now }: Subject,
  facts: NetworkFacts,
  rule: FirewallRule,
): Promise<Consequence[]> {
  const hits = (await estate.counts(node.name, firewallHitsKind, now))(rule.name);
  if (rule.disabled || (rule.action === 'allow' && !hits)) return [];
  const rules = [...facts.rules.filter(({ name }) => name !== rule.name), rule];
  const before = buildNetwork({ ...facts, rules }, rule.network);
  const after = buildNetwork(facts, rule.network);
  const clause = before.rules.find((each) => each.rule === rule)?.clause as Clause;
  const isKnown = facts.rulesFresh && facts.policiesFresh && !clause.doubt;
  return [
    ...turnedEffects({ clause, hits, before, after }, facts),
    ...(rule.action === 'deny' && isKnown ? [lessDenied] : []),
  ];
}

/** The loss of a folder's deny rule is grave as it is, so it is not worked out for every network beneath. */
function needsWeighing(policy: FirewallPolicy, rule: PolicyRule, kept: PolicyRule[]): boolean {
  if (rule.disabled || kept.some((other) => same(other, rule))) return false;
  return (
    !isHierarchical(policy) ||
    rule.action !== 'deny' ||
    kept.some(({ priority }) => priority === rule.priority)
  );
}

/** The same for the rules of the policies that apply to a network. */
export async function weighFormerPolicies(
  estate: Estate,
  { node, now }: Subject,
  facts: NetworkFacts,
  former: EffectivePolicies,
): Promise<Consequence[]> {
  const isCurrent = (each: EffectivePolicies): boolean =>
    each.network === former.network && each.region === former.region;
  const current = facts.policies.find(isCurrent)?.policies ?? [];
  const network = `projects/${facts.host}/global/networks/${former.network}`;
  const policies = [...facts.policies.filter((each) => !isCurrent(each)), former];
  const before = buildNetwork({ ...facts, policies }, network);
  const after = buildNetwork(facts, network);
  const hitsOf = await estate.counts(node.name, policyHitsKind, now);
  return former.policies.flatMap((policy) => {
    const kept = current.find(({ name }) => name === policy.name)?.rules ?? [];
    const resource = resourceOf({ network, region: former.region, policy });
    return policy.rules
      .filter((rule) => needsWeighing(policy, rule, kept))
      .flatMap((rule) => {
        const hits = hitsOf(policyRuleName(resource, rule.priority));
        return turnedEffects({ clause: policyClause(policy, rule), hits, before, after }, facts);
      });
  });
}
