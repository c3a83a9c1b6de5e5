import { type Fate, fateIn, type RoutePeriod, type RouteState } from '@/lib/core/log-routes';
import type { Queryable } from '@/lib/platform/db/client';
import { loadRoutePeriods } from '@/lib/queries/route-periods';
import { overlaps } from '@/lib/queries/subset';
import { groupBy } from '@/lib/util/sets';

/** A time in which some logs of a project were switched on and went one way. */
export interface RouteStretch extends Pick<Fate, 'retentionDays' | 'locked'> {
  project: string;
  services: string[];
  route: RouteState | 'not-read';
  from: Date;
  to: Date;
}

interface Period {
  owner: string;
  validFrom: Date;
  validTo: Date | null;
}

interface History {
  coverage: (Period & { cells: Record<string, string> })[];
  routes: RoutePeriod[];
  /** In which no poll ran. */
  lapses: Period[];
}

function stretchesOf(
  project: string,
  { coverage, routes, lapses }: History,
  from: Date,
  to: Date,
): RouteStretch[] {
  const edges = [...coverage, ...routes, ...lapses].flatMap(({ validFrom, validTo }) => [
    +validFrom,
    +(validTo ?? to),
  ]);
  const cuts = [...new Set([+from, ...edges.filter((edge) => edge > +from && edge < +to)])].sort(
    (a, b) => a - b,
  );
  const stretches: RouteStretch[] = [];
  let running = new Map<string, RouteStretch>();
  for (const [index, cut] of cuts.entries()) {
    const holds = ({ validFrom, validTo }: Omit<Period, 'owner'>): boolean =>
      +validFrom <= cut && (!validTo || +validTo > cut);
    const known = lapses.some(holds) ? undefined : routes.find(holds)?.routes;
    const logs = Object.entries(coverage.find(holds)?.cells ?? {})
      .filter(([, letters]) => /[cx]/.test(letters))
      .map(([service]) => {
        const {
          state = 'not-read',
          retentionDays = null,
          locked = null,
        } = (known && fateIn(known, service)) ?? {};
        return { service, way: { route: state, retentionDays, locked } as const };
      });
    const next = new Map<string, RouteStretch>();
    for (const [way, group] of groupBy(logs, (log) => JSON.stringify(log.way))) {
      const services = group.map(({ service }) => service).sort();
      const key = `${way} ${services.join()}`;
      const stretch = running.get(key) ?? { project, services, ...group[0].way, from: new Date(cut), to };
      if (!running.has(key)) stretches.push(stretch);
      stretch.to = new Date(cuts[index + 1] ?? to);
      next.set(key, stretch);
    }
    running = next;
  }
  return stretches;
}

/** Where the logs that were switched on went. A reading vouches for `lifetime` milliseconds. */
export async function loadRouteStretches(
  db: Queryable,
  projects: { name: string; projectId: string | null }[],
  { from, to, lifetime }: { from: Date; to: Date; lifetime: number },
): Promise<RouteStretch[]> {
  const owners = projects.map(({ name }) => name);
  const coverage = await db.$queryRaw<History['coverage']>`
    SELECT owner, cells, "validFrom", "validTo" FROM "CoverageRow" WHERE owner = ANY(${owners}) AND ${overlaps(from, to)}`;
  const lapses = await db.$queryRaw<Period[]>`
    SELECT owner, "validFrom", "validTo" FROM "ReadPeriod" WHERE owner = ANY(${owners}) AND kind = 'log-sink' AND state = 'unobserved' AND ${overlaps(from, to)}
    UNION ALL SELECT owner, "readAt" + ${lifetime} * interval '1 millisecond', NULL FROM "Read" WHERE owner = ANY(${owners}) AND kind = 'log-sink'`;
  const routesOf = await loadRoutePeriods(db, owners, from, to);
  const [coverageOf, lapsesOf] = [
    groupBy(coverage, ({ owner }) => owner),
    groupBy(lapses, ({ owner }) => owner),
  ];
  return projects.flatMap(({ name, projectId }) =>
    stretchesOf(
      projectId ?? name,
      { coverage: coverageOf.get(name) ?? [], routes: routesOf(name), lapses: lapsesOf.get(name) ?? [] },
      from,
      to,
    ),
  );
}
