import { report } from './measure';
import { withFleet } from './rig';

/** The seconds of a first poll, of one after a sink gains an exclusion, of one after all lose one, and of an unchanged one. */
async function timeWith(sinks) {
  let times;
  await withFleet(1000, ({ tell, poll, withCommand }) =>
    withCommand('worker', {}, async () => {
      await tell({ latency: 100, edit: 'sinks', given: { sinks, firstHas: 49 } });
      const first = await poll();
      await tell({ edit: 'sinks', given: { sinks, firstHas: 50 } });
      const edited = await poll();
      await tell({ edit: 'sinks', given: { sinks, firstHas: 49, othersHave: 49 } });
      const allEdited = await poll();
      times = {
        first: first.seconds,
        edited: edited.seconds,
        'all edited': allEdited.seconds,
        unchanged: (await poll()).seconds,
      };
    }),
  );
  return times;
}

const without = await timeWith(0);
for (const sinks of [10, 40]) {
  const added = Object.entries(await timeWith(sinks)).map(
    ([poll, seconds]) => `${poll} ${(seconds - without[poll]).toFixed(1)} s`,
  );
  report(
    `What ${sinks} organization sinks with 50 exclusions each add to a poll`,
    added.join(', '),
    'under 5 s',
  );
}
