import { regionOf } from '@/lib/core/names';
import { addressSet, allAddresses, parseRange } from '@/lib/core/net/addresses';
import { intersect, type SpanSet, subtract, union } from '@/lib/core/net/spans';
import { groupBy } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';
import { type ClusterNodes, valuesOf } from './cluster-nodes';
import { rangesOf } from './cluster-traffic';
import type { Instance } from './instance';
import { identitiesOf, type Network } from './network';
import type { NetworkFacts } from './network-facts';
import { pickWorkload } from './workload-name';

/** One end of a connection. Only an instance has a region, and a firewall of its own. */
export interface End {
  label: string;
  addresses: SpanSet;
  identities: string[];
  region?: string;
  /** What source tags see: a pod's address is not its node's. */
  seenAs: string[];
}

/** A VM's own addresses, and then its alias ranges. */
function instanceEnds(instance: Instance, network: Network): [End, End] {
  const nics = instance.interfaces.filter((nic) => nic.network === network.name);
  const common = { identities: identitiesOf(instance), region: regionOf(instance.zone) };
  return [
    {
      ...common,
      label: instance.name,
      addresses: addressSet(nics.flatMap((nic) => nic.addresses)),
      seenAs: common.identities,
    },
    {
      ...common,
      label: `alias ranges of ${instance.name}`,
      addresses: addressSet(nics.flatMap((nic) => nic.aliasRanges)),
      seenAs: [],
    },
  ];
}

function nodeEnds(cluster: ClusterNodes, facts: NetworkFacts): End[] {
  return cluster.pools.map((pool) => ({
    label: `${pool.name} of ${cluster.body.name}`,
    addresses: rangesOf(cluster, facts.subnets).nodes,
    region: regionOf(cluster.body.location),
    identities: valuesOf(pool),
    seenAs: valuesOf(pool),
  }));
}

function podEnds(cluster: ClusterNodes, facts: NetworkFacts): End[] {
  const { pods } = rangesOf(cluster, facts.subnets);
  return nodeEnds(cluster, facts).map((end) => ({
    ...end,
    label: `pods on ${end.label}`,
    addresses: pods,
    seenAs: [],
  }));
}

function outside(label: string, addresses: SpanSet): End[] {
  return addresses.length ? [{ label, addresses, identities: [], seenAs: [] }] : [];
}

/** Ends that no rule tells apart become one, so that a range of thousands of VMs gives a short answer. */
function merged(ends: End[], network: Network): End[] {
  const clauses = [...new Set(ends.map(({ region }) => region))].flatMap((region) =>
    network.clausesIn(region),
  );
  const named = new Set(clauses.flatMap(({ targets, peerIdentities }) => [...targets, ...peerIdentities]));
  const alike = groupBy(ends, ({ region, identities, seenAs }) =>
    JSON.stringify([
      region,
      ...[identities, seenAs].map((all) => all.filter((one) => named.has(one)).sort()),
    ]),
  );
  return [...alike.values()].map((group) => ({
    ...group[0],
    label: listOf(group.map(({ label }) => label)),
    addresses: union(group.flatMap(({ addresses }) => addresses)),
  }));
}

/** Splits a range by who sends from each part: VMs, then pods and unlisted nodes, and then anyone else. */
function endsInRange(range: string, network: Network, facts: NetworkFacts): End[] {
  const hidden = network.clusters.filter(({ automaticTag = '' }) => !network.carriers.has(automaticTag));
  const holders = [
    network.instances.flatMap(({ body }) => instanceEnds(body, network)),
    [
      ...network.clusters.flatMap((cluster) => podEnds(cluster, facts)),
      ...hidden.flatMap((cluster) => nodeEnds(cluster, facts)),
    ],
  ];
  const held: End[] = [];
  let rest = addressSet([range]);
  for (const ends of holders) {
    held.push(
      ...ends
        .map((end) => ({ ...end, addresses: intersect(end.addresses, rest) }))
        .filter(({ addresses }) => addresses.length),
    );
    rest = subtract(rest, union(held.flatMap(({ addresses }) => addresses)));
  }
  return [...merged(held, network), ...outside(held.length ? `the rest of ${range}` : range, rest)];
}

/** Throws if the name fits several. */
export function endsOfWorkload(name: string, network: Network, facts: NetworkFacts): End[] {
  const workload = pickWorkload(name, [...network.clusters, ...network.instances]);
  if (!workload) return [];
  const ends =
    'pools' in workload ? nodeEnds(workload, facts) : instanceEnds(workload.body, network).slice(0, 1);
  return ends.map((end) => (end.addresses.length ? end : { ...end, addresses: allAddresses }));
}

/** An address or range; `control-plane`, `pods` or `nodes` of the target cluster; or a VM or cluster on the network. */
export function endsOfSource(source: string, target: string, network: Network, facts: NetworkFacts): End[] {
  if (parseRange(source)) return endsInRange(source, network, facts);
  const cluster = network.clusters.find(({ resource }) => resource === target);
  if (cluster && source === 'pods') return podEnds(cluster, facts);
  if (cluster && source === 'control-plane') {
    const { controlPlane } = rangesOf(cluster, facts.subnets);
    return outside(source, union([...controlPlane, ...addressSet([cluster.body.controlPlane.range])]));
  }
  return endsOfWorkload(cluster && source === 'nodes' ? target : source, network, facts);
}
