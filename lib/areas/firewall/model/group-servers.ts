import { lastSegment, regionOf } from '@/lib/core/names';
import { addressSet, allIpv4 } from '@/lib/core/net/addresses';
import { intersect, type SpanSet } from '@/lib/core/net/spans';
import type { BackendGroup, GroupMembers } from './backend-group';
import { type ClusterNodes, valuesOf } from './cluster-nodes';
import type { Instance } from './instance';
import { identitiesOf } from './network';
import type { Located } from './network-facts';

/** A VM or a node pool that a load balancer sends to. */
export interface Server {
  label: string;
  resource: string;
  region: string;
  identities: string[];
  /** The tag that is likeliest to mean just this server and its like. */
  ownTag?: string;
  /** Those that it may be reached at. */
  addresses: SpanSet;
}

/** With `isExact` these are the group's members. Otherwise its members are among them. */
export interface Servers {
  servers: Server[];
  isExact: boolean;
}

/** The workloads of the group's own project on its network. */
interface Workloads {
  instances: Located<Instance>[];
  clusters: ClusterNodes[];
}

function ipv4Of(ranges: string[]): SpanSet {
  const addresses = intersect(addressSet(ranges), [allIpv4]);
  return addresses.length ? addresses : [allIpv4];
}

function vmServer({ resource, body }: Located<Instance>, group: BackendGroup): Server {
  const nics = body.interfaces.filter(({ network }) => network === group.network);
  return {
    // A group's VMs come and go, which must not count as news.
    label: group.baseName || body.managed ? `the VMs of ${group.name}` : body.name,
    resource,
    region: regionOf(body.zone),
    identities: identitiesOf(body),
    ownTag: body.tags.find((tag) => !/^(https?-server|lb-health-check)$/.test(tag)) ?? body.tags[0],
    addresses: ipv4Of(nics.flatMap((nic) => [...nic.addresses, ...(group.endpointType && nic.aliasRanges)])),
  };
}

function poolServers({ resource, body, pools, automaticTag }: ClusterNodes): Server[] {
  return pools.map((pool) => ({
    label: `the nodes of ${body.name}`,
    resource,
    region: regionOf(body.location),
    identities: valuesOf(pool),
    ownTag: automaticTag,
    addresses: [allIpv4],
  }));
}

/** `BASE-xxxx`, or a number where the base name ends like `-###`. */
export function isNamedFor(name: string, baseName: string): boolean {
  const base = baseName.replace(/-#.*/, '');
  const suffix = base === baseName ? /^-[a-z0-9]{4}$/ : /^-\d+$/;
  return name.startsWith(base) && suffix.test(name.slice(base.length));
}

export function serversOf(group: BackendGroup, members: GroupMembers | undefined, all: Workloads): Servers {
  const place = lastSegment(group.place);
  const near = all.instances.filter(({ body }) => [body.zone, regionOf(body.zone)].includes(place));
  const vms = (instances: Located<Instance>[]): Server[] => instances.map((vm) => vmServer(vm, group));
  const names = new Set(members?.instances.map(lastSegment));
  const listed = near.filter(({ body }) => names.has(body.name));
  if (members && listed.length === names.size) return { servers: vms(listed), isExact: true };

  const named = near.filter(({ body }) => group.baseName && isNamedFor(body.name, group.baseName));
  if (named.length) return { servers: vms(named), isExact: false };

  // Compute Engine does not list Autopilot's nodes, and a NEG's name does not tell its cluster.
  const inRegion = all.clusters.filter(({ body }) => regionOf(body.location) === regionOf(place));
  // A node is named for its cluster, unless that name had to be cut short.
  const namesakes = inRegion.filter(({ body }) =>
    [...names].some((name) => name.startsWith(`${body.name}-`, 4)),
  );
  const clusters = namesakes.length ? namesakes : inRegion;
  const nodes = clusters.every(({ automaticTag }) => automaticTag) ? clusters.flatMap(poolServers) : [];
  const isOfGke = /^k8s\d?-/.test(group.name) || members?.instances.some((path) => /\/gk[e3]-/.test(path));
  if (isOfGke) return { servers: nodes, isExact: false };
  if (members || group.baseName) return { servers: [], isExact: false };
  return { servers: [...vms(near), ...(group.endpointType ? nodes : [])], isExact: false };
}
