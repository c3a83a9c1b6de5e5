import type { Model } from './model';
import { type Bindings, digestOf, type Pattern, patternOf } from './patterns';
import type { Outcome } from './review-life';
import { isSymbol } from './symbols';
import { type Traits, traitsOf, traitsOutside } from './traits';
import type { UndecidedEdit } from './undecided-edits';
import { groupBy, sortedSet } from '@/lib/util/sets';

// What a recorded plan is expected to do. Its values are digests, so it is no copy of the plan.

/** What one resource of a plan does to one document. It happens whole or not at all. */
export interface Part {
  address: string;
  adds: Pattern[];
  removes: Pattern[];
  /** Digests of its traits' topics. It has none if no edit could be shown to differ from it. */
  topics: string[];
  /** It deletes the document, whatever that holds by then. */
  deletes?: boolean;
  /** The apply is whole without it. */
  isOptional?: boolean;
  isMet?: boolean;
  /** Another pull request did the same first, so it may never show again. */
  isForestalled?: boolean;
  /** The change that showed it, if one did. */
  changeId?: string;
}

/** What a plan does to one document. */
export interface Expectation {
  kind: string;
  resource: Pattern;
  /** The node that holds it, unless it is that node's own. */
  owner?: Pattern;
  /** In the review's words. */
  planned: string;
  parts: Part[];
  /** What was seen instead. */
  difference?: { resource: string; seen: string; changeId?: string; isFinal: boolean };
}

/** A finding that a blocker foretells. Its id is known, or follows from its key once that is bound. */
export type ForetoldFinding = { blockerId: string; addresses: string[]; rank: number } & (
  { id: string } | { check: string; owner: string; key: string }
);

export interface Forecast {
  expectations: Expectation[];
  bindings: Bindings;
  findings: ForetoldFinding[];
  undecided?: UndecidedEdit[];
}

interface Edit<Body> {
  address: string;
  isOptional?: boolean;
  apply(body: Body | undefined): Body | undefined;
}

const isWhollyUnknown = (trait: string): boolean => trait.split('"').some(isSymbol);

/** Each trait that comes or goes belongs to the last edit that moved it. */
export function partsOf<Body>(model: Model<Body>, before: Body | undefined, edits: Edit<Body>[]): Part[] {
  const first = traitsOf(model, before);
  const movers = new Map<string, Edit<Body>>();
  let body = before;
  let last = first;
  for (const edit of edits) {
    body = edit.apply(body);
    const next = traitsOf(model, body);
    for (const moved of [traitsOutside(next, last), traitsOutside(last, next)])
      for (const text of moved.keys()) movers.set(text, edit);
    last = next;
  }
  const moved: Traits = new Map([...traitsOutside(last, first), ...traitsOutside(first, last)]);
  const deletes = !body && !model.isShared;
  const groups = groupBy(moved.keys(), (text) => {
    const { address, isOptional = false } = movers.get(text) ?? {};
    return deletes || `${isOptional} ${address}`;
  });
  return [...groups.values()].map((texts): Part => {
    const { address = '', isOptional } = (deletes ? edits.at(-1) : movers.get(texts[0])) ?? {};
    if (deletes) return { address, isOptional, deletes, adds: [], removes: [], topics: [] };
    const adds = texts.filter((text) => last.has(text));
    const telling = model.isShared ? adds : texts;
    return {
      address,
      isOptional,
      adds: adds.map(patternOf),
      removes: texts.filter((text) => !last.has(text)).map(patternOf),
      topics: adds.some(isWhollyUnknown)
        ? []
        : sortedSet(telling.map((text) => digestOf(moved.get(text) ?? ''))),
    };
  });
}

/** Under which a change finds the reviews that may have foretold it. */
export function keysOfChange(kind: string, resource: string): string[] {
  return [kind, `${kind} ${digestOf(resource)}`];
}

export function keyOfExpectation({ kind, resource }: Expectation): string {
  return typeof resource === 'string' ? `${kind} ${resource}` : kind;
}

export function awaitedKeys({ expectations, undecided = [] }: Forecast): string[] {
  const open = expectations.filter(({ parts }) => parts.some(({ isMet }) => !isMet));
  return sortedSet([
    ...open.map(keyOfExpectation),
    ...undecided.flatMap(({ kind, isSeen }) => (isSeen ? [] : kind)),
  ]);
}

export function outcomeOf(expectations: Expectation[]): Exclude<Outcome, 'expired'> {
  if (expectations.some(({ difference }) => difference)) return 'differs';
  const required = expectations.flatMap(({ parts }) => parts).filter(({ isOptional }) => !isOptional);
  if (!required.some(({ isMet }) => isMet)) return 'pending';
  return required.every(({ isMet, isForestalled }) => isMet || isForestalled) ? 'applied' : 'partly-applied';
}
