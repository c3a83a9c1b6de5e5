import { groupBy } from '@/lib/util/sets';
import { type OrgPolicy, type Rule, type Spec, united } from './policy';

/** One node's own policies, as last seen. */
export interface Level {
  name: string;
  isRead: boolean;
  policies: OrgPolicy[];
}

export interface InEffect {
  /** None is the constraint's default. */
  rules: Rule[];
  /** The nodes whose policies count, nearest first. */
  from: string[];
  /** The nodes that could alter it, and were not read. */
  unread: string[];
}

export function specAt({ policies }: Level, constraint: string): Spec | undefined {
  return policies.find((policy) => policy.constraint === constraint)?.spec ?? undefined;
}

/** `levels` are a node and then its ancestors. The nearest policy replaces those above it, unless it inherits. */
export function inEffect(levels: Level[], constraint: string): InEffect {
  const found: InEffect = { rules: [], from: [], unread: [] };
  for (const level of levels) {
    const spec = specAt(level, constraint);
    if (!level.isRead) found.unread.push(level.name);
    if (!spec) continue;
    found.rules.push(...spec.rules);
    found.from.push(level.name);
    if (!spec.inherits) break;
  }
  const byCondition = groupBy(found.rules, ({ condition }) => condition);
  return { ...found, rules: [...byCondition].map(([condition, alike]) => united(alike, condition)) };
}

/** What a rule lets through. */
export interface Limit {
  allowed: string[] | 'all';
  denied: string[];
}

/** A denial wins. An enforced constraint lets through only what its parameters allow. */
export function limitOf({ enforce, allowAll, denyAll, allowed, denied, parameters }: Rule): Limit {
  if (denyAll) return { allowed: [], denied: [] };
  if (enforce) {
    const allowances = Object.entries(parameters).filter(([name]) => name.startsWith('allow'));
    return { allowed: allowances.flatMap(([, values]) => values), denied: [] };
  }
  if (allowAll || !allowed.length) return { allowed: 'all', denied };
  return { allowed: allowed.filter((value) => !denied.includes(value)), denied: [] };
}

export function isOpen({ allowed, denied }: Limit): boolean {
  return allowed === 'all' && !denied.length;
}

/** The limit where one condition holds, or with an empty one, where none does. */
export function limitWhere(rules: Rule[], condition = ''): Limit {
  const own = rules.find((rule) => rule.condition === condition);
  const general = rules.filter((rule) => !rule.condition);
  const addsValues = own && own.allowed.length + own.denied.length > 0;
  return limitOf(own && !addsValues ? own : united(own ? [...general, own] : general));
}

function limitsOf(rules: Rule[]): Limit[] {
  return ['', ...rules.map(({ condition }) => condition)].map((condition) => limitWhere(rules, condition));
}

/** It limits something, whatever the tags. */
export function isEnforced(rules: Rule[]): boolean {
  return !limitsOf(rules).some(isOpen);
}

/** No policy could be stricter, whatever the tags. A deny list allows all that it does not name. */
export function allowsNothing(rules: Rule[]): boolean {
  const hasParameters = rules.some(({ parameters }) => Object.keys(parameters).length);
  return !hasParameters && limitsOf(rules).every(({ allowed }) => allowed !== 'all' && !allowed.length);
}
