import { allAddresses, allIpv4, allIpv6 } from '@/lib/core/net/addresses';
import { intersect, overlaps, subtract } from '@/lib/core/net/spans';
import type { Box, Clause } from './clauses';

/** A set of connections, as one instance's firewall sees them. */
export interface Flow {
  direction: Clause['direction'];
  /** The instance's tags and service accounts. */
  target: string[];
  /** Those of the far end, if that is an instance on the same network. */
  peer: string[];
  box: Box;
}

/** A part of a flow that all goes one way. */
export interface Piece {
  box: Box;
  /** Undefined where only the implied rule is left. */
  clause?: Clause;
  /** Earlier rules that might have matched. */
  doubts: Clause[];
}

export function appliesTo(clause: Pick<Clause, 'targets'>, identities: string[]): boolean {
  return !clause.targets.length || clause.targets.some((target) => identities.includes(target));
}

export function boxesOverlap(a: Box, b: Box): boolean {
  return overlaps(a[2], b[2]) && overlaps(a[0], b[0]) && overlaps(a[1], b[1]);
}

/** The clause's box for this peer: naming its tag or account is as good as naming its address. */
export function boxFor(clause: Clause, box: Box, peer: string[]): Box {
  return peer.length && clause.peerIdentities.some((identity) => peer.includes(identity))
    ? [allAddresses, box[1], box[2]]
    : box;
}

function split([peers, local, traffic]: Box, cut: Box): { inside: Box; outside: Box[] } {
  const inside: Box = [intersect(peers, cut[0]), intersect(local, cut[1]), intersect(traffic, cut[2])];
  const outside: Box[] = [
    [subtract(peers, cut[0]), local, traffic],
    [inside[0], subtract(local, cut[1]), traffic],
    [inside[0], inside[1], subtract(traffic, cut[2])],
  ];
  return { inside, outside: outside.filter((box) => box.every((set) => set.length > 0)) };
}

const families = [[allIpv4], [allIpv6]];

/** A connection is IPv4 at both ends, or IPv6 at both. */
function byFamily(box: Box): Box[] {
  return families
    .filter((family) => box[2].length && overlaps(box[0], family) && overlaps(box[1], family))
    .map((family): Box => [intersect(box[0], family), intersect(box[1], family), box[2]]);
}

/** Splits a flow by the rule that decides each part. Lazy, so that a caller can stop at the first part that settles its question. */
export function* decide(clauses: Clause[], flow: Flow): Generator<Piece> {
  const relevant = clauses.filter(
    (clause) =>
      clause.direction === flow.direction &&
      appliesTo(clause, flow.target) &&
      boxesOverlap(boxFor(clause, clause.doubt?.box ?? clause.box, flow.peer), flow.box),
  );
  const pending = byFamily(flow.box).map((box) => ({ box, from: 0, doubts: [] as Clause[] }));

  for (let next = pending.pop(); next; next = pending.pop()) {
    let { box, doubts } = next;
    let decider: Clause | undefined;
    let skippedLayer: number | undefined;
    for (let index = next.from; index < relevant.length && !decider; index++) {
      const clause = relevant[index] as Clause;
      if (clause.layer === skippedLayer) continue;
      const sure = boxFor(clause, clause.box, flow.peer);
      if (boxesOverlap(sure, box)) {
        const { inside, outside } = split(box, sure);
        // The rest meets this clause again, where it may still be in doubt.
        pending.push(...outside.map((rest) => ({ box: rest, from: index, doubts })));
        box = inside;
        if (clause.ref.action === 'goto_next') skippedLayer = clause.layer;
        else decider = clause;
      } else if (clause.doubt && boxesOverlap(boxFor(clause, clause.doubt.box, flow.peer), box))
        doubts = [...doubts, clause];
    }
    yield { box, clause: decider, doubts };
  }
}

/** Whether a doubtful `goto_next` could have skipped the deciding rule. */
export function mayBeSkipped({ clause, doubts }: Piece): boolean {
  return doubts.some((doubt) => doubt.ref.action === 'goto_next' && doubt.layer === clause?.layer);
}

export type Outcome = 'allow' | 'deny' | 'unknown';

export function outcomeOf(piece: Piece, direction: Flow['direction']): Outcome {
  const action = piece.clause?.ref.action ?? (direction === 'INGRESS' ? 'deny' : 'allow');
  const contested =
    mayBeSkipped(piece) ||
    piece.doubts.some(({ ref }) => ref.action !== action && ref.action !== 'goto_next');
  // Any other action hands the connection to an inspecting firewall.
  return !contested && (action === 'allow' || action === 'deny') ? action : 'unknown';
}
