import { servicesKind } from '@/lib/areas/audit/kinds/services';
import { clusterKind } from '@/lib/areas/firewall/kinds/cluster';
import { firewallHitsKind } from '@/lib/areas/firewall/kinds/firewall-hits';
import { firewallPolicyKind } from '@/lib/areas/firewall/kinds/firewall-policy';
import { firewallRuleKind } from '@/lib/areas/firewall/kinds/firewall-rule';
import { instanceKind } from '@/lib/areas/firewall/kinds/instance';
import { membersOf, networkContents } from '@/lib/areas/firewall/kinds/network-needs';
import { policyHitsKind } from '@/lib/areas/firewall/kinds/policy-hits';
import { sharedVpcKind } from '@/lib/areas/firewall/kinds/shared-vpc';
import { subnetKind } from '@/lib/areas/firewall/kinds/subnet';
import { analyze, type NetworkAnalysis } from '@/lib/areas/firewall/model/analysis';
import type { NetworkFacts } from '@/lib/areas/firewall/model/network-facts';
import { networkPoliciesOf } from '@/lib/areas/firewall/model/network-policies';
import { type Estate, stateOf } from '@/lib/core/estate';
import type { Facts } from '@/lib/core/facts';
import type { ReadKind } from '@/lib/core/kind';
import type { Placement } from '@/lib/core/node';
import { auditLogKind } from '@/lib/core/walk-kinds';
import { policyUsageOf } from './policy-usage';
import { usageOf, usageRecordsOf } from './rule-usage';

/** The polled projects that do or may use a host's networks, and why there may be workloads that we cannot see. */
export async function usersOf(
  estate: Estate,
  host: Placement,
): Promise<{ members: Placement[]; blindSpots: string[] }> {
  const [[sharedVpc], referrers] = await Promise.all([
    estate.documents(host.name, sharedVpcKind),
    estate.referrers(host),
  ]);
  const listed = sharedVpc?.body.serviceProjects ?? [];
  const attached = await Promise.all(listed.map((project) => estate.node(`projects/${project}`)));
  const members = membersOf(host, [...referrers, ...attached.flatMap((node) => node ?? [])]);

  const unread = async ({ name, projectId }: Placement, kind: ReadKind): Promise<string[]> =>
    (await stateOf(estate, name, kind)) === 'unreadable'
      ? [`the ${kind.label} of ${projectId} could not be read`]
      : [];
  const failed = await Promise.all([
    ...members.flatMap((member) => [unread(member, instanceKind), unread(member, clusterKind)]),
    unread(host, sharedVpcKind),
  ]);
  // A project pending deletion is in scope, and runs nothing.
  const outside = listed.filter((_, index) => !attached[index]?.inScope);
  return {
    members,
    blindSpots: [
      ...failed.flat(),
      ...outside.map((project) => `the service project ${project} is outside the scopes`),
    ],
  };
}

async function ownPoliciesUsage(
  estate: Estate,
  host: Placement,
  effective: Parameters<typeof networkPoliciesOf>[0],
  now: number,
): Promise<NetworkFacts['policyUsage']> {
  const scope = { hosts: [host], logOwners: async () => [host.name], unseen: async () => [] };
  const usage = networkPoliciesOf(effective).map(
    async (policy) => [policy.key, await policyUsageOf(estate, policy, scope, now)] as const,
  );
  return new Map(await Promise.all(usage));
}

export async function gatherNetwork(estate: Estate, host: Placement, now: number): Promise<NetworkFacts> {
  const { members, blindSpots } = await usersOf(estate, host);
  const [contents, policies, subnets, rulesState, policiesState, subnetsState, hitsState] = await Promise.all(
    [
      networkContents(estate, host, members),
      estate.documents(host.name, firewallPolicyKind),
      estate.documents(host.name, subnetKind),
      ...[firewallRuleKind, firewallPolicyKind, subnetKind, firewallHitsKind].map((kind) =>
        stateOf(estate, host.name, kind),
      ),
    ],
  );
  const effective = {
    host: contents.host,
    policies: policiesState === 'off' ? [] : policies.map(({ body }) => body),
    policiesFresh: policiesState !== 'unreadable',
  };
  return {
    rulesFresh: rulesState !== 'unreadable',
    ...contents,
    ...effective,
    policyUsage: await ownPoliciesUsage(estate, host, effective, now),
    subnets: new Map(subnets.map(({ resource, body }) => [resource, body.ipCidrRange])),
    subnetsFresh: subnetsState !== 'unreadable',
    blindSpots,
    ...usageOf(host, await usageRecordsOf(estate, host, members, contents.rules, now), now),
    hitsFresh: hitsState === 'ok',
    now,
  };
}

export const networkFacts: Facts<NetworkAnalysis> = {
  name: 'network',
  about: 'project',
  reads: {
    node: [
      firewallRuleKind,
      firewallPolicyKind,
      subnetKind,
      sharedVpcKind,
      firewallHitsKind,
      policyHitsKind,
      auditLogKind,
      servicesKind,
    ],
    network: [clusterKind, instanceKind],
  },
  gather: async (estate, { node, now }) => analyze(await gatherNetwork(estate, node, now)),
  async preload(estate, { node, now }) {
    const rules = (await estate.documents(node.name, firewallRuleKind)).map(({ body }) => body);
    return usageRecordsOf(estate, node, [node], rules, now);
  },
};
