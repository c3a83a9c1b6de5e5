import { buildNetwork, type Network } from './network';
import type { NetworkFacts } from './network-facts';
import { targetingOf } from './targeting';

export interface LoadedNetwork {
  facts: NetworkFacts;
  network: Network;
}

/** A network with only these projects' workloads. Of another project's rules it keeps those that reach them, or aim at them. */
export function withTenants({ facts, network }: LoadedNetwork, projects: string[]): LoadedNetwork {
  const isTenant = ({ project }: { project: string }): boolean => projects.includes(project);
  const workloads = {
    instances: facts.instances.filter(isTenant),
    clusters: facts.clusters.filter(isTenant),
  };
  const occupied = buildNetwork({ ...facts, ...workloads }, network.name);
  const rules = occupied.rules.flatMap(({ rule, clause }) => {
    const { instances, aims } = targetingOf(clause, occupied, []);
    return projects.includes(facts.host) || !clause.targets.length || instances.length || aims.length
      ? rule
      : [];
  });
  const narrowed = { ...facts, ...workloads, rules };
  return { facts: narrowed, network: buildNetwork(narrowed, network.name) };
}
