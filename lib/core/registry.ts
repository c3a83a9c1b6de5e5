import { didYouMean } from '@/lib/util/did-you-mean';
import { groupBy } from '@/lib/util/sets';
import type { Area, Table } from './area';
import type { Check, CheckFamily } from './check';
import type { Demand } from './demand';
import { type Facts, readsAny } from './facts';
import { hasDocuments, type Kind, type ReadKind } from './kind';
import type { PlannedKind } from './plan-rules';
import type { FailedRead } from './reads';
import type { Rules } from './rules';

interface Registry {
  areas: Area[];
  kinds: Map<string, ReadKind>;
  checks: Map<string, Check<unknown, unknown>>;
  /** One that also judges wider facts stands under those too, in that form. */
  checksByFacts: Map<string | undefined, Check<unknown, unknown>[]>;
  tables: Table<unknown>[];
  /** All that the evaluator gathers: for checks, for tables and for follow-up reads. */
  facts: Map<string, Facts<unknown>>;
}

function byName<Item>(items: Item[], nameOf: (item: Item) => string): Map<string, Item> {
  const named = new Map<string, Item>();
  for (const item of items) {
    if (named.has(nameOf(item))) throw new Error(`${nameOf(item)} is registered twice`);
    named.set(nameOf(item), item);
  }
  return named;
}

function index(areas: Area[]): Registry {
  byName(areas, ({ name }) => `The area ${name}`);
  byName(
    areas.flatMap(({ endpoints }) => Object.keys(endpoints ?? {})),
    (id) => id,
  );
  const kinds = areas.flatMap((area) => area.kinds);
  const checks = areas.flatMap((area) => area.checks);
  const tables = areas.flatMap((area) => area.tables ?? []);
  for (const { id, facts, inputs } of checks) {
    const undeclared = facts && inputs.find((kind) => !readsAny(facts, [kind]));
    if (undeclared) throw new Error(`${id} rests on ${undeclared}, which its facts do not read`);
  }
  const facts = [
    ...[...checks, ...tables].flatMap((user) => user.facts ?? []),
    ...areas.flatMap(({ family }) => family?.facts ?? []),
    ...checks.flatMap(({ wider }) => wider?.facts ?? []),
    ...kinds.flatMap((kind) => kind.followUp?.needs ?? []),
  ];
  const tooWide = facts.find(({ about, reads }) => reads.everything && about !== 'estate');
  if (tooWide) throw new Error(`The facts ${tooWide.name} read everything, but are not about the estate`);
  return {
    areas,
    kinds: byName(kinds, ({ name }) => name),
    checks: byName(checks, ({ id }) => id),
    checksByFacts: groupBy(
      checks.flatMap((check) => (check.wider ? [check, { ...check, ...check.wider }] : check)),
      (check) => check.facts?.name,
    ),
    tables,
    facts: byName([...new Set(facts)], ({ name }) => name),
  };
}

// Next bundles the routes apart from the command that starts them, so the two meet on the global object.
const shared = globalThis as { plumblineRegistry?: Registry };

export function registry(): Registry {
  return (shared.plumblineRegistry ??= index([]));
}

/** Adds areas, and throws if a name is taken. Returns what undoes that. */
export function register(...added: Area[]): () => void {
  const before = registry();
  shared.plumblineRegistry = index([...before.areas, ...added]);
  return () => void (shared.plumblineRegistry = before);
}

export function readKinds(): ReadKind[] {
  return [...registry().kinds.values()];
}

export function documentKinds(): Kind[] {
  return readKinds().filter(hasDocuments);
}

export function readKindNamed(name: string): ReadKind {
  const kind = registry().kinds.get(name);
  if (!kind) throw new Error(`No kind ${name} is registered`);
  return kind;
}

export function kindNamed(name: string): Kind {
  const kind = readKindNamed(name);
  if (!hasDocuments(kind)) throw new Error(`The kind ${name} has no documents`);
  return kind;
}

export function demandsFor(kind: ReadKind): Demand[] {
  return registry().areas.flatMap(({ demands = [] }) => demands.filter((demand) => demand.kind === kind));
}

export function kindLabel(name: string): string {
  return readKindNamed(name).label;
}

/** The kinds whose failure makes no project unreadable. */
export function kindsWithFallback(): string[] {
  return readKinds().flatMap((kind) => (kind.hasFallback ? kind.name : []));
}

/** Whether a failed read leaves its node readable. */
export function isSpared({ kind, ungranted }: FailedRead): boolean {
  return Boolean(ungranted || readKindNamed(kind).hasFallback);
}

/** The built-in ones, and with `rules` also those that they define. */
export function allChecks(rules?: Rules): Check<unknown, unknown>[] {
  const defined = registry().areas.flatMap(({ family }) => (rules && family?.inForce(rules)) ?? []);
  return [...registry().checks.values(), ...defined];
}

/** Says so, and names the ids that are most like it, unless a check has this id. */
export function noSuchCheck(given: string, rules: Rules): string | undefined {
  const ids = allChecks(rules).map(({ id }) => id);
  return ids.includes(given) ? undefined : `There is no check ${given}.${didYouMean(given, ids)}`;
}

export function familyOf(facts: Facts<unknown>): CheckFamily | undefined {
  return registry().areas.find(({ family }) => family?.facts === facts)?.family;
}

/** The checks that take these facts, each in the form that does. */
export function checksOf(facts: Facts<unknown>, rules?: Rules): Check<unknown, unknown>[] {
  return registry().checksByFacts.get(facts.name) ?? (rules && familyOf(facts)?.inForce(rules)) ?? [];
}

/** For one that the rules define, it gives only what explains its stored findings. */
export function findCheck(id: string): Check<unknown, unknown> | undefined {
  const { checks, areas } = registry();
  return checks.get(id) ?? areas.find(({ name }) => name === areaOfCheck(id))?.family?.stored(id);
}

export function areaOfCheck(check: string): string {
  return check.split('.')[0] ?? '';
}

export function areasOfChange(name: string, subjects: string[]): string[] {
  const kind = kindNamed(name);
  if (subjects.length && kind.areasOfChange) return kind.areasOfChange(subjects);
  const { areas } = registry();
  const demanding = areas.filter(({ demands }) => demands?.some((demand) => demand.kind === kind));
  const concerned = demanding.length ? demanding : areas.filter(({ kinds }) => kinds.includes(kind));
  return concerned.map((area) => area.name);
}

export function plannedKinds(): PlannedKind[] {
  return registry().areas.flatMap(({ planRules }) => planRules?.kinds ?? []);
}
