import { allAddresses, allIpv4, allIpv6 } from '@/lib/core/net/addresses';
import { intersect, overlaps, subtract } from '@/lib/core/net/spans';
import type { Box, Step } from './steps';

/** A set of connections, as one instance's firewall sees them. */
export interface Flow {
  direction: Step['direction'];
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
  step?: Step;
  /** Earlier rules that might have matched. */
  doubts: Step[];
}

export function appliesTo(step: Pick<Step, 'targets'>, identities: string[]): boolean {
  return !step.targets.length || step.targets.some((target) => identities.includes(target));
}

export function boxesOverlap(a: Box, b: Box): boolean {
  return overlaps(a[2], b[2]) && overlaps(a[0], b[0]) && overlaps(a[1], b[1]);
}

/** The step's box for this peer: naming its tag or account is as good as naming its address. */
export function boxFor(step: Step, box: Box, peer: string[]): Box {
  return peer.length && step.peerIdentities.some((identity) => peer.includes(identity))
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
function byFamily([peers, local, traffic]: Box): Box[] {
  return families
    .filter((family) => traffic.length && overlaps(peers, family) && overlaps(local, family))
    .map((family): Box => [intersect(peers, family), intersect(local, family), traffic]);
}

/** Splits a flow by the rule that decides each part. Lazy, so that a caller can stop at the first part that settles its question. */
export function* decide(steps: Step[], flow: Flow): Generator<Piece> {
  const relevant = steps.filter(
    (step) =>
      step.direction === flow.direction &&
      appliesTo(step, flow.target) &&
      boxesOverlap(boxFor(step, step.doubt?.box ?? step.box, flow.peer), flow.box),
  );
  const pending = byFamily(flow.box).map((box) => ({ box, from: 0, doubts: [] as Step[] }));

  for (let next = pending.pop(); next; next = pending.pop()) {
    let { box, doubts } = next;
    let decider: Step | undefined;
    let skippedLayer: number | undefined;
    for (let index = next.from; index < relevant.length && !decider; index++) {
      const step = relevant[index] as Step;
      if (step.layer === skippedLayer) continue;
      const sure = boxFor(step, step.box, flow.peer);
      if (boxesOverlap(sure, box)) {
        const { inside, outside } = split(box, sure);
        // The rest meets this step again, where it may still be in doubt.
        pending.push(...outside.map((rest) => ({ box: rest, from: index, doubts })));
        box = inside;
        if (step.ref.action === 'goto_next') skippedLayer = step.layer;
        else decider = step;
      } else if (step.doubt && boxesOverlap(boxFor(step, step.doubt.box, flow.peer), box))
        doubts = [...doubts, step];
    }
    yield { box, step: decider, doubts };
  }
}

/** Whether a doubtful `goto_next` could have skipped the deciding rule. */
export function mayBeSkipped({ step, doubts }: Piece): boolean {
  return doubts.some((doubt) => doubt.ref.action === 'goto_next' && doubt.layer === step?.layer);
}

export type Outcome = 'allow' | 'deny' | 'unknown';

export function outcomeOf(piece: Piece, direction: Flow['direction']): Outcome {
  const action = piece.step?.ref.action ?? (direction === 'INGRESS' ? 'deny' : 'allow');
  const contested =
    mayBeSkipped(piece) ||
    piece.doubts.some(({ ref }) => ref.action !== action && ref.action !== 'goto_next');
  // Any other action hands the connection to an inspecting firewall.
  return !contested && (action === 'allow' || action === 'deny') ? action : 'unknown';
}
