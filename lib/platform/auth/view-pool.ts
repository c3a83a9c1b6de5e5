import pg from 'pg';
import { createPool } from '@/lib/platform/db/client';
import { minute } from '@/lib/util/time';
import type { Extent } from './extent';
import { maskingFunction } from './masking';
import { type Column, columnsQuery, settingsOf, viewStatements } from './views';

interface ViewPool {
  /** A pool of the shared connections, each of which shows this extent for as long as it is borrowed. */
  showing(extent: Extent): pg.Pool;
  end(): Promise<void>;
}

/** Row-level security would need a second role, since the embedded Postgres's only one is a superuser. Views need none. */
async function createViews(client: pg.PoolClient): Promise<void> {
  const { rows } = await client.query<Column>(columnsQuery);
  const closing = [
    'SET search_path = pg_temp, public',
    'SET default_transaction_read_only = on',
    // A team's rows are few and soon cached, so an index beats reading a whole table.
    'SET random_page_cost = 1.1',
  ];
  await client.query([maskingFunction, ...viewStatements(rows), ...closing].join(';\n'));
}

/** The connections of limited callers, on which the tables' names mean the views of views.ts. */
export function createViewPool(url: string): ViewPool {
  const shared = createPool({ connectionString: url, max: 6, idleTimeoutMillis: 5 * minute });
  const shown = new WeakMap<pg.PoolClient, Extent>();

  async function borrow(extent: Extent): Promise<pg.PoolClient> {
    const client = await shared.connect();
    if (shown.get(client) === extent) return client;
    try {
      if (!shown.has(client)) await createViews(client);
      const settings = settingsOf(extent);
      await client.query(
        `SELECT count(set_config('remit.' || name, value, false)) FROM unnest($1::text[], $2::text[]) given(name, value)`,
        [Object.keys(settings), Object.values(settings)],
      );
      shown.set(client, extent);
      return client;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }

  return {
    showing: (extent) =>
      // Prisma's adapter takes only a pg.Pool, and uses these two of its methods.
      Object.assign(new pg.Pool(), {
        connect: () => borrow(extent),
        async query(config: pg.QueryConfig) {
          const client = await borrow(extent);
          return client.query(config).finally(() => client.release());
        },
      }),
    end: () => shared.end(),
  };
}
