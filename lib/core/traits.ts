import { stringify } from 'safe-stable-stringify';
import { isRecord } from '@/lib/util/is-record';
import type { Model } from './model';

// A document as a set of small statements, such as one grant or one source range, so that the edits of several
// plans to one document can be told apart.

/** By its text, each with its topic: what another trait must share to be a variant of it. */
export type Traits = Map<string, string>;

function withoutLists(value: object): object {
  const fields = Object.entries(value).filter(([, inner]) => !Array.isArray(inner));
  return Object.fromEntries(
    fields.map(([key, inner]) => [key, isRecord(inner) ? withoutLists(inner) : inner]),
  );
}

type Leaf = [path: string, value: string];

/** An item of a list is known by its plain fields, so those go into the path of its own lists' items. */
function itemLeaves(item: unknown, path: string): Leaf[] {
  const identity = stringify(isRecord(item) ? withoutLists(item) : item) ?? '';
  const inner = isRecord(item) ? leavesOf(item, path + identity, true) : [];
  return inner.length ? inner : [[path, identity]];
}

function leavesOf(value: unknown, path: string, onlyLists: boolean): Leaf[] {
  if (Array.isArray(value)) return value.flatMap((item) => itemLeaves(item, path));
  if (isRecord(value))
    return Object.entries(value).flatMap(([key, inner]) =>
      leavesOf(inner, `${path}/${JSON.stringify(key)}`, onlyLists),
    );
  return onlyLists || value === undefined ? [] : [[path, JSON.stringify(value)]];
}

export function traitsOf<Body>(model: Model<Body>, body: Body | undefined): Traits {
  const traits: Traits = new Map();
  if (!body) return traits;
  for (const [field, value] of Object.entries(model.declared?.(body) ?? body))
    for (const [path, leaf] of leavesOf(value, field, false))
      traits.set(`${path} ${leaf}`, model.isShared ? leaf : field);
  return traits;
}

export function traitsOutside(traits: Traits, others: Traits): Traits {
  return new Map([...traits].filter(([text]) => !others.has(text)));
}

/** Whether all that an edit added is gone again or, if it only removed, all of that is back. Later edits do not matter. */
export function isUndone<Body>(
  model: Model<Body>,
  edit: Record<'before' | 'after', Body | undefined>,
  now: Body | undefined,
): boolean {
  const before = traitsOf(model, edit.before);
  const after = traitsOf(model, edit.after);
  const standing = traitsOf(model, now);
  const added = [...traitsOutside(after, before).keys()];
  return added.length
    ? !added.some((trait) => standing.has(trait))
    : !traitsOutside(traitsOutside(before, after), standing).size;
}
