import * as z from 'zod';
import { fieldEffects, setEffect, valueEffect, when } from '@/lib/core/effects';
import type { Effect, Model } from '@/lib/core/model';
import { accountName, apiPath, billingPath, needing } from '@/lib/core/needs';
import { canonicalRanges } from '@/lib/core/net/addresses';
import { sortedBy } from '@/lib/util/sets';
import * as wire from '@/lib/core/wire';
import { type Admission, admissionAddition, admissionEffects, parseAdmission } from './control-plane';
import { hostsOf } from './network-hosts';

const serviceAccount = wire.text.transform((email) => email.toLowerCase() || 'default');

const statedFlag = wire.withDefault(z.boolean().optional(), undefined);

const wireNodePool = z.object({
  name: wire.name,
  config: wire.block({ tags: wire.textSet, serviceAccount }),
  autoscaling: wire.block({ autoprovisioned: wire.flag }),
  networkConfig: wire.block({ podIpv4CidrBlock: wire.text, enablePrivateNodes: statedFlag }),
});

// Versions and node counts move by themselves, and masterAuth holds credentials.
const wireCluster = z.object({
  name: wire.name,
  id: wire.text,
  location: wire.text,
  zone: wire.text,
  network: wire.text,
  endpoint: wire.text,
  clusterIpv4Cidr: wire.text,
  autopilot: wire.block({ enabled: wire.flag }),
  networkConfig: wire.block({
    network: wire.link,
    subnetwork: wire.link,
    defaultEnablePrivateNodes: statedFlag,
  }),
  ipAllocationPolicy: wire.block({ clusterIpv4CidrBlock: wire.text }),
  privateClusterConfig: wire.block({
    enablePrivateNodes: wire.flag,
    masterIpv4CidrBlock: wire.text,
    privateEndpoint: wire.text,
    peeringName: wire.text,
  }),
  nodePoolAutoConfig: wire.block({ networkTags: wire.block({ tags: wire.textSet }) }),
  autoscaling: wire.block({
    enableNodeAutoprovisioning: wire.flag,
    autoprovisioningNodePoolDefaults: wire.block({ serviceAccount }),
  }),
  nodePools: wire.list(wireNodePool),
});

export interface NodePool {
  name: string;
  tags: string[];
  /** An address, or `default`. */
  serviceAccount: string;
  autoProvisioned: boolean;
  /** Without it, the pool is as its cluster says. */
  privateNodes?: boolean;
}

export interface Cluster {
  name: string;
  id: string;
  location: string;
  autopilot: boolean;
  /** `projects/HOST/global/networks/N`, or a bare name for a network of the cluster's own project. */
  network: string;
  subnetwork: string;
  podRanges: string[];
  controlPlane: {
    endpoint: string;
    privateEndpoint: string;
    range: string;
    peeringName: string;
    /** For the pools that do not say. */
    privateNodes: boolean;
  };
  /** What `privateClusterConfig` says, where `networkConfig` overrules it. */
  deprecatedPrivateNodes?: boolean;
  admits?: Admission;
  autoProvisioning: { enabled: boolean; tags: string[]; serviceAccount: string };
  nodePools: NodePool[];
}

function parseCluster(body: unknown): Cluster {
  const { privateClusterConfig: privateConfig, autoscaling, ...cluster } = wireCluster.parse(body);
  const podRanges = [
    cluster.clusterIpv4Cidr,
    cluster.ipAllocationPolicy.clusterIpv4CidrBlock,
    ...cluster.nodePools.map((pool) => pool.networkConfig.podIpv4CidrBlock),
  ];
  // Autopilot's pools are Google's own affair, and some replies leave them out.
  const pools = cluster.autopilot.enabled ? [] : cluster.nodePools;
  const privateNodes = cluster.networkConfig.defaultEnablePrivateNodes ?? privateConfig.enablePrivateNodes;
  return {
    name: cluster.name,
    id: cluster.id,
    location: cluster.location || cluster.zone,
    autopilot: cluster.autopilot.enabled,
    network: cluster.networkConfig.network || cluster.network,
    subnetwork: cluster.networkConfig.subnetwork,
    podRanges: canonicalRanges(podRanges.filter(Boolean)),
    controlPlane: {
      endpoint: cluster.endpoint,
      privateEndpoint: privateConfig.privateEndpoint,
      range: privateConfig.masterIpv4CidrBlock,
      peeringName: privateConfig.peeringName,
      privateNodes,
    },
    ...(privateNodes !== privateConfig.enablePrivateNodes && { deprecatedPrivateNodes: !privateNodes }),
    admits: parseAdmission(body),
    autoProvisioning: {
      enabled: cluster.autopilot.enabled || autoscaling.enableNodeAutoprovisioning,
      tags: cluster.nodePoolAutoConfig.networkTags.tags,
      serviceAccount: autoscaling.autoprovisioningNodePoolDefaults.serviceAccount,
    },
    nodePools: sortedBy(pools, (pool) => pool.name).map((pool) => ({
      name: pool.name,
      ...pool.config,
      autoProvisioned: pool.autoscaling.autoprovisioned,
      ...(pool.networkConfig.enablePrivateNodes !== undefined && {
        privateNodes: pool.networkConfig.enablePrivateNodes,
      }),
    })),
  };
}

export function isPrivate({ controlPlane }: Cluster, pool?: NodePool): boolean {
  return pool?.privateNodes ?? controlPlane.privateNodes;
}

const privacyAddition = 'private nodes';

function withoutPrivacy({ deprecatedPrivateNodes, controlPlane, nodePools, ...cluster }: Cluster): Cluster {
  return {
    ...cluster,
    controlPlane: { ...controlPlane, privateNodes: deprecatedPrivateNodes ?? controlPlane.privateNodes },
    nodePools: nodePools.map((pool) => ({ ...pool, privateNodes: undefined })),
  };
}

/** For a violation that turns on whether these clusters' nodes are private, where only the newer fields tell that. */
export function restingOnPrivacy(clusters: Cluster[]): { restsOn?: string[] } {
  const isNewlyTold = (cluster: Cluster): boolean =>
    cluster.deprecatedPrivateNodes !== undefined ||
    cluster.nodePools.some((pool) => isPrivate(cluster, pool) !== isPrivate(cluster));
  return clusters.some(isNewlyTold) ? { restsOn: [privacyAddition] } : {};
}

/** Auto-provisioned pools come and go with the load, which is not drift. */
function poolEffects(before: Cluster, after: Cluster): Effect[] {
  const manual = (pools: NodePool[]): string[] =>
    pools.filter((pool) => !pool.autoProvisioned).map((pool) => pool.name);
  return [
    ...setEffect('node pool', manual(before.nodePools), manual(after.nodePools), 'low'),
    ...after.nodePools.flatMap((pool) => {
      const old = before.nodePools.find(({ name }) => name === pool.name) ?? pool;
      return [
        // A change of the cluster's own setting is told apart.
        ...valueEffect(
          `pool ${pool.name}'s private nodes`,
          isPrivate(after, old),
          isPrivate(after, pool),
          'medium',
        ),
        ...setEffect(`pool ${pool.name}'s network tag`, old.tags, pool.tags, 'medium'),
        ...valueEffect(
          `pool ${pool.name}'s service account`,
          old.serviceAccount,
          pool.serviceAccount,
          'medium',
        ),
      ];
    }),
  ];
}

export const clusterModel: Model<Cluster> = {
  parse: parseCluster,
  path: (cluster) => `locations/${cluster.location}/clusters/${cluster.name}`,
  references: (cluster) => hostsOf([cluster.network]),
  needs: ({ network, subnetwork, autoProvisioning, nodePools }) => [
    ...needing('runs on it', [network.includes('/') ? network : `global/networks/${network}`, subnetwork]),
    ...needing(
      'runs as it',
      [...nodePools, ...(autoProvisioning.enabled ? [autoProvisioning] : [])].map(({ serviceAccount }) =>
        accountName(serviceAccount),
      ),
    ),
    ...needing('needs it', [apiPath('container'), apiPath('compute'), billingPath]),
  ],
  holdsData: () => true,
  declared: ({ controlPlane, nodePools, admits = 'anyone', ...cluster }) => ({
    ...cluster,
    ...{ id: undefined, subnetwork: undefined, podRanges: undefined, deprecatedPrivateNodes: undefined },
    admits,
    privateNodes: controlPlane.privateNodes,
    nodePools: nodePools
      .filter(({ autoProvisioned }) => !autoProvisioned)
      .map((pool) => ({ ...pool, privateNodes: undefined })),
  }),
  label: (cluster) => `${cluster.autopilot ? 'Autopilot cluster' : 'Cluster'} ${cluster.name}`,
  created: ({ location, admits }) => [
    { severity: 'low', text: `created in ${location}` },
    ...when(admits === 'anyone', 'low', 'its public endpoint admits any address'),
  ],
  updated: (before, after) => {
    const [from, to] = [before.autoProvisioning, after.autoProvisioning];
    return [
      ...when(before.id !== after.id, 'medium', 'recreated, so its nodes carry a new automatic tag'),
      ...valueEffect('Autopilot', before.autopilot, after.autopilot, 'medium'),
      ...valueEffect('network', before.network, after.network, 'medium'),
      ...valueEffect('subnetwork', before.subnetwork, after.subnetwork, 'medium'),
      ...setEffect('pod range', before.podRanges, after.podRanges, 'low'),
      ...fieldEffects({ controlPlane: before.controlPlane }, { controlPlane: after.controlPlane }, 'medium'),
      ...admissionEffects(before.admits, after.admits),
      ...when(
        from.enabled !== to.enabled,
        'low',
        `node auto-provisioning turned ${to.enabled ? 'on' : 'off'}`,
      ),
      ...setEffect('auto-provisioning network tag', from.tags, to.tags, 'medium'),
      ...valueEffect('auto-provisioning service account', from.serviceAccount, to.serviceAccount, 'medium'),
      ...poolEffects(before, after),
    ];
  },
  additions: [
    { name: admissionAddition, without: (cluster) => ({ ...cluster, admits: undefined }) },
    { name: privacyAddition, without: withoutPrivacy },
  ],
};
