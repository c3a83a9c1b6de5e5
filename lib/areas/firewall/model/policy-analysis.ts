import type { AttachedPolicy, Attachment } from './attached-policy';
import { type Exposure, exposureOf, letsInternetIn } from './exposure';
import type { Network } from './network';
import { appliesToNetwork } from './order';
import { policyRuleName } from './policy-names';
import { isDefaultRule, type PolicyRule } from './policy-rule';
import { shadowersInAll } from './shadow';
import { policyClause, type Clause } from './clauses';
import type { PolicyMeasurement } from './usage';

export interface PolicyRuleAnalysis extends PolicyMeasurement {
  resource: string;
  key: string;
  rule: PolicyRule;
  clause: Clause;
  /** Those of the policy that it applies to. */
  attachments: Attachment[];
  shadowers: Clause[] | 'unknown';
  exposure?: Exposure | 'unknown';
}

export interface PolicyAnalysis {
  policy: AttachedPolicy;
  rules: PolicyRuleAnalysis[];
  /** Of a hierarchical policy: the lowest folder or organization that holds all its projects. */
  under?: string;
  /** Some VMs or clusters on its networks could not be seen. */
  incomplete: boolean;
  /** Of a hierarchical policy that has not changed since: when it was first read. */
  firstReadAt?: number;
  now: number;
}

interface PolicySurroundings {
  /** Each order of rules that the policy stands in, at least up to its own. */
  orders: Clause[][];
  /** Asked only for a rule of which `needsWorkloads` is true. */
  networkOf(attachment: Attachment): Network | undefined;
  measure(rule: PolicyRule): PolicyMeasurement;
}

/** Whatever a secure tag or a host name stands for, it is not the internet. Nor is any network context but one. */
function asSeenFromInternet(policy: AttachedPolicy, rule: PolicyRule): Clause {
  const hiddenPeers = rule.hiddenPeers.filter((peer) => !/^(secure tag|FQDN) /.test(peer));
  const hiddenLimits = rule.hiddenLimits.filter((limit) => limit !== 'network context INTERNET');
  const isInternal =
    hiddenLimits.some((limit) => /^(source network|network context) /.test(limit)) ||
    (rule.hiddenPeers.length > 0 && !hiddenPeers.length && !rule.sourceRanges.length);
  const seen = isInternal
    ? { sourceRanges: [], hiddenPeers: [], hiddenLimits: [] }
    : { hiddenPeers, hiddenLimits };
  return policyClause(policy, { ...rule, ...seen });
}

export function needsWorkloads(policy: AttachedPolicy): boolean {
  return policy.rules.some((rule) => !rule.disabled && letsInternetIn(asSeenFromInternet(policy, rule)));
}

function exposureIn(
  clause: Clause,
  attachments: Attachment[],
  { networkOf }: PolicySurroundings,
): PolicyRuleAnalysis['exposure'] {
  const places = (letsInternetIn(clause) ? attachments : []).flatMap((attachment) => {
    const network = attachment.fresh && networkOf(attachment);
    return network ? { clause, network, region: attachment.region } : [];
  });
  const mayBeOpen = clause.doubt
    ? letsInternetIn({ ...clause, box: clause.doubt.box })
    : letsInternetIn(clause) && !places.length;
  return exposureOf(...places) ?? (mayBeOpen ? 'unknown' : undefined);
}

export function analyzeRules(policy: AttachedPolicy, surroundings: PolicySurroundings): PolicyRuleAnalysis[] {
  return policy.rules.map((rule) => {
    const clause = policyClause(policy, rule);
    const attachments = policy.attachments.filter(({ network }) => appliesToNetwork(rule, network));
    const isJudged = !rule.disabled && !isDefaultRule(rule) && !policy.doubt;
    return {
      resource: policyRuleName(policy.resource, rule.priority),
      key: `${policy.key} rule ${rule.priority}`,
      rule,
      clause,
      attachments,
      shadowers: isJudged ? shadowersInAll(clause, surroundings.orders) : [],
      exposure: isJudged
        ? exposureIn(asSeenFromInternet(policy, rule), attachments, surroundings)
        : undefined,
      ...surroundings.measure(rule),
    };
  });
}
