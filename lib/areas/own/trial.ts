import type { InputOf, OutputOf } from '@/lib/core/endpoint';
import { isPolled, publicName } from '@/lib/core/node';
import type { QueryContext } from '@/lib/queries/context';
import { storedEstate } from '@/lib/store/estate';
import { loadNodesInScope } from '@/lib/store/nodes';
import { chunksOf, sortedBy } from '@/lib/util/sets';
import { mostListed, type tryCheck } from './api';
import { outcomesOf } from './checks/own-check';
import { selectionOf, viewingOf } from './checks/own-facts';
import { testOf, viewNamed } from './kinds/views';

type Trial = OutputOf<typeof tryCheck>;

/** Few enough that pages are served in between. */
const projectsAtOnce = 100;

export async function runTrial({ db }: QueryContext, given: InputOf<typeof tryCheck>): Promise<Trial> {
  const view = viewNamed(given.kind);
  const test = testOf(view, given.when);
  const nodes = (await loadNodesInScope(db)).filter(
    (node) => node.projectId && isPolled(node) && selectionOf(given, node) !== 'outside',
  );
  const matches: Trial['matches'] = [];
  const unknown: Trial['unknown'] = [];
  let resources = 0;
  for (const chunk of chunksOf(sortedBy(nodes, publicName), projectsAtOnce)) {
    const estate = storedEstate(db);
    const viewings = await Promise.all(chunk.map((node) => viewingOf(estate, node, view)));
    for (const [index, node] of chunk.entries()) {
      const project = node.projectId ?? '';
      const viewing = viewings[index];
      if (!Array.isArray(viewing) || selectionOf(given, node) === 'unknown') {
        unknown.push({
          project,
          resource: publicName(node),
          reason: `its ${view.kind.label} could not be read`,
        });
        continue;
      }
      resources += viewing.length;
      for (const { resource, outcome } of outcomesOf(test, viewing)) {
        if (outcome === true) matches.push({ project, resource });
        else if (outcome) unknown.push({ project, resource, reason: outcome.unknown });
      }
    }
  }
  return {
    projects: nodes.length,
    resources,
    matchCount: matches.length,
    matches: matches.slice(0, mostListed),
    unknownCount: unknown.length,
    unknown: unknown.slice(0, mostListed),
  };
}
