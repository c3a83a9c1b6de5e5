import type { Judgement } from './check';
import type { Facts, Subject } from './facts';
import { overridden, overrideOf } from './overrides';
import { checksOf } from './registry';

/** Runs the checks that take these facts, as the rules have them for the subject. */
export function judgementsOf<Value>(
  facts: Facts<Value>,
  value: Value,
  { node, rules }: Subject,
): Judgement[] {
  return checksOf(facts, rules).map((check): Judgement => {
    const override = overrideOf(rules, check.id, node);
    if (override?.severity === 'off') return { check, override, violations: [] };
    const verdict = check.evaluate(value);
    return { check, override, ...verdict, violations: overridden(override, verdict.violations) };
  });
}
