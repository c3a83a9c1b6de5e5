import { randomUUID } from 'node:crypto';
import type pg from 'pg';
import type { RunSql } from '@/lib/core/area';
import { registry } from '@/lib/core/registry';
import { UserError } from '@/lib/util/user-error';
import { version } from '@/lib/version';
import { hasChecksum, type Migration, readMigrations } from './migration-files';

/** The lock that Prisma's own migrate commands take. */
const migrationLock = 72707369;

const createLedger = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id VARCHAR(36) PRIMARY KEY, checksum VARCHAR(64) NOT NULL, finished_at TIMESTAMPTZ,
  migration_name VARCHAR(255) NOT NULL, logs TEXT, rolled_back_at TIMESTAMPTZ,
  started_at TIMESTAMPTZ NOT NULL DEFAULT now(), applied_steps_count INTEGER NOT NULL DEFAULT 0)`;

interface Applied {
  name: string;
  checksum: string;
}

function verify({ name, checksum }: Applied, known: Migration[]): void {
  const migration = known.find((candidate) => candidate.name === name);
  if (!migration) {
    throw new UserError(
      `The database is newer than this Plumbline (${version}), or is another program's: it has the migration ${name}, which this version does not know. Nothing was changed. Upgrade Plumbline, restore a backup made with this version, or use another database.`,
    );
  }
  if (!hasChecksum(migration, checksum)) {
    throw new UserError(
      `The migration ${name} was edited after this database applied it: its checksum differs. Nothing was changed. Restore prisma/migrations/${name}/migration.sql as it was, and put the edit in a new migration.`,
    );
  }
}

async function runAreaMigrations(client: pg.PoolClient, name: string): Promise<void> {
  const sql: RunSql = async (text, values) => (await client.query(text, values)).rows;
  for (const { migrations } of registry().areas) await migrations?.[name.replace(/^\d+_/, '')]?.(sql);
}

async function applyPending(client: pg.PoolClient, known: Migration[]): Promise<void> {
  await client.query('SELECT pg_advisory_xact_lock($1)', [migrationLock]);
  await client.query(createLedger);
  const { rows } = await client.query<Applied>(
    'SELECT migration_name AS name, checksum FROM _prisma_migrations WHERE finished_at IS NOT NULL ORDER BY 1 DESC',
  );
  for (const applied of rows) verify(applied, known);
  for (const { name, sql, checksum } of known) {
    if (rows.some((applied) => applied.name === name)) continue;
    await client.query(sql);
    await runAreaMigrations(client, name);
    await client.query(
      `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
       VALUES ($1, $2, $3, now(), 1)`,
      [randomUUID(), checksum, name],
    );
  }
}

/** Verifies the applied migrations and applies the pending ones, all or none, without Prisma's downloaded engine. */
export async function migrate(pool: pg.Pool, known?: Migration[]): Promise<void> {
  const client = await pool.connect();
  try {
    await client.query('BEGIN');
    await applyPending(client, known ?? (await readMigrations()));
    await client.query('COMMIT');
  } finally {
    // Dropping the connection rolls back whatever did not commit.
    client.release(true);
  }
}
