import { fieldEffects, setEffect, valueEffect, when } from '@/lib/core/effects';
import { type Effect, type Model, readOnDemand } from '@/lib/core/model';
import { lastSegment, locationPath } from '@/lib/core/names';
import { addressSet, allAddresses } from '@/lib/core/net/addresses';
import { trafficSet } from '@/lib/core/net/traffic';
import type { Severity } from '@/lib/core/severity';
import { same } from '@/lib/util/same';
import { groupBy, sortedSet, without } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';
import { admissionSeverity } from './admission';
import {
  type EffectivePolicies,
  type FirewallPolicy,
  isHierarchical,
  parseEffectivePolicies,
} from './policy';
import { hierarchicalPolicies } from './policy-names';
import { policyPeersOf, type PolicyRule } from './policy-rule';

function ruleWords(rule: PolicyRule): string {
  const preposition = rule.direction === 'INGRESS' ? 'from' : 'to';
  return `${rule.action} ${listOf(rule.traffic)} ${preposition} ${listOf(policyPeersOf(rule))}`;
}

/** What bears on traffic, each thing once: the details say more than their summaries. */
function comparedFields(rule: PolicyRule, other: PolicyRule): object {
  const { details, unmodelled, disabled, hiddenPeers, hiddenLimits, ...fields } = rule;
  const summaries = same(details, other.details) && { disabled, hiddenPeers, hiddenLimits };
  return { ...unmodelled, ...fields, ...summaries, ...details, ruleName: undefined, description: undefined };
}

/** Never critical, since only the estate can tell what the rule reaches. */
function allowSeverity({ direction, sourceRanges, hiddenPeers, traffic, disabled }: PolicyRule): Severity {
  if (disabled || direction === 'EGRESS') return 'medium';
  const mayHoldStrangers = hiddenPeers.some((peer) => !peer.startsWith('secure tag '));
  const peers =
    mayHoldStrangers || (!sourceRanges.length && !hiddenPeers.length)
      ? allAddresses
      : addressSet(sourceRanges);
  return admissionSeverity(peers, trafficSet(traffic)) === 'medium' ? 'medium' : 'high';
}

/** What a newly attached policy denies turns on the network's other rules, and is weighed apart. */
function attachmentEffects(before: FirewallPolicy[], after: FirewallPolicy[]): Effect[] {
  const names = (policies: FirewallPolicy[]): string[] => policies.map(({ name }) => name);
  if (without(names(before), names(after)).length)
    return setEffect('policy', names(before), names(after), 'high');
  return after
    .filter(({ name }) => !names(before).includes(name))
    .map(({ name, rules }) => {
      const open = rules.find((rule) => rule.action === 'allow' && allowSeverity(rule) === 'high');
      return open
        ? { severity: 'high', text: `policy ${name} added, with rule ${open.priority} (${ruleWords(open)})` }
        : { severity: 'medium', text: `policy ${name} added` };
    });
}

function ruleEffects(before: PolicyRule | undefined, after: PolicyRule | undefined): Effect[] {
  if (before && after) {
    const opened = before.action !== after.action && after.action === 'allow';
    return [
      ...fieldEffects(
        comparedFields(before, after),
        comparedFields(after, before),
        opened ? 'high' : 'medium',
      ),
      ...valueEffect('name', before.details?.ruleName, after.details?.ruleName, 'info'),
      ...when(before.details?.description !== after.details?.description, 'info', 'description edited'),
    ];
  }
  if (after)
    return [
      {
        severity: after.action === 'allow' ? allowSeverity(after) : 'low',
        text: `added (${ruleWords(after)})`,
      },
    ];
  return before
    ? [{ severity: before.action === 'deny' ? 'high' : 'low', text: `removed (${ruleWords(before)})` }]
    : [];
}

function prefixed(prefix: string, effects: Effect[]): Effect[] {
  return effects.map((effect) => ({ ...effect, text: `${prefix} ${effect.text}` }));
}

function rulesEffects(what: string, before: PolicyRule[], after: PolicyRule[]): Effect[] {
  const [from, to] = [before, after].map((rules) => groupBy(rules, ({ priority }) => priority));
  return [...new Set([...before, ...after].map(({ priority }) => priority))].flatMap((priority) =>
    prefixed(`${what} ${priority}`, ruleEffects(from?.get(priority)?.[0], to?.get(priority)?.[0])),
  );
}

function policyEffects(before: FirewallPolicy, after: FirewallPolicy): Effect[] {
  return prefixed(after.name, [
    ...valueEffect('id', lastSegment(before.resource ?? ''), lastSegment(after.resource ?? ''), 'low'),
    ...valueEffect('type', before.type, after.type, 'high'),
    ...valueEffect('priority', before.priority, after.priority, 'medium'),
    ...fieldEffects(before.unmodelled, after.unmodelled, 'medium'),
    ...rulesEffects('rule', before.rules, after.rules),
    ...rulesEffects('mirroring rule', before.mirroringRules ?? [], after.mirroringRules ?? []),
  ]);
}

function updated(before: EffectivePolicies, after: EffectivePolicies): Effect[] {
  const effects = [
    ...attachmentEffects(before.policies, after.policies),
    ...after.policies.flatMap((policy) => {
      // An organization's policy and a network's may share a name.
      const namesakes = before.policies.filter(({ name }) => name === policy.name);
      const earlier = namesakes.find(({ type }) => type === policy.type) ?? namesakes[0];
      return earlier ? policyEffects(earlier, policy) : [];
    }),
    ...when(
      before.beforeVpcRules !== after.beforeVpcRules,
      'high',
      `network policies now come ${after.beforeVpcRules ? 'before' : 'after'} VPC rules`,
    ),
  ];
  return effects.length
    ? effects
    : when(!same(before, after), 'medium', 'the order of policies or rules changed');
}

function withoutDetails(effective: EffectivePolicies): EffectivePolicies {
  const policies = effective.policies.map(({ name, type, rules }) => ({
    name,
    type,
    rules: rules.map((rule) => ({ ...rule, details: undefined, unmodelled: undefined })),
  }));
  return { ...effective, policies };
}

function withoutResources(effective: EffectivePolicies): EffectivePolicies {
  return { ...effective, policies: effective.policies.map((policy) => ({ ...policy, resource: undefined })) };
}

function resourcesOf(policies: FirewallPolicy[]): string[] {
  return sortedSet(policies.flatMap(({ resource }) => resource ?? []));
}

function editedPolicies(before: EffectivePolicies, after: EffectivePolicies): string[] {
  const onlyIn = (these: EffectivePolicies, those: EffectivePolicies): FirewallPolicy[] =>
    these.policies.filter((policy) => !those.policies.some((other) => same(policy, other)));
  return resourcesOf([...onlyIn(before, after), ...onlyIn(after, before)]);
}

export const firewallPolicyModel: Model<EffectivePolicies> = {
  ...readOnDemand,
  parse: parseEffectivePolicies,
  path: ({ network, region }) => `${locationPath(region)}/networks/${network}`,
  label: ({ network, region }) => `Firewall policies on ${network}${region && ` in ${region}`}`,
  updated,
  references: ({ policies }) => [
    ...resourcesOf(policies),
    ...(policies.some(isHierarchical) ? [hierarchicalPolicies] : []),
  ],
  subjects: editedPolicies,
  additions: [{ without: withoutDetails }, { without: withoutResources }],
};
