import type pg from 'pg';
import type { Db } from '@/lib/platform/db/client';
import type { Settings } from '@/lib/platform/settings/settings';
import { UserError } from '@/lib/util/user-error';
import { withLifetime } from './lifetime';
import { useDatabase } from './startup';

/** Postgres rolls back the transaction of a connection that ends. */
function cutOffAt(signal: AbortSignal, pool: pg.Pool): void {
  const busy = new Set<pg.PoolClient>();
  const cut = (client: pg.PoolClient): void => void (client as pg.PoolClient & pg.Client).end();
  pool.on('acquire', (client) => (signal.aborted ? cut(client) : busy.add(client)));
  pool.on('release', (_, client) => busy.delete(client));
  signal.addEventListener('abort', () => busy.forEach(cut));
}

/** For a command that only works on the database. A signal stops it where it is, and what it was writing is not stored. */
export function withDatabase<Result>(settings: Settings, work: (db: Db) => Promise<Result>): Promise<Result> {
  return withLifetime(async (lifetime) => {
    const { signal } = lifetime;
    const { db, pool } = await useDatabase(lifetime, settings);
    cutOffAt(signal, pool);
    try {
      return await work(db);
    } catch (error) {
      throw signal.aborted ? new UserError('Stopped. Unfinished work was not stored.') : error;
    }
  });
}
