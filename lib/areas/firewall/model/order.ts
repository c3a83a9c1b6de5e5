import { lastSegment, projectOf } from '@/lib/core/names';
import { sortedSet } from '@/lib/util/sets';
import { type EffectivePolicies, type FirewallPolicy, isHierarchical } from './policy';
import type { PolicyRule } from './policy-rule';
import { knownTypes, policyClause, type Clause } from './clauses';

function isNetwork(link: string, network: string): boolean {
  // A policy may name the project by number; it was read for this network, so the name is enough.
  return (
    link === network || (/^\d+$/.test(projectOf(link) ?? '') && lastSegment(link) === lastSegment(network))
  );
}

export function appliesToNetwork({ targetNetworks }: PolicyRule, network: string): boolean {
  return !targetNetworks.length || targetNetworks.some((link) => isNetwork(link, network));
}

/** Of an attachment. Those of equal priority go by their names, and so stay in the order in which they were listed. */
const defaultPriority = 1000;

/** A policy, or the network's own rules. */
type Layer = FirewallPolicy | 'vpc';

/** Google's order of evaluation, in one region or, with none, what holds in all of them. */
export function layersOf(network: string, effective: EffectivePolicies[], region = ''): Layer[] {
  const own = effective.filter((entry) => entry.network === lastSegment(network));
  const here = own.filter((entry) => [region, ''].includes(entry.region));
  // A network that has not been read, such as a planned one, inherits what the others of its project do.
  const inherited = (): FirewallPolicy[] =>
    effective.find((entry) => !entry.region)?.policies.filter(isHierarchical) ?? [];
  const policies = (own.length ? here.flatMap((entry) => entry.policies) : inherited()).sort(
    (a, b) => (a.priority ?? defaultPriority) - (b.priority ?? defaultPriority),
  );
  const ofType = (...types: string[]): Layer[] =>
    types.flatMap((wanted) => policies.filter(({ type }) => type === wanted));
  const attached = ofType('NETWORK', 'NETWORK_REGIONAL');
  return [
    // These are all in doubt, and might come before any other.
    ...policies.filter(({ type }) => !knownTypes.test(type)),
    ...ofType('HIERARCHY', 'SYSTEM', 'SYSTEM_GLOBAL', 'SYSTEM_REGIONAL'),
    ...(here.some(({ beforeVpcRules }) => beforeVpcRules)
      ? [...attached, 'vpc' as const]
      : ['vpc' as const, ...attached]),
  ];
}

export function orderClauses(network: string, vpcClauses: Clause[], layers: Layer[]): Clause[] {
  return layers.flatMap((layer, index) =>
    layer === 'vpc'
      ? vpcClauses
      : layer.rules
          .filter((rule) => !rule.disabled && appliesToNetwork(rule, network))
          .map((rule) => policyClause(layer, rule, index)),
  );
}

/** Where a rule stands in an order, or -1. Each order has its own clauses for a policy's rules. */
export function positionOf(rule: Clause, clauses: Clause[]): number {
  return rule.id ? clauses.findIndex(({ id }) => id === rule.id) : clauses.indexOf(rule);
}

/**
 * The identities of the instances that a rule is likeliest to act for: those with just one of its targets, and
 * those with a service account for which an earlier policy is skipped.
 */
export function likeliestTargets({ targets }: Clause, earlier: Clause[]): string[][] {
  const skipping = sortedSet(
    earlier.flatMap((clause) => (clause.ref.action === 'goto_next' ? clause.targets : [])),
  );
  return (targets.length ? targets.map((target) => [target]) : [[]]).flatMap((own) =>
    // An instance has one service account.
    own.some((target) => target.includes('@'))
      ? [own]
      : [own, ...skipping.map((account) => [...own, account])],
  );
}
