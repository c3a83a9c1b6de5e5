import { logBucketKind } from '@/lib/areas/logs/kinds/log-bucket';
import { logSinkKind } from '@/lib/areas/logs/kinds/log-sink';
import { ownerOf } from '@/lib/areas/logs/model/destination';
import type { Entries } from '@/lib/areas/logs/model/entries';
import { type Fault, faultOf, faultsOn } from '@/lib/areas/logs/model/fault';
import type { Path } from '@/lib/areas/logs/model/router';
import { selectionOf } from '@/lib/areas/logs/model/selection';
import type { Route } from '@/lib/areas/logs/model/service-routes';
import { isNone } from '@/lib/areas/logs/model/share';
import type { Estate, History } from '@/lib/core/estate';
import type { Kind } from '@/lib/core/kind';

/** Newest first. */
async function versionsOf<Body>(
  estate: Estate,
  resource: string,
  kind: Kind<Body>,
): Promise<History<Body>['versions']> {
  const node = await estate.node(ownerOf(resource));
  const versions = node ? (await estate.history(node.name, kind)).versions : [];
  return versions.filter((version) => version.resource === resource);
}

/** Under a plan, the version that ends is still the current one. */
const endOf = (version?: { to: number | null }): number => (version ? (version.to ?? Number.MAX_VALUE) : 0);

/** When a path was last seen without its fault, or 0 if it never was. */
async function brokenAt(estate: Estate, path: Path, entries: Entries): Promise<number> {
  // When a writer lost its grant is not looked up, and a sink that is refused needs mending in any case.
  if (!path.stop && path.end === 'refused') return Number.MAX_VALUE;
  const sinks = await versionsOf(estate, path.sink, logSinkKind);
  if (path.stop)
    return endOf(sinks.find(({ body }) => !body.disabled && !isNone(selectionOf(body, entries).selected)));
  const buckets = await versionsOf(estate, path.destination, logBucketKind);
  return Math.max(
    endOf(buckets.find(({ body }) => body.state === 'ACTIVE')),
    endOf(sinks.find(({ body }) => body.destination !== sinks[0]?.body.destination)),
  );
}

/** Of the ways that a dropped log could go, the one that broke last. Without a history, one that ends in a bucket. */
async function blame(estate: Estate, paths: Path[], entries: Entries): Promise<Fault | undefined> {
  const faulty = paths.filter((path) => faultsOn(path).length);
  // An intercepting sink takes the log from every path beneath it, whenever those broke.
  if (faulty.length < 2 || paths.some(({ stop }) => stop === 'intercepted')) return faultOf(faulty);
  const times = await Promise.all(faulty.map((path) => brokenAt(estate, path, entries)));
  const latest = faulty.filter((_, index) => times[index] === Math.max(...times));
  return faultOf(latest.filter(({ end }) => end !== 'export')) ?? faultOf(latest);
}

/** Gives each dropped log the fault to mend, so that its fix undoes the edit that lost it. */
export async function withFaults<Each extends Route & { entries: Entries }>(
  estate: Estate,
  routes: Each[],
): Promise<(Each & { fault?: Fault })[]> {
  const isDropped = ({ fate }: Route): boolean => fate.state === 'dropped';
  if (!routes.some(isDropped)) return routes;
  return Promise.all(
    routes.map(async (route) =>
      isDropped(route) ? { ...route, fault: await blame(estate, route.paths, route.entries) } : route,
    ),
  );
}
