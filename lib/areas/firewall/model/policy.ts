import * as z from 'zod';
import { type Unmodelled, unmodelledIn } from '@/lib/core/unmodelled';
import * as wire from '@/lib/core/wire';
import { ignoredFields } from './ignored-fields';
import { hierarchicalPolicyName, networkPolicyName } from './policy-names';
import { parsePolicyRule, type PolicyRule } from './policy-rule';

const wirePolicy = z.object({
  name: wire.text,
  shortName: wire.text,
  displayName: wire.text,
  type: wire.text,
  priority: wire.integer,
  rules: wire.list(z.unknown()),
  packetMirroringRules: wire.list(z.unknown()),
});

/** A policy as it is attached to one network. */
export interface FirewallPolicy {
  name: string;
  /** Google's own system policies have none, and a stored one may lack it until it is read again. */
  resource?: string;
  type: string;
  /** Of its attachment, among those of its type. */
  priority?: number;
  rules: PolicyRule[];
  /** They copy traffic, and decide none. */
  mirroringRules?: PolicyRule[];
  unmodelled?: Unmodelled;
}

function parseRules(rules: unknown[]): PolicyRule[] {
  return rules.map(parsePolicyRule).sort((a, b) => a.priority - b.priority);
}

function resourceOf(
  { type, name }: z.output<typeof wirePolicy>,
  project: string,
  region: string,
): string | undefined {
  if (type === 'HIERARCHY') return hierarchicalPolicyName(name);
  return project && isNetworkPolicy({ type }) ? networkPolicyName(project, region, name) : undefined;
}

export function isNetworkPolicy({ type }: Pick<FirewallPolicy, 'type'>): boolean {
  return type === 'NETWORK' || type === 'NETWORK_REGIONAL';
}

export function isHierarchical({ type }: Pick<FirewallPolicy, 'type'>): boolean {
  return type === 'HIERARCHY';
}

export function parsePolicy(body: unknown, project = '', region = ''): FirewallPolicy {
  const read = wirePolicy.parse(body);
  return {
    name: read.shortName || read.displayName || read.name,
    resource: resourceOf(read, project, region),
    type: read.type,
    priority: read.priority || undefined,
    rules: parseRules(read.rules),
    mirroringRules: read.packetMirroringRules.length ? parseRules(read.packetMirroringRules) : undefined,
    ...unmodelledIn({ ...(body as object), rules: [], packetMirroringRules: [] }, read, ignoredFields),
  };
}

/** The reader adds the project, the network, the region and the network's enforcement order to Google's reply. */
const wireEffective = z.object({
  project: wire.text,
  network: wire.name,
  region: wire.text,
  order: wire.text,
  firewallPolicys: wire.list(z.unknown()),
});

/** The policies in effect on one network, or the regional ones in one of its regions. */
export interface EffectivePolicies {
  network: string;
  region: string;
  beforeVpcRules: boolean;
  /** As Google lists them: the organization's first. */
  policies: FirewallPolicy[];
}

export function parseEffectivePolicies(body: unknown): EffectivePolicies {
  const { project, network, region, order, firewallPolicys } = wireEffective.parse(body);
  // The regional reply repeats the global one.
  const policies = firewallPolicys
    .map((policy) => parsePolicy(policy, project, region))
    .filter(({ type }) => type.endsWith('_REGIONAL') === Boolean(region));
  return { network, region, beforeVpcRules: order === 'BEFORE_CLASSIC_FIREWALL', policies };
}
