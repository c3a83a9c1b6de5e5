import { HttpError } from '@/lib/api/problem';
import type { InputOf, OutputOf } from '@/lib/core/endpoint';
import { contentsOf, stateOf } from '@/lib/core/estate';
import type { Db } from '@/lib/platform/db/client';
import type { QueryContext } from '@/lib/queries/context';
import { eachItem } from '@/lib/queries/paging';
import { requireProject } from '@/lib/queries/projects';
import { storedEstate } from '@/lib/store/estate';
import { firewallPolicyKind } from './kinds/firewall-policy';
import { firewallRuleKind } from './kinds/firewall-rule';
import { resourceOf } from './model/attached-policy';
import { appliesToNetwork, layersOf } from './model/order';
import { type FirewallPolicy, isHierarchical, isNetworkPolicy } from './model/policy';
import { policyRuleName } from './model/policy-names';
import { describePolicyRule } from './model/policy-summary';
import { inVpcOrder } from '@/lib/areas/firewall/model/clauses';
import type { getFirewallOrder, OrderedRule } from './policy-api';
import { loadPolicyRows, withHits } from './policy-rows';
import { queryFirewallRules } from './rule-queries';

type Order = OutputOf<typeof getFirewallOrder>;

async function vpcRulesOf(context: QueryContext, project: string, network: string): Promise<OrderedRule[]> {
  const rules: OrderedRule[] = [];
  for await (const rule of eachItem((page) => queryFirewallRules(context, { project, ...page })))
    if (rule.network === network) rules.push({ isDefault: false, ...rule });
  return rules.sort(inVpcOrder);
}

const notJudged = {
  findingId: null,
  findingIds: [],
  unmeasured: 'it is not judged',
  hits: null,
  hitDays: [],
  lastHit: null,
};

/** The rules are those that this network was shown, with what is known of each from all the policy's networks. */
async function policyLayer(
  db: Db,
  policy: FirewallPolicy,
  network: string,
  region: string,
): Promise<Order['layers'][number]> {
  const isOwn = isHierarchical(policy) || isNetworkPolicy(policy);
  const resource = resourceOf({ policy, network, region: policy.type === 'NETWORK' ? '' : region });
  const [row] = isOwn ? await loadPolicyRows(db, [resource]) : [];
  const judged = row ? await withHits(db, row) : [];
  const rules = policy.rules
    .filter((rule) => appliesToNetwork(rule, network))
    .map(
      (rule) =>
        judged.find(({ priority, action }) => priority === rule.priority && action === rule.action) ?? {
          ...describePolicyRule(rule, policyRuleName(resource, rule.priority)),
          ...notJudged,
        },
    );
  return {
    type: policy.type,
    name: policy.name,
    resource: row ? resource : null,
    under: row?.body.under ?? null,
    rules,
  };
}

export async function queryFirewallOrder(
  context: QueryContext,
  { project, network, region = '' }: InputOf<typeof getFirewallOrder>,
): Promise<Order> {
  const { db } = context;
  const { name: owner, projectId } = await requireProject(db, project);
  const estate = storedEstate(db);
  const [{ state, documents }, rulesState, vpcRules] = await Promise.all([
    contentsOf(estate, owner, firewallPolicyKind),
    stateOf(estate, owner, firewallRuleKind),
    vpcRulesOf(context, project, network),
  ]);
  const effective = documents.map(({ body }) => body).filter((body) => body.network === network);
  const caveats = [
    ...(rulesState === 'unreadable' ? ['The VPC rules could not be read, and are as last seen.'] : []),
    ...(state === 'unreadable'
      ? ['The firewall policies could not be read in full, so others may apply.']
      : []),
    ...(region && !effective.some((body) => body.region === region)
      ? [`Nothing is known to run in ${region}, so its regional policies were not read.`]
      : []),
  ];
  if (!effective.length && !vpcRules.length && rulesState !== 'unreadable')
    throw new HttpError(404, `No rule, VM or cluster has been seen on a network ${network} in ${projectId}.`);

  const link = `projects/${projectId}/global/networks/${network}`;
  const layers = layersOf(link, effective, region).map(async (layer) =>
    layer === 'vpc'
      ? { type: 'VPC', name: network, resource: null, under: null, rules: vpcRules }
      : policyLayer(db, layer, link, region),
  );
  const regions = effective.flatMap((body) => (body.region && body.policies.length ? body.region : []));
  return { regions, caveats, layers: await Promise.all(layers) };
}
