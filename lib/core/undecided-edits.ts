import { digestOf } from './patterns';
import type { Traits } from './traits';

/** The document that a resource of a plan edits, as far as its known values tell. */
export interface Target {
  kind: string;
  /** `projects/_` stands for any project. */
  resource: string;
  /** Where it edits only a part of the document, the names that the part holds, such as a role. */
  mentions?: string[];
}

/** What can be recognized of a resource whose effect was not worked out. Its names are digests. */
export interface UndecidedEdit extends Required<Target> {
  address: string;
  action: 'create' | 'update' | 'delete';
  isSeen?: boolean;
}

interface Seen {
  kind: string;
  resource: string;
  model: { isShared?: boolean };
  before?: unknown;
  after?: unknown;
}

/** Whether a difference is of the sort that the resource would make. That is no proof that it did. */
export function mayHaveMade(
  edit: UndecidedEdit,
  seen: Seen,
  delta: () => { added: Traits; removed: Traits },
): boolean {
  const names = [seen.resource, seen.resource.replace(/^projects\/[^/]+/, 'projects/_')];
  if (edit.kind !== seen.kind || !names.map(digestOf).includes(edit.resource)) return false;
  if (!seen.model.isShared && !edit.mentions.length)
    return { create: !seen.before, update: Boolean(seen.before && seen.after), delete: !seen.after }[
      edit.action
    ];
  const { added, removed } = delta();
  const moved = [
    ...(edit.action === 'delete' ? [] : added.keys()),
    ...(edit.action === 'create' ? [] : removed.keys()),
  ];
  return moved.some((trait) => {
    const mentioned = trait.split('"').map(digestOf);
    return edit.mentions.every((name) => mentioned.includes(name));
  });
}
