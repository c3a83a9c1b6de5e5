import * as z from 'zod';
import { lastSegment } from '@/lib/core/names';
import { listOf, plural } from '@/lib/util/words';
import type { PolicyAnalysis, PolicyRuleAnalysis } from './policy-analysis';
import { isDefaultRule, policyPeersOf, type PolicyRule } from './policy-rule';
import { ruleSummarySchema, type RuleViolations, verdictsOf } from './rule-summary';

export const policyRuleSummarySchema = ruleSummarySchema
  .omit({ network: true, targeting: true, gkeManaged: true })
  .extend({
    name: z.string().describe('May be empty in a policy, whose rules go by their priorities'),
    resource: z.string(),
    targets: z
      .array(z.string())
      .describe('Service accounts, secure tags and networks; none means every instance'),
    isDefault: z.boolean().describe('One of the rules with which Google ends every policy'),
  });
type PolicyRuleSummary = z.output<typeof policyRuleSummarySchema>;

export const policyLabelSchema = z.object({
  resource: z.string(),
  name: z.string(),
  type: z.string().describe('HIERARCHY, NETWORK or NETWORK_REGIONAL'),
  under: z
    .string()
    .nullable()
    .describe('Of a hierarchical policy: the lowest folder or organization that holds all its projects'),
  doubt: z.string().nullable().describe('Why it may not be what is in force'),
});

export interface PolicySummary extends z.output<typeof policyLabelSchema> {
  networks: string[];
  /** `key` is that of its findings. With `gaps`, a count of zero means nothing. */
  rules: (PolicyRuleSummary & { key: string; gaps: string | null })[];
}

/** What can be said of a rule from itself alone. */
export function describePolicyRule(rule: PolicyRule, resource: string): PolicyRuleSummary {
  const { direction, priority, action, traffic, details } = rule;
  return {
    name: String(details?.ruleName ?? details?.description ?? ''),
    resource,
    direction,
    priority,
    action,
    traffic,
    peers: policyPeersOf(rule),
    targets: [
      ...rule.targetServiceAccounts,
      ...rule.hiddenLimits,
      ...rule.targetNetworks.map((network) => `network ${lastSegment(network)}`),
    ],
    reaches: 'every instance',
    ...verdictsOf(new Map(), rule.disabled ? 'disabled' : 'in-effect'),
    notes: [],
    unmeasured: null,
    loggedSince: null,
    isDefault: isDefaultRule(rule),
  };
}

function doubtsOf(
  { rule, clause, shadowers, attachments }: PolicyRuleAnalysis,
  { policy }: PolicyAnalysis,
): string[] {
  if (policy.doubt) return [policy.doubt];
  if (rule.details?.targetType) return ['it is for load balancers, whose traffic is not judged'];
  if (rule.disabled) return [];
  if (clause.doubt) return [clause.doubt.reason];
  if (!attachments.length) return ['no network that it targets could be seen'];
  return shadowers === 'unknown' ? ['whether it is shadowed could not be decided'] : [];
}

export function summarizePolicy(
  analysis: PolicyAnalysis,
  violationsOf: (resource: string) => RuleViolations,
): PolicySummary {
  const { resource, name, type, doubt = null, attachments } = analysis.policy;
  const rules = analysis.rules.map((each): PolicySummary['rules'][number] => {
    const [described, violations] = [
      describePolicyRule(each.rule, each.resource),
      violationsOf(each.resource),
    ];
    const doubts = doubtsOf(each, analysis);
    const since = each.usage?.loggedSince;
    return {
      key: each.key,
      ...described,
      reaches: `${described.targets.length ? '' : 'every instance '}on ${plural(each.attachments.length, 'network')}`,
      ...verdictsOf(violations, doubts.length ? 'unknown' : described.verdict),
      notes: [...[...violations.values()].map(({ title }) => title), ...doubts],
      unmeasured: each.unmeasured ?? null,
      gaps: listOf(each.gaps ?? [], 2) || null,
      loggedSince: since ? new Date(since).toISOString() : null,
    };
  });
  const networks = attachments.map(({ network }) => network).sort();
  return { resource, name, type, under: analysis.under ?? null, doubt, networks, rules };
}
