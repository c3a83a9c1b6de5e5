import { expect, it } from 'vitest';
import { loadNews } from '@/lib/queries/finding-news';
import { firewall, tcp } from '@/lib/simulator/model/resources';
import { smallCloud } from '@/test/support/cloud';
import { polled } from '@/test/support/plumbline';

it('stops counting a finding as new once it is older than the period, though nothing was written', async () => {
  const { cloud, app } = smallCloud();
  const plumbline = await polled(cloud, { PLUMBLINE_SCOPES: 'organizations/1' });
  const check = 'firewall.open-to-internet';
  for (const port of [22, 3389]) {
    app.firewalls.push(firewall('app', `open-${port}`, { sourceRanges: ['0.0.0.0/0'], allowed: tcp(port) }));
    await plumbline.poll();
  }
  const [first, second] = (await plumbline.findings({ check })).map(({ openedAt }) => +openedAt).sort();
  const counts = [];
  for (const since of [first - 1, first, second - 1, second])
    counts.push((await loadNews(plumbline.db, new Date(since), 1)).count);
  expect(counts).toEqual([2, 1, 1, 0]);
});
