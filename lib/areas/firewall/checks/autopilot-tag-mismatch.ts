import type { Check } from '@/lib/core/check';
import type { NetworkAnalysis, RuleAnalysis } from '@/lib/areas/firewall/model/analysis';
import { valuesOf } from '@/lib/areas/firewall/model/cluster-nodes';
import { decide } from '@/lib/areas/firewall/model/evaluate';
import { flowsOf } from '@/lib/areas/firewall/model/shadow';
import { refWords, type RuleRef } from '@/lib/areas/firewall/model/clauses';
import { remedyFor, remedyNotes, remedySteps, type TagRemedy } from '@/lib/areas/firewall/model/tag-remedy';
import { type Aim, mayBeAutomaticTag, missedAutopilots } from '@/lib/areas/firewall/model/targeting';
import { regionOf } from '@/lib/core/names';
import { listOf } from '@/lib/util/words';
import { eachRule, type RuleEvidence } from './each-rule';
import { networkFacts } from './network-facts';
import { ofVpcRule } from './rule-endings';

interface Mismatch extends TagRemedy {
  nodeTags: string[];
  automaticTag: string | null;
  /** Who decides the rule's traffic as things stand. Null is the implied rule. */
  instead: (RuleRef | null)[];
}

interface Evidence extends RuleEvidence {
  direction: string;
  mismatches: Mismatch[];
}

function describeMismatch({ clause, network }: RuleAnalysis, aim: Aim, unmet: Aim[]): Mismatch {
  const identities = aim.missed.flatMap(valuesOf);
  const clauses = network.clausesIn(regionOf(aim.cluster.body.location));
  const deciders = new Set(
    flowsOf(clause, identities).flatMap((flow) => [...decide(clauses, flow)].map((piece) => piece.clause)),
  );
  return {
    ...remedyFor(aim, network, unmet),
    nodeTags: identities.filter((identity) => !identity.includes('@')),
    automaticTag: aim.cluster.automaticTag ?? null,
    instead: [...clauses, undefined]
      .filter((candidate) => deciders.has(candidate))
      .map((decider) => decider?.ref ?? null),
  };
}

function insteadSentences({ instead }: Mismatch, direction: string): string[] {
  const share = instead.length > 1 ? 'some of this traffic' : 'this traffic';
  return instead.slice(0, 5).map((ref) => {
    const allows = ref ? ref.action === 'allow' : direction === 'EGRESS';
    return `${ref ? refWords(ref) : 'The implied rule'} is ${allows ? 'passing' : 'stopping'} ${share} instead.`;
  });
}

export const autopilotTagMismatch: Check<NetworkAnalysis, Evidence> = {
  id: 'firewall.autopilot-tag-mismatch',
  expects: 'A rule that aims at an Autopilot cluster uses a tag that its nodes carry',
  risk: 'The rule does nothing for the cluster, and some other rule decides its traffic.',
  remedy: () => 'Aim firewall rules at a tag that the Autopilot nodes carry',
  severity: 'high',
  facts: networkFacts,
  inputs: ['firewall-rule', 'firewall-policy', 'cluster'],

  evaluate: eachRule<Evidence>((analysis, { unmet }) => {
    const aims = missedAutopilots(analysis);
    const proven = aims.filter((aim) => aim.cluster.fresh && !mayBeAutomaticTag(aim));
    if (!proven[0]) return aims.length ? 'unknown' : undefined;
    return {
      title: `${analysis.rule.name} targets ${listOf(proven[0].tags)}, which the nodes of ${proven[0].cluster.body.name} do not carry`,
      evidence: {
        direction: analysis.rule.direction,
        mismatches: proven.map((aim) => describeMismatch(analysis, aim, unmet)),
      },
    };
  }),

  // With its cluster deleted, the rule still reaches nothing.
  resolution: ofVpcRule(({ targeting }) => (targeting.state === 'matches' ? 'fixed' : 'superseded')),

  explain: ({ direction, mismatches }) =>
    mismatches.flatMap((mismatch) => [
      `This rule targets ${mismatch.tag}; the nodes of ${mismatch.cluster.name} carry ${listOf(mismatch.nodeTags) || 'no such tag'}.`,
      ...insteadSentences(mismatch, direction),
    ]),

  fix: ({ mismatches }) => ({
    summary: `Add ${listOf(mismatches.map(({ tag, cluster }) => `${tag} to the auto-provisioning network tags of ${cluster.name}`))}.`,
    notes: mismatches.flatMap((mismatch) => [
      ...remedyNotes(mismatch),
      ...(mismatch.automaticTag
        ? [`Or point this rule alone at ${mismatch.automaticTag}, which changes if the cluster is recreated.`]
        : []),
    ]),
    steps: mismatches.flatMap(remedySteps),
  }),
};
