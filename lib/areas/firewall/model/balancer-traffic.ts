import type { Backend } from '@/lib/areas/armor/model/backend';
import { addressSet, allIpv4 } from '@/lib/core/net/addresses';
import { type SpanSet, subtract, union } from '@/lib/core/net/spans';
import { trafficSet } from '@/lib/core/net/traffic';
import { perObject } from '@/lib/util/memoize';
import type { BackendGroup, GroupMembers } from './backend-group';
import { decide, type Outcome, outcomeOf } from './evaluate';
import type { Server, Servers } from './group-servers';
import type { HealthCheck } from './health-check';
import { googleAddresses } from './internet';
import type { Network } from './network';
import type { RuleRef, Clause } from './clauses';

export type Sender = 'health checks' | 'proxies';

/** What a group's members must let in. */
export interface Inflow {
  sender: Sender;
  /** Empty for a proxy-only subnet, which is not read. */
  ranges: string[];
  /** TCP ports. Empty where they are not known. */
  ports: number[];
}

export interface Denial extends Inflow {
  server: string;
  /** The tag or service account that a rule for this server can target. */
  target: string;
  /** Null for the implied rule. */
  rule: RuleRef | null;
}

// After Google's page "Firewall rules" for Cloud Load Balancing.
const probeRange = '35.191.0.0/16';
const passthroughProbeRange = '209.85.204.0/22';
const frontEndRanges = ['130.211.0.0/22', probeRange];

function servingPorts({ portName }: Backend, group: BackendGroup, members?: GroupMembers): number[] {
  if (group.endpointType) return members?.ports.length ? members.ports : [group.defaultPort].filter(Boolean);
  const named = group.namedPorts.map((entry) => entry.split(':'));
  return named.flatMap(([name, port]) => (name === (portName || 'http') ? Number(port) : []));
}

export function isPassthrough({ loadBalancingScheme: scheme, region }: Backend): boolean {
  return scheme === 'INTERNAL' || (scheme === 'EXTERNAL' && Boolean(region));
}

export function inflowsOf(
  backend: Backend,
  check: HealthCheck | undefined,
  group: BackendGroup,
  members: GroupMembers | undefined,
): Inflow[] {
  const { loadBalancingScheme: scheme, region } = backend;
  const serving = servingPorts(backend, group, members);
  const probes: Inflow = {
    sender: 'health checks',
    ranges: scheme === 'EXTERNAL' && region ? [probeRange, passthroughProbeRange] : [probeRange],
    ports: check?.port === 'serving' ? serving : check?.port ? [check.port] : [],
  };
  const hasProxies = /^(EXTERNAL|(EX|IN)TERNAL_MANAGED)$/.test(scheme) && !isPassthrough(backend);
  const ranges = scheme.startsWith('EXTERNAL') && !region ? frontEndRanges : [];
  return [
    ...(backend.healthChecks?.length ? [probes] : []),
    ...(hasProxies ? [{ sender: 'proxies' as const, ranges, ports: serving }] : []),
  ];
}

/** Lists of attackers and of other countries are taken not to hold a load balancer's addresses. */
function withoutStrangers(clause: Clause): Clause {
  const isOfStrangers = (part: string): boolean =>
    /^(country|threat list) /.test(part) && !/\bUS\b|public-clouds/.test(part);
  const { understood, hidden = [] } = clause.doubt ?? {};
  const isClear = clause.ref.action === 'deny' && understood && hidden.length && hidden.every(isOfStrangers);
  return isClear ? { ...clause, doubt: undefined } : clause;
}

const clausesForBalancers = perObject((clauses: Clause[]) => clauses.map(withoutStrangers));

const peersIn = perObject((ranges: string[]) =>
  ranges.length ? addressSet(ranges) : subtract([allIpv4], googleAddresses),
);

interface Passage {
  outcome: Outcome;
  rule: RuleRef | null;
}

/**
 * Google may send from anywhere in its ranges, so one address that is shut out is a denial. Where the sender's
 * address, the server's or the port is not known, each that it could be must be denied.
 */
function passageOf(network: Network, server: Server, { ranges }: Inflow, traffic: SpanSet): Passage {
  const peers = peersIn(ranges);
  const box = [peers, server.addresses, traffic] as const;
  const flow = { direction: 'INGRESS' as const, target: server.identities, peer: [], box };
  const pieces = [...decide(clausesForBalancers(network.clausesIn(server.region)), flow)];
  if (pieces.every((piece) => outcomeOf(piece, 'INGRESS') === 'allow'))
    return { outcome: 'allow', rule: null };
  const denied = pieces.filter((piece) => outcomeOf(piece, 'INGRESS') === 'deny');
  const mayPass = union(pieces.flatMap((piece) => (denied.includes(piece) ? [] : piece.box[0])));
  const isDenied = ranges.length ? subtract(peers, mayPass).length > 0 : !mayPass.length;
  const decider = denied.find(({ clause, box }) => clause && subtract(box[0], mayPass).length);
  return { outcome: isDenied ? 'deny' : 'unknown', rule: decider?.clause?.ref ?? null };
}

/** The denials that are proven, and whether any other may exist. */
export function denialsOf(
  network: Network,
  { servers, isExact }: Servers,
  inflow: Inflow,
): { denials: Denial[]; isUndecided: boolean } {
  const portSets = inflow.ports.length ? inflow.ports.map((port) => [port]) : [[]];
  const { sender, ranges } = inflow;
  const results = servers.map((server) => {
    const passages = portSets.map((ports) => ({
      ports,
      ...passageOf(network, server, inflow, trafficSet(ports.length ? [`tcp/${ports[0]}`] : ['tcp'])),
    }));
    const target = server.ownTag ?? server.identities[0] ?? '';
    return {
      isOpen: passages.every(({ outcome }) => outcome === 'allow'),
      denials: passages
        .filter(({ outcome }) => outcome === 'deny')
        .map(({ ports, rule }) => ({ sender, ranges, ports, server: server.label, target, rule })),
    };
  });
  const isProof = isExact || results.every(({ denials }) => denials.length);
  return {
    denials: isProof ? results.flatMap(({ denials }) => denials) : [],
    isUndecided: !results.every(({ isOpen }) => isOpen) || (!isExact && !servers.length),
  };
}
