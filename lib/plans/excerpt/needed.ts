import { lastSegment } from '@/lib/core/names';
import type { PlannedResource } from '@/lib/core/planned-resource';

/** Gives whether a symbol of these resources may come from a resource. */
function originTest(resources: PlannedResource[]): (resource: PlannedResource) => boolean {
  const origins = new Set(
    resources.flatMap(({ symbols }) =>
      Object.values(symbols).flatMap((each) => [...each.origins.flat(), ...each.named]),
    ),
  );
  return ({ id }) =>
    origins.has(id) ||
    [...id.matchAll(/[ .[]/g)].some(({ index }) => origins.has(`${id.slice(0, index + 1)}*`));
}

/** Gives whether one of these resources spells out the name of a new one, as a sink does that of its bucket. */
function namedTest(resources: PlannedResource[]): (resource: PlannedResource) => boolean {
  const given = resources.flatMap(({ after }) => Object.values(after ?? {}));
  const names = new Set(given.flatMap((value) => (typeof value === 'string' ? lastSegment(value) : [])));
  return ({ action, after }) =>
    action === 'create' && typeof after?.name === 'string' && names.has(after.name);
}

/** Those that are applied, and of the others only those that tell something of them. The rest stay at home. */
export function neededAmong<Resource extends PlannedResource>(
  resources: Resource[],
  isApplied: (resource: Resource) => boolean,
): Resource[] {
  // What one resource destroys, another of its type may declare.
  const losing = new Set(
    resources.flatMap(({ type, action }) => (action === 'delete' || action === 'replace' ? type : [])),
  );
  const isOrigin = originTest(resources);
  const isNamed = namedTest(resources.filter(isApplied));
  return resources.filter(
    (each) => isApplied(each) || isOrigin(each) || isNamed(each) || losing.has(each.type),
  );
}
