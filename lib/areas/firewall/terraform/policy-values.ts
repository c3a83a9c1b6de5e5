import type { FirewallPolicy } from '@/lib/areas/firewall/model/policy';
import {
  hierarchicalPolicyName,
  networkPolicyName,
  parsePolicyLink,
} from '@/lib/areas/firewall/model/policy-names';
import { isDefaultRule, parsePolicyRule, type PolicyRule } from '@/lib/areas/firewall/model/policy-rule';
import * as argument from '@/lib/core/arguments';
import { lastSegment } from '@/lib/core/names';
import type { Naming } from '@/lib/core/resource-type';
import { respell } from '@/lib/sources/inventory/respell';
import { projectName } from '@/lib/terraform/names';

const family = '^google_compute_((region_)?network_)?firewall_policy';
export const policyType = new RegExp(`${family}(_with_rules)?$`);
export const policyRuleType = new RegExp(`${family}_rule$`);
const associationType = new RegExp(`${family}_association$`);

export const isOfNetwork = (type: string): boolean => type.includes('_network_');

const keyword = argument.text({ ifOmitted: 'defaulted' });
/** A group or tag that the plan makes is no better known than a live one, so it is judged alike. */
const links = argument.texts({ ifUnknown: 'symbol' });
const networks = argument.texts({ names: 'network' });
const traffic = argument.blocks({ ip_protocol: argument.text(), ports: argument.texts() });
const secureTags = argument.blocks({ name: argument.text({ ifUnknown: 'symbol' }), state: argument.note });

function ofBothEnds(peers: argument.Arguments): argument.Arguments {
  const entries = Object.entries(peers);
  return Object.fromEntries(
    ['src', 'dest'].flatMap((end) => entries.map(([name, peer]) => [`${end}_${name}`, peer])),
  );
}

/** Inline rules name their blocks in the singular. */
export const ruleArguments = {
  priority: argument.number(),
  action: argument.text(),
  direction: keyword,
  disabled: argument.flag(),
  enable_logging: argument.flag(),
  tls_inspect: argument.flag(),
  security_profile_group: argument.text({ ifUnknown: 'symbol' }),
  target_type: keyword,
  target_resources: networks,
  target_service_accounts: argument.texts({ names: 'account' }),
  target_forwarding_rules: links,
  target_secure_tag: secureTags,
  target_secure_tags: secureTags,
  description: argument.note,
  rule_name: argument.note,
  match: argument.block({
    ...ofBothEnds({
      ip_ranges: argument.texts({ names: 'range' }),
      address_groups: links,
      fqdns: argument.texts(),
      region_codes: argument.texts(),
      threat_intelligences: argument.texts(),
      network_context: keyword,
      network_scope: keyword,
    }),
    src_networks: networks,
    layer4_config: traffic,
    layer4_configs: traffic,
    src_secure_tag: secureTags,
    src_secure_tags: secureTags,
  }),
};

export const placeArguments = {
  project: argument.text({ ...argument.project, inEach: false }),
  region: argument.region,
};

export const policyLink = argument.text({ names: 'firewall-policy' });

export const policyArguments = {
  ...placeArguments,
  name: argument.ownName,
  short_name: argument.ownName,
  policy_id: argument.note,
  description: argument.note,
  rule: argument.blocks(ruleArguments),
};

const associationArguments = {
  ...placeArguments,
  name: argument.note,
  firewall_policy: policyLink,
  attachment_target: argument.text({ names: 'attachment', inEach: true }),
};

export const associationShape = { matches: associationType, arguments: associationArguments };

type RuleValues = argument.ValuesOf<typeof ruleArguments>;
type PolicyValues = argument.ValuesOf<typeof policyArguments>;

export function policyRuleIn(values: RuleValues): PolicyRule {
  const { match, target_secure_tag, target_secure_tags, direction } = values;
  const {
    layer4_config = [],
    layer4_configs = [],
    src_secure_tag = [],
    src_secure_tags = [],
    ...peers
  } = match ?? {};
  const own = Object.entries(values).filter(
    ([name]) => name in ruleArguments && name !== 'target_secure_tag',
  );
  return parsePolicyRule(
    respell({
      ...Object.fromEntries(own),
      direction: direction || undefined,
      target_secure_tags: [...target_secure_tag, ...target_secure_tags],
      match: {
        ...peers,
        layer4_configs: [...layer4_config, ...layer4_configs],
        src_secure_tags: [...src_secure_tag, ...src_secure_tags],
      },
    }),
  );
}

/** The name of the policy that is given by a link, an id or a bare name. */
export function policyNamed(
  given: string,
  type: string,
  { project, region }: argument.ValuesOf<typeof placeArguments>,
): string {
  const link = parsePolicyLink(given);
  const name = link?.name ?? given;
  if (!isOfNetwork(type)) return hierarchicalPolicyName(name);
  return networkPolicyName(
    link?.project ?? lastSegment(projectName(project)),
    link?.region ?? lastSegment(region),
    name,
  );
}

/** Google numbers a hierarchical policy only when it is made. */
export function ownPolicyName(values: PolicyValues, { source, symbol }: Naming): string {
  if (isOfNetwork(source.type)) return policyNamed(values.name, source.type, values);
  return hierarchicalPolicyName(values.policy_id || values.name || symbol(''));
}

/** Without any rule. */
export function policyIn(values: PolicyValues, naming: Naming): FirewallPolicy {
  const resource = ownPolicyName(values, naming);
  const ofNetwork = resource.includes('/regions/') ? 'NETWORK_REGIONAL' : 'NETWORK';
  const type = isOfNetwork(naming.source.type) ? ofNetwork : 'HIERARCHY';
  return { name: values.short_name || values.name, resource, type, rules: [] };
}

/** With the rule at a priority replaced, or else removed. */
export function withRule(
  policy: FirewallPolicy,
  priority: number | undefined,
  ...rule: PolicyRule[]
): FirewallPolicy {
  const rules = [...policy.rules.filter((other) => other.priority !== priority), ...rule];
  return { ...policy, rules: rules.sort((a, b) => a.priority - b.priority) };
}

export const hasInlineRules = ({ source }: Naming): boolean => source.type.endsWith('_with_rules');

/** Inline rules replace all but Google's own. */
export function withInlineRules(policy: FirewallPolicy, { rule }: PolicyValues): FirewallPolicy {
  const rules = [...rule.map(policyRuleIn), ...policy.rules.filter(isDefaultRule)];
  return { ...policy, rules: rules.sort((a, b) => a.priority - b.priority) };
}
