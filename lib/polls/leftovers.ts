import { nodeTypeOf } from '@/lib/core/names';
import type { Placement } from '@/lib/core/node';
import { outcomeReading, type Start } from '@/lib/core/reading';
import { scopeFailed, secondaryFailure } from '@/lib/core/secondary-failure';
import { listOf, plural } from '@/lib/util/words';
import type { Visit } from './hierarchy';
import type { FailedScope } from './scope-faults';

export function departure(node: Placement, readings: Visit['readings'] = []): Visit {
  return { name: node.name, placement: { ...node, inScope: false }, readings };
}

/**
 * What becomes of the known nodes that the scopes no longer reach. They leave, unless a scope failed:
 * that may be a mistyped name for where they are, so they stay as they were last read.
 */
export function leftovers(
  nodes: Placement[],
  failed: FailedScope[],
  start: Start,
): { visits: Visit[]; warnings: string[] } {
  const active = nodes.filter(({ state }) => state === 'ACTIVE');
  const count = active.filter(({ projectId }) => projectId).length;
  const projects = plural(count, 'project');
  if (!failed[0]) {
    const notice = `${projects} left Plumbline's view, because PLUMBLINE_SCOPES or PLUMBLINE_EXCLUDE changed. Findings there have ended without being fixed.`;
    return { visits: nodes.map((node) => departure(node)), warnings: count ? [notice] : [] };
  }

  const fault = `PLUMBLINE_SCOPES names ${listOf(failed.map(({ scope }) => scope))}, which could not be read.`;
  const failure = secondaryFailure(scopeFailed, { cause: failed[0].failure.cause, message: fault });
  const kept = new Set(active.flatMap(({ name, ancestors }) => [name, ...ancestors]));
  return {
    visits: nodes.map((node) =>
      kept.has(node.name)
        ? {
            name: node.name,
            placement: node,
            readings: [outcomeReading(nodeTypeOf(node.name), start, failure)],
          }
        : departure(node),
    ),
    warnings: count
      ? [
          `${fault} Until that is fixed, Plumbline keeps what it last read of ${projects} that no other scope holds.`,
        ]
      : [],
  };
}
