import { type FixStep, hclBlock } from '@/lib/core/fix';
import { once } from '@/lib/util/memoize';
import { sortedSet, without } from '@/lib/util/sets';
import { hclList, shellWord } from '@/lib/util/quote';
import { listOf } from '@/lib/util/words';
import { type Pool, valuesOf } from './cluster-nodes';
import { appliesTo } from './evaluate';
import type { Network } from './network';
import type { RuleRef } from './clauses';
import type { Aim } from './targeting';

/** What it takes to put a tag on the pools that lack it, and what else that would do. */
export interface TagRemedy {
  cluster: { project: string; location: string; name: string };
  tag: string;
  /** Tags that other rules need on the same pools. The lists hold them, so that no fix undoes another. */
  alsoAdded?: string[];
  /** The whole new list, where auto-provisioned pools lack the tag. */
  autoProvisioningTags: string[] | null;
  manualPools: { name: string; tags: string[] }[];
  /** Every rule that would start to apply to those nodes, or to match their traffic. */
  broughtIntoForce: (RuleRef & { as: 'target' | 'source' })[];
}

/** `unmet` are the aims of all the rules that miss some nodes. */
export function remedyFor(
  { cluster, missed, tags: [tag = ''] }: Aim,
  network: Network,
  unmet: Aim[],
): TagRemedy {
  const { name, location, autoProvisioning, nodePools } = cluster.body;
  const here = unmet.filter((aim) => aim.cluster === cluster);
  // Auto-provisioned pools share one list.
  const sharesList = (a: Pool, b: Pool): boolean => a === b || (a.autoProvisioned && b.autoProvisioned);
  const addedTo = once((pool: Pool): string[] => [
    tag,
    ...here.flatMap((aim) =>
      aim.missed.some((other) => sharesList(other, pool)) ? aim.tags.slice(0, 1) : [],
    ),
  ]);
  const isNewFor = (targets: string[]): boolean =>
    missed.some((pool) => appliesTo({ targets }, addedTo(pool)) && !appliesTo({ targets }, valuesOf(pool)));
  const automatic = missed.find((pool) => pool.autoProvisioned);
  const alsoAdded = without(sortedSet(missed.flatMap(addedTo)), [tag]);
  return {
    cluster: { project: cluster.project, location, name },
    tag,
    ...(alsoAdded.length > 0 && { alsoAdded }),
    autoProvisioningTags: automatic ? sortedSet([...autoProvisioning.tags, ...addedTo(automatic)]) : null,
    manualPools: nodePools.flatMap(({ name, tags, autoProvisioned }) => {
      const pool = missed.find((other) => other.name === name);
      return pool && !autoProvisioned ? { name, tags: sortedSet([...tags, ...addedTo(pool)]) } : [];
    }),
    broughtIntoForce: network.vpcClauses.flatMap(({ ref, targets, peerIdentities }) => {
      if (isNewFor(targets)) return { ...ref, as: 'target' as const };
      return isNewFor(peerIdentities) ? { ...ref, as: 'source' as const } : [];
    }),
  };
}

export function remedyNotes({ tag, alsoAdded = [], broughtIntoForce }: TagRemedy): string[] {
  const rules = broughtIntoForce.map(
    ({ name, action, priority, as }) =>
      `${name} (${action} at ${priority}${as === 'source' ? ', as its source' : ''})`,
  );
  return [
    'Setting tags replaces the whole list, so the one below keeps the tags that are there now.',
    ...(alsoAdded.length
      ? [
          `It also holds ${listOf(alsoAdded, Infinity)}, which other rules need, so that their fixes can be applied in any order.`,
        ]
      : []),
    `With ${listOf([tag, ...alsoAdded], Infinity)}, these rules come into force for the nodes: ${listOf(rules, Infinity)}.`,
    ...(broughtIntoForce.some(({ action }) => action === 'deny')
      ? ['Some of them deny traffic. Read them before you apply this.']
      : []),
  ];
}

export function remedySteps({ cluster, autoProvisioningTags, manualPools }: TagRemedy): FixStep[] {
  const where = `--project=${shellWord(cluster.project)} --location=${shellWord(cluster.location)}`;
  const steps = manualPools.flatMap(({ name, tags }): FixStep[] => [
    {
      title: `Terraform, in the node_config of the pool ${name}`,
      tool: 'terraform',
      code: `tags = ${hclList(tags)}`,
    },
    {
      title: `gcloud, for the pool ${name}`,
      tool: 'gcloud',
      code: `gcloud container node-pools update ${shellWord(name)} --cluster=${shellWord(cluster.name)} ${where} \\\n  --tags=${shellWord(tags.join())}`,
    },
  ]);
  if (!autoProvisioningTags) return steps;
  return [
    {
      title: `Terraform, in the google_container_cluster of ${cluster.name}`,
      tool: 'terraform',
      code: hclBlock(
        'node_pool_auto_config',
        {},
        hclBlock('network_tags', { tags: hclList(autoProvisioningTags) }),
      ).join('\n'),
    },
    {
      title: 'gcloud',
      tool: 'gcloud',
      code: `gcloud container clusters update ${shellWord(cluster.name)} ${where} \\\n  --autoprovisioning-network-tags=${shellWord(autoProvisioningTags.join())}`,
    },
    ...steps,
  ];
}
