import type { PollTime } from '@/lib/api/poll-time';
import { rotationOf, scheduledPollsSkip } from '@/lib/core/activity/due';
import type { GoogleApi } from '@/lib/core/google';
import { readKinds } from '@/lib/core/registry';
import { auditLogKind } from '@/lib/core/walk-kinds';
import type { Settings } from '@/lib/platform/settings/settings';
import { mostLogResources } from '@/lib/sources/google/logging';
import { minute } from '@/lib/util/time';
import { cached } from './cache';
import type { QueryContext } from './context';

/** The milliseconds that the tightest rate limit needs for the calls which every project costs. */
function readingTime({ source, google: { quotas } }: Settings, projects: number): number {
  if (!quotas || source === 'assets') return 0;
  const apis = readKinds().flatMap(({ provedBy, requires }) =>
    provedBy ? (requires.api.split('.')[0] as GoogleApi) : [],
  );
  const times = apis.map((api) => {
    const { length } = apis.filter((other) => other === api);
    const rate = (api === 'logging' && quotas['logging.config']) || quotas[api];
    return ((projects * length) / rate) * minute;
  });
  return Math.max(0, ...times);
}

/** The least milliseconds that the rate limits allow. `unlogged` counts the projects whose log cannot be read. */
export function leastPollTimes(
  settings: Settings,
  projects: number,
  unlogged: number,
): { requested: number; scheduled: number } {
  const { google, logView, pollInterval } = settings;
  const logCalls = logView ? 1 : Math.ceil(projects / mostLogResources);
  const logs = (logCalls / (google.quotas?.logging ?? Infinity)) * minute;
  const share = scheduledPollsSkip(settings)
    ? Math.min(1, (pollInterval ?? 0) / rotationOf(pollInterval))
    : 1;
  return {
    requested: logs + readingTime(settings, projects),
    scheduled: logs + readingTime(settings, unlogged + (projects - unlogged) * share),
  };
}

/** Goes by the rate limits, or by the last poll of each sort where that took longer. Null where nothing is polled. */
export async function estimatePollTime({ db, settings }: QueryContext): Promise<PollTime | null> {
  const { scopes, source, pollInterval } = settings;
  const [{ projects, unlogged }] = await cached(
    db,
    ['unlogged projects'],
    () => db.$queryRaw<[{ projects: number; unlogged: number }]>`
    SELECT count(*)::int AS projects, count(*) FILTER (WHERE owner IS NULL)::int AS unlogged
    FROM "Node" n LEFT JOIN "Read" r ON owner = name AND kind = ${auditLogKind.name} AND r.state = 'ok'
    WHERE "inScope" AND type = 'project' AND n.state = 'ACTIVE'`,
  );
  if (!scopes.length || !projects) return null;

  async function lastTime(skips: boolean): Promise<number> {
    const poll = await db.poll.findFirst({
      where: { state: 'done', error: null, skips, trigger: { not: 'import' } },
      orderBy: { sequence: 'desc' },
    });
    return poll?.startedAt && poll.finishedAt ? +poll.finishedAt - +poll.startedAt : 0;
  }
  const least = leastPollTimes(settings, projects, unlogged);
  const [requested, scheduled] = await Promise.all([lastTime(false), lastTime(scheduledPollsSkip(settings))]);
  const seconds = (...times: number[]): number => Math.max(1, Math.round(Math.max(...times) / 1000));
  return {
    requestedSeconds: seconds(least.requested, requested),
    scheduledSeconds: pollInterval && seconds(least.scheduled, scheduled),
    suggestsAssets:
      source === 'api' && readingTime(settings, projects) > Math.min(pollInterval ?? Infinity, 15 * minute),
  };
}
