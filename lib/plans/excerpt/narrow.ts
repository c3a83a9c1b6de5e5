import { type PlannedResource, type Values, withoutIndexes } from '@/lib/core/planned-resource';
import { records, fieldOf } from '@/lib/terraform/shape';
import { isRecord } from '@/lib/util/is-record';
import { same } from '@/lib/util/same';
import { sortedSet } from '@/lib/util/sets';
import type { Names, Outline } from './outline';

/** A resource with only the arguments that its type reads. */
export interface NarrowedResource extends PlannedResource {
  /** The names of the other arguments that the plan edits. */
  otherEdits: string[];
}

/** The provider derives these from other arguments, or keeps them for itself. */
const derived = /^(effective_|terraform_labels$|timeouts$|etag$|id$|self_link|(\w+_)?fingerprint$)/;

const namesInside = (shape: Names, name: string): Names | null | undefined =>
  Object.hasOwn(shape, name) ? shape[name] : undefined;

function pick(values: Values, shape: Names, keepsOthers: boolean): Values {
  const kept: [string, unknown][] = [];
  for (const name of keepsOthers ? Object.keys(values) : Object.keys(shape)) {
    const value = fieldOf(values, name);
    const inside = namesInside(shape, name);
    if (value === undefined) continue;
    if (!inside) kept.push([name, value]);
    else if (!Array.isArray(value)) kept.push([name, value && 'not a block']);
    else kept.push([name, value.map((item: unknown) => (isRecord(item) ? pick(item, inside, false) : null))]);
  }
  return Object.fromEntries(kept);
}

function isRead(path: string, shape: Names): boolean {
  const [name = '', ...rest] = withoutIndexes(path).split('.');
  const inside = namesInside(shape, name);
  return !name || (Object.hasOwn(shape, name) && (!inside || !rest.length || isRead(rest.join('.'), inside)));
}

const isUnset = (value: unknown): boolean =>
  !value || (typeof value === 'object' && Object.values(value).every(isUnset));

function editedOutside(resource: PlannedResource, shape: Names): string[] {
  const omitted = new Set(resource.omitted.map(withoutIndexes));
  function edited(before: Values[], after: Values[], inside: Names, prefix: string): string[] {
    return sortedSet([...before, ...after].flatMap(Object.keys)).flatMap((name) => {
      const [from = [], to = []] = [before, after].map((side) => side.map((block) => block[name]));
      const declared = namesInside(inside, name);
      if (omitted.has(prefix + name) || derived.test(name)) return [];
      if (declared) return edited(from.flatMap(records), to.flatMap(records), declared, `${prefix}${name}.`);
      const [was, is] = [from, to].map((values) => values.filter((value) => !isUnset(value)));
      // A block that comes or goes is told by its type.
      return declared === null || same(was, is) || before.length !== after.length ? [] : prefix + name;
    });
  }
  const pending = Object.entries(resource.symbols).flatMap(([path, { isCertain }]) =>
    isCertain && !isRead(path, shape) ? withoutIndexes(path) : [],
  );
  return sortedSet([...edited([resource.before ?? {}], [resource.after ?? {}], shape, ''), ...pending]);
}

export function narrow(
  resource: PlannedResource,
  { arguments: shape, keepsOthers }: Outline,
): NarrowedResource {
  const isKept = (path: string): boolean => keepsOthers || isRead(path, shape);
  const isEdited = resource.action === 'update' || resource.action === 'replace';
  const before = resource.before && pick(resource.before, shape, keepsOthers);
  return {
    ...resource,
    before,
    after: resource.action === 'no-op' ? before : resource.after && pick(resource.after, shape, keepsOthers),
    omitted: resource.omitted.filter(isKept),
    symbols: Object.fromEntries(Object.entries(resource.symbols).filter(([path]) => isKept(path))),
    sensitive: resource.sensitive.filter(isKept),
    otherEdits: isEdited && !keepsOthers ? editedOutside(resource, shape) : [],
  };
}
