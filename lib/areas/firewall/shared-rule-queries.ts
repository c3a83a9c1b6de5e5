import type { InputOf, OutputOf } from '@/lib/core/endpoint';
import { projectOf } from '@/lib/core/names';
import { type QueryContext, unlimited } from '@/lib/queries/context';
import { readAllPages } from '@/lib/queries/paging';
import { requireProject } from '@/lib/queries/projects';
import { findVersions, ofKind } from '@/lib/store/versions';
import { sortedSet } from '@/lib/util/sets';
import type { listSharedVpcRules } from './api';
import { clusterKind } from './kinds/cluster';
import { instanceKind } from './kinds/instance';
import { limitRules } from './limit-rules';
import { caveatsOf, loadNetwork } from './load-network';
import { networkOfCluster } from './model/network-facts';
import { withTenants } from './model/tenants';
import { queryFirewallRules } from './rule-queries';

type SharedRules = OutputOf<typeof listSharedVpcRules>;

async function rulesOn(
  context: QueryContext,
  name: string,
  project: string,
): Promise<SharedRules['networks'][number]> {
  const whole = unlimited(context);
  const loaded = await loadNetwork(whole.db, name);
  const caveats = caveatsOf(name, loaded?.facts);
  if (!loaded) return { name, caveats, rules: [] };
  const { facts, network } = withTenants(loaded, [project]);
  const rows = await readAllPages((page) => queryFirewallRules(whole, { project: facts.host, ...page }));
  const rowOf = new Map(rows.map((row) => [row.name, row]));
  const rules = network.rules.flatMap(({ rule }) => rowOf.get(rule.name) ?? []);
  return { name, caveats, rules: await limitRules(context, rules) };
}

export async function querySharedVpcRules(
  context: QueryContext,
  input: InputOf<typeof listSharedVpcRules>,
): Promise<SharedRules> {
  const { db } = context;
  const node = await requireProject(db, input.project);
  const project = node.projectId ?? '';
  const workloads = await findVersions(db, {
    where: { owner: node.name, kind: { in: [instanceKind.name, clusterKind.name] }, validTo: null },
  });
  const names = sortedSet([
    ...ofKind(workloads, instanceKind).flatMap(({ body }) => body.interfaces.map(({ network }) => network)),
    ...ofKind(workloads, clusterKind).map(({ body }) => networkOfCluster({ project, body })),
  ]).filter((name) => (projectOf(name) ?? project) !== project);
  return { networks: await Promise.all(names.map((name) => rulesOn(context, name, project))) };
}
