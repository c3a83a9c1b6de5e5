import { randomUUID } from 'node:crypto';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { type Cluster, forgetServer, recordedUrl, startCluster } from './cluster';

/** The connection by which a command shows that it still needs the server. */
interface Member {
  url: string;
  client: pg.Client;
}

const memberName = 'plumbline-member';
const probeName = 'plumbline-probe';

/** A copied folder has the original's port and password, and may even have its path. It cannot have a file written since. */
async function runsOn(client: pg.Client, { data }: Cluster): Promise<boolean> {
  const name = `${probeName}-${randomUUID()}`;
  writeFileSync(join(data, name), '');
  try {
    const { rows } = await client.query<{ size: string | null }>('SELECT size FROM pg_stat_file($1, true)', [
      name,
    ]);
    return Boolean(rows[0]?.size);
  } finally {
    rmSync(join(data, name));
  }
}

/** Undefined where no server runs on this folder. */
async function findServer(cluster: Cluster): Promise<Member | undefined> {
  const url = recordedUrl(cluster);
  if (!url) return undefined;
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  client.on('error', () => undefined);
  try {
    await client.connect();
    if (await runsOn(client, cluster)) {
      await client.query(`SET application_name = '${memberName}'`);
      return { url, client };
    }
    forgetServer(cluster);
  } catch (error) {
    if ((error as { code?: string }).code === 'ECONNREFUSED') forgetServer(cluster);
  }
  await client.end();
  return undefined;
}

/** Connects to this folder's server, which is started if need be: on `port`, or else on a free one. */
export async function enter(cluster: Cluster, port?: number): Promise<Member> {
  const running = await findServer(cluster);
  if (running) return running;
  await startCluster(cluster, port);
  const started = await findServer(cluster);
  if (!started) throw new Error(`The embedded Postgres does not answer; see ${cluster.logFile}.`);
  return started;
}

export async function isLastMember({ client }: Member): Promise<boolean> {
  const others = await client.query(
    'SELECT 1 FROM pg_stat_activity WHERE application_name = $1 AND pid <> pg_backend_pid()',
    [memberName],
  );
  return others.rowCount === 0;
}
