import { plural } from '@/lib/util/words';
import { allServices } from './log-types';

export const routeStates = ['kept', 'partly-kept', 'exported', 'dropped', 'unknown'] as const;
export type RouteState = (typeof routeStates)[number];

/** What becomes of a service's Data Access log, all its paths taken together. */
export interface Fate {
  state: RouteState;
  /** For how long all that is kept is sure to be, and whether in locked buckets. Null unless some is kept. */
  retentionDays: number | null;
  locked: boolean | null;
  /** Those that pass some of it on, or may. */
  sinks: string[];
}

/** A project's, under allServices and under each service that differs. */
export type StoredRoutes = Record<string, Fate>;

export function fateIn(routes: StoredRoutes, service: string): Fate | undefined {
  return routes[service] ?? routes[allServices];
}

export interface RoutePeriod {
  routes: StoredRoutes;
  validFrom: Date;
  validTo: Date | null;
  /** A sink or bucket changed at some time in it, and the routes that this altered are unknown. */
  isUndated?: boolean;
}

export function keptWords(retentionDays: number, locked?: boolean | null): string {
  return `${plural(retentionDays, 'day')}${locked ? ', locked' : ''}`;
}

export function fateWords({ state, retentionDays, locked }: Omit<Fate, 'sinks'>): string {
  return retentionDays === null
    ? state
    : `${state.replace('-', ' ')} for ${keptWords(retentionDays, locked)}`;
}
