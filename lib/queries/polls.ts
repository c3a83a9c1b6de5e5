import { day } from '@/lib/util/time';
import type { OutputOf } from '@/lib/core/endpoint';
import type { getStatus, Poll } from '@/lib/api/polls';
import { found } from '@/lib/api/problem';
import type { Db } from '@/lib/platform/db/client';
import type { Poll as PollRow } from '@/lib/platform/db/generated/client';
import { loadLastDonePoll } from '@/lib/store/polls';
import type { QueryContext } from './context';
import { loadLastReadAt } from './last-read';

const omit = { sequence: true, warnings: true } as const;

async function withProgress(db: Db, poll: Omit<PollRow, keyof typeof omit>): Promise<Poll> {
  const state = poll.state as Poll['state'];
  if (state === 'done') return { ...poll, state, done: poll.total };
  const done = await db.pollTask.count({
    where: { pollId: poll.id, done: true, name: { startsWith: 'projects/' } },
  });
  return { ...poll, state, done };
}

export async function queryPoll({ db }: QueryContext, { id }: { id: string }): Promise<Poll> {
  return withProgress(db, found(await db.poll.findUnique({ where: { id }, omit }), `poll ${id}`));
}

export async function queryStatus({
  db,
  settings,
  sight,
}: QueryContext): Promise<OutputOf<typeof getStatus>> {
  const [active, last, lastDone, lastReadAt] = await Promise.all([
    db.poll.findFirst({
      where: { state: { in: ['queued', 'running'] } },
      orderBy: { sequence: 'asc' },
      omit,
    }),
    db.poll.findFirst({ where: { state: { in: ['done', 'failed'] } }, orderBy: { sequence: 'desc' }, omit }),
    loadLastDonePoll(db),
    loadLastReadAt(db),
  ]);
  const lastDoneAt = lastDone?.finishedAt ?? null;
  const patience = settings.pollInterval ? 3 * settings.pollInterval : day;
  return {
    scopes: sight && settings.scopes.length ? sight.selectors.map((key) => key.trim()) : settings.scopes,
    notice: settings.notice ?? null,
    warnings: sight ? [] : [...settings.warnings, ...(lastDone?.warnings ?? [])],
    hasSamplePlan: Boolean(settings.demo),
    demo: settings.demo ?? null,
    activePoll: active && (await withProgress(db, active)),
    lastPoll: last && (await withProgress(db, last)),
    lastDoneAt,
    lastReadAt,
    overdue: lastReadAt !== null && Date.now() - lastReadAt.getTime() > patience,
  };
}
