import { createCourier } from '@/lib/notify/courier';
import { gatherAlerts } from '@/lib/notify/gather';
import { logWrongKey } from '@/lib/notify/secret-key';
import { announceIfStale } from '@/lib/notify/staleness';
import { claimRoutine } from '@/lib/platform/db/routine';
import { endExpiredMutes } from '@/lib/evaluate/mutes';
import { prune } from '@/lib/store/retention';
import { expireReviews } from '@/lib/store/reviews';
import { log } from '@/lib/log';
import type { PollContext } from '@/lib/polls/context';
import { requestPollIfDue } from '@/lib/polls/request-poll';
import { watchIfDue } from '@/lib/polls/watch';
import { day, minute } from '@/lib/util/time';
import { mailDueReport } from '@/lib/reports/mail';
import { reportIfDue } from '@/lib/reports/schedule';
import { repeat } from './repeat';

async function pruneIfDue({ db, now }: PollContext, retention: number): Promise<void> {
  if (!(await claimRoutine(db, 'prune', now(), day))) return;
  log.info({ removed: await prune(db, new Date(now().getTime() - retention)) }, 'Old history was pruned');
}

/**
 * Starts all that a worker does unasked, each on a loop of its own so that none waits behind a poll's jobs.
 * Any number of workers may run them. Resolves when they have all stopped.
 */
export function runRoutines(context: PollContext, signal: AbortSignal): Promise<unknown> {
  const { db, settings, now } = context;
  const { pollInterval, watchInterval, scopes, alerts, reports, retention } = settings;
  const startedAt = now();
  const courier = createCourier(db, settings, signal);
  const loops = [
    repeat(Math.min(Math.max(alerts.groupWait / 2, 200), 1000), signal, async () => {
      await endExpiredMutes(db, now());
      await gatherAlerts(db, settings);
    }),
    repeat(500, signal, courier.dispatch).then(courier.idle),
    repeat(minute, signal, () => expireReviews(db, now())),
    repeat(10 * minute, signal, () => logWrongKey(db, settings)),
  ];
  const { mail } = reports;
  if (mail) loops.push(repeat(2000, signal, () => mailDueReport(db, mail)));
  if (retention) loops.push(repeat(60_000, signal, () => pruneIfDue(context, retention)));
  if (!scopes.length) return Promise.all(loops);

  loops.push(repeat(10_000, signal, () => reportIfDue(db, settings, startedAt, now())));
  if (pollInterval) {
    loops.push(
      repeat(Math.min(pollInterval, 5000), signal, async () => {
        await requestPollIfDue(db, pollInterval, now());
        await announceIfStale(db, pollInterval, startedAt, now());
      }),
    );
  }
  if (watchInterval)
    loops.push(repeat(Math.min(watchInterval / 4, 2000), signal, () => watchIfDue(context, watchInterval)));
  return Promise.all(loops);
}
