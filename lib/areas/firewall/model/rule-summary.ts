import * as z from 'zod';
import { lastSegment } from '@/lib/core/names';
import { type Severity, worstFirst } from '@/lib/core/severity';
import { listOf, plural } from '@/lib/util/words';
import type { RuleAnalysis } from './analysis';
import { isGkeManaged, peersOf } from './rule';

export const findingVerdicts = [
  'autopilot-tag-mismatch',
  'no-targets',
  'shadowed',
  'partial-node-coverage',
  'unused',
  'open-to-internet',
] as const;
export const ruleVerdicts = [
  ...findingVerdicts,
  'not-understood',
  'unknown',
  'disabled',
  'in-effect',
] as const;
export type RuleVerdict = (typeof ruleVerdicts)[number];

export const ruleSummarySchema = z.object({
  name: z.string(),
  network: z.string(),
  direction: z.string(),
  priority: z.number(),
  action: z.string(),
  traffic: z.array(z.string()),
  peers: z.array(z.string()),
  targets: z.array(z.string()).describe('Tags and service accounts; none means every instance'),
  targeting: z.enum(['matches', 'nothing', 'unknown']),
  reaches: z.string().describe('What it applies to, in words'),
  verdict: z.enum(ruleVerdicts).describe('The worst of its verdicts'),
  verdicts: z.array(z.enum(ruleVerdicts)).describe('Worst first'),
  notes: z.array(z.string()).describe('The reasons for the verdicts'),
  gkeManaged: z.boolean(),
  unmeasured: z.string().nullable().describe('Why Google counts no hits for it'),
  loggedSince: z.string().nullable(),
});
export type RuleSummary = z.output<typeof ruleSummarySchema>;

/** A rule's violations, by check id. */
export type RuleViolations = Map<string, { title: string; severity: Severity }>;

/** One verdict for each violation, or else the one that is given. */
export function verdictsOf(
  violations: RuleViolations,
  otherwise: RuleVerdict,
): Pick<RuleSummary, 'verdict' | 'verdicts'> {
  const failed = findingVerdicts.flatMap((verdict) => {
    const violation = violations.get(`firewall.${verdict}`);
    return violation ? { verdict, severity: violation.severity } : [];
  });
  const [verdict = otherwise, ...others] = worstFirst(failed).map((each) => each.verdict);
  return { verdict, verdicts: [verdict, ...others] };
}

function reachWords({ clause, targeting: { state, instances, aims } }: RuleAnalysis): string {
  if (!clause.targets.length) return 'every instance';
  const clusters = aims
    .filter(({ reached }) => reached.length)
    .map(({ cluster }) => `cluster ${cluster.body.name}`);
  const found = listOf([...clusters, ...(instances.length ? [plural(instances.length, 'VM')] : [])]);
  return state === 'unknown' ? 'unknown' : found || 'no visible target';
}

export function summarizeRule(
  analysis: RuleAnalysis,
  rulesFresh: boolean,
  violations: RuleViolations,
): RuleSummary {
  const { rule, clause, targeting, notUnderstood, usage } = analysis;
  const doubts = [
    ...(rulesFresh ? [] : ['the last poll could not read the rules']),
    ...targeting.reasons,
    ...(analysis.shadowers === 'unknown' ? ['whether it is shadowed could not be decided'] : []),
  ];
  const otherwise = notUnderstood.length
    ? 'not-understood'
    : doubts.length
      ? 'unknown'
      : rule.disabled
        ? 'disabled'
        : 'in-effect';
  const { name, direction, priority, action, traffic } = rule;
  return {
    name,
    network: lastSegment(rule.network),
    direction,
    priority,
    action,
    traffic,
    peers: peersOf(rule),
    targets: clause.targets,
    targeting: targeting.state,
    reaches: reachWords(analysis),
    ...verdictsOf(violations, otherwise),
    notes: [
      ...[...violations.values()].map(({ title }) => title),
      ...notUnderstood.map((part) => `cannot evaluate ${part}`),
      ...doubts,
    ],
    gkeManaged: isGkeManaged(rule),
    unmeasured: analysis.unmeasured ?? null,
    loggedSince: usage?.loggedSince ? new Date(usage.loggedSince).toISOString() : null,
  };
}
