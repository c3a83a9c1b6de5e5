import { type ClusterNodes, namesCluster, type Pool, valuesOf } from './cluster-nodes';
import { appliesTo } from './evaluate';
import type { Network } from './network';
import { type FirewallRule, isGkeManaged } from './rule';
import type { Clause } from './clauses';

/** How a rule with targets relates to one cluster. */
export interface Aim {
  cluster: ClusterNodes;
  reached: Pool[];
  missed: Pool[];
  /** Its tags that are meant for this cluster as a whole. */
  tags: string[];
}

export interface Targeting {
  state: 'matches' | 'nothing' | 'unknown';
  /** Why it is unknown. */
  reasons: string[];
  /** By resource name. */
  instances: string[];
  /** Those of the instances. */
  projects: string[];
  aims: Aim[];
  /** It names the VMs of Serverless VPC Access connectors, which no listing shows. */
  connectors: boolean;
}

/** Google tags every connector with the first form, and each with its region and name as well. */
const connectorTag = /^vpc-connector(-[a-z]+-[a-z]+\d+-.+)?$/;

function carries(pool: Pool, identity: string): boolean {
  return valuesOf(pool).includes(identity);
}

function isMeantFor(tag: string, cluster: ClusterNodes, network: Network): boolean {
  const carriedHere = cluster.pools.some((pool) => carries(pool, tag));
  if (!namesCluster(tag, cluster.body)) {
    // A tag on every one of several manual pools describes the cluster, whatever it is called.
    const manual = cluster.pools.filter(({ autoProvisioned }) => !autoProvisioned);
    return manual.length > 1 && !tag.includes('@') && manual.every((pool) => carries(pool, tag));
  }
  if (carriedHere) return true;
  const ownedByTwin = network.clusters.some((other) => other.automaticTag === tag);
  const ordinaryVmTag = !/^gk[e3]-/.test(tag) && network.carriers.has(tag);
  return !ownedByTwin && !ordinaryVmTag;
}

function aimAt(clause: Clause, cluster: ClusterNodes, network: Network): Aim {
  const reached = cluster.pools.filter((pool) => appliesTo(clause, valuesOf(pool)));
  const missed = cluster.pools.filter((pool) => !reached.includes(pool));
  return {
    cluster,
    reached,
    missed,
    tags: clause.targets.filter((tag) => isMeantFor(tag, cluster, network)),
  };
}

/** One tag may be on thousands of VMs, which `flatMap` would copy many times more slowly. */
function carriersOf(targets: string[], { carriers }: Network): Network['instances'] {
  const found = new Set<Network['instances'][number]>();
  for (const target of targets) for (const vm of carriers.get(target) ?? []) found.add(vm);
  return [...found];
}

export function targetingOf(clause: Clause, network: Network, blindSpots: string[]): Targeting {
  if (!clause.targets.length)
    return { state: 'matches', reasons: [], instances: [], projects: [], aims: [], connectors: false };
  const instances = carriersOf(clause.targets, network);
  const aims = network.clusters
    .map((cluster) => aimAt(clause, cluster, network))
    .filter(({ reached, tags }) => reached.length + tags.length > 0);
  const connectors = clause.targets.some((target) => connectorTag.test(target));
  const found = {
    instances: instances.map(({ resource }) => resource),
    projects: [...new Set(instances.map(({ project }) => project))],
    aims,
    connectors,
  };
  if (
    instances.some(({ fresh }) => fresh) ||
    aims.some(({ cluster, reached }) => cluster.fresh && reached.length > 0)
  ) {
    return { state: 'matches', reasons: [], ...found };
  }
  const reasons = [
    ...blindSpots,
    ...(connectors ? ['Google does not list the VMs of Serverless VPC Access connectors'] : []),
    ...aims
      .filter(mayBeAutomaticTag)
      .map(({ cluster }) => `the automatic tag of ${cluster.body.name} is not known`),
  ];
  return { state: reasons.length ? 'unknown' : 'nothing', reasons, ...found };
}

export function mayBeAutomaticTag({ cluster, tags }: Aim): boolean {
  return !cluster.automaticTag && tags.some((tag) => /-[0-9a-f]{8}-node$/.test(tag));
}

/** GKE's leftovers from an earlier cluster of the same name were never meant for this one. */
export function missedAutopilots({ rule, targeting }: { rule: FirewallRule; targeting: Targeting }): Aim[] {
  return isGkeManaged(rule)
    ? []
    : targeting.aims.filter(({ cluster, reached }) => cluster.body.autopilot && !reached.length);
}

export function partlyReached({ aims }: Targeting): Aim[] {
  return aims.filter(({ tags, reached, missed }) => tags.length && reached.length && missed.length);
}
