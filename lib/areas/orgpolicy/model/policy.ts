import { stringify } from 'safe-stable-stringify';
import * as z from 'zod';
import { canonicalExpression } from '@/lib/core/cel/canonical';
import { lastSegment } from '@/lib/core/names';
import * as wire from '@/lib/core/wire';
import { groupBy, sortedBy, sortedSet } from '@/lib/util/sets';

const values = wire
  .list(z.string())
  .transform((given) => sortedSet(given.map((value) => value.replace(/^is:/, ''))));

const wireRule = z.object({
  condition: wire.block({ expression: wire.text }),
  enforce: wire.flag,
  allowAll: wire.flag,
  denyAll: wire.flag,
  values: wire.block({ allowedValues: values, deniedValues: values }),
  parameters: wire.withDefault(z.record(z.string(), z.unknown()), {}),
});

/** All the rules of a policy that have one condition. With nothing set, it limits nothing. */
export interface Rule {
  /** A test of tags, or empty. */
  condition: string;
  enforce: boolean;
  allowAll: boolean;
  denyAll: boolean;
  allowed: string[];
  denied: string[];
  /** Those of a managed constraint, each as a list. */
  parameters: Record<string, string[]>;
}

/** Lists are united, within a policy and down the hierarchy. */
export function united(rules: Rule[], condition = ''): Rule {
  return {
    condition,
    enforce: rules.some(({ enforce }) => enforce),
    allowAll: rules.some(({ allowAll }) => allowAll),
    denyAll: rules.some(({ denyAll }) => denyAll),
    allowed: sortedSet(rules.flatMap(({ allowed }) => allowed)),
    denied: sortedSet(rules.flatMap(({ denied }) => denied)),
    parameters: Object.fromEntries(rules.flatMap(({ parameters }) => Object.entries(parameters))),
  };
}

const asText = (value: unknown): string => (typeof value === 'string' ? value : (stringify(value) ?? ''));

function ruleOf({ condition, values: lists, parameters, ...flags }: z.output<typeof wireRule>): Rule {
  const listed = Object.entries(parameters).map(([name, value]) => [
    name,
    sortedSet([value].flat().map(asText)),
  ]);
  return {
    ...flags,
    condition: condition.expression && canonicalExpression(condition.expression).text,
    allowed: lists.allowedValues,
    denied: lists.deniedValues,
    parameters: Object.fromEntries(listed) as Rule['parameters'],
  };
}

const wireSpec = z
  .object({ rules: wire.list(wireRule), inheritFromParent: wire.flag, reset: wire.flag })
  .transform(({ rules, inheritFromParent, reset }) => {
    const byCondition = groupBy(reset ? [] : rules.map(ruleOf), ({ condition }) => condition);
    const joined = [...byCondition].map(([condition, alike]) => united(alike, condition));
    return { inherits: inheritFromParent && !reset, rules: sortedBy(joined, ({ condition }) => condition) };
  });

/** One that neither inherits nor has rules restores the constraint's default. */
export type Spec = z.output<typeof wireSpec>;

const wirePolicy = z
  .object({ name: wire.name, spec: wireSpec.nullish(), dryRunSpec: wireSpec.nullish() })
  .transform(({ name, spec, dryRunSpec }) => ({
    constraint: lastSegment(name),
    spec: spec ?? null,
    dryRun: dryRunSpec ?? null,
  }));

export type OrgPolicy = z.output<typeof wirePolicy>;

const firstForm = z.object({
  constraint: wire.name,
  booleanPolicy: z.object({ enforced: wire.flag }).nullish(),
  listPolicy: z
    .object({
      allowedValues: values,
      deniedValues: values,
      allValues: z.union([z.string(), z.number()]).nullish(),
      inheritFromParent: wire.flag,
    })
    .nullish(),
  restoreDefault: z.unknown().optional(),
});

/** A policy of Resource Manager's v1 API, as the Organization Policy API gives it. */
function fromFirstForm(given: unknown): object {
  const { constraint: name, booleanPolicy, listPolicy, restoreDefault } = firstForm.parse(given);
  if (restoreDefault) return { name, spec: { reset: true } };
  if (!listPolicy) return { name, spec: booleanPolicy && { rules: [{ enforce: booleanPolicy.enforced }] } };
  const { allValues, inheritFromParent, ...lists } = listPolicy;
  // An export may give an enum by its number.
  const allowAll = allValues === 'ALLOW' || allValues === 1;
  const denyAll = allValues === 'DENY' || allValues === 2;
  return { name, spec: { inheritFromParent, rules: [{ allowAll, denyAll, values: lists }] } };
}

export function parseOrgPolicy(given: unknown): OrgPolicy {
  const isFirstForm = typeof given === 'object' && given !== null && 'constraint' in given;
  return wirePolicy.parse(isFirstForm ? fromFirstForm(given) : given);
}

export function policyPath({ constraint }: Pick<OrgPolicy, 'constraint'>): string {
  return `policies/${constraint}`;
}
