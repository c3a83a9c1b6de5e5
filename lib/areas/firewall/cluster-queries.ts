import type { InputOf, OutputOf } from '@/lib/core/endpoint';
import type { getCluster, listClusters } from './api';
import { found } from '@/lib/api/problem';
import { clusterKind } from './kinds/cluster';
import { caveatsOf, loadNetwork } from './load-network';
import { findVersions, ofKind } from '@/lib/store/versions';
import { type ClusterNodes, nodesOf, valuesOf } from '@/lib/areas/firewall/model/cluster-nodes';
import type { Network } from '@/lib/areas/firewall/model/network';
import { networkOfCluster } from '@/lib/areas/firewall/model/network-facts';
import type { Clause } from '@/lib/areas/firewall/model/clauses';
import { targetingOf } from '@/lib/areas/firewall/model/targeting';
import { lastSegment, projectOf } from '@/lib/core/names';
import { groupBy } from '@/lib/util/sets';
import { type QueryContext, unlimited } from '@/lib/queries/context';
import { toFindings } from '@/lib/queries/findings';
import { queryFirewallRules } from './rule-queries';
import { pageOfKind } from '@/lib/queries/current-resources';
import { readAllPages } from '@/lib/queries/paging';
import { requireProject } from '@/lib/queries/projects';
import { limitRules } from './limit-rules';

type ClusterView = OutputOf<typeof getCluster>;

export async function queryClusters(
  { db }: QueryContext,
  input: InputOf<typeof listClusters>,
): Promise<OutputOf<typeof listClusters>> {
  const page = await pageOfKind(db, clusterKind, input);
  return {
    ...page,
    items: page.items.map(({ resource, body }) => ({
      ...body,
      resource,
      project: projectOf(resource) ?? '',
    })),
  };
}

function relationOf(
  clause: Clause,
  cluster: ClusterNodes,
  network: Network,
): Pick<ClusterView['rules'][number], 'relation' | 'via'> | undefined {
  if (!clause.targets.length) return { relation: 'network-wide', via: [] };
  const aim = targetingOf(clause, network, []).aims.find((candidate) => candidate.cluster === cluster);
  if (!aim) return undefined;
  if (!aim.reached.length)
    return { relation: 'near-miss', via: cluster.automaticTag ? [cluster.automaticTag] : [] };
  const carried = aim.reached.flatMap(valuesOf);
  return {
    relation: aim.missed.length ? 'partial' : 'targeted',
    via: clause.targets.filter((target) => carried.includes(target)),
  };
}

export async function queryCluster(
  context: QueryContext,
  { project, location, name }: InputOf<typeof getCluster>,
): Promise<ClusterView> {
  const { db } = context;
  const node = await requireProject(db, project);
  const resource = `projects/${node.projectId}/locations/${location}/clusters/${name}`;
  const { body } = found(
    ofKind(await findVersions(db, { where: { resource, validTo: null } }), clusterKind)[0],
    `cluster ${resource}`,
  );
  const located = {
    project: node.projectId ?? '',
    projectNumber: lastSegment(node.name),
    resource,
    body,
    fresh: true,
  };
  const networkName = networkOfCluster(located);
  // The rules may be a Shared VPC host's. Only those that bear on this cluster are given out.
  const whole = unlimited(context);
  const { facts, network } = (await loadNetwork(whole.db, networkName)) ?? {};
  const cluster =
    network?.clusters.find((candidate) => candidate.resource === resource) ?? nodesOf(located, []);

  const rows = facts
    ? await readAllPages((page) => queryFirewallRules(whole, { project: facts.host, ...page }))
    : [];
  const rowOf = new Map(rows.map((row) => [row.name, row]));
  const rules = (network?.vpcClauses ?? []).flatMap((clause) => {
    const [row, relation] = [rowOf.get(clause.ref.name), network && relationOf(clause, cluster, network)];
    return row && relation ? { ...row, ...relation } : [];
  });
  const missing = rules
    .filter(({ relation }) => relation === 'near-miss' || relation === 'partial')
    .flatMap((rule) => rule.findingId ?? []);
  const findings = await db.finding.findMany({
    where: {
      validTo: null,
      state: 'open',
      OR: [{ id: { in: missing } }, { project: node.projectId, resource }],
    },
    orderBy: [{ rank: 'asc' }, { title: 'asc' }],
  });
  const carried = cluster.pools.flatMap((pool) =>
    pool.identities.map((identity) => ({ ...identity, pool: pool.name })),
  );
  return {
    ...{
      project: located.project,
      resource,
      name,
      location,
      autopilot: body.autopilot,
      network: networkName,
    },
    caveats: caveatsOf(networkName, facts, resource),
    identities: [...groupBy(carried, ({ value }) => value)].map(([value, group]) => ({
      value,
      source: group[0].source,
      pools: group.map(({ pool }) => pool),
    })),
    rules: await limitRules(context, rules),
    findings: await toFindings(db, findings),
  };
}
