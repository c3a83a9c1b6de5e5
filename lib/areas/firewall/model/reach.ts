import { formatRanges } from '@/lib/core/net/addresses';
import { overlaps, type SpanSet, union } from '@/lib/core/net/spans';
import { groupBy } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';
import type { End } from './ends';
import {
  appliesTo,
  boxesOverlap,
  boxFor,
  decide,
  type Flow,
  type Outcome,
  outcomeOf,
  type Piece,
} from './evaluate';
import type { Network } from './network';
import type { RuleRef, Clause } from './clauses';

interface Leg {
  direction: Flow['direction'];
  /** Whose firewall this is. */
  at: string;
  peer: string;
  decisions: { outcome: Outcome; rule: RuleRef | null; ranges: string[]; doubts: string[] }[];
  passedOver: (RuleRef & { why: string })[];
}

function whyPassedOver(clause: Clause, flow: Flow): string {
  if (!appliesTo(clause, flow.target)) return `it targets ${listOf(clause.targets)}`;
  const box = boxFor(clause, clause.doubt?.box ?? clause.box, flow.peer);
  if (!overlaps(box[2], flow.box[2])) return 'another protocol or port';
  if (!boxesOverlap(box, flow.box)) return 'other addresses';
  if (clause.doubt) return clause.doubt.reason;
  return clause.ref.action === 'goto_next'
    ? 'it passes the connection to the next level'
    : 'an earlier rule had settled it';
}

function legOf(
  network: Network,
  direction: Flow['direction'],
  here: End,
  there: End,
  traffic: SpanSet,
): { leg: Leg; pieces: Piece[] } {
  const clauses = network.clausesIn(here.region).filter((clause) => clause.direction === direction);
  const flow: Flow = {
    direction,
    target: here.identities,
    peer: there.seenAs,
    box: [there.addresses, here.addresses, traffic],
  };
  const all = [...decide(clauses, flow)];
  const byDecider = groupBy(all, (piece) => piece.clause);
  const last = byDecider.has(undefined)
    ? clauses.length
    : clauses.findLastIndex((clause) => byDecider.has(clause));
  const leg: Leg = {
    direction,
    at: here.label,
    peer: there.label,
    decisions: [...byDecider].map(([clause, pieces]) => ({
      outcome: pieces.some((piece) => outcomeOf(piece, direction) === 'unknown')
        ? 'unknown'
        : outcomeOf(pieces[0], direction),
      rule: clause?.ref ?? null,
      ranges: formatRanges(union(pieces.flatMap(({ box }) => box[0]))),
      doubts: [
        ...new Set(
          pieces.flatMap(({ doubts }) =>
            doubts.map(
              ({ ref, doubt }) => `${ref.policy ?? 'VPC'} ${ref.name} may match first: ${doubt?.reason}`,
            ),
          ),
        ),
      ],
    })),
    passedOver: clauses
      .slice(0, last)
      .filter((clause) => !byDecider.has(clause))
      .map((clause) => ({ ...clause.ref, why: whyPassedOver(clause, flow) })),
  };
  return { leg, pieces: all };
}

type ReachOutcome = Outcome | 'mixed';

export function combined(outcomes: ReachOutcome[]): ReachOutcome {
  const [only = 'unknown', ...others] = new Set(outcomes);
  if (outcomes.includes('unknown')) return 'unknown';
  return others.length ? 'mixed' : only;
}

/** What becomes of the connections that are let in, or not, by one piece. */
function outcomesOf(into: Piece, out: Piece[] | undefined): Outcome[] {
  const arriving = outcomeOf(into, 'INGRESS');
  if (!out || arriving === 'deny') return [arriving];
  const [sources, targets, traffic] = into.box;
  return out
    .filter(({ box }) => boxesOverlap(box, [targets, sources, traffic]))
    .map((piece) => outcomeOf(piece, 'EGRESS'))
    .map((leaving) => (leaving === 'allow' ? arriving : leaving));
}

/** Each connection must be let out of its source, if that is an instance, and into its target. */
export function reach(
  network: Network,
  sources: End[],
  targets: End[],
  traffic: SpanSet,
): { outcome: ReachOutcome; legs: Leg[] } {
  const paths = sources.flatMap((source) =>
    targets.map((target) => ({
      out: source.region ? legOf(network, 'EGRESS', source, target, traffic) : undefined,
      into: legOf(network, 'INGRESS', target, source, traffic),
    })),
  );
  const outcomes = paths.flatMap(({ out, into }) =>
    into.pieces.flatMap((piece) => outcomesOf(piece, out?.pieces)),
  );
  const legs = [...paths.flatMap(({ out }) => out?.leg ?? []), ...paths.map(({ into }) => into.leg)];
  return {
    outcome: combined(outcomes),
    // An end of the other address family has no connection to decide.
    legs: legs.filter(({ decisions }) => decisions.length),
  };
}
