import type { Severity } from '@/lib/core/severity';
import { same } from '@/lib/util/same';
import { sortedSet, without } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';
import { constraintsOf, type Guardrail } from './guardrails';
import { allowsNothing, inEffect, isEnforced, isOpen, type Level, type Limit, limitWhere } from './in-effect';
import { type Rule, type Spec, united } from './policy';

interface Weakening {
  constraint: string;
  severity: Severity;
  /** Follows a node's name, as in "turns off iam.disableServiceAccountKeyCreation". */
  text: string;
  /** What it newly lets through. */
  allows: string[];
  /** The node whose policy was stricter. */
  enforcedBy: string;
}

function gainOf(before: Limit, after: Limit): string[] | 'all' {
  if (isOpen(before)) return [];
  if (after.allowed !== 'all')
    return after.allowed.filter((value) =>
      before.allowed === 'all' ? before.denied.includes(value) : !before.allowed.includes(value),
    );
  return before.allowed === 'all' ? without(before.denied, after.denied) : 'all';
}

type Loss = Omit<Weakening, 'enforcedBy'>;

function lossOf(guardrail: Guardrail, constraint: string, before: Rule[], after: Rule[]): Loss | undefined {
  const conditions = sortedSet(['', ...[...before, ...after].map(({ condition }) => condition)]);
  const gains = conditions.map((condition) => ({
    where: condition && ` where ${condition}`,
    gain: gainOf(limitWhere(before, condition), limitWhere(after, condition)),
  }));
  const off = gains.filter(({ gain }) => gain === 'all').map(({ where }) => where);
  if (off.length) {
    const text = `turns off ${constraint}${off.includes('') ? '' : off.join(' or')}`;
    return { constraint, severity: guardrail.severity, text, allows: off.map((where) => `all${where}`) };
  }
  const allows = sortedSet(gains.flatMap(({ gain }) => gain));
  if (!allows.length) return undefined;
  const severity = guardrail.widening ?? guardrail.severity;
  return { constraint, severity, text: `lets ${constraint} allow ${listOf(allows)}`, allows };
}

/** How `after` protects less than `before`. Each is a node and its ancestors. */
export function weakeningOf(guardrail: Guardrail, before: Level[], after: Level[]): Weakening | undefined {
  const judged = constraintsOf(guardrail).map((constraint) => {
    const was = inEffect(before, constraint);
    const is = inEffect(after, constraint);
    const loss = lossOf(guardrail, constraint, was.rules, is.rules);
    return {
      weakening: loss && { ...loss, enforcedBy: was.from[0] ?? '' },
      protects: !loss && isEnforced(is.rules),
    };
  });
  return judged.some(({ protects }) => protects)
    ? undefined
    : judged.find(({ weakening }) => weakening)?.weakening;
}

/** The unread nodes that leave open whether `after` protects less than `before`. */
export function doubtsAbout(guardrail: Guardrail, before: Level[], after: Level[]): string[] {
  const constraints = constraintsOf(guardrail);
  const now = constraints.map((constraint) => inEffect(after, constraint));
  if (now.some(({ rules, unread }) => !unread.length && allowsNothing(rules))) return [];
  return sortedSet([...now, ...constraints.map((each) => inEffect(before, each))].flatMap((e) => e.unread));
}

/** The edit only adds to a deny list, so it weakens nothing whatever lies above. */
export function onlyDeniesMore(before: Spec, after: Spec): boolean {
  if (before.inherits !== after.inherits) return false;
  if ([...before.rules, ...after.rules].some(({ condition }) => condition)) return false;
  const was = united(before.rules);
  const is = united(after.rules);
  return same({ ...was, denied: is.denied }, is) && !without(was.denied, is.denied).length;
}
