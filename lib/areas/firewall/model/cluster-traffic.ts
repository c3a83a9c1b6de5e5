import { regionOf } from '@/lib/core/names';
import { addressSet, allAddresses, formatRanges, publicPart } from '@/lib/core/net/addresses';
import { type SpanSet, subtract, union } from '@/lib/core/net/spans';
import { formatTraffic, trafficSet } from '@/lib/core/net/traffic';
import { groupBy, sortedSet } from '@/lib/util/sets';
import { type ClusterNodes, type Pool, valuesOf } from './cluster-nodes';
import { appliesTo, decide, type Flow, outcomeOf } from './evaluate';
import type { Network } from './network';
import type { RuleRef, Clause } from './clauses';

/** DNS, webhooks and the kubelet. A deny of some other port, such as SSH, does not break a cluster. */
const essential = trafficSet(['tcp/53', 'udp/53', 'tcp/443', 'tcp/10250']);

/** The API server, and the Konnectivity tunnel that carries kubectl logs, exec and webhooks. */
export const controlPlanePorts = ['443', '8132'];

interface ClusterRanges {
  nodes: SpanSet;
  pods: SpanSet;
  controlPlane: SpanSet;
}

export function rangesOf({ body }: ClusterNodes, subnets: Map<string, string>): ClusterRanges {
  const { privateEndpoint, range, endpoint } = body.controlPlane;
  return {
    nodes: addressSet([subnets.get(body.subnetwork) ?? '']),
    pods: addressSet(body.podRanges),
    controlPlane: addressSet([privateEndpoint || range || endpoint]),
  };
}

interface Need extends Omit<Flow, 'target'> {
  what: string;
}

function needsOf(cluster: ClusterNodes, { nodes, pods, controlPlane }: ClusterRanges): Need[] {
  const own = union([...nodes, ...pods]);
  const nodesOrPods = nodes.length ? nodes : pods;
  const { peeringName, range } = cluster.body.controlPlane;
  const need = (what: string, direction: Need['direction'], box: Need['box'], peer: string[] = []): Need => ({
    what,
    direction,
    box,
    peer,
  });
  return [
    ...cluster.pools.map((pool) =>
      need('ingress from its nodes', 'INGRESS', [nodes, own, essential], valuesOf(pool)),
    ),
    need('ingress from its pods', 'INGRESS', [pods, own, essential]),
    need('egress to its nodes', 'EGRESS', [nodes, own, essential]),
    need('egress to its pods', 'EGRESS', [pods, own, essential]),
    need('egress to the control plane', 'EGRESS', [
      controlPlane,
      nodesOrPods,
      trafficSet(controlPlanePorts.map((port) => `tcp/${port}`)),
    ]),
    // Without peering, the control plane reaches nodes through a tunnel that they open.
    ...(peeringName
      ? [
          need('ingress from the control plane', 'INGRESS', [
            addressSet([range]),
            nodesOrPods,
            trafficSet(['tcp/443', 'tcp/10250']),
          ]),
        ]
      : []),
  ];
}

export const apiEgress = 'egress to Google APIs';
/** private.googleapis.com and restricted.googleapis.com. */
const apiRanges = ['199.36.153.4/30', '199.36.153.8/30'];
/** The larger blocks in which Google's public API addresses lie. */
const publicApiRanges = [
  '74.125.0.0/16',
  '142.250.0.0/15',
  '172.217.0.0/16',
  '173.194.0.0/16',
  '216.58.192.0/19',
];

/**
 * DNS decides which way a network takes to Google's APIs, so one is needed only if all are denied. A single address
 * that a rule allows may be a Private Service Connect endpoint.
 */
function apiNeeds(pool: Pool, { nodes, controlPlane }: ClusterRanges, clauses: Clause[]): Need[] {
  if (!pool.isPrivate) return [];
  const target = valuesOf(pool);
  const endpoints = clauses
    .filter(
      (clause) => clause.direction === 'EGRESS' && clause.ref.action === 'allow' && appliesTo(clause, target),
    )
    .flatMap(({ box }) => box[0].filter(([first, last]) => first === last));
  const ways = union([
    ...addressSet([...apiRanges, ...publicApiRanges]),
    ...subtract(subtract(union(endpoints), publicPart(allAddresses)), controlPlane),
  ]);
  const flowTo = (peers: SpanSet): Need => ({
    what: apiEgress,
    direction: 'EGRESS',
    peer: [],
    box: [peers, nodes.length ? nodes : allAddresses, trafficSet(['tcp/443'])],
  });
  const pieces = [...decide(clauses, { ...flowTo(ways), target })];
  return pieces.every((piece) => outcomeOf(piece, 'EGRESS') === 'deny')
    ? [flowTo(addressSet(apiRanges))]
    : [];
}

export interface Block {
  what: string;
  direction: Flow['direction'];
  /** Null for the implied rule. */
  rule: RuleRef | null;
  pools: string[];
  ranges: string[];
  traffic: string[];
}

/** The needed traffic that is surely denied, and whether any of it could not be decided. */
export function blocksOf(
  cluster: ClusterNodes,
  network: Network,
  subnets: Map<string, string>,
): { blocks: Block[]; undecided: boolean } {
  const clauses = network.clausesIn(regionOf(cluster.body.location));
  const ranges = rangesOf(cluster, subnets);
  const asked = [
    ...needsOf(cluster, ranges).flatMap((need) => cluster.pools.map((pool) => ({ need, pool }))),
    ...cluster.pools.flatMap((pool) => apiNeeds(pool, ranges, clauses).map((need) => ({ need, pool }))),
  ];
  const results = asked.flatMap(({ need, pool }) =>
    [...decide(clauses, { ...need, target: valuesOf(pool) })].map((piece) => ({
      need,
      pool,
      piece,
      outcome: outcomeOf(piece, need.direction),
    })),
  );
  const denied = results.filter(({ outcome }) => outcome === 'deny');
  const blocks = [
    ...groupBy(denied, ({ need, piece }) => JSON.stringify([need.what, piece.clause?.ref])).values(),
  ].map((group) => ({
    what: group[0].need.what,
    direction: group[0].need.direction,
    rule: group[0].piece.clause?.ref ?? null,
    pools: sortedSet(group.map(({ pool }) => pool.name)),
    ranges: formatRanges(union(group.flatMap(({ piece }) => piece.box[0]))),
    traffic: formatTraffic(union(group.flatMap(({ piece }) => piece.box[2]))),
  }));
  return { blocks, undecided: results.some(({ outcome }) => outcome === 'unknown') };
}
