import type { Instance } from './instance';
import { groupBy } from '@/lib/util/sets';
import { type ClusterNodes, nodesOf } from './cluster-nodes';
import { type Located, type NetworkContents, type NetworkFacts, networkOfCluster } from './network-facts';
import { layersOf, orderClauses } from './order';
import type { FirewallRule } from './rule';
import { inVpcOrder, type Clause, vpcClause } from './clauses';

/** One VPC network. Tags and rules mean nothing beyond it. */
export interface Network {
  name: string;
  rules: { rule: FirewallRule; clause: Clause }[];
  clusters: ClusterNodes[];
  instances: Located<Instance>[];
  /** The VMs that carry each tag or service account. */
  carriers: Map<string, Located<Instance>[]>;
  vpcClauses: Clause[];
  /** Every rule in force, in order. Without a region, the regional policies are left out. */
  clausesIn(region?: string): Clause[];
}

export function identitiesOf({ tags, serviceAccounts }: Instance): string[] {
  return [...tags, ...serviceAccounts];
}

export function buildNetwork(facts: NetworkContents & Pick<NetworkFacts, 'policies'>, name: string): Network {
  const own = facts.rules.filter(({ network }) => network === name);
  const rules = own
    .map((rule) => ({ rule, clause: vpcClause(rule) }))
    .sort((a, b) => inVpcOrder(a.clause.ref, b.clause.ref));
  const vpcClauses = rules.filter(({ rule }) => !rule.disabled).map(({ clause }) => clause);
  const instances = facts.instances.filter(({ body }) =>
    body.interfaces.some(({ network }) => network === name),
  );
  const carried = instances.flatMap((instance) =>
    identitiesOf(instance.body).map((identity) => ({ identity, instance })),
  );
  const ordered = new Map<string, Clause[]>();
  return {
    name,
    rules,
    vpcClauses,
    instances,
    clusters: facts.clusters
      .filter((cluster) => networkOfCluster(cluster) === name)
      .map((cluster) => nodesOf(cluster, own)),
    carriers: new Map(
      [...groupBy(carried, ({ identity }) => identity)].map(([identity, group]) => [
        identity,
        group.map(({ instance }) => instance),
      ]),
    ),
    clausesIn(region = '') {
      const clauses =
        ordered.get(region) ?? orderClauses(name, vpcClauses, layersOf(name, facts.policies, region));
      ordered.set(region, clauses);
      return clauses;
    },
  };
}
