import * as z from 'zod';
import { canonicalRanges } from '@/lib/core/net/addresses';
import { canonicalTraffic } from '@/lib/core/net/traffic';
import { type Unmodelled, unmodelledIn } from '@/lib/core/unmodelled';
import * as wire from '@/lib/core/wire';
import { ignoredFields } from './ignored-fields';

export interface FirewallRule {
  name: string;
  network: string;
  description: string;
  direction: 'INGRESS' | 'EGRESS';
  priority: number;
  action: 'allow' | 'deny';
  traffic: string[];
  sourceRanges: string[];
  sourceTags: string[];
  sourceServiceAccounts: string[];
  destinationRanges: string[];
  targetTags: string[];
  targetServiceAccounts: string[];
  disabled: boolean;
  logging: 'off' | 'on' | 'without-metadata';
  unmodelled?: Unmodelled;
}

const traffic = wire.list(z.object({ IPProtocol: wire.name, ports: wire.list(z.coerce.string()) }));
const ranges = wire.list(z.string()).transform(canonicalRanges);

const wireFirewallRule = z.object({
  name: wire.name,
  network: wire.link,
  description: wire.text,
  direction: wire.withDefault(z.enum(['INGRESS', 'EGRESS']), 'INGRESS'),
  priority: wire.withDefault(z.number(), 1000),
  allowed: traffic,
  denied: traffic,
  sourceRanges: ranges,
  sourceTags: wire.textSet,
  sourceServiceAccounts: wire.emailSet,
  destinationRanges: ranges,
  targetTags: wire.textSet,
  targetServiceAccounts: wire.emailSet,
  disabled: wire.flag,
  logConfig: wire.block({ enable: wire.flag, metadata: wire.text }),
});

export function parseFirewallRule(body: unknown): FirewallRule {
  const read = wireFirewallRule.parse(body);
  const { allowed, denied, logConfig, ...rule } = read;
  // A rule that names no far end applies to every IPv4 address.
  const sources = [...rule.sourceRanges, ...rule.sourceTags, ...rule.sourceServiceAccounts];
  if (rule.direction === 'INGRESS' && !sources.length) rule.sourceRanges = ['0.0.0.0/0'];
  if (rule.direction === 'EGRESS' && !rule.destinationRanges.length) rule.destinationRanges = ['0.0.0.0/0'];
  return {
    action: denied.length ? 'deny' : 'allow',
    ...rule,
    traffic: canonicalTraffic(
      (denied.length ? denied : allowed).map(({ IPProtocol, ports }) => ({ protocol: IPProtocol, ports })),
    ),
    logging: !logConfig.enable
      ? 'off'
      : logConfig.metadata === 'EXCLUDE_ALL_METADATA'
        ? 'without-metadata'
        : 'on',
    ...unmodelledIn(body, read, ignoredFields),
  };
}

/** The ranges at the far end: sources for ingress, destinations for egress. */
export function peerRanges(rule: FirewallRule): string[] {
  return rule.direction === 'INGRESS' ? rule.sourceRanges : rule.destinationRanges;
}

export function targetsOf(rule: FirewallRule): string[] {
  return [...rule.targetTags, ...rule.targetServiceAccounts];
}

/** The far end in words. */
export function peersOf(rule: FirewallRule): string[] {
  return [...peerRanges(rule), ...rule.sourceTags.map((tag) => `tag ${tag}`), ...rule.sourceServiceAccounts];
}

/** The fields that could alter what it matches, in ways that we do not know. */
export function unknownFieldsOf({ unmodelled = {} }: FirewallRule): string[] {
  return Object.keys(unmodelled).filter((path) => !/^(logConfig|params)\./.test(path));
}

/** After Google's page "Automatically created firewall rules". */
const gkeRuleNames = [
  /^gke-(.+-)?[0-9a-f]{8}-(all|vms|master|ssh|inkubelet|exkubelet|ipv6-all|mcsd)$/,
  /^(k8s-fw|k8s2|gke(gw|mcg)\d)-/,
  /^(k8s-.+|[0-9a-f]{16,32})-hc$/,
];

/** GKE makes these for its clusters and load balancers, and puts back any that is edited. */
export function isGkeManaged({ name }: FirewallRule): boolean {
  return gkeRuleNames.some((pattern) => pattern.test(name));
}
