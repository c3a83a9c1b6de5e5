import { setTimeout as sleep } from 'node:timers/promises';
import type { Task, TaskList } from 'graphile-worker';
import { log } from '@/lib/log';
import type { PollContext } from '@/lib/polls/context';
import { failPoll } from '@/lib/polls/end-poll';
import { runRefresh } from '@/lib/polls/refresh';
import { finishPoll, runFollowUp, runLogs } from '@/lib/polls/later-tasks';
import type { PollJob } from '@/lib/polls/poll-tasks';
import { runProject, runWalk } from '@/lib/polls/walk-task';
import { messageOf } from '@/lib/util/words';
import { enqueue, type TaskName } from '@/lib/platform/queue/enqueue';

const mostTries = 6;

async function awaitDatabase({ db, google: { signal } }: PollContext): Promise<void> {
  while (!(await db.$queryRaw`SELECT 1`.catch(() => false))) await sleep(500, undefined, { signal });
}

/** Tries again at once, rather than through the queue, whose pauses would hold up the whole poll. */
async function persist(context: PollContext, fields: object, work: () => Promise<void>): Promise<void> {
  const { signal } = context.google;
  for (let attempt = 1; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (signal.aborted || attempt === mostTries) throw error;
      log.warn({ ...fields, attempt }, `A task will run again: ${messageOf(error)}`);
      await sleep(50 * 2 ** attempt, undefined, { signal });
      await awaitDatabase(context);
    }
  }
}

export function createTasks(context: PollContext): TaskList {
  function pollTask<Job extends PollJob>(
    task: TaskName,
    run: (context: PollContext, job: Job) => Promise<void>,
  ): Task {
    return async (payload, { job }) => {
      const { pollId } = payload as Job;
      try {
        if (job.attempts >= job.max_attempts)
          throw new Error(`The worker died each time that it ran the task "${task}".`);
        await persist(context, { task, pollId }, () => run(context, payload as Job));
      } catch (error) {
        // Stopping is no failure: the next worker takes the job up with all its tries.
        if (context.google.signal.aborted) return enqueue(context.db, task, [payload as Job]);
        log.error({ err: error, task, pollId }, 'A task of a poll failed');
        if (task !== 'refresh') await failPoll(context, pollId, messageOf(error));
      }
    };
  }

  return {
    walk: pollTask('walk', runWalk),
    project: pollTask('project', runProject),
    'follow-up': pollTask('follow-up', runFollowUp),
    logs: pollTask('logs', runLogs),
    refresh: pollTask('refresh', runRefresh),
    finish: pollTask('finish', finishPoll),
  } satisfies Record<TaskName, Task>;
}
