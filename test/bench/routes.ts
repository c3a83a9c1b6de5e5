import { report } from './measure';
import { withFleet } from './rig';

/** The exclusions of the first sink and of the others, at each poll. */
const polls = { first: [49, 50], edited: [50, 50], 'all edited': [49, 49], unchanged: [49, 49] };

/** The seconds that each poll takes, and the worker's CPU time in it. */
async function timeWith(sinks) {
  const times = {};
  await withFleet(1000, ({ tell, poll, withCommand }) =>
    withCommand('worker', {}, async ({ cpuSeconds }) => {
      for (const [name, [firstHas, othersHave]] of Object.entries(polls)) {
        await tell({ latency: 100, edit: 'sinks', given: { sinks, firstHas, othersHave } });
        const used = cpuSeconds();
        times[name] = { seconds: (await poll()).seconds, cpu: cpuSeconds() - used };
      }
    }),
  );
  return times;
}

const without = await timeWith(0);
for (const sinks of [10, 40]) {
  const added = Object.entries(await timeWith(sinks)).map(
    ([poll, { seconds, cpu }]) =>
      `${poll} ${(seconds - without[poll].seconds).toFixed(1)} s (CPU ${(cpu - without[poll].cpu).toFixed(1)} s)`,
  );
  report(
    `What ${sinks} organization sinks with 50 exclusions each add to a poll`,
    added.join(', '),
    'under 5 s',
  );
}
