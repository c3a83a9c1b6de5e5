import type { Check, Judgement } from './check';
import type { Facts, Subject } from './facts';
import { overridden, overrideOf } from './overrides';
import { checksOf } from './registry';

/** Runs the checks that take these facts, or some of them, as the rules have them for the subject. */
export function judgementsOf<Value>(
  facts: Facts<Value>,
  value: Value,
  { node, rules }: Subject,
  checks: Check<unknown, unknown>[] = checksOf(facts, rules),
): Judgement[] {
  return checks.map((check): Judgement => {
    const override = overrideOf(rules, check.id, node);
    if (override?.severity === 'off') return { check, override, violations: [] };
    const verdict = check.evaluate(value);
    return { check, override, ...verdict, violations: overridden(override, verdict.violations) };
  });
}
