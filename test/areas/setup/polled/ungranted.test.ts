import { expect, it } from 'vitest';
import { addProject, apis } from '@/lib/simulator/model/cloud';
import { errors } from '@/lib/simulator/model/errors';
import { loadTotals } from '@/lib/store/totals';
import { smallCloud } from '@/test/support/cloud';
import { polled } from '@/test/support/plumbline';

function threeWithCompute() {
  const { cloud, app, other } = smallCloud();
  other.apis.push(...apis('compute'));
  addProject(cloud, 'third', { parent: app.parent, apis: apis('compute') });
  return { cloud, app };
}

const refuse = (cloud, match) => (cloud.faults = [{ match, outcome: errors.denied() }]);

async function standing(plumbline) {
  const findings = (await plumbline.findings()).filter(({ check }) => check.startsWith('access.'));
  const unreadable = (await plumbline.projects({ show: 'unreadable' })).map(({ id }) => id);
  expect((await loadTotals(plumbline.db)).unreadable).toBe(unreadable.length);
  return { findings: findings.map(({ check, project }) => project ?? check).sort(), unreadable };
}

const onePermission = { findings: ['access.missing-permissions'], unreadable: [] };

it.each([
  ['everywhere', /\/firewalls/],
  ['in all but one project', /(app|other)\/global\/firewalls/],
])('gives one finding for a read of any kind that was never allowed %s', async (_, match) => {
  const { cloud } = threeWithCompute();
  refuse(cloud, match);
  const plumbline = await polled(cloud);
  expect(await standing(plumbline)).toEqual(onePermission);

  cloud.faults = [{ match, outcome: { body: '<html>' } }];
  await plumbline.poll();
  expect((await standing(plumbline)).findings).toContain('access.missing-permissions');

  cloud.faults = [];
  await plumbline.poll();
  expect(await standing(plumbline)).toEqual({ findings: [], unreadable: [] });
});

it('counts a project as unreadable when it loses a read that worked', async () => {
  const { cloud } = threeWithCompute();
  const plumbline = await polled(cloud);
  refuse(cloud, /(app|other)\/sinks/);
  await plumbline.poll();
  expect(await standing(plumbline)).toEqual({ findings: ['app', 'other'], unreadable: ['app', 'other'] });
});

it('counts a project as unreadable for as long as it alone refuses a read', async () => {
  const { cloud, app } = threeWithCompute();
  refuse(cloud, /(app|fourth)\/global\/firewalls/);
  const plumbline = await polled(cloud);
  const alone = { findings: ['app'], unreadable: ['app'] };
  expect(await standing(plumbline)).toEqual(alone);
  expect((await plumbline.project('app')).reads['firewall-rule'].cause).toBe('permission-denied');

  addProject(cloud, 'fourth', { parent: app.parent, apis: apis('compute') });
  await plumbline.poll();
  expect(await standing(plumbline)).toEqual(onePermission);

  refuse(cloud, /app\/global\/firewalls/);
  await plumbline.poll();
  expect(await standing(plumbline)).toEqual(alone);
});

it('counts every project as unreadable whose enabled APIs were never read', async () => {
  const { cloud } = threeWithCompute();
  refuse(cloud, /\/services\b/);
  expect((await standing(await polled(cloud))).unreadable).toEqual(['app', 'other', 'third']);
});
