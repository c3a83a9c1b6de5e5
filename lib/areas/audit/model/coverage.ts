import type { Level } from '@/lib/areas/iam/model/level';
import { perObject } from '@/lib/util/memoize';
import { groupBy, sortedBy, sortedSet } from '@/lib/util/sets';
import { alwaysLogged, auditNameOf, bundledAuditableServices } from './audit-names';
import { entryFor, exemptedIn } from '@/lib/core/iam/audit-config';
import { allServices, type CellState, type LogType, perLogType } from '@/lib/core/log-types';

export interface Exemption {
  member: string;
  /** The policy that holds it, and its entry there: the service or allServices. */
  from: string;
  entry: string;
}

export interface Cell {
  state: CellState;
  /** The policies that turn this log on. */
  from: string[];
  /** Policies that did when they could last be read. */
  lastKnownFrom: string[];
  exemptedMembers: string[];
  exemptions: Exemption[];
}

export interface ServiceCoverage {
  service: string;
  enabledApis: string[];
  alwaysOn: boolean;
  logTypes: Record<LogType, Cell>;
}

export interface Coverage {
  services: ServiceCoverage[];
  notAuditable: string[];
  /** What the next API to be enabled would get. */
  allServices: Record<LogType, Cell>;
  auditableSource: 'google' | 'bundled';
}

/** Configs add up from the organization down, and no child can take one away. */
function cellOf(lineage: Level[], service: string, type: LogType): Cell {
  const [from, lastKnownFrom, exemptions]: [string[], string[], Exemption[]] = [[], [], []];
  const entries = sortedSet([allServices, service]);
  for (const { name, policy, policyFresh } of lineage) {
    let grants = false;
    for (const entry of entries) {
      const exempted = exemptedIn(entryFor(policy?.auditConfigs, entry), type);
      if (exempted) grants = true;
      for (const member of exempted ?? []) exemptions.push({ member, from: name, entry });
    }
    if (grants) (policyFresh ? from : lastKnownFrom).push(name);
  }
  // Any policy that we cannot see might hold the config, so a gap is proved only by seeing them all.
  const seenAll = lineage.every((level) => level.policyFresh && level.parentFresh);
  return {
    state: from.length || service === alwaysLogged ? 'covered' : seenAll ? 'missing' : 'unknown',
    from,
    lastKnownFrom,
    exemptedMembers: sortedSet(exemptions.map(({ member }) => member)),
    exemptions,
  };
}

interface CoverageInputs {
  lineage: Level[];
  /** Undefined where the list was never read. */
  enabledApis?: string[];
  /** Undefined where Google has never answered. */
  auditableServices?: string[];
}

type Service = Omit<ServiceCoverage, 'logTypes'>;

const noApis: string[] = [];

/** By the lists themselves, which an estate shares among projects and gives to several checks. */
const servicesAmong = perObject((auditableServices: readonly string[]) => {
  const auditable = new Set(auditableServices);
  return perObject((apis: string[]) => {
    const apisByService = groupBy(apis, (api) => auditNameOf(api, auditable));
    const services = [...apisByService].flatMap(([service, enabledApis]): Service[] =>
      service ? [{ service, enabledApis, alwaysOn: service === alwaysLogged }] : [],
    );
    return {
      services: sortedBy(services, ({ service }) => service),
      notAuditable: apisByService.get(undefined) ?? [],
    };
  });
});

export function computeCoverage({ lineage, enabledApis, auditableServices }: CoverageInputs): Coverage {
  const { services, notAuditable } = servicesAmong(auditableServices ?? bundledAuditableServices)(
    enabledApis ?? noApis,
  );
  const cellsOf = (service: string): Record<LogType, Cell> =>
    perLogType((type) => cellOf(lineage, service, type));
  const common = cellsOf(allServices);
  // Most services have no entry of their own anywhere, and share one answer.
  const named = new Set([
    alwaysLogged,
    ...lineage.flatMap(({ policy }) => policy?.auditConfigs ?? []).map(({ service }) => service),
  ]);
  return {
    services: services.map(({ service, enabledApis, alwaysOn }) => ({
      service,
      enabledApis,
      alwaysOn,
      logTypes: named.has(service) ? cellsOf(service) : common,
    })),
    notAuditable,
    allServices: common,
    auditableSource: auditableServices ? 'google' : 'bundled',
  };
}

export function typesIn(
  state: CellState,
  cells: Record<LogType, Cell>,
  required: readonly LogType[],
): LogType[] {
  return required.filter((type) => cells[type].state === state);
}
