import { regionOf } from '@/lib/core/names';
import { addressSet, allIpv4, allIpv6, publicPart } from '@/lib/core/net/addresses';
import { intersect, overlaps, type SpanSet, subtract, union } from '@/lib/core/net/spans';
import { groupBy, sortedBy } from '@/lib/util/sets';
import type { Cluster } from './cluster';
import { valuesOf } from './cluster-nodes';
import { appliesTo, decide, type Piece } from './evaluate';
import { isInternet, sensitiveTraffic } from './internet';
import { identitiesOf, type Network } from './network';
import { likeliestTargets, positionOf } from './order';
import { refWords, type Clause } from './clauses';

/** A VM, the VMs of a group, or a cluster's nodes. */
export interface Exposed {
  name: string;
  project: string;
  resource?: string;
  /** It has an outside address. */
  external: boolean;
}

/** What one rule lets the internet at large reach, of the ports that should never be public. */
export interface Exposure {
  traffic: SpanSet;
  reached: Exposed[];
  /** Those whose nodes it reaches at outside addresses. */
  publicClusters: Cluster[];
  /** Earlier rules that may stop it, by conditions that only Google can test. */
  doubts: Clause[];
}

/** A rule on one network. It has a region if its policy does. */
interface PlacedRule {
  clause: Clause;
  network: Network;
  region?: string;
}

interface Workload extends Exposed {
  identities: string[];
  region?: string;
  /** Empty where they are not known. */
  addresses: SpanSet;
}

interface Opening {
  peers: SpanSet;
  traffic: SpanSet;
  doubts: Clause[];
}

export function workloadsOf({ network }: Pick<PlacedRule, 'network'>): Workload[] {
  const nodeTags = new Set(network.clusters.map(({ automaticTag }) => automaticTag));
  const vms = network.instances
    .filter(({ body }) => !body.tags.some((tag) => nodeTags.has(tag)))
    .map(({ project, resource, body }): Workload => {
      const nics = body.interfaces.filter((nic) => nic.network === network.name);
      return {
        // A group's VMs come and go, which must not count as news.
        ...(body.managed
          ? { name: `the VMs ${body.name.replace(/(?<=-)[^-]+$/, '*')}` }
          : { name: body.name, resource }),
        project,
        external: nics.some((nic) => nic.external),
        identities: identitiesOf(body),
        region: regionOf(body.zone),
        addresses: addressSet(nics.flatMap((nic) => [...nic.addresses, ...nic.aliasRanges])),
      };
    });
  const nodes = network.clusters.flatMap(({ project, resource, body, pools }) =>
    pools.map((pool) => ({
      ...{ name: `the nodes of ${body.name}`, project, resource },
      external: !pool.isPrivate,
      identities: valuesOf(pool),
      region: regionOf(body.location),
      addresses: [],
    })),
  );
  return [...vms, ...nodes];
}

/** Splits traffic until each piece holds all of a part or none of it. */
function portsAlikeIn(pieces: Piece[], traffic: SpanSet): SpanSet[] {
  return pieces.reduce(
    (parts, { box }) =>
      parts
        .flatMap((part) => [intersect(part, box[2]), subtract(part, box[2])])
        .filter(({ length }) => length),
    [traffic],
  );
}

/** A secure tag, host name or threat list stands for some addresses, and leaves the rest of the internet in. */
function mayStopInternet({ ref, doubt }: Clause): boolean {
  const namesFew =
    doubt?.understood &&
    doubt.hidden.length > 0 &&
    doubt.hidden.every((part) => /^(secure tag|FQDN|threat list) /.test(part));
  return ref.action !== 'goto_next' && !namesFew;
}

/** Earlier allow rules are left out: each is a fault of its own, and closing one leaves the other. */
function openingFor(
  { clause: rule, network }: PlacedRule,
  target: string[],
  region?: string,
): Opening | undefined {
  const clauses = network.clausesIn(region);
  const position = positionOf(rule, clauses);
  if (position < 0) return undefined;
  const clause = { ...rule, layer: (clauses[position] as Clause).layer };
  const earlier = clauses.slice(0, position).filter(({ ref }) => ref.action !== 'allow');
  const box = [clause.box[0], clause.box[1], intersect(clause.box[2], sensitiveTraffic)] as const;
  const pieces = [...decide([...earlier, clause], { direction: 'INGRESS', target, peer: [], box })].filter(
    (piece) => piece.clause === clause,
  );
  // Earlier rules may cut the internet into pieces, so the sources of each port are put together again.
  const open = portsAlikeIn(pieces, box[2])
    .map((traffic) => ({ traffic, pieces: pieces.filter((piece) => overlaps(piece.box[2], traffic)) }))
    .filter((each) => isInternet(union(each.pieces.flatMap((piece) => piece.box[0]))));
  if (!open.length) return undefined;
  const through = open.flatMap((each) => each.pieces);
  return {
    peers: union(through.flatMap((piece) => piece.box[0])),
    traffic: union(open.flatMap(({ traffic }) => traffic)),
    doubts: through.flatMap(({ doubts }) => doubts.filter(mayStopInternet)),
  };
}

function isExternal({ clause }: PlacedRule, workload: Workload, { peers }: Opening): boolean {
  // A passthrough load balancer hands on packets that are addressed to its own outside address.
  const destinations = clause.box[1];
  if (publicPart(destinations).length && !isInternet(destinations)) return true;
  if (isInternet(intersect(peers, [allIpv4]))) return workload.external;
  return overlaps(publicPart(workload.addresses), [allIpv6]);
}

/** Going by the rule alone. */
export function letsInternetIn({ ref, direction, box: [peers, , traffic] }: Clause): boolean {
  return (
    ref.action === 'allow' &&
    direction === 'INGRESS' &&
    isInternet(peers) &&
    overlaps(traffic, sensitiveTraffic)
  );
}

function reachedBy(placed: PlacedRule): Exposed[] {
  const { clause } = placed;
  const local = clause.box[1];
  return workloadsOf(placed)
    .filter(({ identities }) => appliesTo(clause, identities))
    .filter(({ addresses }) => !addresses.length || overlaps(addresses, local) || publicPart(local).length)
    .flatMap((workload): Exposed[] => {
      const { name, project, resource, identities, region } = workload;
      const opening =
        !placed.region || region === placed.region ? openingFor(placed, identities, region) : undefined;
      return opening ? [{ name, project, resource, external: isExternal(placed, workload, opening) }] : [];
    });
}

/**
 * Of one rule, on each of its networks. Undefined if it opens no such port, or earlier rules keep the internet out
 * for all of its targets.
 */
export function exposureOf(...places: PlacedRule[]): Exposure | undefined {
  const open = places
    .filter(({ clause }) => letsInternetIn(clause))
    .map((placed) => {
      const targets = likeliestTargets(placed.clause, placed.network.clausesIn(placed.region));
      return {
        placed,
        openings: targets.flatMap((target) => openingFor(placed, target, placed.region) ?? []),
      };
    })
    .filter(({ openings }) => openings.length);
  if (!open.length) return undefined;
  const openings = open.flatMap((each) => each.openings);
  const reached = open.flatMap(({ placed }) => reachedBy(placed));
  const distinct = [...groupBy(reached, ({ project, name }) => `${project} ${name}`).values()].map(
    (same) => ({
      ...same[0],
      external: same.some(({ external }) => external),
    }),
  );
  const doubts = groupBy(
    openings.flatMap((opening) => opening.doubts),
    ({ ref }) => refWords(ref),
  );
  const outside = new Set(reached.flatMap(({ external, resource }) => (external ? resource : [])));
  return {
    publicClusters: open.flatMap(({ placed }) =>
      placed.network.clusters.flatMap(({ resource, body }) => (outside.has(resource) ? body : [])),
    ),
    traffic: union(openings.flatMap((opening) => opening.traffic)),
    reached: sortedBy(distinct, ({ external, project, name }) => `${external ? 0 : 1} ${project} ${name}`),
    doubts: [...doubts.values()].map(([clause]) => clause),
  };
}
