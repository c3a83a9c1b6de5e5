import { servicesKind } from '@/lib/areas/audit/kinds/services';
import { clusterKind } from '@/lib/areas/firewall/kinds/cluster';
import { firewallPolicyKind } from '@/lib/areas/firewall/kinds/firewall-policy';
import { firewallRuleKind } from '@/lib/areas/firewall/kinds/firewall-rule';
import { instanceKind } from '@/lib/areas/firewall/kinds/instance';
import { networkContents } from '@/lib/areas/firewall/kinds/network-needs';
import { policyHitsKind } from '@/lib/areas/firewall/kinds/policy-hits';
import { sharedVpcKind } from '@/lib/areas/firewall/kinds/shared-vpc';
import {
  type AttachedPolicy,
  attachmentsIn,
  hostOf,
  joinPolicies,
} from '@/lib/areas/firewall/model/attached-policy';
import { lowestAbove, ordersOf } from '@/lib/areas/firewall/model/hierarchy';
import { buildNetwork, type Network } from '@/lib/areas/firewall/model/network';
import { type EffectivePolicies, isHierarchical } from '@/lib/areas/firewall/model/policy';
import {
  analyzeRules,
  needsWorkloads,
  type PolicyAnalysis,
} from '@/lib/areas/firewall/model/policy-analysis';
import { hierarchicalPolicies } from '@/lib/areas/firewall/model/policy-names';
import type { Clause } from '@/lib/areas/firewall/model/clauses';
import { contentsOf, type Estate } from '@/lib/core/estate';
import { type Facts, records } from '@/lib/core/facts';
import { isPolled, neverRead, type Placement } from '@/lib/core/node';
import { auditLogKind, childrenKind } from '@/lib/core/walk-kinds';
import { once } from '@/lib/util/memoize';
import { sortedBy } from '@/lib/util/sets';
import { usersOf } from './network-facts';
import { longestWatched, policyUsageOf } from './policy-usage';
import { unseenBeneath } from './unseen-beneath';

/** A project whose networks have hierarchical policies. */
interface Host {
  node: Placement;
  id: string;
  effective: EffectivePolicies[];
  fresh: boolean;
}

async function loadHosts(estate: Estate): Promise<Host[]> {
  const nodes = await estate.referrers({ ...neverRead(hierarchicalPolicies), projectId: null });
  const hosts = sortedBy(nodes.filter(isPolled), ({ name }) => name).map(async (node): Promise<Host> => {
    const { state, documents } = await contentsOf(estate, node.name, firewallPolicyKind);
    return {
      node,
      id: node.projectId ?? '',
      effective: documents.map(({ body }) => body),
      fresh: state === 'ok',
    };
  });
  return Promise.all(hosts);
}

interface Networks {
  named(name: string): Network;
  incomplete: boolean;
}

async function networksOf(estate: Estate, { node, effective }: Host): Promise<Networks> {
  const { members, blindSpots } = await usersOf(estate, node);
  const facts = { policies: effective, ...(await networkContents(estate, node, members)) };
  return { named: once((name: string) => buildNetwork(facts, name)), incomplete: blindSpots.length > 0 };
}

/** Most projects inherit the same few chains of policies, so each is worked out once. */
function createOrders(): (host: Host) => Clause[][] {
  const known = new Map<string, Clause[][]>();
  return once(({ effective }: Host) =>
    effective.flatMap(({ policies }) => {
      const chain = policies.filter(isHierarchical);
      return once(() => ordersOf(chain), known)(JSON.stringify(chain));
    }),
  );
}

/** Undefined once a change has been seen. */
async function firstReadOf(estate: Estate, holders: Placement[]): Promise<number | undefined> {
  const { name = '' } = (await longestWatched(estate, holders)) ?? {};
  const [edits, { versions }] = await Promise.all([
    estate.lastEdits(name, firewallPolicyKind),
    estate.history(name, firewallPolicyKind),
  ]);
  return edits.some(({ observedAt }) => observedAt)
    ? undefined
    : Math.min(...versions.map(({ from }) => from));
}

async function gather(estate: Estate, now: number): Promise<PolicyAnalysis[]> {
  const all = new Map((await loadHosts(estate)).map((host) => [host.id, host]));
  const attachments = [...all.values()].flatMap(({ id, effective, fresh }) =>
    attachmentsIn(id, effective, fresh, isHierarchical),
  );
  const [ordersIn, networksIn] = [createOrders(), once((host: Host) => networksOf(estate, host))];
  const nodes = once(async () => (await estate.allNodes()).filter(isPolled));

  async function analyzePolicy(policy: AttachedPolicy): Promise<PolicyAnalysis> {
    const hosts = [...new Set(policy.attachments.flatMap((attachment) => all.get(hostOf(attachment)) ?? []))];
    const holders = hosts.map(({ node }) => node);
    const scope = {
      hosts: holders,
      // A policy is logged where it is kept, which may be any folder.
      logOwners: async () =>
        (await nodes(undefined)).flatMap(({ name, projectId }) => (projectId ? [] : name)),
      unseen: async () => unseenBeneath(estate, await nodes(undefined), holders),
    };
    const [usage, firstReadAt, loaded] = await Promise.all([
      policyUsageOf(estate, policy, scope, now),
      firstReadOf(estate, holders),
      Promise.all(
        (needsWorkloads(policy) ? hosts : []).map(async (host) => [host.id, await networksIn(host)] as const),
      ),
    ]);
    const networks = new Map(loaded);
    return {
      policy,
      rules: analyzeRules(policy, {
        orders: [...new Set(hosts.filter(({ fresh }) => fresh).flatMap(ordersIn))],
        networkOf: (attachment) => networks.get(hostOf(attachment))?.named(attachment.network),
        measure: ({ priority }) => usage.get(priority) ?? {},
      }),
      under: lowestAbove(holders),
      incomplete: hosts.some(({ id, fresh }) => !fresh || networks.get(id)?.incomplete),
      firstReadAt,
      now,
    };
  }

  const policies = joinPolicies(
    attachments,
    (attachment) => all.get(hostOf(attachment))?.node.ancestors.at(-1) ?? '',
  );
  return Promise.all(policies.map(analyzePolicy));
}

/** Each hierarchical policy once, however many projects inherit it. Without any, one look-up is all that it costs. */
export const hierarchyFacts: Facts<PolicyAnalysis[]> = {
  name: 'hierarchical-policies',
  about: 'estate',
  reads: {
    everything: [
      ...[firewallPolicyKind, policyHitsKind, servicesKind, auditLogKind, childrenKind, records.edits],
      ...[firewallRuleKind, sharedVpcKind, instanceKind, clusterKind],
    ],
  },
  gather: (estate, { now }) => gather(estate, now),
};
