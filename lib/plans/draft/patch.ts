import type { Document } from '@/lib/core/estate';
import type { Kind } from '@/lib/core/kind';
import type { Placement } from '@/lib/core/node';
import type { PlannedResource } from '@/lib/core/planned-resource';
import type { Difference, EditOptions } from '@/lib/core/resource-type';
import { same } from '@/lib/util/same';
import { groupBy } from '@/lib/util/sets';

/** What one resource of a plan does to one document. Undefined is a document that does not exist. */
export interface Patch<Body = unknown> extends EditOptions {
  source: PlannedResource;
  node: Placement;
  kind: Kind<Body>;
  resource: string;
  isRemoving: boolean;
  apply(body: Body | undefined): Body | undefined;
}

/** One kind in one node, with the patches on it in order. */
export interface Holding {
  node: Placement;
  kind: Kind;
  live: Document<unknown>[];
  patches: Patch[];
}

export function holdingKey(owner: string, { name }: { name: string }): string {
  return `${owner} ${name}`;
}

export function documentsAfter(live: Document<unknown>[], patches: Patch[]): Document<unknown>[] {
  const bodies = new Map(live.map(({ resource, body }) => [resource, body]));
  for (const { resource, apply } of patches) bodies.set(resource, apply(bodies.get(resource)));
  return [...bodies.keys()].sort().flatMap((resource) => {
    const body = bodies.get(resource);
    return body ? { resource, body } : [];
  });
}

/** Comparing a large document after each of many patches would take quadratic time. */
const mostComparedPatches = 20;

function sourcesOf(patches: Patch[]): PlannedResource[] {
  return [...new Set(patches.flatMap(({ source, sources }) => sources ?? source))];
}

export function differencesIn({ node, kind, live, patches }: Holding): Difference[] {
  const bodies = new Map(live.map(({ resource, body }) => [resource, body]));
  return [...groupBy(patches, ({ resource }) => resource)].flatMap(([resource, own]) => {
    const before = bodies.get(resource);
    let after = before;
    const altering = own.filter(({ apply }) => {
      const previous = after;
      after = apply(previous);
      return previous !== after && (own.length > mostComparedPatches || !same(previous, after));
    });
    const isAltered = own.length === 1 ? altering.length > 0 : !same(before, after);
    if (!isAltered) return [];
    const implied = altering.every((patch) => patch.implied);
    const writers = sourcesOf(own.filter((patch) => !patch.implied));
    return { node, kind, resource, before, after, sources: sourcesOf(altering), writers, implied };
  });
}
