import { evaluateInBatches } from '@/lib/evaluate/evaluate';
import { sendHeartbeat } from '@/lib/notify/heartbeat';
import { lock, type Queryable } from '@/lib/platform/db/client';
import { enqueue } from '@/lib/platform/queue/enqueue';
import { chunksOf } from '@/lib/util/sets';
import type { PollContext } from './context';
import { concludePoll } from './end-poll';
import { followUp, loadNeeds, type Project, projectsInTask, updateNeeds } from './follow-ups';
import { batchesOf, loadLogOwners, type LogOwner } from './log-batches';
import { type PollJob, runTask } from './poll-tasks';
import { readLogs } from './read-logs';
import { evaluationOf } from './store-readings';

interface FollowUpJob extends PollJob {
  task: string;
  projects: Project[];
  signalDigest: string | null;
}

interface LogsJob extends PollJob {
  task: string;
  names: string[];
}

export function runFollowUp(
  context: PollContext,
  { pollId, task, projects, signalDigest }: FollowUpJob,
): Promise<void> {
  return runTask(context, pollId, task, () =>
    followUp(context, { round: pollId }, projects, { signalDigest }),
  );
}

export function runLogs(context: PollContext, { pollId, task, names }: LogsJob): Promise<void> {
  return runTask(context, pollId, task, async () =>
    readLogs(context, { round: pollId }, await loadLogOwners(context.db, names)),
  );
}

/** Done from the start: it only records that the later tasks have been queued. */
const queuedTask = 'later steps';

/**
 * Follow-ups wait for every project, since a Shared VPC's workloads may lie in any of them, and logs
 * wait so that they can be read 100 at a time.
 */
async function queueLaterTasks(tx: Queryable, { settings }: PollContext, pollId: string): Promise<void> {
  await lock(tx, 'polls');
  const poll = await tx.poll.findFirst({ where: { id: pollId, state: 'running' } });
  const first =
    poll &&
    (await tx.pollTask.createMany({
      data: [{ pollId, name: queuedTask, done: true }],
      skipDuplicates: true,
    }));
  if (!first?.count) return;
  const wasReadFirst = ({ state, lastOkAt }: LogOwner): boolean =>
    Boolean(poll?.skips && state === 'ok' && lastOkAt && poll.startedAt && lastOkAt >= poll.startedAt);
  const unread = (await loadLogOwners(tx)).filter((owner) => !wasReadFirst(owner));
  const logs = batchesOf(unread, settings).map((batch, index): LogsJob => ({
    pollId,
    task: `logs ${index}`,
    names: batch.map(({ name }) => name),
  }));
  const followUps = chunksOf(await loadNeeds(tx), projectsInTask).map((projects, index): FollowUpJob => ({
    pollId,
    task: `follow-ups ${index}`,
    projects,
    signalDigest: poll?.policiesDigest ?? null,
  }));
  await tx.pollTask.createMany({ data: [...logs, ...followUps].map(({ task }) => ({ pollId, name: task })) });
  // Logs go first, since their quota is the tightest.
  await enqueue(tx, 'logs', logs);
  await enqueue(tx, 'follow-up', followUps);
}

/** Runs whenever a poll has no task left: once after its projects, and once after its later tasks. */
export async function finishPoll(context: PollContext, { pollId }: PollJob): Promise<void> {
  const { db } = context;
  const isIdle = async (): Promise<boolean> =>
    (await db.poll.count({ where: { id: pollId, state: 'running' } })) > 0 &&
    !(await db.pollTask.findFirst({ where: { pollId, done: false } }));
  if (!(await isIdle())) return;
  await updateNeeds(context, { round: pollId });
  await db.$transaction((tx) => queueLaterTasks(tx, context, pollId));
  if (!(await isIdle())) return;
  await evaluateInBatches(db, () => evaluationOf(context, pollId));
  await concludePoll(context, pollId);
  if (await db.poll.count({ where: { id: pollId, state: 'done', error: null } }))
    await sendHeartbeat(context.settings.alerts);
}
