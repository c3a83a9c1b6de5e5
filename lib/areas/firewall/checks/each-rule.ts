import type { Verdict, Violation } from '@/lib/core/check';
import type { NetworkAnalysis, RuleAnalysis } from '@/lib/areas/firewall/model/analysis';
import { day, startOfDay } from '@/lib/util/time';

export interface RuleEvidence {
  /** Empty for a rule of a hierarchical policy. */
  project: string;
  rule: string;
  policy?: { resource: string; priority: number; traffic: string[] };
}

/** Undefined is a pass. */
export type RuleVerdict<Evidence> =
  Omit<Violation<Omit<Evidence, keyof RuleEvidence>>, 'resource'> | 'unknown' | undefined;

function projectsConcerned({ targeting }: RuleAnalysis): string[] {
  return [...targeting.projects, ...targeting.aims.map(({ cluster }) => cluster.project)];
}

/** Judges each enabled rule. Stale rules, and rules that are not understood, are unknown. */
export function eachRule<Evidence extends RuleEvidence>(
  judge: (analysis: RuleAnalysis, all: NetworkAnalysis) => RuleVerdict<Evidence>,
): (analysis: NetworkAnalysis) => Verdict<Evidence> {
  return (all) => {
    const { facts, rules } = all;
    if (!facts.rulesFresh) return { violations: [], unknown: 'all' };
    const [violations, unknown]: [Violation<Evidence>[], string[]] = [[], []];
    const reasons: Record<string, string[]> = {};
    for (const analysis of rules.filter(({ rule }) => !rule.disabled)) {
      const { resource, rule, notUnderstood } = analysis;
      const verdict = notUnderstood.length ? 'unknown' : judge(analysis, all);
      if (notUnderstood.length)
        reasons[resource] = notUnderstood.map((part) => `Plumbline does not know ${part}`);
      if (verdict === 'unknown') unknown.push(resource);
      else if (verdict)
        violations.push({
          concerns: projectsConcerned(analysis),
          ...verdict,
          resource,
          evidence: { project: facts.host, rule: rule.name, ...verdict.evidence } as Evidence,
        });
    }
    // Hits are counted by the day, so each midnight moves the 30 days on.
    return {
      violations,
      unknown,
      reasons,
      recheckAt: facts.usage.size ? startOfDay(facts.now) + day : undefined,
    };
  };
}
