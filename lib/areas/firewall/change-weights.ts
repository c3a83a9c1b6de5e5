import type { Consequences, Undoable } from '@/lib/core/area';
import type { Verdict } from '@/lib/core/check';
import { when } from '@/lib/core/effects';
import type { Estate } from '@/lib/core/estate';
import { estateItself, type Subject } from '@/lib/core/facts';
import type { Consequence } from '@/lib/core/model';
import { intersect, subtract } from '@/lib/core/net/spans';
import { rankOf } from '@/lib/core/severity';
import { sharedAnswer } from '@/lib/core/shared-answers';
import { weighedAs } from '@/lib/core/weigh';
import { listOf } from '@/lib/util/words';
import { hierarchyFacts } from './checks/hierarchy-facts';
import { gatherNetwork, networkFacts } from './checks/network-facts';
import { openToInternet } from './checks/open-to-internet';
import { firewallPolicyKind } from './kinds/firewall-policy';
import { firewallRuleKind } from './kinds/firewall-rule';
import { analyze } from './model/analysis';
import { resourceOf } from './model/attached-policy';
import { trafficCutBy } from './model/cut-traffic';
import { letsInternetIn } from './model/exposure';
import { sensitiveTraffic } from './model/internet';
import { buildNetwork } from './model/network';
import type { NetworkFacts } from './model/network-facts';
import { type EffectivePolicies, type FirewallPolicy, isHierarchical } from './model/policy';
import { policyRuleName } from './model/policy-names';
import type { PolicyRule } from './model/policy-rule';
import type { FirewallRule } from './model/rule';
import { policyClause, vpcClause } from '@/lib/areas/firewall/model/clauses';
import { weighFormerPolicies, weighFormerRule } from './turned-weights';

type Exposures = ReturnType<typeof openToInternet.evaluate>;

function networkOf(estate: Estate, { node, now }: Subject): Promise<NetworkFacts> {
  return sharedAnswer(estate, `network ${node.name}`, () => gatherNetwork(estate, node, now));
}

function ownExposures(estate: Estate, host: Subject): Promise<Exposures> {
  return sharedAnswer(estate, `exposures ${host.node.name}`, async () =>
    openToInternet.evaluate(analyze(await networkOf(estate, host))),
  );
}

function inheritedExposures(estate: Estate, host: Subject): Promise<Exposures | undefined> {
  return sharedAnswer(estate, 'inherited exposures', async () =>
    openToInternet.wider?.evaluate(await hierarchyFacts.gather(estate, { ...host, node: estateItself })),
  );
}

function rankIn({ violations }: Verdict<unknown>, resource: string): number {
  return rankOf(violations.find((each) => each.resource === resource)?.severity ?? 'info');
}

async function weighRule(
  estate: Estate,
  { owner, resource, before }: Undoable,
  host: Subject,
): Promise<Consequence[]> {
  const rule = (await estate.documents(owner, firewallRuleKind)).find(
    (each) => each.resource === resource,
  )?.body;
  if (!rule || rule.disabled || !letsInternetIn(vpcClause(rule))) return [];
  const verdict = await ownExposures(estate, host);
  if (verdict.unknown === 'all' || verdict.unknown?.includes(resource)) return [];

  const facts = await networkOf(estate, host);
  const rules = facts.rules.map((each) => (each.name === rule.name ? (before as FirewallRule) : each));
  // A new target or priority may be what made it worse.
  const isWorse =
    Boolean(before) &&
    rankIn(verdict, resource) < rankIn(openToInternet.evaluate(analyze({ ...facts, rules })), resource);
  const violation = verdict.violations.find((each) => each.resource === resource);
  return [
    weighedAs(
      openToInternet,
      resource,
      violation,
      ({ check, severity }) => check === openToInternet.id || (isWorse && severity === 'medium'),
    ),
  ];
}

function opensMore(policy: FirewallPolicy, rule: PolicyRule, earlier: PolicyRule | undefined): boolean {
  const [was, is] = [earlier, rule].map((each) => {
    const clause = each && !each.disabled && policyClause(policy, each);
    return clause && letsInternetIn(clause) ? intersect(clause.box[2], sensitiveTraffic) : [];
  });
  return subtract(is ?? [], was ?? []).length > 0;
}

async function weighPolicies(estate: Estate, change: Undoable, host: Subject): Promise<Consequence[]> {
  const documents = await estate.documents(change.owner, firewallPolicyKind);
  const after = documents.find(({ resource }) => resource === change.resource)?.body;
  const before = change.before as EffectivePolicies | undefined;
  if (!before || !after) return [];
  const network = `projects/${host.node.projectId}/global/networks/${after.network}`;
  const consequences: Consequence[] = [];
  for (const policy of after.policies) {
    const earlier = before.policies.find(({ name, type }) => name === policy.name && type === policy.type);
    if (!earlier) {
      const cut = trafficCutBy(
        policy.name,
        buildNetwork(await networkOf(estate, host), network),
        after.region,
      );
      consequences.push(
        ...when(cut.length > 0, 'high', `${policy.name} denies traffic of ${listOf(cut, 3)}`),
      );
    }
    for (const rule of policy.rules) {
      if (
        !opensMore(
          policy,
          rule,
          earlier?.rules.find(({ priority }) => priority === rule.priority),
        )
      )
        continue;
      const resource = policyRuleName(resourceOf({ network, region: after.region, policy }), rule.priority);
      const verdict = await (isHierarchical(policy) ? inheritedExposures : ownExposures)(estate, host);
      const violation = verdict?.violations.find((each) => each.resource === resource);
      const subject = earlier ? `${policy.name} rule ${rule.priority} ` : `policy ${policy.name} added`;
      if (violation)
        consequences.push(
          weighedAs(
            openToInternet,
            resource,
            violation,
            ({ text, severity }) => severity !== 'info' && text.startsWith(subject),
          ),
        );
    }
  }
  return consequences;
}

/**
 * A rule that lets the internet in is as severe as its finding, which turns on what the rule reaches.
 * One that is deleted or narrowed is as severe as the traffic that changes sides.
 */
export const firewallWeights: Consequences = {
  kinds: [firewallRuleKind, firewallPolicyKind],
  facts: networkFacts,
  async effects(estate, change, subjects) {
    const host = subjects.find(({ node }) => node.name === change.owner);
    if (!host) return [];
    const isRule = change.kind === firewallRuleKind.name;
    const opening = await (isRule ? weighRule : weighPolicies)(estate, change, host);
    if (!change.before) return opening;
    const facts = await networkOf(estate, host);
    const turning = isRule
      ? weighFormerRule(estate, host, facts, change.before as FirewallRule)
      : weighFormerPolicies(estate, host, facts, change.before as EffectivePolicies);
    return [...opening, ...(await turning)];
  },
};
