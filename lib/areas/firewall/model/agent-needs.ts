import type { Need } from '@/lib/areas/iam/model/access';
import { agentOf } from '@/lib/areas/iam/model/members';
import { projectOf } from '@/lib/core/names';
import { holdsSymbol } from '@/lib/core/symbols';
import { groupBy } from '@/lib/util/sets';
import type { Cluster } from './cluster';
import type { Instance } from './instance';
import type { Located } from './network-facts';

/** What one of Google's agents must hold on a project or subnet, for the sake of one workload. */
export interface AgentNeed extends Need {
  agent: string;
  /** As in "GKE's agent". */
  title: string;
  on: string;
  /** As in "the cluster pay", and the id of its project. */
  user: string;
  project: string;
  fresh: boolean;
}

const agentTitles = { gke: "GKE's agent", compute: "Compute Engine's agent", apis: 'The Google APIs agent' };

// Each role is known by a few permissions without which the agent's work fails.
const runClusters: Need = {
  role: 'roles/container.serviceAgent',
  permissions: ['compute.firewalls.create', 'compute.instances.create', 'container.clusters.get'],
};
const giveTokens: Need = {
  role: 'roles/compute.serviceAgent',
  permissions: ['iam.serviceAccounts.getAccessToken'],
};
const makeVms: Need = {
  role: 'roles/compute.instanceGroupManagerServiceAgent',
  alsoMetBy: ['roles/editor'],
  permissions: ['compute.instances.create'],
};
const useHost: Need = {
  role: 'roles/container.hostServiceAgentUser',
  permissions: ['container.hostServiceAgent.use'],
};
const useSubnet: Need = { role: 'roles/compute.networkUser', permissions: ['compute.subnetworks.use'] };

/** The subnets of other projects that these workloads use. */
export function sharedSubnets(project: string, clusters: Cluster[], instances: Instance[]): string[] {
  const ofGroups = instances.flatMap(({ managed, interfaces }) => (managed ? interfaces : []));
  return [...clusters, ...ofGroups]
    .map(({ subnetwork }) => subnetwork)
    .filter((subnet) => (projectOf(subnet) ?? project) !== project);
}

function needOf(
  { project, projectNumber, fresh }: Located<unknown>,
  user: string,
): (service: keyof typeof agentTitles, need: Need, on?: string) => AgentNeed {
  return (service, need, on = `projects/${project}`) => ({
    ...need,
    agent: agentOf(service, projectNumber),
    title: agentTitles[service],
    on,
    user,
    project,
    fresh,
  });
}

function ofCluster(cluster: Located<Cluster>): AgentNeed[] {
  const { project, body } = cluster;
  const need = needOf(cluster, `the cluster ${body.name}`);
  // Google grants the agents their roles in a project late, so a cluster that a plan makes proves nothing of those.
  const isPlanned = /^0+$/.test(body.id) || holdsSymbol(body.id);
  const own = isPlanned ? [] : [need('gke', runClusters), need('compute', giveTokens), need('apis', makeVms)];
  const shared = sharedSubnets(project, [body], []).flatMap((subnet) => [
    need('gke', useHost, `projects/${projectOf(subnet)}`),
    need('gke', useSubnet, subnet),
    need('apis', useSubnet, subnet),
  ]);
  return [...own, ...shared];
}

function ofGroupMember(vm: Located<Instance>): AgentNeed[] {
  const need = needOf(vm, 'managed instance groups');
  const shared = sharedSubnets(vm.project, [], [vm.body]).map((subnet) => need('apis', useSubnet, subnet));
  return [need('compute', giveTokens), need('apis', makeVms), ...shared];
}

/** What these workloads need in one project: their own, or the host of their Shared VPC. */
export function agentNeedsIn(
  project: string,
  clusters: Located<Cluster>[],
  instances: Located<Instance>[],
): AgentNeed[] {
  // A group's VMs all need the same.
  const alike = groupBy(
    instances.filter(({ body }) => body.managed),
    (vm) => `${vm.project} ${vm.body.interfaces.map(({ subnetwork }) => subnetwork).join()}`,
  );
  return [...clusters.flatMap(ofCluster), ...[...alike.values()].flatMap(([vm]) => ofGroupMember(vm))].filter(
    ({ agent, on }) => projectOf(on) === project && !holdsSymbol(agent),
  );
}
