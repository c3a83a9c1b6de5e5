import { type Control, controlsOf } from '@/lib/core/controls';
import { allChecks } from '@/lib/core/registry';
import { groupBy } from '@/lib/util/sets';
import type { QueryContext } from './context';
import { loadObservedShares } from './observed-share';
import { inForce, overlaps } from './subset';

export interface ControlLine extends Control {
  checks: string[];
  state: 'observed' | 'partly-observed' | 'not-observed';
  /** How much of the range, over all the projects, its least observed check could judge. Rounded down. */
  observedPercent: number;
  /** Those that were open or muted at some time in the range. The counts are null where nothing was observed. */
  findings: number | null;
  openAtEnd: number | null;
  mutedAtEnd: number | null;
}

type Tally = Record<'findings' | 'openAtEnd' | 'mutedAtEnd', number>;

/** The findings of some projects, and of what lay above them, by the control that their checks bear on. */
export async function loadControlSummary(
  context: QueryContext,
  projects: string[],
  from: Date,
  to: Date,
): Promise<ControlLine[]> {
  const tallies = await context.db.$queryRaw<(Tally & { check: string })[]>`
    SELECT "check", count(DISTINCT id)::int AS findings,
      count(*) FILTER (WHERE state = 'open' AND ${inForce(to)})::int AS "openAtEnd",
      count(*) FILTER (WHERE state = 'muted' AND ${inForce(to)})::int AS "mutedAtEnd"
    FROM "Finding" WHERE state <> 'resolved' AND ${overlaps(from, to)} AND owner IN (
      SELECT unnest(ancestors || owner) FROM "NodePeriod" WHERE owner = ANY(${projects}) AND ${overlaps(from, to)})
    GROUP BY 1`;
  const observedShare = await loadObservedShares(context, projects, from, to);
  // A check without facts judges only plans, and has no history.
  const pairs = allChecks().flatMap(({ id, facts }) =>
    facts ? controlsOf(id).map((each) => ({ ...each, id, share: observedShare(facts) })) : [],
  );
  return [...groupBy(pairs, ({ framework, control }) => `${framework} ${control}`)]
    .sort(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
    .map(([, group]) => {
      const checks = group.map(({ id }) => id);
      const sum = (field: keyof Tally): number =>
        tallies.reduce((total, tally) => total + (checks.includes(tally.check) ? tally[field] : 0), 0);
      const shares = group.map(({ share }) => share);
      const least = Math.min(...shares);
      const isObserved = shares.some(Boolean) || sum('findings') > 0;
      const count = (field: keyof Tally): number | null => (isObserved ? sum(field) : null);
      const { framework, control } = group[0];
      return {
        framework,
        control,
        checks,
        state: least === 1 ? 'observed' : isObserved ? 'partly-observed' : 'not-observed',
        observedPercent: Math.floor(100 * least),
        findings: count('findings'),
        openAtEnd: count('openAtEnd'),
        mutedAtEnd: count('mutedAtEnd'),
      };
    });
}
