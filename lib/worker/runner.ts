import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Logger, runTaskList, type TaskList, type WorkerEvents, type WorkerPool } from 'graphile-worker';
import { createPool } from '@/lib/platform/db/client';
import { log } from '@/lib/log';
import { createPresence } from '@/lib/platform/queue/presence';

interface Runner {
  /** To be called every few seconds. */
  supervise(): Promise<void>;
  stop(): Promise<void>;
}

const logger = new Logger(
  () => (level, message) => log[(level as string) === 'error' ? 'warn' : 'debug'](message),
);

/** A task mostly waits for Google, and shares its database statements with the others. */
const tasksAtOnce = 64;

const longestDrain = 20_000;

async function drain(pool: WorkerPool): Promise<void> {
  await Promise.resolve(pool.gracefulShutdown()).catch(() => undefined);
}

/**
 * Runs the queue's jobs. When Postgres goes away, graphile-worker can lose slots and keep jobs locked,
 * so its pool is then replaced, and the old one's jobs are freed like those of a dead worker.
 */
export async function startRunner(url: string, tasks: TaskList): Promise<Runner> {
  const pgPool = createPool({ connectionString: url, max: 4 });
  const presence = createPresence(url);

  let damaged = false;
  pgPool.on('release', (error) => (damaged ||= Boolean(error)));

  function startPool(): WorkerPool {
    const events: WorkerEvents = new EventEmitter();
    const noteDamage = (): unknown => (damaged ||= started === pool);
    events.on('worker:fatalError', noteDamage).on('pool:gracefulShutdown', noteDamage);
    const started: WorkerPool = runTaskList(
      {
        concurrency: tasksAtOnce,
        noHandleSignals: true,
        logger,
        events,
        // Unbatched, a failure to complete a job is an unhandled rejection, which ends the process.
        preset: {
          worker: {
            localQueue: { size: tasksAtOnce },
            completeJobBatchDelay: 20,
            failJobBatchDelay: 20,
            pollInterval: 1000,
          },
        },
      },
      tasks,
      pgPool,
    );
    started.promise.catch(() => undefined);
    return started;
  }

  let pool = startPool();

  await presence.renew(pool.id).catch(() => (damaged = true));
  return {
    async supervise() {
      const unbroken = await presence.renew(pool.id).catch((error: unknown) => {
        damaged = true;
        throw error;
      });
      if (unbroken && !damaged) return;
      log.warn('The connection to the database was lost, so the job runner starts afresh');
      const retired = pool;
      pool = startPool();
      damaged = false;
      // Not awaited: after a failed batch, a pool may never finish stopping.
      void drain(retired);
      await presence.renew(pool.id);
    },
    async stop() {
      await Promise.race([drain(pool), sleep(longestDrain, undefined, { ref: false })]);
      await Promise.all([presence.end(), pgPool.end()]);
    },
  };
}
