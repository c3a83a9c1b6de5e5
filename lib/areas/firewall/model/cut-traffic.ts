import { decide } from './evaluate';
import { isInternet } from './internet';
import type { Network } from './network';
import { likeliestTargets } from './order';
import { flowsOf } from './shadow';
import { refWords, type Clause } from './clauses';

/** What a policy denies of the traffic that a network's other rules allow, in words. */
export function trafficCutBy(policy: string, network: Network, region: string): string[] {
  const clauses = network.clausesIn(region);
  const isDenial = (clause?: Clause): boolean =>
    clause?.ref.policy === policy && clause.ref.action === 'deny';
  const denials = clauses.filter(isDenial);
  if (!denials.length) return [];
  const isCut = (allow: Clause): boolean =>
    [allow, ...denials]
      .flatMap((clause) => likeliestTargets(clause, clauses))
      .flatMap((target) => flowsOf(allow, [...allow.targets, ...target]))
      .some((flow) => [...decide(clauses, flow)].some(({ clause }) => isDenial(clause)));
  const cut = clauses.filter(
    (clause) => clause.ref.action === 'allow' && clause.ref.policy !== policy && isCut(clause),
  );
  // The implied rule allows all egress, so only a denial of most of it is sure to cut some.
  const cutsEgress = denials.some(({ direction, box }) => direction === 'EGRESS' && isInternet(box[0]));
  return [...cut.map(({ ref }) => refWords(ref)), ...(cutsEgress ? ['the implied egress rule'] : [])];
}
