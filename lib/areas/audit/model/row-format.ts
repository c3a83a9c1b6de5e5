import { perObject } from '@/lib/util/memoize';
import { same } from '@/lib/util/same';
import type { Rules } from '@/lib/core/rules';
import { requiredOf } from './required';
import type { Cell, Coverage } from './coverage';
import { allServices, type LogType, logTypes } from '@/lib/core/log-types';

// How a project's coverage is stored for the heat map and for evidence.

/** One letter for each log type, in their order: c, m or u for its state, or x for covered with an exemption. */
export const encodeCells = perObject((cells: Record<LogType, Cell>): string =>
  logTypes
    .map((type) => cells[type])
    .map(({ state, exemptedMembers }) => (state === 'covered' && exemptedMembers.length ? 'x' : state[0]))
    .join(''),
);

export type CellSource = Pick<Cell, 'state' | 'from' | 'exemptedMembers'>;
/** By service, in the order of the log types. A service that is left out is the same as allServices. */
export type Sources = Record<string, CellSource[]>;

export function encodeSources(coverage: Coverage): Sources {
  const sourcesOf = (cells: Record<LogType, Cell>): CellSource[] =>
    logTypes
      .map((type) => cells[type])
      .map(({ state, from, exemptedMembers }) => ({ state, from, exemptedMembers }));
  const common = sourcesOf(coverage.allServices);
  const own = coverage.services
    .filter((entry) => entry.logTypes !== coverage.allServices)
    .map(({ service, logTypes: cells }) => [service, sourcesOf(cells)] as const);
  return {
    [allServices]: common,
    ...Object.fromEntries(own.filter(([, sources]) => !same(sources, common))),
  };
}

/** The log types that the rules asked for, by service. A service that is left out is the same as allServices. */
export type Required = Partial<Record<string, LogType[]>>;

export function encodeRequired({ services }: Coverage, rules: Rules): Required {
  const common = requiredOf(rules);
  const own = services.map((entry) => [entry.service, requiredOf(rules, entry)] as const);
  return {
    [allServices]: common,
    ...Object.fromEntries(own.filter(([, types]) => types.join() !== common.join())),
  };
}

/** Undefined for a row that was stored before rows said. */
export function requiredIn(required: Required, service: string): LogType[] | undefined {
  return required[service] ?? required[allServices];
}
