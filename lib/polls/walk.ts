import pLimit from 'p-limit';
import { nodeTypeOf, type NodeType } from '@/lib/core/names';
import { type Placement, publicName } from '@/lib/core/node';
import { offReading, type Reading, readingOf, type Start } from '@/lib/core/reading';
import { childrenKind, partlyExcluded } from '@/lib/core/walk-kinds';
import type { Settings } from '@/lib/platform/settings/settings';
import type { Source } from '@/lib/sources/direct/source';
import { once } from '@/lib/util/memoize';
import { createHierarchy, type Visit } from './hierarchy';
import { departure, leftovers } from './leftovers';
import { countProjects, isAppsScriptFolder, withinScopes } from './scope';
import { exclusionWarnings, failedScopes } from './scope-faults';

interface Visitor {
  /** A folder, an organization, or a node that has left the scopes. */
  visit(visit: Visit): Promise<void>;
  /** Projects to read. Their ancestors have been visited by now. */
  enqueue(visits: Visit[]): Promise<void>;
  /** Called before projects leave that the settings no longer cover. */
  narrowed?(notice: string): Promise<void>;
}

export interface WalkOutcome {
  /** How many Apps Script projects it left out. */
  leftOut: number;
  /** About settings that are probably not what was meant. */
  warnings: string[];
}

const lookupsAtOnce = 32;

/**
 * Finds every project in the scopes, handing each on as soon as it is found, and then accounts for
 * the `known` nodes that no listing showed.
 */
export async function walk(
  settings: Settings,
  source: Source,
  start: Start,
  known: Placement[],
  visitor: Visitor,
): Promise<WalkOutcome> {
  const hierarchy = createHierarchy(source, known);
  const visited = new Set<string>();
  const limit = pLimit(lookupsAtOnce);
  const isInside = ({ placement }: Visit): boolean => withinScopes(settings, placement);
  let leftOut = 0;
  let everyListingWorked = true;

  async function listingOf(name: string): Promise<Reading> {
    const { reading, folders, projects } = await hierarchy.children(name);
    if (reading.failure) everyListingWorked = false;
    const names = [...folders, ...projects].flatMap((child) => [child.name, publicName(child)]);
    return names.some((each) => settings.exclude.includes(each))
      ? { ...reading, basis: partlyExcluded }
      : reading;
  }

  const visitContainer = once(async (name: string) => {
    visited.add(name);
    const visit = await hierarchy.locate(name);
    const listing = isInside(visit) ? await listingOf(name) : offReading(childrenKind.name, start);
    await visitor.visit({ ...visit, readings: [...visit.readings, listing] });
  });

  async function admit(projects: Visit[]): Promise<void> {
    const admitted = projects.filter(
      (visit) => isInside(visit) && !visited.has(visit.name) && visited.add(visit.name),
    );
    await Promise.all(
      [...new Set(admitted.flatMap(({ placement }) => placement.ancestors))].map(visitContainer),
    );
    if (admitted.length) await visitor.enqueue(admitted);
  }

  const descend: (name: string) => Promise<void> = once(async (name: string) => {
    const visit = await hierarchy.locate(name);
    if (!isInside(visit)) return;
    if (!settings.scopes.includes(name) && (await isAppsScriptFolder(hierarchy, visit.placement))) {
      const count = await countProjects(hierarchy, name);
      leftOut += count;
      return;
    }
    const above = Promise.all([name, ...visit.placement.ancestors].map(visitContainer));
    const below = hierarchy
      .children(name)
      .then(({ folders, projects }) =>
        Promise.all([
          Promise.all(projects.map((project) => hierarchy.locate(project.name))).then(admit),
          ...folders.map((folder) => descend(folder.name)),
        ]),
      );
    await Promise.all([above, below]);
  });

  /** Whether the nearest ancestor that is still there was listed in full, so that absence means something. */
  async function wasLookedFor({ ancestors }: Placement): Promise<boolean> {
    const nearest = ancestors.find((name) => visited.has(name));
    if (!nearest || !isInside(await hierarchy.locate(nearest))) return false;
    return (await hierarchy.children(nearest)).reading.state === 'ok';
  }

  async function accountFor(project: Placement): Promise<void> {
    if (project.state === 'UNKNOWN' || !withinScopes(settings, project)) return;
    const visit = await hierarchy.locate(project.name);
    const cause = visit.readings[0]?.failure?.cause;
    // A project that has moved into a folder which cannot be listed is refused too.
    const mayBeHidden = !everyListingWorked && project.state === 'ACTIVE';
    const refused = cause === 'not-found' || (cause === 'permission-denied' && !mayBeHidden);
    const vanished = refused && (await wasLookedFor(project));
    if (!vanished && isInside(visit)) return admit([visit]);
    visited.add(project.name);
    // A project that was pending deletion has had its one change.
    const deletion = project.state === 'ACTIVE' ? [readingOf('project', start, [])] : [];
    await visitor.visit(departure(visit.placement, vanished ? deletion : visit.readings));
  }

  const scopesOf = (type: NodeType): string[] =>
    settings.scopes.filter((scope) => nodeTypeOf(scope) === type);
  const unvisited = (type?: NodeType): Placement[] =>
    known.filter(({ name }) => !visited.has(name) && (!type || nodeTypeOf(name) === type));

  // Widest first: a listing can place a folder that refuses to be asked about itself.
  await Promise.all(scopesOf('organization').map(descend));
  await Promise.all(scopesOf('folder').map(descend));
  await limit.map(scopesOf('project'), async (scope) => admit([await hierarchy.locate(scope)]));
  // Top down, so that each folder's parent has had its turn.
  for (const folder of unvisited('folder').sort((a, b) => a.ancestors.length - b.ancestors.length)) {
    if (withinScopes(settings, folder) && !(await wasLookedFor(folder))) await descend(folder.name);
  }
  await limit.map(unvisited('project'), accountFor);

  const failed = await failedScopes(settings, hierarchy);
  const { visits, warnings } = leftovers(unvisited(), failed, start);
  if (!failed.length) {
    await Promise.all(warnings.map((notice) => visitor.narrowed?.(notice)));
    const scopes = await limit.map(settings.scopes, hierarchy.locate);
    warnings.push(
      ...exclusionWarnings(
        settings,
        scopes.map(({ placement }) => placement),
        hierarchy.listed,
      ),
    );
  }
  await limit.map(visits, visitor.visit);
  return { leftOut, warnings };
}
