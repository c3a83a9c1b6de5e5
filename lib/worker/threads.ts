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

/**
 * The least size of each half of a thread's young generation, in megabytes. The work is nearly all short-lived garbage,
 * which a large one lets go cheaply. But an idle thread gives the memory back, and a small review would wait to get it again.
 */
const leastSemiSpace = { 'worker-thread.js': 32, 'upload-thread.js': 8 };

export function startThread(
  entry: keyof typeof leastSemiSpace,
  data: Home,
  resourceLimits?: ResourceLimits,
): Thread {
  setFlagsFromString(`--min-semi-space-size=${leastSemiSpace[entry]}`);
  // Left to itself, V8 collects a small heap too often, and on a large machine lets a large one grow to four times what is live.
  setFlagsFromString('--initial-old-space-size=256 --heap-growing-percent=50');
  return new Thread(join(packageRoot, 'dist', entry), {
    workerData: { ...data, logLevel: log.level },
    resourceLimits: { maxYoungGenerationSizeMb: 96, ...resourceLimits },
  });
}

/**
 * A review is short, and V8's optimizer would take the cores from it to compile what it has nearly done with. This holds
 * for the whole process, and slows its first polls by about a twentieth.
 */
export function restrainOptimizer(): void {
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
  // Later versions lack this setting.
  if (process.version.startsWith('v20.')) setFlagsFromString('--interrupt-budget=600000');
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
