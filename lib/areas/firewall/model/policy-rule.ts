import * as z from 'zod';
import { canonicalRanges } from '@/lib/core/net/addresses';
import { canonicalTraffic } from '@/lib/core/net/traffic';
import { sortedSet } from '@/lib/util/sets';
import { type Unmodelled, unmodelledIn } from '@/lib/core/unmodelled';
import * as wire from '@/lib/core/wire';
import { ignoredFields } from './ignored-fields';

const ranges = wire.list(z.string()).transform(canonicalRanges);
const secureTags = wire.list(z.object({ name: wire.text, state: wire.text }));
const links = wire.list(wire.link).transform(sortedSet);
const networkContext = wire.text.transform((context) =>
  context && context !== 'UNSPECIFIED' ? [context] : [],
);

const wireRule = z.object({
  priority: wire.integer,
  action: wire.name,
  direction: wire.withDefault(z.enum(['INGRESS', 'EGRESS']), 'INGRESS'),
  disabled: wire.flag,
  ruleName: wire.text,
  description: wire.text,
  enableLogging: wire.flag,
  securityProfileGroup: wire.text,
  tlsInspect: wire.flag,
  targetType: wire.text.transform((type) => (type === 'INSTANCES' ? '' : type)),
  targetResources: links,
  targetForwardingRules: links,
  targetServiceAccounts: wire.emailSet,
  targetSecureTags: secureTags,
  match: wire.block({
    layer4Configs: wire.list(z.object({ ipProtocol: wire.name, ports: wire.list(z.string()) })),
    srcIpRanges: ranges,
    destIpRanges: ranges,
    srcSecureTags: secureTags,
    srcNetworks: links,
    srcAddressGroups: wire.textSet,
    destAddressGroups: wire.textSet,
    srcFqdns: wire.textSet,
    destFqdns: wire.textSet,
    srcRegionCodes: wire.textSet,
    destRegionCodes: wire.textSet,
    srcThreatIntelligences: wire.textSet,
    destThreatIntelligences: wire.textSet,
    srcNetworkContext: networkContext,
    destNetworkContext: networkContext,
    srcNetworkType: networkContext,
    destNetworkType: networkContext,
  }),
});

export interface PolicyRule {
  priority: number;
  action: string;
  direction: 'INGRESS' | 'EGRESS';
  /** Also true of a rule that can apply to no VM. */
  disabled: boolean;
  traffic: string[];
  sourceRanges: string[];
  destinationRanges: string[];
  targetNetworks: string[];
  targetServiceAccounts: string[];
  /** Further peers that it matches, whose addresses only Google knows. */
  hiddenPeers: string[];
  /** Conditions that narrow it, which only Google can test. */
  hiddenLimits: string[];
  /** Google's other fields that are set, as it names them. `disabled` and the hidden parts only sum these up. */
  details?: Record<string, unknown>;
  unmodelled?: Unmodelled;
}

function described(groups: Record<string, string[]>): string[] {
  return sortedSet(Object.entries(groups).flatMap(([what, names]) => names.map((name) => `${what} ${name}`)));
}

function tagWords(tags: z.output<typeof secureTags>): string[] {
  return sortedSet(tags.map(({ name, state }) => (state === 'INEFFECTIVE' ? `${name} (ineffective)` : name)));
}

function setFields(fields: Record<string, string | boolean | string[]>): PolicyRule['details'] {
  const set = Object.entries(fields).filter(([, value]) => (Array.isArray(value) ? value.length : value));
  return set.length ? Object.fromEntries(set) : undefined;
}

export function parsePolicyRule(body: unknown): PolicyRule {
  const read = wireRule.parse(body);
  const { priority, action, direction, targetResources, targetServiceAccounts, match, ...settings } = read;
  const { layer4Configs, srcIpRanges, destIpRanges, ...conditions } = match;
  const { disabled, targetType, targetSecureTags } = settings;
  const effectiveTags = targetSecureTags
    .filter(({ state }) => state !== 'INEFFECTIVE')
    .map(({ name }) => name);
  const protocols = layer4Configs.map(({ ipProtocol, ports }) => ({ protocol: ipProtocol, ports }));
  const isForLoadBalancers = targetType === 'INTERNAL_MANAGED_LB';
  const { unmodelled } = unmodelledIn(body, read, ignoredFields);
  return {
    priority,
    action,
    direction,
    disabled: disabled || isForLoadBalancers || (targetSecureTags.length > 0 && !effectiveTags.length),
    traffic: protocols.length ? canonicalTraffic(protocols) : ['all'],
    sourceRanges: srcIpRanges,
    destinationRanges: destIpRanges,
    targetNetworks: targetResources,
    targetServiceAccounts,
    hiddenPeers: described({
      'secure tag': match.srcSecureTags.map(({ name }) => name),
      'address group': [...match.srcAddressGroups, ...match.destAddressGroups],
      FQDN: [...match.srcFqdns, ...match.destFqdns],
      country: [...match.srcRegionCodes, ...match.destRegionCodes],
      'threat list': [...match.srcThreatIntelligences, ...match.destThreatIntelligences],
    }),
    hiddenLimits: described({
      'target secure tag': effectiveTags,
      'source network': match.srcNetworks,
      'network context': [
        match.srcNetworkContext,
        match.destNetworkContext,
        match.srcNetworkType,
        match.destNetworkType,
      ].flat(),
    }),
    details: setFields({
      ...settings,
      ...conditions,
      targetSecureTags: tagWords(targetSecureTags),
      srcSecureTags: tagWords(match.srcSecureTags),
    }),
    unmodelled: targetType && !isForLoadBalancers ? { ...unmodelled, targetType } : unmodelled,
  };
}

/** The far end in words. */
export function policyPeersOf({
  direction,
  sourceRanges,
  destinationRanges,
  hiddenPeers,
}: PolicyRule): string[] {
  return [...(direction === 'INGRESS' ? sourceRanges : destinationRanges), ...hiddenPeers];
}

/** Google ends every policy with rules that pass all traffic on, and nobody can remove them. */
export function isDefaultRule({ priority, action }: Pick<PolicyRule, 'priority' | 'action'>): boolean {
  return priority >= 2_147_483_644 && action === 'goto_next';
}
