import { same } from '@/lib/util/same';
import { sortedSet } from '@/lib/util/sets';
import { alwaysLogged } from './audit-names';
import {
  type Fate,
  fateIn,
  type RoutePeriod,
  type RouteState,
  type StoredRoutes,
} from '@/lib/core/log-routes';
import { allServices, type LogType, logTypes } from '@/lib/core/log-types';
import { duringInterludes, type Interlude, type Stretch } from './interludes';
import { type Required, requiredIn, type Sources } from './row-format';

export const evidenceCaveat =
  'Shows how audit logs, sinks and buckets were configured, not that logs were routed or kept as configured.';

/** For a row without a route. */
export const unroutedCaveat = 'Shows audit log configuration only, not that logs were routed or kept.';

const unreadPolicy = 'a policy could not be read';
const undatedRoute = 'a sink or bucket changed during this time, and the log does not say when its route did';

export interface CoveragePeriod extends Stretch {
  owner: string;
  ancestors: string[];
  complete: boolean;
  cells: Record<string, string>;
  sources: Sources;
  required: Required;
}

interface Status {
  state: 'covered' | 'missing' | 'not-observed' | 'not-enabled';
  grantedBy: string[];
  exemptedMembers: string[];
  note: string;
}

interface Keeping extends Omit<Fate, 'state'> {
  /** Null for a log that was not known to be on. */
  route: RouteState | 'not-read' | null;
}

function keepingIn(routes: StoredRoutes | undefined, service: string, isOn: boolean): Keeping {
  const fate = isOn && routes && fateIn(routes, service);
  if (!fate) return { route: isOn ? 'not-read' : null, retentionDays: null, locked: null, sinks: [] };
  const { state: route, ...rest } = fate;
  return { route, ...rest };
}

export interface EvidenceRow extends Status, Keeping {
  service: string;
  logType: LogType;
  from: Date;
  to: Date;
  /** Whether the rules of the time asked for this log. Null where that is not on record. */
  required: boolean | null;
  /** Of the configuration in force. Null before the first. */
  rulesVersion: number | null;
}

function bare(state: Status['state'], note = ''): Status {
  return { state, grantedBy: [], exemptedMembers: [], note };
}

function statusIn(
  { cells, sources, complete }: CoveragePeriod,
  interludes: Interlude[],
  service: string,
  type: LogType,
): Status {
  if (service !== allServices && !cells[service])
    return complete ? bare('not-enabled') : bare('not-observed', 'the enabled APIs could not be read');
  const read = (sources[service] ?? sources[allServices])?.[logTypes.indexOf(type)];
  if (!read) return bare('not-observed', unreadPolicy);
  const source = duringInterludes(read, interludes, service, type);
  const { state, from: grantedBy, exemptedMembers } = source;
  if (service === alwaysLogged) return { state: 'covered', grantedBy, exemptedMembers, note: 'always on' };
  if (state === 'unknown') return bare('not-observed', source.doubt ?? unreadPolicy);
  const isAsRead = same([read.from, read.exemptedMembers], [grantedBy, exemptedMembers]);
  return { state, grantedBy, exemptedMembers, note: isAsRead ? '' : 'from the Admin Activity log' };
}

/** Once a project has moved, the folders that it was last seen in may no longer be its own. */
function whileMoving({ ancestors }: CoveragePeriod, move: Stretch): Interlude[] {
  return ancestors
    .filter((name) => name.startsWith('folders/'))
    .map((name) => ({ ...move, owner: name, policy: name, doubt: 'the project was moved' }));
}

/** All that is on record of one project, and of the policies above it. */
interface CoverageRecord {
  /** Oldest first. */
  periods: CoveragePeriod[];
  routes: RoutePeriod[];
  /** The stretches in which no poll ran. */
  lapses: Stretch[];
  interludes: Interlude[];
  /** From each logged move to the next poll. */
  moves: Stretch[];
  /** Oldest first. */
  configs: { version: number; appliedAt: Date }[];
}

/** Accounts for every instant from `from` to `to`, for each log of each service that the project had then. */
export function evidenceOf(
  { periods, routes, lapses, interludes, moves, configs }: CoverageRecord,
  from: Date,
  to: Date,
): EvidenceRow[] {
  const edges = [...periods, ...routes, ...lapses, ...interludes, ...moves].flatMap(
    ({ validFrom, validTo }) => [validFrom, validTo ?? to],
  );
  edges.push(...configs.map(({ appliedAt }) => appliedAt));
  const cuts = [...new Set([from, to, ...edges.filter((edge) => edge > from && edge < to)].map(Number))].sort(
    (a, b) => a - b,
  );
  const pieces = cuts.slice(0, -1).map((cut, index) => {
    const start = new Date(cut);
    const holds = ({ validFrom, validTo }: Stretch): boolean =>
      validFrom <= start && (!validTo || validTo > start);
    const period = periods.find(holds);
    const absence = periods.some(({ validFrom }) => validFrom <= start)
      ? 'deleted, or outside the scopes'
      : 'before the first reading';
    const blank = period ? lapses.some(holds) && 'no poll ran' : absence;
    const lineage = period ? [period.owner, ...period.ancestors] : [];
    const under = interludes.filter((interlude) => holds(interlude) && lineage.includes(interlude.owner));
    const move = moves.find(holds);
    if (period && move) under.push(...whileMoving(period, move));
    const rulesVersion = configs.findLast(({ appliedAt }) => appliedAt <= start)?.version ?? null;
    return {
      rulesVersion,
      from: start,
      to: new Date(cuts[index + 1] ?? to),
      period,
      blank,
      under,
      routed: routes.find(holds),
    };
  });
  const services = sortedSet(pieces.flatMap(({ period }) => Object.keys(period?.cells ?? {})));

  return [allServices, ...services].flatMap((service) =>
    logTypes.flatMap((logType) => {
      const rows: EvidenceRow[] = [];
      let previous: object | undefined;
      for (const { period, blank, under, routed, rulesVersion, ...span } of pieces) {
        const required = (period && requiredIn(period.required, service)?.includes(logType)) ?? null;
        const config =
          period && !blank ? statusIn(period, under, service, logType) : bare('not-observed', blank || '');
        const keeping = keepingIn(routed?.routes, service, config.state === 'covered');
        const note = routed?.isUndated && keeping.route === 'unknown' ? undatedRoute : config.note;
        const status = { ...config, note, required, rulesVersion, ...keeping };
        // A gap is one row, whether the log or a reading showed each part of it.
        const meaning = { ...status, note: config.state === 'not-observed' && config.note };
        const last = rows.at(-1);
        if (last && same(meaning, previous)) last.to = span.to;
        else rows.push({ service, logType, ...span, ...status });
        previous = meaning;
      }
      return rows;
    }),
  );
}
