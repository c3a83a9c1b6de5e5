import type { Undoable } from '@/lib/core/area';
import { nodeTypeOf } from '@/lib/core/names';
import { contentHash } from '@/lib/util/hash';
import { once } from '@/lib/util/memoize';
import type { RouteFacts } from './checks/route-facts';
import { logSinkKind } from './kinds/log-sink';
import { idOf } from './model/condition';
import { destinationOf } from './model/destination';
import type { Path } from './model/router';
import { selectionOf } from './model/selection';
import type { Sink } from './model/sink';

/** Equal for projects whose logs go the same ways. Undefined where the paths alone do not tell what another would do. */
const shapeOf = once(({ services }: RouteFacts): string | undefined => {
  const routes = [...new Set(services.map(({ paths }) => paths))];
  if (routes.flat().some(({ via, end }) => via?.intercepts || end === 'no-bucket')) return undefined;
  const pathShape = ({ sink, via, takes, end, retentionDays, locked, failing }: Path): string => {
    const inherited = sink.startsWith('projects/') ? via?.sink : sink;
    return [inherited, idOf(takes), end, retentionDays, locked, failing].join();
  };
  return contentHash([
    routes.map((paths) => paths.map(pathShape).join(' ')),
    services.map(({ service, switchedOn, required, retentionRule, paths }) =>
      [service, switchedOn, required, retentionRule?.days, routes.indexOf(paths)].join(),
    ),
  ]);
}, new WeakMap());

/** The sinks as they were, if each was above the projects and delivered by itself, so had no bearing on other sinks. */
const independentSinks = once((batch: Undoable[]): Sink[] | undefined => {
  const sinks = batch.flatMap(({ owner, kind, before }) =>
    kind === logSinkKind.name && nodeTypeOf(owner) !== 'project' && before ? (before as Sink) : [],
  );
  const isIndependent = ({ destination }: Sink): boolean => destinationOf(destination).type !== 'project';
  return sinks.length === batch.length && sinks.every(isIndependent) ? sinks : undefined;
}, new WeakMap());

/** Equal for the projects that lose the same by these changes, so that one is weighed for all of them. */
export function likenessUnder(batch: Undoable[], facts: RouteFacts): string {
  const sinks = independentSinks(batch);
  const shape = sinks && shapeOf(facts);
  if (!shape) return facts.audit.name;
  const above = facts.audit.lineage
    .map(({ name }) => name)
    .filter((name) => batch.some(({ owner }) => owner === name));
  const selections = facts.services.map(({ entries }) => sinks.map((sink) => selectionOf(sink, entries).id));
  return `${shape} ${above.join()} ${selections.join()}`;
}
