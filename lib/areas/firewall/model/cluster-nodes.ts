import { type Cluster, isPrivate } from './cluster';
import { same } from '@/lib/util/same';
import { sortedSet } from '@/lib/util/sets';
import { type Located, networkOfCluster } from './network-facts';
import type { FirewallRule } from './rule';

/** A network tag or service account, and how we know that the nodes have it. */
export interface Identity {
  value: string;
  source: string;
}

export interface Pool {
  name: string;
  autoProvisioned: boolean;
  /** Its nodes have no outside address. */
  isPrivate: boolean;
  identities: Identity[];
}

export interface ClusterNodes extends Located<Cluster> {
  network: string;
  /** Undefined where it can be neither derived nor inferred. */
  automaticTag?: string;
  pools: Pool[];
}

const gkeOwnRule = /^gke-(.+)-([0-9a-f]{8})-(?:all|vms)$/;

function findAutomaticTag({ name, id, podRanges }: Cluster, rules: FirewallRule[]): Identity | undefined {
  const own = rules.filter((rule) => gkeOwnRule.test(rule.name));
  const tagsOf = (matching: FirewallRule[]): string[] =>
    sortedSet(matching.flatMap(({ targetTags }) => targetTags));
  if (id) {
    const derived = `gke-${name}-${id.slice(0, 8)}-node`;
    const used = tagsOf(own.filter((rule) => gkeOwnRule.exec(rule.name)?.[2] === id.slice(0, 8)));
    if (used.includes(derived))
      return { value: derived, source: "the cluster's id, confirmed by GKE's own rules" };
    return used[0]
      ? { value: used[0], source: "GKE's own rules for this cluster's id" }
      : { value: derived, source: "the cluster's id" };
  }
  const named = own.filter((rule) => gkeOwnRule.exec(rule.name)?.[1] === name);
  // An earlier cluster of this name may have left rules behind; the pod range tells them apart.
  const [value, ...others] =
    tagsOf(named).length > 1
      ? tagsOf(named.filter((rule) => same(rule.sourceRanges, podRanges)))
      : tagsOf(named);
  return value && !others.length ? { value, source: "inferred from GKE's own rules" } : undefined;
}

/** What each of a cluster's node pools carries. `rules` are those of its network. */
export function nodesOf(cluster: Located<Cluster>, rules: FirewallRule[]): ClusterNodes {
  const { autopilot, autoProvisioning, nodePools } = cluster.body;
  const automatic = findAutomaticTag(cluster.body, rules);
  const tagged = (tags: string[], source: string): Identity[] => tags.map((value) => ({ value, source }));

  function pool(name: string, autoProvisioned: boolean, tags: string[], account: string): Pool {
    const inherited = autoProvisioned ? autoProvisioning.tags : [];
    return {
      name,
      autoProvisioned,
      isPrivate: isPrivate(
        cluster.body,
        nodePools.find((each) => each.name === name),
      ),
      identities: [
        ...(automatic ? [automatic] : []),
        ...tagged(inherited, 'nodePoolAutoConfig'),
        ...tagged(
          tags.filter((tag) => !inherited.includes(tag)),
          "the pool's config",
        ),
        account === 'default'
          ? {
              value: `${cluster.projectNumber}-compute@developer.gserviceaccount.com`,
              source: 'the default service account',
            }
          : {
              value: account,
              source: autoProvisioned ? 'the auto-provisioning defaults' : "the pool's config",
            },
      ],
    };
  }

  const pools = nodePools.map(({ name, autoProvisioned, tags, serviceAccount }) =>
    pool(name, autoProvisioned, tags, serviceAccount),
  );
  if (autoProvisioning.enabled && !pools.some(({ autoProvisioned }) => autoProvisioned)) {
    pools.push(
      pool(
        autopilot ? 'Autopilot nodes' : 'future auto-provisioned pools',
        true,
        [],
        autoProvisioning.serviceAccount,
      ),
    );
  }
  if (!pools.length) pools.push(pool('nodes', false, [], 'default'));
  return { ...cluster, network: networkOfCluster(cluster), automaticTag: automatic?.value, pools };
}

export function valuesOf(pool: Pool): string[] {
  return pool.identities.map(({ value }) => value);
}

/** Whether a tag is named for the cluster as a whole, the way that people and modules guess its tag. */
export function namesCluster(tag: string, { name }: Cluster): boolean {
  return [`gke-${name}`, `gk3-${name}`, name].some(
    (stem) => tag.startsWith(stem) && /^(-[0-9a-f]{8})?(-nodes?)?$/.test(tag.slice(stem.length)),
  );
}
