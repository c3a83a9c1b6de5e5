import type { NetworkAnalysis, RuleAnalysis } from '@/lib/areas/firewall/model/analysis';
import { hostOf } from '@/lib/areas/firewall/model/attached-policy';
import type { PolicyAnalysis, PolicyRuleAnalysis } from '@/lib/areas/firewall/model/policy-analysis';
import { isDefaultRule } from '@/lib/areas/firewall/model/policy-rule';
import { refWords } from '@/lib/areas/firewall/model/clauses';
import type { Check, Verdict, Violation } from '@/lib/core/check';
import { projectOf } from '@/lib/core/names';
import { day, startOfDay } from '@/lib/util/time';
import { eachRule, type RuleEvidence, type RuleVerdict } from './each-rule';
import { hierarchyFacts } from './hierarchy-facts';
import { ofPolicyRule, ofVpcRule, type RuleEnding } from './rule-endings';

type Judge<Evidence> = (rule: PolicyRuleAnalysis, policy: PolicyAnalysis) => RuleVerdict<Evidence>;

function eachPolicyRule<Evidence extends RuleEvidence>(
  judge: Judge<Evidence>,
  policies: PolicyAnalysis[],
): Verdict<Evidence> & { unknown: string[] } {
  const [violations, unknown]: [Violation<Evidence>[], string[]] = [[], []];
  for (const whole of policies) {
    const { policy } = whole;
    for (const analysis of whole.rules) {
      const { resource, key, rule, clause, attachments } = analysis;
      if (!policy.doubt && (rule.disabled || isDefaultRule(rule))) continue;
      const verdict = policy.doubt || clause.doubt?.understood === false ? 'unknown' : judge(analysis, whole);
      if (verdict === 'unknown') unknown.push(key);
      else if (verdict) {
        const subject: RuleEvidence = {
          project: projectOf(resource) ?? '',
          rule: refWords(clause.ref),
          policy: { resource: policy.resource, priority: rule.priority, traffic: rule.traffic },
        };
        const evidence = { ...subject, ...verdict.evidence } as Evidence;
        violations.push({ resource, key, concerns: attachments.map(hostOf), ...verdict, evidence });
      }
    }
  }
  const measured = policies.find(({ rules }) => rules.some(({ usage }) => usage));
  return { violations, unknown, recheckAt: measured && startOfDay(measured.now) + day };
}

/**
 * Facts about the whole estate are not told what is being read for the first time. So a finding is pre-existing
 * if its policy is as it was first read, and that was less than `age` ago.
 */
export function asPreexisting<Evidence>(
  verdict: RuleVerdict<Evidence>,
  { firstReadAt, now }: PolicyAnalysis,
  age = Infinity,
): RuleVerdict<Evidence> {
  const isPreexisting = firstReadAt !== undefined && now - firstReadAt < age;
  return isPreexisting && typeof verdict === 'object' ? { restsOn: [], ...verdict } : verdict;
}

/** For a check on rules of every kind. A project's own policies are judged with its VPC rules, and the others once for all. */
export function everyRule<Evidence extends RuleEvidence>(judges: {
  vpc: Parameters<typeof eachRule<Evidence>>[0];
  policy: Judge<Evidence>;
  ending: RuleEnding<RuleAnalysis | PolicyRuleAnalysis>;
}): Pick<Check<NetworkAnalysis, Evidence>, 'evaluate' | 'resolution' | 'wider'> {
  return {
    evaluate(all) {
      const vpc = eachRule(judges.vpc)(all);
      if (vpc.unknown === 'all') return vpc;
      const own = eachPolicyRule(judges.policy, all.policies);
      return {
        violations: [...vpc.violations, ...own.violations],
        unknown: [...(vpc.unknown ?? []), ...own.unknown],
        recheckAt: vpc.recheckAt ?? own.recheckAt,
      };
    },
    resolution: (all, finding, opening) =>
      finding.evidence.policy
        ? ofPolicyRule(judges.ending)(all.policies, finding, opening)
        : ofVpcRule(judges.ending)(all, finding),
    wider: {
      facts: hierarchyFacts,
      evaluate: (policies: PolicyAnalysis[]) => eachPolicyRule(judges.policy, policies),
      resolution: ofPolicyRule(judges.ending),
    },
  };
}
