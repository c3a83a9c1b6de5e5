import { valuesOf } from '@/lib/areas/firewall/model/cluster-nodes';
import type { Check } from '@/lib/core/check';
import type { NetworkAnalysis } from '@/lib/areas/firewall/model/analysis';
import { whyUnmeasured } from '@/lib/areas/firewall/model/needs';
import { isGkeManaged } from '@/lib/areas/firewall/model/rule';
import { isSymbol } from '@/lib/core/symbols';
import { disablingSteps, loggingSteps } from './rule-steps';
import { type Aim, missedAutopilots } from '@/lib/areas/firewall/model/targeting';
import { lastSegment } from '@/lib/core/names';
import { listOf } from '@/lib/util/words';
import { eachRule, type RuleEvidence } from './each-rule';
import { networkFacts } from './network-facts';
import { ofVpcRule } from './rule-endings';

interface Evidence extends RuleEvidence {
  action: string;
  network: string;
  targets: string[];
  logging: boolean;
  gkeManaged: boolean;
  egress?: boolean;
  /** The cluster that its tag is meant for. */
  missed?: string;
  nearMisses: { cluster: string; automaticTag: string | null }[];
}

/** Its tag can only be meant for a cluster, whose nodes are known not to carry it. */
function isMisaimed({ cluster: { fresh, body, pools }, tags }: Aim): boolean {
  const isKnown = fresh && body.nodePools.length > 0 && !pools.flatMap(valuesOf).some(isSymbol);
  return isKnown && tags.some((tag) => tag === `gke-${body.name}` || tag === `gke-${body.name}-node`);
}

export const noTargets: Check<NetworkAnalysis, Evidence> = {
  id: 'firewall.no-targets',
  expects: "Some visible VM or cluster matches a rule's targets",
  risk: 'The rule may not be doing its job, and it will apply to whatever takes the tag next.',
  remedy: () => 'Retarget or delete firewall rules that match nothing',
  severity: 'low',
  facts: networkFacts,
  inputs: ['firewall-rule', 'instance', 'cluster', 'shared-vpc'],

  evaluate: eachRule<Evidence>((analysis, { facts: { hitsFresh } }) => {
    const { rule, clause, targeting, usage } = analysis;
    // No later read could settle a connector's rule, and serverless traffic stops without it.
    if (targeting.connectors) return undefined;
    if (targeting.state === 'matches' || missedAutopilots(analysis).length || usage?.hasHits)
      return undefined;
    if (targeting.state === 'unknown' || (!whyUnmeasured(rule) && !hitsFresh)) return 'unknown';
    const missed = isGkeManaged(rule) ? undefined : targeting.aims.find(isMisaimed);
    return {
      title: missed
        ? `${rule.name} targets ${listOf(missed.tags)}, which the nodes of ${missed.cluster.body.name} do not carry`
        : `${rule.name} has no visible target`,
      ...(missed && { severity: 'medium' }),
      evidence: {
        ...{ action: rule.action, network: lastSegment(rule.network), targets: clause.targets },
        ...{ logging: rule.logging !== 'off', gkeManaged: isGkeManaged(rule) },
        ...(rule.direction === 'EGRESS' && { egress: true }),
        ...(missed && { missed: missed.cluster.body.name }),
        nearMisses: targeting.aims.map(({ cluster }) => ({
          cluster: cluster.body.name,
          automaticTag: cluster.automaticTag ?? null,
        })),
      },
    };
  }),

  resolution: ofVpcRule(({ targeting, usage }) =>
    targeting.state === 'matches' || usage?.hasHits ? 'fixed' : 'superseded',
  ),

  explain: ({ network, targets, nearMisses, gkeManaged, missed }) => [
    `No VM or cluster that Plumbline can see on the network ${network} has ${listOf(targets)}.`,
    ...nearMisses.map(
      ({ cluster, automaticTag }) =>
        `The cluster ${cluster} has a like name, but its nodes carry ${automaticTag ?? 'another tag'}.`,
    ),
    ...(gkeManaged
      ? ['GKE manages this rule, so it may be left from an earlier cluster or load balancer.']
      : []),
    ...(missed
      ? []
      : [
          'The tag may still serve instance groups scaled to zero, batch workers or Cloud Run, which Plumbline cannot see.',
        ]),
  ],

  fix: (evidence) => {
    const logging = evidence.logging ? [] : loggingSteps(evidence);
    if (evidence.missed) {
      return {
        summary: `Add the rule's tag to the node pools of ${evidence.missed}, or target a tag that they carry.`,
        notes: [],
        steps: [],
      };
    }
    if (evidence.action === 'deny') {
      return {
        summary: 'Check that the machines which this rule should protect carry its target.',
        notes: [],
        steps: logging,
      };
    }
    if (evidence.egress) {
      return {
        summary:
          'Check that no Cloud Run service or job has this target. Then disable the rule first, and wait.',
        notes: ["Cloud Run's direct egress is not logged, so hits cannot show that it uses the rule."],
        steps: disablingSteps(evidence),
      };
    }
    return {
      summary: evidence.logging
        ? 'Disable the rule first, and wait.'
        : 'Turn on logging to see whether it is used, or disable it first, and wait.',
      notes: ['Disabling is undone at once. Firewall logs are billed.'],
      steps: [...logging, ...disablingSteps(evidence)],
    };
  },
};
