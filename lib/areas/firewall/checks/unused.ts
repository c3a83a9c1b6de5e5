import type { Check } from '@/lib/core/check';
import type { NetworkAnalysis } from '@/lib/areas/firewall/model/analysis';
import { hostOf } from '@/lib/areas/firewall/model/attached-policy';
import type { Measurement } from '@/lib/areas/firewall/model/usage';
import { isGkeManaged } from '@/lib/areas/firewall/model/rule';
import { refWords } from '@/lib/areas/firewall/model/clauses';
import { disablingSteps } from './rule-steps';
import { missedAutopilots } from '@/lib/areas/firewall/model/targeting';
import { day } from '@/lib/util/time';
import { listOf, plural } from '@/lib/util/words';
import { everyRule, asPreexisting } from './each-policy-rule';
import type { RuleEvidence, RuleVerdict } from './each-rule';
import { networkFacts } from './network-facts';

interface Evidence extends RuleEvidence {
  loggedSince: string;
  lastHit: string | null;
  /** Protocols of the rule for which Google counts nothing. */
  uncounted: string[];
  gkeManaged: boolean;
  /** In how many a hierarchical rule was measured. */
  projects?: number;
}

const quietPeriod = 30 * day;

function dateOf(time: number): string {
  return new Date(time).toISOString().slice(0, 10);
}

function judge(
  { name, action, traffic }: { name: string; action: string; traffic: string[] },
  { usage, doubtful }: Measurement,
  { hitsFresh, now }: { hitsFresh: boolean; now: number },
  more: Pick<Evidence, 'gkeManaged' | 'projects'>,
): RuleVerdict<Evidence> {
  if (action !== 'allow') return undefined;
  if (!usage) return doubtful ? 'unknown' : undefined;
  if ((usage.restartedAt ?? 0) > now - quietPeriod) return undefined;
  // A hit is known only to the day, so it counts until the end of that day is 30 days past.
  if (usage.lastHit && usage.lastHit + day > now - quietPeriod) return undefined;
  // A gap in what we saw does not show that the rule is used.
  if (!hitsFresh || !usage.loggedSince || usage.loggedSince > now - quietPeriod) return 'unknown';
  return {
    title: `${name} has had no hit for 30 days`,
    evidence: {
      loggedSince: dateOf(usage.loggedSince),
      lastHit: usage.lastHit ? dateOf(usage.lastHit) : null,
      uncounted: traffic.filter((entry) => !/^(tcp|udp)/.test(entry)),
      ...more,
    },
  };
}

export const unused: Check<NetworkAnalysis, Evidence> = {
  id: 'firewall.unused',
  expects: 'An allow rule that has been logged for 30 days had a hit in them',
  risk: 'The rule keeps a path open that nothing seems to use.',
  remedy: () => 'Retire firewall rules that had no hit in 30 days',
  severity: 'low',
  facts: networkFacts,
  inputs: ['firewall-rule', 'firewall-hits', 'audit-log', 'services'],

  ...everyRule<Evidence>({
    // Without a hit, it has only ceased to be measured, or its 30 days have begun again.
    ending: ({ rule, usage }) => (rule.action !== 'allow' || usage?.hasHits ? 'fixed' : 'superseded'),
    vpc(analysis, { facts: { hitsFresh, now } }) {
      const { rule } = analysis;
      // A rule that misses its cluster is quiet for that reason, and needs mending rather than disabling.
      if (missedAutopilots(analysis).length) return undefined;
      return judge(rule, analysis, { hitsFresh, now }, { gkeManaged: isGkeManaged(rule) });
    },
    policy(analysis, policy) {
      const { now, under } = policy;
      const { rule, clause, gaps, attachments } = analysis;
      const projects = under ? new Set(attachments.map(hostOf)).size : undefined;
      const named = { name: refWords(clause.ref), action: rule.action, traffic: rule.traffic };
      const verdict = judge(
        named,
        analysis,
        { hitsFresh: !gaps?.length, now },
        { gkeManaged: false, projects },
      );
      return asPreexisting<Evidence>(verdict, policy, day);
    },
  }),

  explain: ({ loggedSince, lastHit, uncounted, gkeManaged, projects }) => [
    `Its logging is known to have been on since ${loggedSince}.`,
    lastHit ? `Its last hit was on ${lastHit}.` : 'No hit is on record.',
    ...(projects
      ? [`It was measured in every project that it applies to: ${plural(projects, 'project')}.`]
      : []),
    ...(uncounted.length
      ? [`Google counts only TCP and UDP, so its other traffic (${listOf(uncounted)}) is unmeasured.`]
      : []),
    ...(gkeManaged ? ['GKE manages this rule, and may undo an edit.'] : []),
  ],

  fix: (evidence) => ({
    summary: 'Disable the rule first, and wait.',
    notes: [
      'Quarterly jobs and failover paths can be quiet for longer than 30 days. Disabling is undone at once.',
    ],
    steps: disablingSteps(evidence),
  }),
};
