import type { Cause, Edit, Places } from './edits';
import type { Facts } from './facts';
import type { Fix } from './fix';
import type { Resolution } from './lifecycle';
import type { Override, Rules } from './rules';
import type { Severity } from './severity';

export interface Violation<Evidence> {
  resource: string;
  /** Tells findings apart where the resource alone does not. */
  key?: string;
  /** Where the resource lies in another project than the one being judged. */
  project?: string;
  /** The ids of other projects whose clusters or VMs it is about. Their teams see it too. */
  concerns?: string[];
  /** Any JSON that tells apart findings which need different edits. Those without one make one fix. */
  cause?: unknown;
  severity?: Severity;
  /** The VMs, ports or members that it reaches. A plan that adds to them blocks as one that opens it does. */
  affects?: string[];
  /** Its severity allows for what could not be read, or rests on history. That makes no finding worse than it was. */
  isCautious?: boolean;
  title: string;
  /** Stored as it is, so it holds nothing that varies while the fault stays the same. */
  evidence: Evidence;
  /** In place of the check's inputs: it is pre-existing if none of these kinds was ever read. */
  restsOn?: string[];
}

/** The one grant that would let something live do its work. */
export interface NeededGrant {
  /** From `grantName`. */
  grant: string;
  resource: string;
  /** As in "the roles/pubsub.publisher with which the sink siem writes". */
  use: string;
}

export const grantName = (member: string, role: string, on: string): string => `${member} ${role} ${on}`;

export interface Verdict<Evidence> {
  violations: Violation<Evidence>[];
  /** Keys that could not be judged, or `all`. Their open findings stay open, marked stale. */
  unknown?: string[] | 'all';
  /** For those of them where the check can tell why. */
  reasons?: Record<string, string[]>;
  /** For a key that asks whether a grant is held. */
  needOf?(key: string): NeededGrant | undefined;
  /** When the clock alone could alter this verdict. */
  recheckAt?: number;
}

/** A finding as it was last stored. */
export interface Stored<Evidence> {
  resource: string;
  evidence: Evidence;
}

export interface Check<Value, Evidence> {
  id: string;
  /** Raise it when the check becomes stricter. What it then finds was there all along, and is not announced. */
  revision?: number;
  /** The healthy condition. */
  expects: string;
  risk: string;
  /** The title of a fix for many of its findings with one cause. */
  remedy(evidence: Evidence): string;
  severity: Severity;
  /** What it is given, and so what it reads and at which reach. Null if it judges only Terraform plans. */
  facts: Facts<Value> | null;
  /** The kinds that its verdict rests on, beginning with one that it cannot do without. What it finds at the first read of one is pre-existing. */
  inputs: string[];
  /** Its findings are announced only once a second poll has confirmed them. */
  needsConfirming?: boolean;
  /** Its findings only restate changes, so a change does not take its severity from them. */
  restatesChanges?: boolean;
  /** Where it cannot be judged, a plan review says so without calling the plan risky. */
  toleratesDoubt?: boolean;
  /**
   * For a key that it could not judge before a plan either: whether an edit could be what breaks it. `subjects` are what
   * the edit is about, where its kind tells. Without this, any edit of its inputs could.
   */
  mayBeBrokenBy?(key: string, edit: { kind: string; resource: string; subjects: string[] }): boolean;
  evaluate(facts: Value): Verdict<Evidence>;
  /** Why it no longer finds this. `opening` is what it has just begun to find in the same node. */
  resolution(facts: Value, finding: Stored<Evidence>, opening: Violation<Evidence>[]): Resolution;
  /** For a finding that it cannot judge: what that says is known to be so no longer, and it ends as superseded. */
  isOutdated?(facts: Value, finding: Stored<Evidence>): boolean;
  /** For an open finding that comes to affect these too: whether that is as bad as if it had just opened. */
  spreadsHarm?(added: string[]): boolean;
  /** How it judges what spans many nodes, so that one fault there is one finding. */
  wider?: { facts: Facts<unknown> } & Pick<Check<unknown, Evidence>, 'evaluate' | 'resolution'>;
  /** The evidence as sentences. */
  explain(evidence: Evidence): string[];
  fix(evidence: Evidence): Fix;
  /** Where the edit for a cause is made, if that is not in each finding's own resource. */
  target?(evidence: Evidence): string | undefined;
  /** For findings whose causes one edit may close together. Only those with a `cause` are given to it. */
  grouping?(causes: Cause<Evidence>[], places: Places): Edit<unknown>[];
}

/** The `resolution` of a check that passes only where the fault is gone. */
export const fixedOnPassing = (): Resolution => 'fixed';

/** Checks that the rules define. They are never registered, so each thread and command has those of the rules that it loaded. */
export interface CheckFamily {
  facts: Facts<unknown>;
  inForce(rules: Rules): Check<unknown, unknown>[];
  /** One that can explain the stored findings of this id, whether or not it is still in force. */
  stored(id: string): Check<unknown, unknown>;
}

export interface Judgement extends Verdict<unknown> {
  check: Check<unknown, unknown>;
  /** The rule that has altered the verdict. */
  override?: Override;
}
