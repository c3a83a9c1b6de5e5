import { type Fate, fateIn, type RoutePeriod, type StoredRoutes } from '@/lib/core/log-routes';
import type { Queryable } from '@/lib/platform/db/client';
import { same } from '@/lib/util/same';

/** `storedAt` is when the checks came to these routes, a moment after the reading. */
export type JudgedPeriod = RoutePeriod & { storedAt: Date };

/** A change of a sink or bucket that is known to be older than the reading which found it. */
interface RouteEdit {
  owner: string;
  kind: string;
  resource: string;
  /** The earliest that it can have been made. */
  madeAfter: Date;
  /** The latest, where the log says. */
  madeBy: Date | null;
  observedAt: Date;
  /** The routes had taken it in by then. */
  judgedBy: Date;
}

/** Those that the log dates, and those that it missed while polls took its word. */
export function loadRouteEdits(db: Queryable, from: Date, to: Date): Promise<RouteEdit[]> {
  return db.$queryRaw`
    SELECT c.owner, c.kind, c.resource, "observedAt", last AS "madeBy", coalesce(first, "previousReadAt") AS "madeAfter",
      coalesce((SELECT coalesce("finishedAt", now()) FROM "Poll" WHERE id = c."pollId"), "observedAt") + interval '1 minute' AS "judgedBy"
    FROM "Change" c, LATERAL (
      SELECT min(at) AS first, max(at) AS last FROM "LogEvent" e WHERE (e.owner, e.kind, e.resource) = (c.owner, c.kind, c.resource) AND NOT failed
        AND at BETWEEN "previousReadAt" AND "observedAt") logged
    WHERE c.kind IN ('log-sink', 'log-bucket') AND "observedAt" >= ${from} AND "previousReadAt" < ${to}
      AND (first IS NOT NULL OR c.owner LIKE 'projects/%' AND EXISTS (
        SELECT FROM "Poll" WHERE skips AND "startedAt" > "previousReadAt" AND "finishedAt" < "observedAt"))`;
}

const undated: Fate = { state: 'unknown', retentionDays: null, locked: null, sinks: [] };

/** The routes of the services that an edit left alone are known, whenever it was made. */
function whereAlike(before: StoredRoutes, after: StoredRoutes): StoredRoutes {
  const services = Object.keys({ ...before, ...after });
  return Object.fromEntries(
    services.map((service) => {
      const fate = fateIn(before, service);
      return [service, fate && same(fate, fateIn(after, service)) ? fate : undated];
    }),
  );
}

function clipped(period: RoutePeriod, from: number, to: number): RoutePeriod[] {
  const validFrom = new Date(Math.max(+period.validFrom, from));
  const validTo = new Date(Math.min(+(period.validTo ?? to), to));
  return validFrom < validTo ? [{ ...period, validFrom, validTo }] : [];
}

function mayBeBehind(edit: RouteEdit, owner: string, before: JudgedPeriod, after: JudgedPeriod): boolean {
  const isThen = edit.observedAt > before.storedAt && edit.observedAt <= after.storedAt;
  if (!isThen || edit.judgedBy < after.storedAt) return false;
  const fates = [before, after].flatMap(({ routes }) => Object.values(routes));
  // Routes do not name their buckets.
  return (
    edit.owner === owner ||
    edit.kind === 'log-bucket' ||
    fates.some(({ sinks }) => sinks.includes(edit.resource))
  );
}

/** Moves each turn of a project's routes back to its edits. Between the first and the last of those, what turned is unknown. */
export function backdated(owner: string, periods: JudgedPeriod[], edits: RouteEdit[]): RoutePeriod[] {
  let dated: RoutePeriod[] = [];
  for (const [index, period] of periods.entries()) {
    const previous = periods[index - 1];
    const behind = previous ? edits.filter((edit) => mayBeBehind(edit, owner, previous, period)) : [];
    if (!behind.length) {
      dated.push(period);
      continue;
    }
    const seen = +period.validFrom;
    const start = Math.min(seen, ...behind.map(({ madeAfter }) => +madeAfter));
    const end = Math.min(seen, Math.max(...behind.map(({ madeBy }) => +(madeBy ?? seen))));
    dated = dated.flatMap((each) => [
      ...clipped(each, -Infinity, start),
      ...clipped({ ...each, routes: whereAlike(each.routes, period.routes), isUndated: true }, start, end),
    ]);
    dated.push({ ...period, validFrom: new Date(end) });
  }
  return dated;
}
