import type * as z from 'zod';
import { canonicalExpression } from '@/lib/core/cel/canonical';
import { compact, type Sparse } from './compact';
import { type Unmodelled, unmodelledIn } from './unmodelled';
import { wirePolicy, wireRule, type wireSettings } from './wire-policy';

export const defaultRulePriority = 2147483647;

type WireRule = z.output<typeof wireRule>;

export interface ArmorRule extends Sparse<Omit<WireRule, 'priority' | 'action'>> {
  priority: number;
  action: string;
  /** Its expression is not CEL that we can read, and is compared as text. */
  unparsed?: boolean;
  unmodelled?: Unmodelled;
}

export interface ArmorPolicy {
  name: string;
  region: string;
  type: string;
  description: string;
  labels: Record<string, string>;
  settings: Sparse<z.output<typeof wireSettings>>;
  /** In order of evaluation, ending with the default rule. */
  rules: ArmorRule[];
  unmodelled?: Unmodelled;
  /** From Terraform's separate rule resources alone: its settings and other rules are unseen. */
  partial?: boolean;
}

function canonicalRule(read: WireRule, given: unknown): ArmorRule {
  const { priority, action, match, ...rule } = read;
  const { text, parsed } = match.expr.expression
    ? canonicalExpression(match.expr.expression)
    : { text: '', parsed: true };
  return {
    priority,
    action,
    ...compact({
      ...rule,
      match: { ...match, expr: { ...match.expr, expression: text } },
      unparsed: !parsed,
    }),
    ...unmodelledIn(given, read),
  };
}

export function parseArmorRule(body: unknown): ArmorRule {
  return canonicalRule(wireRule.parse(body), body);
}

/** In order, and with the rule that Google adds when none is the default. */
export function orderedRules(rules: ArmorRule[]): ArmorRule[] {
  const implied = {
    priority: defaultRulePriority,
    action: 'allow',
    match: { config: { srcIpRanges: ['*'] } },
  };
  const hasDefault = rules.some(({ priority }) => priority === defaultRulePriority);
  return [...rules, ...(hasDefault ? [] : [implied])].sort((a, b) => a.priority - b.priority);
}

export function parseArmorPolicy(body: unknown): ArmorPolicy {
  const read = wirePolicy.parse(body);
  const { name, region, type, description, labels, rules, ...settings } = read;
  const { rules: givenRules, ...given } = body as { rules: unknown[] };
  return {
    name,
    region,
    type,
    description,
    labels,
    settings: compact(settings),
    rules: orderedRules(rules.map((rule, index) => canonicalRule(rule, givenRules[index]))),
    ...unmodelledIn(given, read),
  };
}

function ruleWithoutExtras(rule: ArmorRule): ArmorRule {
  const exclusions = rule.preconfiguredWafConfig?.exclusions?.map((exclusion) =>
    compact({ ...exclusion, requestBodiesToExclude: undefined }),
  );
  return { ...rule, unmodelled: undefined, preconfiguredWafConfig: exclusions && { exclusions } };
}

/** Without unmodelled fields and body exclusions. */
export function withoutExtras(policy: ArmorPolicy): ArmorPolicy {
  return { ...policy, unmodelled: undefined, rules: policy.rules.map(ruleWithoutExtras) };
}

export function isDeny({ action }: { action: string }): boolean {
  return action.startsWith('deny');
}

/** What a rule does to a request that it matches. Any unmodelled field may bear on that. */
export function treatmentOf(rule: ArmorRule): object {
  const { action, rateLimitOptions, redirectOptions, headerAction, unmodelled } = rule;
  return { action, rateLimitOptions, redirectOptions, headerAction, unmodelled };
}

/** Which requests it matches, without the labels of its expression. */
export function matcherOf({ match, networkMatch, preconfiguredWafConfig }: ArmorRule): object {
  return compact({
    match: { ...match, expr: { expression: match?.expr?.expression } },
    networkMatch,
    preconfiguredWafConfig,
  });
}
