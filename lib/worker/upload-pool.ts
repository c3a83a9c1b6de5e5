import { once } from 'node:events';
import type { Worker as Thread } from 'node:worker_threads';
import pLimit from 'p-limit';
import type { Runtime, Sender, UploadOutcome } from '@/lib/platform/server/runtime';
import { megabyte } from '@/lib/util/read-limited';
import { minute } from '@/lib/util/time';
import { type Home, restrainOptimizer, startThread } from './threads';
import { createTurns } from './turns';

export interface UploadMessage {
  job: string;
  sender: Sender;
  input: unknown;
}

export interface UploadAnswer {
  outcome: UploadOutcome;
  /** The bytes that the thread now holds. */
  heap: number;
}

const threadsAtOnce = 2;
/** More are read than run, so that a slow sender leaves no thread idle. Node itself ends a request after five minutes. */
const turnLimits = { atOnce: 2 * threadsAtOnce, mostWaiting: 200, longestWait: 3 * minute };
const uploadMemory = 2048;
const largestKeptHeap = 512 * megabyte;

const stopping = { status: 503, detail: 'Plumbline is stopping. Try again once it is back.' };
const busy = { status: 429, detail: 'Too many uploads are waiting for their turn. Try again in a minute.' };
const abandoned = { status: 400, detail: 'The caller hung up.' };
const outOfMemory = {
  status: 413,
  detail: `Reading it takes more than ${uploadMemory} MB of memory. Use the command line.`,
};

/**
 * Uploads run in threads whose memory is bounded. One is kept loaded and waiting, and is replaced once a job has made its
 * heap large, so that the memory is given back. A job is stopped by ending its thread, which rolls back what it wrote.
 */
export function createOffload(home: Home, shutdown: AbortSignal): Runtime['offload'] {
  restrainOptimizer();
  const inTurn = createTurns(turnLimits);
  const withThread = pLimit(threadsAtOnce);
  const spares = new Set<Thread>();
  function start(): Thread {
    const thread = startThread('upload-thread.js', home, { maxOldGenerationSizeMb: uploadMemory });
    thread.unref();
    return thread.on('error', () => spares.delete(thread));
  }
  function release(thread: Thread, isReusable: boolean): void {
    const isWanted = !spares.size && !shutdown.aborted;
    if (isWanted) spares.add(isReusable ? thread : start());
    if (!isWanted || !isReusable) void thread.terminate();
  }
  spares.add(start());
  shutdown.addEventListener('abort', () => spares.forEach((thread) => void thread.terminate()));

  /** Undefined where the signal stopped it. */
  async function run(message: UploadMessage, signal: AbortSignal): Promise<UploadOutcome | undefined> {
    if (signal.aborted) return undefined;
    const [thread = start()] = spares;
    spares.delete(thread);
    let heap = Infinity;
    try {
      thread.postMessage(message);
      const [answer] = (await once(thread, 'message', { signal })) as [UploadAnswer];
      heap = answer.heap;
      return answer.outcome;
    } catch (error) {
      if (signal.aborted) return undefined;
      if ((error as { code?: string }).code === 'ERR_WORKER_OUT_OF_MEMORY') return outOfMemory;
      throw error;
    } finally {
      release(thread, heap < largestKeptHeap);
    }
  }

  return async (job, sender, read, hangUp) => {
    const signal = AbortSignal.any([shutdown, hangUp]);
    const outcome = await inTurn(signal, async () => {
      const input = await read();
      return withThread(() => run({ job, sender, input }, signal));
    });
    if (outcome) return outcome;
    if (shutdown.aborted) return stopping;
    return hangUp.aborted ? abandoned : busy;
  };
}
