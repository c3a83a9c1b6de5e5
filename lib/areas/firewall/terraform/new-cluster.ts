import { clusterKind } from '@/lib/areas/firewall/kinds/cluster';
import { firewallRuleKind } from '@/lib/areas/firewall/kinds/firewall-rule';
import { subnetKind } from '@/lib/areas/firewall/kinds/subnet';
import type { Cluster } from '@/lib/areas/firewall/model/cluster';
import { parseFirewallRule } from '@/lib/areas/firewall/model/rule';
import { canonicalRanges } from '@/lib/core/net/addresses';
import type { Placement } from '@/lib/core/node';
import type { Editor } from '@/lib/core/resource-type';
import { pendingId } from '@/lib/core/symbols';
import { plannedAs } from '@/lib/terraform/documents';
import { listOf } from '@/lib/util/words';
import { clusterIn, type ClusterValues } from './cluster-values';
import { joinNetwork, rulesOf } from './networks';
import { setSubnetRange, subnets, type SubnetValues } from './subnets';

async function nodeRangeOf(editor: Editor, host: Placement, subnetwork: string): Promise<string | undefined> {
  const planned = plannedAs(editor, subnets, subnetwork)?.after;
  if (planned?.ip_cidr_range && (await editor.isRead(host, subnetKind))) {
    await setSubnetRange(editor, planned);
    return planned.ip_cidr_range;
  }
  const stored = await editor.live.documents(host.name, subnetKind);
  return stored.find(({ resource }) => resource === subnetwork)?.body.ipCidrRange;
}

function podRangesIn(subnet: SubnetValues | undefined, { ip_allocation_policy }: ClusterValues): string[] {
  const wanted = ip_allocation_policy?.cluster_secondary_range_name;
  return (subnet?.secondary_ip_range ?? []).flatMap(({ range_name, ip_cidr_range }) =>
    wanted && range_name === wanted ? ip_cidr_range : [],
  );
}

/** A range that is given by name is known only where the plan holds the subnet too. */
function podRangesOf(editor: Editor, { podRanges, subnetwork }: Cluster, values: ClusterValues): string[] {
  const named = podRangesIn(plannedAs(editor, subnets, subnetwork)?.after, values);
  return canonicalRanges([...podRanges, ...named].filter(Boolean));
}

/** The rules that GKE makes, so that a cluster's nodes and pods reach each other. */
async function addGkeRules(
  editor: Editor,
  host: Placement,
  { name, network }: Cluster,
  sources: Record<string, string[]>,
): Promise<void> {
  const stem = `gke-${name}-${pendingId}`;
  for (const [suffix, sourceRanges] of Object.entries(sources).filter(([, ranges]) => ranges.length)) {
    const allowed = ['tcp', 'udp', 'icmp'].map((IPProtocol) => ({ IPProtocol }));
    const rule = parseFirewallRule({
      name: `${stem}-${suffix}`,
      network,
      sourceRanges,
      allowed,
      targetTags: [`${stem}-node`],
    });
    await editor.edit(host, firewallRuleKind, `global/firewalls/${rule.name}`, () => rule, { implied: true });
  }
}

/** Where a cluster could be in any of several new subnets, the name of its pods' range may tell which. */
function subnetByRange(editor: Editor, values: ClusterValues): string {
  const [only = '', other] = editor
    .candidatesAt('subnetwork', 'subnet')
    .filter((name) => podRangesIn(plannedAs(editor, subnets, name)?.after, values).length);
  return other ? '' : only;
}

export async function createCluster(editor: Editor, node: Placement, stated: ClusterValues): Promise<void> {
  const values = { ...stated, subnetwork: stated.subnetwork || subnetByRange(editor, stated) };
  const given = clusterIn(values, pendingId);
  // GKE gives a cluster no authorized networks unless it is asked to.
  const mayHaveList = editor.source.symbols.master_authorized_networks_config?.isCertain;
  const admits = given.admits ?? (mayHaveList ? undefined : 'anyone');
  const cluster: Cluster = { ...given, admits, podRanges: podRangesOf(editor, given, values) };
  const host = await joinNetwork(editor, cluster.network);
  const nodeRange = await nodeRangeOf(editor, host, cluster.subnetwork);
  await editor.edit(node, clusterKind, clusterKind.model.path?.(cluster) ?? '', () => cluster);
  await addGkeRules(editor, host, cluster, { vms: nodeRange ? [nodeRange] : [], all: cluster.podRanges });

  const ends = { nodes: nodeRange, pods: cluster.podRanges[0], 'control plane': cluster.controlPlane.range };
  const unplaced = Object.entries(ends).flatMap(([end, range]) => (range ? [] : end));
  if (!unplaced.length) return;
  const reason = `the traffic of its ${listOf(unplaced)}, whose addresses are not known before the apply`;
  const mayDeny = (await rulesOf(editor, host)).some(
    (rule) => rule.network === cluster.network && rule.action === 'deny' && !rule.disabled,
  );
  // Nodes that join a subnet which has some already are treated as those are.
  const hasNeighbour = (await editor.live.documents(node.name, clusterKind)).some(
    ({ body }) => body.subnetwork === cluster.subnetwork,
  );
  if (mayDeny && !nodeRange && !hasNeighbour) editor.remark('unknown-value', `a rule may deny ${reason}`);
  else editor.remark('other-part', reason);
}
