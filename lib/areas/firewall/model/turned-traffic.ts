import { type SpanSet, union } from '@/lib/core/net/spans';
import { groupBy } from '@/lib/util/sets';
import { appliesTo, decide, outcomeOf } from './evaluate';
import { workloadsOf } from './exposure';
import type { Network } from './network';
import { likeliestTargets } from './order';
import { flowsOf } from './shadow';
import type { Clause } from './clauses';

/** Connections that one rule decided, and that now go the other way or may. */
export interface Turned {
  /** Addresses, and then tags and service accounts. */
  peers: SpanSet;
  peerIdentities: string[];
  traffic: SpanSet;
  /** Some of it is known to. */
  isCertain: boolean;
}

interface Target {
  identities: string[];
  region?: string;
}

/** The workloads that it applies to, once for each that rules can tell apart. */
export function liveTargets(rule: Clause, network: Network): Target[] {
  const all = workloadsOf({ network }).filter(({ identities }) => appliesTo(rule, identities));
  return [...groupBy(all, ({ identities, region }) => `${region} ${identities}`).values()].map(
    ([one]) => one,
  );
}

/** For a rule whose workloads may not all be seen, or may be yet to come. */
export function possibleTargets(rule: Clause, network: Network): Target[] {
  return likeliestTargets(rule, network.clausesIn()).map((identities) => ({ identities }));
}

/** `rule` is a clause of the network `before`. Undefined where all that it decided goes the same way `after`. */
export function turnedTraffic(
  rule: Clause,
  targets: Target[],
  before: Network,
  after: Network,
): Turned | undefined {
  const isRule = (clause?: Clause): boolean => (rule.id ? clause?.id === rule.id : clause === rule);
  const turned = targets.flatMap(({ identities, region }) =>
    flowsOf(rule, identities).flatMap((flow) =>
      [...decide(before.clausesIn(region), flow)]
        .filter(({ clause }) => isRule(clause))
        .flatMap(({ box }) => [...decide(after.clausesIn(region), { ...flow, box })])
        .map((piece) => ({ box: piece.box, peer: flow.peer, outcome: outcomeOf(piece, flow.direction) }))
        .filter(({ outcome }) => outcome !== rule.ref.action),
    ),
  );
  if (!turned.length) return undefined;
  return {
    peers: union(turned.flatMap(({ box, peer }) => (peer.length ? [] : box[0]))),
    peerIdentities: [...new Set(turned.flatMap(({ peer }) => peer))],
    traffic: union(turned.flatMap(({ box }) => box[2])),
    isCertain: turned.some(({ outcome }) => outcome !== 'unknown'),
  };
}
