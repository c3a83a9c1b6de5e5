import type { Fate } from '@/lib/core/log-routes';
import type { Entries } from './entries';
import { fateOf, lostPlace } from './fate';
import { type Fault, faultOf } from './fault';
import { type Path, route, type Routing } from './router';
import { type Selection, selectorOf } from './selection';

export interface Route {
  fate: Fate;
  paths: Path[];
  /** Why most of the entries, though not all, reach no bucket or export. */
  mostlyLost?: Fault | 'unknown';
}

function routeOf(routing: Routing, entries: Entries): Route {
  const paths = route(routing, entries);
  const fate = fateOf(paths);
  const place = fate.state === 'kept' || fate.state === 'dropped' ? undefined : lostPlace(paths);
  if (typeof place !== 'number') return { paths, fate, mostlyLost: place };
  return { paths, fate, mostlyLost: faultOf(route(routing, { ...entries, successfulAt: place })) };
}

/** Routes the logs of a project's services. Those that no sink tells apart share a route. */
export function serviceRouter(routing: Routing): (entries: Entries) => Route {
  const places = new Set([...routing.levels, ...routing.destinations.values()]);
  const selectors = [...places].flatMap((place) => place.sinks ?? []).map(selectorOf);
  const known: { selections: Selection[]; route: Route }[] = [];
  return (entries) => {
    const selections = selectors.map((select) => select(entries));
    const alike = known.find((each) =>
      each.selections.every(({ id }, index) => id === selections[index]?.id),
    );
    if (alike) return alike.route;
    const found = routeOf(routing, entries);
    known.push({ selections, route: found });
    return found;
  };
}
