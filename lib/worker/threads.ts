import { once } from 'node:events';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { type ResourceLimits, Worker as Thread } from 'node:worker_threads';
import { log } from '@/lib/log';
import { packageRoot } from '@/lib/package-root';
import type { Settings } from '@/lib/platform/settings/settings';
import type { Worker } from './worker';

export interface ThreadData {
  url: string;
  settings: Settings;
  logLevel: string;
}

export type Home = Pick<ThreadData, 'url' | 'settings'>;

/** The work is many small functions, and nearly all that they make is short-lived. */
const engineFlags = [
  // A large young generation lets that go cheaply. Left to itself, V8 collects a small heap too often, and on a large
  // machine lets a large one grow to four times what is live.
  '--min-semi-space-size=32 --initial-old-space-size=256 --heap-growing-percent=50',
  // The optimizer's threads take the cores from the work itself, so they get less to do. Node 20 also starts them
  // early, by a setting that later versions lack.
  '--max-inlined-bytecode-size-cumulative=200',
  ...(process.version.startsWith('v20.') ? ['--interrupt-budget=600000'] : []),
];

export function startThread(entry: string, data: Home, resourceLimits?: ResourceLimits): Thread {
  setFlagsFromString(engineFlags.join(' '));
  return new Thread(join(packageRoot, 'dist', entry), {
    workerData: { ...data, logLevel: log.level },
    resourceLimits: { maxYoungGenerationSizeMb: 96, ...resourceLimits },
  });
}

/** A worker with a heap of its own, which holds up no page. An error that it does not catch ends the process, as it would on this thread. */
export async function startWorkerThread(home: Home): Promise<Worker> {
  const thread = startThread('worker-thread.js', home);
  await once(thread, 'message');
  return {
    async stop() {
      thread.postMessage('stop');
      await once(thread, 'message');
      await thread.terminate();
    },
  };
}
