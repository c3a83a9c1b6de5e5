import { type Cluster, clusterModel, type NodePool } from '@/lib/areas/firewall/model/cluster';
import * as argument from '@/lib/core/arguments';
import { regionOf } from '@/lib/core/names';
import { linkIn, networkIn, projectName } from '@/lib/terraform/names';

const computed = { ifOmitted: 'defaulted' } as const;
const incidental = { ifUnknown: 'ignored' } as const;
const tags = argument.texts({ ifOmitted: 'computed', ifUnknown: 'symbol' });
const account = argument.text({ names: 'account', ifOmitted: 'computed', ifUnknown: 'symbol' });
const nodeConfig = argument.block({ tags, service_account: account }, computed);

export const poolArguments = {
  name: argument.ownName,
  node_config: nodeConfig,
  network_config: argument.block(
    { pod_ipv4_cidr_block: argument.note, enable_private_nodes: argument.flag(incidental) },
    incidental,
  ),
};

const location = argument.text({ ifOmitted: 'defaulted', ifUnknown: 'symbol', setting: 'zone' });

export const clusterArguments = {
  project: argument.project,
  location,
  name: argument.ownName,
  description: argument.note,
  network: argument.text({ names: 'network' }),
  subnetwork: argument.text({ names: 'subnet', ifOmitted: 'computed', ...incidental }),
  enable_autopilot: argument.flag(),
  remove_default_node_pool: argument.flag(),
  node_config: nodeConfig,
  node_pool: argument.blocks(poolArguments, computed),
  node_pool_auto_config: argument.block({ network_tags: argument.block({ tags }) }, computed),
  cluster_autoscaling: argument.block(
    {
      enabled: argument.flag(computed),
      auto_provisioning_defaults: argument.block({ service_account: account }, computed),
    },
    computed,
  ),
  private_cluster_config: argument.block(
    {
      enable_private_nodes: argument.flag(computed),
      enable_private_endpoint: argument.flag(incidental),
      master_ipv4_cidr_block: argument.note,
      private_endpoint: argument.note,
      peering_name: argument.note,
    },
    computed,
  ),
  master_authorized_networks_config: argument.block(
    { cidr_blocks: argument.blocks({ cidr_block: argument.text({ ifUnknown: 'symbol' }) }, incidental) },
    incidental,
  ),
  control_plane_endpoints_config: argument.block(
    { ip_endpoints_config: argument.block({ enabled: argument.flag(incidental) }, incidental) },
    incidental,
  ),
  ip_allocation_policy: argument.block(
    { cluster_ipv4_cidr_block: argument.note, cluster_secondary_range_name: argument.note },
    incidental,
  ),
  cluster_ipv4_cidr: argument.note,
  endpoint: argument.note,
};

type PoolValues = argument.ValuesOf<typeof poolArguments>;
export type ClusterValues = argument.ValuesOf<typeof clusterArguments>;

function wirePool({ name, node_config, network_config }: PoolValues): object {
  return {
    name,
    config: { tags: node_config?.tags, serviceAccount: node_config?.service_account },
    networkConfig: {
      podIpv4CidrBlock: network_config?.pod_ipv4_cidr_block,
      enablePrivateNodes: network_config?.enable_private_nodes,
    },
  };
}

/** The pool, and its own range of pods if it has one. */
export function poolIn(values: PoolValues): { pool: NodePool; podRanges: string[] } {
  const { nodePools, podRanges } = clusterModel.parse({ name: 'any', nodePools: [wirePool(values)] });
  return { pool: nodePools[0] as NodePool, podRanges };
}

export function defaultPool({ node_config }: ClusterValues): PoolValues {
  return { name: 'default-pool', node_config, network_config: undefined };
}

/** A new cluster may be given just the size of a range, such as /14. */
const wholeRange = (range = ''): string => range.replace(/^\/.*/, '');

/** Terraform's `id` is a path of its own. The id in the nodes' tag is in no plan. */
export function clusterIn(values: ClusterValues, id: string): Cluster {
  const authorized = values.master_authorized_networks_config;
  const { name, project, network, subnetwork, node_pool, remove_default_node_pool } = values;
  const { private_cluster_config: privateConfig, cluster_autoscaling: autoscaling } = values;
  // The provider's inline pools take the place of the default one, which may be among them.
  const pools = node_pool.length || remove_default_node_pool ? node_pool : [defaultPool(values)];
  return clusterModel.parse({
    name,
    id,
    location: values.location,
    endpoint: values.endpoint,
    clusterIpv4Cidr: wholeRange(values.cluster_ipv4_cidr),
    autopilot: { enabled: values.enable_autopilot },
    networkConfig: {
      network: networkIn(network || 'default', project),
      subnetwork: linkIn(
        subnetwork,
        `${projectName(project)}/regions/${regionOf(values.location)}/subnetworks`,
      ),
    },
    ipAllocationPolicy: {
      clusterIpv4CidrBlock: wholeRange(values.ip_allocation_policy?.cluster_ipv4_cidr_block),
    },
    privateClusterConfig: {
      enablePrivateNodes: privateConfig?.enable_private_nodes,
      enablePrivateEndpoint: privateConfig?.enable_private_endpoint,
      masterIpv4CidrBlock: privateConfig?.master_ipv4_cidr_block,
      privateEndpoint: privateConfig?.private_endpoint,
      peeringName: privateConfig?.peering_name,
    },
    masterAuthorizedNetworksConfig: authorized && {
      enabled: true,
      cidrBlocks: authorized.cidr_blocks.map(({ cidr_block }) => ({ cidrBlock: cidr_block })),
    },
    controlPlaneEndpointsConfig: {
      ipEndpointsConfig: values.control_plane_endpoints_config?.ip_endpoints_config,
    },
    nodePoolAutoConfig: { networkTags: values.node_pool_auto_config?.network_tags },
    autoscaling: {
      enableNodeAutoprovisioning: autoscaling?.enabled,
      autoprovisioningNodePoolDefaults: {
        serviceAccount: autoscaling?.auto_provisioning_defaults?.service_account,
      },
    },
    nodePools: pools
      .filter((pool) => !remove_default_node_pool || pool.name !== 'default-pool')
      .map(wirePool),
  });
}
