import { clusterKind } from '@/lib/areas/firewall/kinds/cluster';
import { firewallRuleKind } from '@/lib/areas/firewall/kinds/firewall-rule';
import type { Cluster, NodePool } from '@/lib/areas/firewall/model/cluster';
import { admissionEffects, isOpen } from '@/lib/areas/firewall/model/control-plane';
import { isGkeManaged } from '@/lib/areas/firewall/model/rule';
import { destroys } from '@/lib/areas/project/terraform/losses';
import * as argument from '@/lib/core/arguments';
import { lastSegment, projectOf, relativeName } from '@/lib/core/names';
import { canonicalRanges } from '@/lib/core/net/addresses';
import type { Placement } from '@/lib/core/node';
import { pendingPaths, withoutIndexes } from '@/lib/core/planned-resource';
import { Undecided } from '@/lib/core/remarks';
import { type Editor, resourceType } from '@/lib/core/resource-type';
import { ownerOf, putDocument, removeDocument } from '@/lib/terraform/documents';
import { projectName } from '@/lib/terraform/names';
import { same } from '@/lib/util/same';
import { sortedBy } from '@/lib/util/sets';
import {
  clusterArguments,
  clusterIn,
  type ClusterValues,
  defaultPool,
  poolArguments,
  poolIn,
} from './cluster-values';
import { hostOf, rulesOf } from './networks';
import { createCluster } from './new-cluster';

const pathOf = (cluster: Cluster): string => clusterKind.model.path?.(cluster) ?? '';

function withPool(cluster: Cluster, name: string, pool?: NodePool): Cluster {
  const others = cluster.nodePools.filter((each) => each.name !== name);
  return { ...cluster, nodePools: sortedBy(pool ? [...others, pool] : others, (each) => each.name) };
}

/** An update that does not set them leaves a pool's nodes as private as they are. */
function withPrivacyKept(cluster: Cluster, pool: NodePool): NodePool {
  return { ...pool, privateNodes: cluster.nodePools.find(({ name }) => name === pool.name)?.privateNodes };
}

/** A state holds the list wherever there is one, so an update shows who is admitted before it and after. */
async function withAdmissions(
  editor: Editor,
  node: Placement,
  was: Cluster,
  is: Cluster,
): Promise<[Cluster, Cluster]> {
  const before = was.admits ?? 'anyone';
  const isPending = [...editor.source.omitted, ...pendingPaths(editor.source)].some((path) =>
    /^master_authorized_networks_config(\.cidr_blocks)?$/.test(withoutIndexes(path)),
  );
  if (isPending) editor.remark('other-part', 'its authorized networks, which are unknown until apply');
  const after = isPending ? before : (is.admits ?? 'anyone');
  const stored = (await editor.held(node, clusterKind)).find(({ body }) => pathOf(body) === pathOf(is));
  // No finding blocks for a missing list, and no change tells of it where the stored cluster does not say.
  if (stored && !stored.body.admits && after === 'anyone' && !isOpen(before))
    editor.tell({
      kind: clusterKind.name,
      project: node.projectId,
      resource: stored.resource,
      label: clusterKind.model.label(is),
      effects: admissionEffects(before, after),
    });
  return [
    { ...was, admits: before },
    { ...is, admits: after },
  ];
}

async function updateCluster(
  editor: Editor,
  node: Placement,
  values: ClusterValues,
  before: ClusterValues,
): Promise<void> {
  const given = clusterIn({ ...values, remove_default_node_pool: before.remove_default_node_pool }, '');
  const [was, cluster] = await withAdmissions(editor, node, clusterIn(before, ''), given);
  await putDocument(editor, node, clusterKind, cluster, was);
  const { pool } = poolIn(defaultPool(values));
  if (values.remove_default_node_pool && !before.remove_default_node_pool)
    return editor.edit(node, clusterKind, pathOf(cluster), (live) => live && withPool(live, pool.name));
  if (same(values.node_config, before.node_config)) return;
  await editor.edit(node, clusterKind, pathOf(cluster), (live) =>
    live?.nodePools.some(({ name }) => name === pool.name)
      ? withPool(live, pool.name, withPrivacyKept(live, pool))
      : live,
  );
}

async function removeCluster(editor: Editor, values: ClusterValues): Promise<void> {
  const [node, cluster] = [await ownerOf(editor, values), clusterIn(values, '')];
  const id = (await editor.held(node, clusterKind)).find(({ body }) => pathOf(body) === pathOf(cluster))?.body
    .id;
  await removeDocument(editor, node, clusterKind, cluster);
  destroys(editor, node, {
    resource: clusterName(values),
    what: `cluster ${values.name}`,
    contents: ['every workload in it'],
  });
  const host = await hostOf(editor, cluster.network);
  const own = (await rulesOf(editor, host)).filter(
    (rule) => id && isGkeManaged(rule) && rule.name.includes(`-${id.slice(0, 8)}-`),
  );
  for (const { name } of own)
    await editor.edit(host, firewallRuleKind, `global/firewalls/${name}`, () => undefined, { implied: true });
}

function clusterName({ project, location, name }: ClusterValues): string {
  return `${projectName(project)}/locations/${location}/clusters/${name}`;
}

export const clusters = resourceType({
  matches: /^google_container_cluster$/,
  arguments: clusterArguments,
  identity: clusterName,
  target: (values) => ({ kind: clusterKind.name, resource: clusterName(values) }),
  offers: {
    cluster: clusterName,
    range: ({ private_cluster_config }, { symbol }) =>
      private_cluster_config?.master_ipv4_cidr_block || symbol('an address'),
  },
  async put(editor, values, before) {
    const node = await ownerOf(editor, values);
    await (before ? updateCluster(editor, node, values, before) : createCluster(editor, node, values));
  },
  remove: removeCluster,
});

const ownPool = {
  ...poolArguments,
  project: argument.text({ ...argument.project, inEach: false, ifUnknown: 'ignored' }),
  location: argument.note,
  cluster: argument.text({ names: 'cluster' }),
};

/** `cluster` is a name or a path, and the provider's own location may stand in for the pool's. */
async function clusterOf(
  editor: Editor,
  values: argument.ValuesOf<typeof ownPool>,
): Promise<{ node: Placement; cluster?: Cluster }> {
  const link = relativeName(values.cluster);
  const node = await ownerOf(editor, { project: projectOf(link) ?? values.project });
  const location = /(?:locations|zones)\/([^/]+)/.exec(link)?.[1] ?? values.location;
  const found = (await editor.held(node, clusterKind)).filter(
    ({ body }) => body.name === lastSegment(link) && (!location || body.location === location),
  );
  return { node, cluster: found.length === 1 ? found[0]?.body : undefined };
}

export const nodePools = resourceType({
  matches: /^google_container_node_pool$/,
  arguments: ownPool,
  async put(editor, values, before) {
    const { node, cluster } = await clusterOf(editor, values);
    const { pool, podRanges } = poolIn(values);
    // A state has `false` where Google does not say.
    const keepsPrivacy = before && poolIn(before).pool.privateNodes === pool.privateNodes;
    if (!cluster)
      throw new Undecided(
        'not-live',
        'its cluster is neither in the live data nor in the plan',
        values.cluster,
      );
    await editor.edit(
      node,
      clusterKind,
      pathOf(cluster),
      (live) =>
        live && {
          ...withPool(live, pool.name, keepsPrivacy ? withPrivacyKept(live, pool) : pool),
          podRanges: canonicalRanges([...live.podRanges, ...podRanges]),
        },
    );
  },
  async remove(editor, values) {
    const { node, cluster } = await clusterOf(editor, values);
    if (!cluster)
      throw new Undecided('not-live', 'its cluster is not in the live data, which may be behind the plan');
    await editor.edit(node, clusterKind, pathOf(cluster), (live) => live && withPool(live, values.name));
  },
});
