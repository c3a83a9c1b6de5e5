import type { Rules } from './rules';
import type { Severity } from './severity';

/** One thing that a change did, in words that follow the resource's label. */
export interface Effect {
  severity: Severity;
  text: string;
  /** A concrete case that shows it. */
  example?: string;
  /** The check whose finding tells of the same harm. */
  check?: string;
  /** The resource of that finding, where this took its severity from it. */
  weighedBy?: string;
}

/** What a change does in its estate. */
export interface Consequence extends Effect {
  /** Then it is not listed, and gives its severity to those of the model's effects that it stands for. */
  standsFor?(effect: Effect): boolean;
}

/** Something without which a resource stops working. */
export interface Dependency {
  /** Its name, or its path below the resource's own project. */
  thing: string;
  /** Follows the resource's label, as in "runs on it". */
  how: string;
}

/** A kind of resource: its canonical form, and what a difference in that form means. */
export interface Model<Body> {
  /** From Google's JSON. Equal meaning gives an equal result; throws on a shape that it cannot read. */
  parse(wire: unknown): Body;
  /** Its name below the project. Left out where the node has just one. */
  path?(body: Body): string;
  label(body: Body): string;
  /**
   * Names under which its versions can be looked up from elsewhere. `projects/ID` puts its owner on that
   * project's networks, and `attachedName` puts another project on its owner's. `destinationName` names a
   * node that its owner sends to.
   */
  references?(body: Body): string[];
  needs?(body: Body): Dependency[];
  /** It holds workloads or data, which go with its project. */
  holdsData?(body: Body): boolean;
  created?(body: Body): Effect[];
  deleted?(body: Body): Effect[];
  /** No effects means routine: the version is stored, and no change is reported. `rules` apply to all of its owner. */
  updated(before: Body, after: Body, rules?: Rules): Effect[];
  /** What a change was about, in the terms that a log entry has it. */
  subjects?(before: Body, after: Body): string[];
  /** Without what Google chooses by itself, which no plan can foretell. */
  declared?(body: Body): object;
  /** Many hands edit it, each its own entries, so one edit says nothing of another. */
  isShared?: boolean;
  /** A reading that lacks a resource does not delete it. */
  accumulates?: boolean;
  /** For a document that is made of many pages: joins incomplete reads, until there is a complete one. */
  mergePartial?(known: Body, seen: Body): Body;
  /**
   * One function for each change of the canonical form, which turns the previous form into the new one.
   * Stored documents pass through those that they lack, so an upgrade shows no drift.
   */
  upgrades?: ((stored: unknown) => unknown)[];
  /**
   * One entry for each set of optional fields that stored documents may lack, with a way to take them out
   * again. Their first appearance is then no change, and a resource without them keeps its version.
   */
  additions?: {
    /** A violation that `restsOn` this name is pre-existing when the fields are first read. */
    name?: string;
    without(body: Body): Body;
  }[];
}

/** For a kind that is read only while something needs it, so that its coming and going is no news. */
export const readOnDemand = { created: () => [], deleted: () => [] };

/** `owner` is the node's public name. */
export function resourceName(model: Model<unknown>, owner: string, body: unknown): string {
  return model.path ? `${owner}/${model.path(body)}` : owner;
}

export function currentFormat(model: Model<unknown>): number {
  return (model.upgrades?.length ?? 0) + 1;
}

export function upgrade<Body>(model: Model<Body>, stored: unknown, format: number): Body {
  return (model.upgrades ?? []).slice(format - 1).reduce((body, step) => step(body), stored) as Body;
}

/** With only what a reading would hold that kept the first `kept` of the model's additions. */
export function withoutAdditions<Body>(model: Model<Body>, body: Body, kept: number): Body {
  return (model.additions ?? []).slice(kept).reduceRight((rest, { without }) => without(rest), body);
}

/** The names of the additions that a reading which kept the first `kept` of them lacked. */
export function additionsSince(model: Model<unknown>, kept: number): string[] {
  return (model.additions ?? []).slice(kept).flatMap(({ name }) => name ?? []);
}
