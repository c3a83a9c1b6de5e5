import type { Check, CheckFamily, Judgement } from './check';
import type { Demand } from './demand';
import type { Endpoint } from './endpoint';
import type { Estate } from './estate';
import type { Facts, Subject } from './facts';
import type { Kind, ReadKind } from './kind';
import type { Effect } from './model';
import type { PlanRules } from './plan-rules';

/** A table that pages read, which the evaluator keeps in line with some facts. It has an `owner` column. */
export interface Table<Value> {
  name: string;
  facts: Facts<Value>;
  /** Then a node has one row at a time, with `validFrom` and `validTo`. */
  keepsHistory?: boolean;
  /** `judgements` are those of the checks that share the facts. */
  rows(facts: Value, judgements: Judgement[]): object[];
}

/** A change that has just been stored, with what it takes to picture the estate without it. */
export interface Undoable {
  owner: string;
  kind: string;
  resource: string;
  before?: unknown;
}

/** For kinds whose changes cannot be weighed from the resource alone. */
export interface Consequences {
  kinds: Kind[];
  /** The subjects are the nodes whose facts the change makes stale. */
  facts: Facts<unknown>;
  /** `batch` has all the changes of these kinds that came with this one, and is the same for each of them. */
  effects(estate: Estate, change: Undoable, subjects: Subject[], batch: Undoable[]): Promise<Effect[]>;
}

export interface Page {
  href: string;
  label: string;
  /** It is about Plumbline's own set-up, and is listed with that. */
  isSetUp?: boolean;
}

export type RunSql = <Row>(text: string, values?: unknown[]) => Promise<Row[]>;

/** All that one subject adds to Plumbline. */
export interface Area {
  /** The first part of its checks' ids, and what a webhook can filter by. */
  name: string;
  kinds: ReadKind[];
  demands?: Demand[];
  checks: Check<unknown, unknown>[];
  /** Further checks, whose ids begin with the area's name. */
  family?: CheckFamily;
  tables?: Table<unknown>[];
  consequences?: Consequences;
  /** By operation id. */
  endpoints?: Record<string, Endpoint>;
  planRules?: PlanRules;
  page?: Page;
  /** What SQL cannot do of a migration, by its name without the number. It runs after the SQL, in its transaction. */
  migrations?: Record<string, (sql: RunSql) => Promise<void>>;
}
