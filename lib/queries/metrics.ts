import { Counter, Gauge, Registry } from 'prom-client';
import { lockedWebhooks } from '@/lib/store/locked-webhooks';
import { loadLastDonePoll } from '@/lib/store/polls';
import { loadTotals } from '@/lib/store/totals';
import { countBelowUnread } from '@/lib/store/unread-ancestors';
import { severities } from '@/lib/core/severity';
import type { QueryContext } from './context';
import { loadLastReadAt } from './last-read';

/** Everything comes from the database, so any one dashboard reports for all the workers. */
export async function queryMetrics({ db, settings }: QueryContext): Promise<Response> {
  const [poll, calls, jobs, deliveries, findings, totals, belowUnread, lastReadAt] = await Promise.all([
    loadLastDonePoll(db),
    db.callCount.findMany(),
    db.$queryRaw<[Record<'waiting' | 'running', number>]>`
      SELECT count(*) FILTER (WHERE locked_at IS NULL)::int AS waiting, count(locked_at)::int AS running FROM graphile_worker.jobs`,
    db.delivery.groupBy({ by: ['state'], _count: true }),
    db.finding.groupBy({ by: ['rank'], where: { validTo: null, state: 'open' }, _count: true }),
    loadTotals(db),
    countBelowUnread(db),
    loadLastReadAt(db),
  ]);
  const registry = new Registry();
  const options = (
    name: string,
    help: string,
    ...labelNames: string[]
  ): ConstructorParameters<typeof Gauge>[0] & { collect?: undefined } => ({
    ...{ name: `plumbline_${name}`, help, labelNames, registers: [registry] },
  });
  function gauge(name: string, help: string, label: string, values: Record<string, number>): void {
    const metric = new Gauge(options(name, help, label));
    for (const [key, value] of Object.entries(values)) metric.set({ [label]: key }, value);
  }

  const made = new Counter(options('google_calls_total', 'Requests to Google, retries included', 'api'));
  const failed = new Counter(
    options('google_errors_total', 'Requests to Google that failed', 'api', 'cause'),
  );
  for (const { api, outcome, count } of calls) {
    made.inc({ api }, Number(count));
    if (outcome !== 'ok') failed.inc({ api, cause: outcome }, Number(count));
  }
  gauge('queue_depth', 'Jobs in the queue', 'state', jobs[0]);
  gauge('deliveries', 'Webhook messages on record', 'state', {
    ...{ pending: 0, delivered: 0, failed: 0 },
    ...Object.fromEntries(deliveries.map(({ state, _count }) => [state, _count])),
  });
  new Gauge(options('locked_webhooks', 'Webhooks that the secret key does not open')).set(
    (await lockedWebhooks(db, settings)).length,
  );

  // Before the first poll there is no age and no count, which a zero would hide.
  if (lastReadAt)
    new Gauge(
      options(
        'poll_age_seconds',
        'Time since the last poll that read anything, or the age of the oldest imported project',
      ),
    ).set((Date.now() - +lastReadAt) / 1000);
  if (poll?.finishedAt) {
    const { finishedAt, startedAt } = poll;
    new Gauge(options('poll_duration_seconds', 'How long the last poll took')).set(
      (+finishedAt - +(startedAt ?? finishedAt)) / 1000,
    );
    gauge('projects', 'Projects, by how their last reads ended', 'state', {
      read: totals.projects - totals.unreadable - totals.notInFiles - belowUnread,
      'ancestor-unreadable': belowUnread,
      unreadable: totals.unreadable,
      'not-in-files': totals.notInFiles,
    });
    const open = severities.map(
      (severity, rank) => [severity, findings.find((group) => group.rank === rank)?._count ?? 0] as const,
    );
    gauge('open_findings', 'Open findings', 'severity', Object.fromEntries(open));
  }
  return new Response(await registry.metrics(), { headers: { 'content-type': registry.contentType } });
}
