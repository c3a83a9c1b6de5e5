import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { requestPoll } from '@/lib/polls/request-poll';
import { simulatorSettings } from '@/test/support/environment';
import { launch, outputLine } from '@/test/support/launch';
import { withDatabase } from './scratch-database';

/** A fleet, a Postgres and the built command, each in its own process. */
export async function withFleet(size, work) {
  const simulator = fork(join(import.meta.dirname, 'fleet-server.ts'), [String(size)]);
  const [endpoint] = await once(simulator, 'message');
  const tell = async (fields = {}) => (simulator.send(fields), (await once(simulator, 'message'))[0]);

  await withDatabase(async (database) => {
    const { db, url } = database;
    const env = { ...simulatorSettings(endpoint), DATABASE_URL: url };

    async function withCommand(command, overrides, use) {
      const running = launch([command], {
        ...env,
        ...overrides,
      });
      try {
        const line = await outputLine(running, /is running|is at (\S+)/);
        const peakMegabytes = () =>
          /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${running.child.pid}/status`, 'utf8'))[1] / 1024;
        // Its user and system time, in hundredths of a second.
        const cpuSeconds = () => {
          const [user, system] = readFileSync(`/proc/${running.child.pid}/stat`, 'utf8')
            .split(') ')[1]
            .split(' ')
            .slice(11);
          return (Number(user) + Number(system)) / 100;
        };
        return await use({ peakMegabytes, cpuSeconds, address: line[1] });
      } finally {
        await running.stop();
      }
    }

    async function pollAs(trigger) {
      await tell();
      const id = await requestPoll(db, trigger, new Date());
      let row;
      while (!(row = await db.poll.findUnique({ where: { id } })).finishedAt) await sleep(200);
      if (row.state !== 'done') throw new Error(row.error);
      const calls = await tell();
      const total = Object.values(calls).reduce((sum, count) => sum + count, 0);
      return { seconds: (row.finishedAt - row.requestedAt) / 1000, calls, perProject: total / size };
    }

    const [poll, scheduledPoll] = ['api', 'schedule'].map((trigger) => () => pollAs(trigger));
    await work({ ...database, env, tell, poll, scheduledPoll, withCommand });
  }).finally(() => simulator.kill());
}
