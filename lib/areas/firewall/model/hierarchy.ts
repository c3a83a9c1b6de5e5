import type { Placement } from '@/lib/core/node';
import { sortedSet } from '@/lib/util/sets';
import { orderClauses } from './order';
import type { FirewallPolicy } from './policy';
import type { Clause } from './clauses';

// Effective firewalls do not say where a hierarchical policy is attached, so that is told from who has it.

/** The orders that these policies make: on each network that a rule targets, and on any other. */
export function ordersOf(policies: FirewallPolicy[]): Clause[][] {
  const targeted = policies.flatMap(({ rules }) => rules.flatMap(({ targetNetworks }) => targetNetworks));
  return sortedSet(['', ...targeted]).map((network) => orderClauses(network, [], policies));
}

export function lowestAbove([first, ...others]: Placement[]): string | undefined {
  return first?.ancestors.find((name) => others.every(({ ancestors }) => ancestors.includes(name)));
}

/**
 * All the nodes that a policy may apply to. It is taken to be attached as high above each of its `holders` as it can be,
 * which is below any folder that also holds a project that is known to be `without` it.
 */
export function possiblyBeneath(nodes: Placement[], holders: Placement[], without: Placement[]): Placement[] {
  const ruledOut = new Set(without.flatMap(({ ancestors }) => ancestors));
  const tops = new Set(holders.flatMap(({ ancestors }) => ancestors.filter((name) => !ruledOut.has(name))));
  return nodes.filter(({ name, ancestors }) => [name, ...ancestors].some((each) => tops.has(each)));
}
