import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { join } from 'node:path';
import type { StorageSettings } from '@/lib/platform/settings/settings';
import { log } from '@/lib/log';
import { messageOf } from '@/lib/util/words';
import { openCluster, prepareDataDir, stopCluster } from './cluster';
import { enter, isLastMember } from './member';

interface PostgresServer {
  url: string;
  leave(): Promise<void>;
}

const restartPause = 500;
/** Long enough for the processes of a dead server to end, and for a live one to recover. */
const restartPatience = 120_000;

/**
 * Postgres's own locks cannot serve here, since it may not be running, and Node has no `flock`. The packages that add
 * one need a compiler, or have no build for Alpine.
 */
async function alone<Result>(dataDir: string, work: () => Promise<Result>): Promise<Result> {
  const release = await lock(dataDir, {
    lockfilePath: join(dataDir, 'starting.lock'),
    retries: { retries: 300, factor: 1, minTimeout: 200 },
  });
  try {
    return await work();
  } finally {
    await release();
  }
}

/**
 * Commands on one data folder share one Postgres: the first starts it and the last to leave stops it. That also takes
 * over a server left behind by a killed process. One that dies is started again at the same address, and `onLost` is
 * told if that cannot be done.
 */
export async function joinEmbeddedPostgres(
  storage: StorageSettings,
  onLost: (reason: string) => void,
): Promise<PostgresServer> {
  const { dataDir } = storage;
  prepareDataDir(dataDir);
  const cluster = await alone(dataDir, () => openCluster(storage));
  let member = await alone(dataDir, () => enter(cluster));
  const { url } = member;
  let isLeaving = false;
  let rejoining = Promise.resolve();

  async function rejoin(): Promise<void> {
    log.warn('The embedded Postgres has gone away, and will be started again.');
    const deadline = Date.now() + restartPatience;
    for (await sleep(restartPause); !isLeaving; await sleep(restartPause)) {
      try {
        member = await alone(dataDir, () => enter(cluster, Number(new URL(url).port)));
        return member.url === url ? watch() : onLost('Another command has started it on another port.');
      } catch (error) {
        if (Date.now() > deadline) return onLost(messageOf(error));
      }
    }
  }

  function watch(): void {
    member.client.once('end', () => {
      if (!isLeaving) rejoining = rejoin();
    });
  }

  async function leave(): Promise<void> {
    isLeaving = true;
    await rejoining;
    await alone(dataDir, async () => {
      const last = await isLastMember(member).catch(() => false);
      await member.client.end();
      if (last) await stopCluster(cluster);
    });
  }

  watch();
  return { url, leave };
}
