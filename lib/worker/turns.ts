import pLimit from 'p-limit';

/** Runs work when its turn comes. Undefined where too many wait, the wait grew too long, or the signal ended it. */
type Turns = <Result>(signal: AbortSignal, work: () => Promise<Result>) => Promise<Result | undefined>;

interface Limits {
  atOnce: number;
  mostWaiting: number;
  longestWait: number;
}

export function createTurns({ atOnce, mostWaiting, longestWait }: Limits): Turns {
  const limit = pLimit(atOnce);
  let waiting = 0;
  return (signal, work) =>
    new Promise((resolve, reject) => {
      if (waiting >= mostWaiting || signal.aborted) return resolve(undefined);
      let isWaiting = true;
      function leaveQueue(): boolean {
        if (!isWaiting) return false;
        isWaiting = false;
        waiting--;
        clearTimeout(timer);
        signal.removeEventListener('abort', giveUp);
        return true;
      }
      function giveUp(): void {
        if (leaveQueue()) resolve(undefined);
      }
      waiting++;
      const timer = setTimeout(giveUp, longestWait);
      signal.addEventListener('abort', giveUp);
      void limit(async () => {
        if (leaveQueue()) await work().then(resolve, reject);
      });
    });
}
