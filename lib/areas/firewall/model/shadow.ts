import { allIpv4 } from '@/lib/core/net/addresses';
import { boxesOverlap, decide, type Flow, mayBeSkipped } from './evaluate';
import { likeliestTargets, positionOf } from './order';
import { isDefaultRule } from './policy-rule';
import { inVpcOrder, refWords, type Clause } from './clauses';

/** Keeps one tangled rule from holding up a poll. */
const mostPieces = 20_000;

/**
 * All that a rule matches at an instance with these identities. A source tag stands for any IPv4
 * address, since an instance with that tag could be anywhere.
 */
export function flowsOf({ direction, box, peerIdentities }: Clause, target: string[]): Flow[] {
  return [
    { direction, target, peer: [], box },
    ...peerIdentities.map((identity): Flow => ({
      direction,
      target,
      peer: [identity],
      box: [[allIpv4], box[1], box[2]],
    })),
  ];
}

/** For a later rule of the same policy, a `goto_next` is as final as any other action. */
function asFinal(clause: Clause): Clause {
  return { ...clause, ref: { ...clause.ref, action: 'skip' } };
}

/**
 * The earlier rules that together decide all that this rule matches, or none if any of it gets
 * through. It holds for every instance that the rule could ever apply to, not only today's.
 */
export function shadowersOf(rule: Clause, clauses: Clause[]): Clause[] | 'unknown' {
  const position = positionOf(rule, clauses);
  const before = clauses
    .slice(0, position)
    .filter(({ ref }) => rule.id || ref.policy !== null || inVpcOrder(ref, rule.ref) < 0);
  const earlier = before.map((clause) =>
    clause.ref.action === 'goto_next' && clause.layer === clauses[position]?.layer ? asFinal(clause) : clause,
  );
  // An address group may hold any address, where a country or a threat list does not.
  const mayCover = ({ doubt }: Clause): boolean =>
    !doubt?.understood || (Boolean(rule.id) && doubt.hidden.some((part) => part.startsWith('address group')));
  const shadowers = new Set<Clause>();
  let pieces = 0;
  let doubted = false;
  for (const flow of likeliestTargets(rule, earlier).flatMap((target) => flowsOf(rule, target))) {
    for (const piece of decide(earlier, flow)) {
      if (piece.clause && !mayBeSkipped(piece)) shadowers.add(piece.clause);
      else if (piece.doubts.some(mayCover)) doubted = true;
      else return [];
      if (++pieces > mostPieces) return 'unknown';
    }
  }
  return doubted ? 'unknown' : before.filter((_, index) => shadowers.has(earlier[index] as Clause));
}

/** Whether earlier rules could cover a rule that is in doubt, though they leave some of what it may match. */
function mayBeCovered(rule: Clause, clauses: Clause[]): boolean {
  const { doubt, direction } = rule;
  // A country, a name or a threat list stands for addresses all over the internet.
  if (!doubt || doubt.hidden.every((part) => /^(country|FQDN|threat list) /.test(part))) return false;
  const isMet = clauses
    .slice(0, positionOf(rule, clauses))
    .some(
      (clause) =>
        clause.direction === direction &&
        !isDefaultRule(clause.ref) &&
        boxesOverlap(clause.doubt?.box ?? clause.box, doubt.box),
    );
  return isMet && (rule.box.some(({ length }) => !length) || shadowersOf(rule, clauses).length > 0);
}

/** The same for a policy's rule, in every order that holds it. One that is in doubt counts with all that it may match. */
export function shadowersInAll(rule: Clause, orders: Clause[][]): Clause[] | 'unknown' {
  const widest = rule.doubt ? { ...rule, box: rule.doubt.box } : rule;
  const proofs: Clause[] = [];
  let doubted = false;
  for (const clauses of orders.filter((each) => positionOf(rule, each) >= 0)) {
    const shadowers = shadowersOf(widest, clauses);
    if (shadowers === 'unknown' || (!shadowers.length && mayBeCovered(rule, clauses))) doubted = true;
    else if (shadowers.length) proofs.push(...shadowers);
    else return [];
  }
  return doubted ? 'unknown' : [...new Map(proofs.map((clause) => [refWords(clause.ref), clause])).values()];
}
