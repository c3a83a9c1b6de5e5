import { expect, it } from 'vitest';
import { apis } from '@/lib/simulator/model/cloud';
import { autopilotCluster, firewall, tcp } from '@/lib/simulator/model/resources';
import { smallCloud } from '@/test/support/cloud';
import { polled } from '@/test/support/plumbline';

it('shows no drift when it first reads the newer fields for private nodes', async () => {
  const { cloud, app } = smallCloud();
  const standard = { autopilot: {}, autoscaling: {}, nodePools: [{ name: 'a', config: { tags: ['open'] } }] };
  const [mixed, recent] = [
    autopilotCluster('app', 'mixed', standard),
    autopilotCluster('app', 'recent', { privateClusterConfig: {} }),
  ];
  app.apis.push(...apis('container'));
  app.clusters = [mixed, recent];
  app.firewalls.push(
    firewall('app', 'open', { sourceRanges: ['0.0.0.0/0'], allowed: tcp(22), targetTags: ['open'] }),
  );
  const plumbline = await polled(cloud);
  const exposure = async () =>
    (await plumbline.findings({ check: 'firewall.open-to-internet' })).find(({ resource }) =>
      resource.endsWith('/open'),
    );
  expect(await exposure()).toMatchObject({ severity: 'medium' });

  await plumbline.db.read.updateMany({ where: { kind: 'cluster' }, data: { additions: 1 } });
  mixed.nodePools[0].networkConfig = { enablePrivateNodes: false };
  recent.networkConfig.defaultEnablePrivateNodes = true;
  await plumbline.poll();
  expect(await exposure()).toMatchObject({ severity: 'critical' });
  expect(await plumbline.changes()).toEqual([]);
  expect(await plumbline.db.finding.count({ where: { step: 'worsened' } })).toBe(0);

  mixed.nodePools[0].networkConfig.enablePrivateNodes = true;
  await plumbline.poll();
  expect(await plumbline.changes()).toMatchObject([
    { summary: expect.stringContaining("pool a's private nodes false → true") },
  ]);
});
