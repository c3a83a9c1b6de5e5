import { createPool, type Queryable } from '@/lib/platform/db/client';

const prefix = 'plumbline-worker ';

interface Presence {
  /** Frees the jobs of workers that are gone. Gives false if the connection was lost since the last call. */
  renew(workerId: string): Promise<boolean>;
  end(): Promise<void>;
}

// graphile-worker would leave a crashed worker's jobs locked for four hours.
const releaseAbandonedJobs = `
  SELECT graphile_worker.force_unlock_workers(array_agg(DISTINCT locked_by))
  FROM graphile_worker.jobs
  WHERE locked_at < now() - interval '3 seconds'
    AND $1 || locked_by NOT IN (SELECT application_name FROM pg_stat_activity WHERE application_name IS NOT NULL)
  HAVING count(*) > 0`;

/** A connection named after the worker, which Postgres drops when the process dies. */
export function createPresence(url: string): Presence {
  const pool = createPool({ connectionString: url, max: 1, idleTimeoutMillis: 0 });
  return {
    async renew(workerId) {
      const { rows } = await pool.query<{ earlier: string }>(
        `SELECT current_setting('application_name') AS earlier, set_config('application_name', $1, false)`,
        [prefix + workerId],
      );
      await pool.query(releaseAbandonedJobs, [prefix]);
      return rows[0]?.earlier.startsWith(prefix) ?? false;
    },
    end: () => pool.end(),
  };
}

export async function hasLiveWorker(db: Queryable): Promise<boolean> {
  const workers = await db.$queryRaw<unknown[]>`
    SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND starts_with(application_name, ${prefix})`;
  return workers.length > 0;
}
