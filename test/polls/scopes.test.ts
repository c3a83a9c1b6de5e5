import { describe, expect, it, vi } from 'vitest';
import { queryAccessProblems } from '@/lib/areas/setup/queries';
import { log } from '@/lib/log';
import { queryStatus } from '@/lib/queries/polls';
import { addContainer, addProject, apis } from '@/lib/simulator/model/cloud';
import { errors } from '@/lib/simulator/model/errors';
import { firewall, tcp } from '@/lib/simulator/model/resources';
import { callsAbout, smallCloud } from '@/test/support/cloud';
import { routingKey, startPagerDuty } from '@/test/support/pagerduty';
import { polled } from '@/test/support/plumbline';
import { addWebhook, allSent } from '@/test/support/receiver';

const openRdp = (project) => firewall(project, 'rdp', { sourceRanges: ['0.0.0.0/0'], allowed: tcp(3389) });
const agesOf = async (plumbline) =>
  (await plumbline.findings())
    .filter(({ project }) => project)
    .map(({ id, openedAt }) => [id, openedAt])
    .sort();
const idsOf = async (plumbline) => (await plumbline.projects()).map(({ id }) => id);

async function pollWith(plumbline, settings = {}) {
  Object.assign(plumbline.settings, settings);
  const warn = vi.spyOn(log, 'warn').mockImplementation(() => undefined);
  const { id } = await plumbline.poll();
  const warnings = warn.mock.calls.flatMap(([{ pollId }, message]) => (pollId === id ? message : []));
  warn.mockRestore();
  await allSent(plumbline);
  // Every page shows these.
  expect((await queryStatus(plumbline.context)).warnings).toEqual(warnings);
  return { warnings };
}

/** With a critical finding in `app` that a webhook and a pager have been told of. */
async function paged(source) {
  const parts = smallCloud();
  parts.app.instances[0].networkInterfaces[0].accessConfigs = [{ natIP: '203.0.113.7' }];
  const plumbline = await polled(parts.cloud, { PLUMBLINE_SOURCE: source });
  const pager = await startPagerDuty();
  const { requests } = await addWebhook(plumbline.context);
  await addWebhook(plumbline.context, {
    url: pager.url,
    format: 'pagerduty',
    token: routingKey,
    severity: 'critical',
  });
  parts.app.firewalls.push(openRdp('app'));
  await pollWith(plumbline);
  expect(pager.open.size).toBe(1);
  requests.length = 0;
  return { ...parts, plumbline, pager, requests };
}

describe.each(['api', 'assets'])('with %s', (source) => {
  it.each([
    [['organizations/11'], 2],
    [['projects/other', source === 'api' ? 'projects/ap' : 'folders/22'], 1],
  ])('the mistyped scopes %j retire nothing', async (scopes, kept) => {
    const { plumbline, pager, requests } = await paged(source);
    const ages = await agesOf(plumbline);
    const { warnings } = await pollWith(plumbline, { scopes });
    expect(warnings).toEqual([expect.stringMatching(`names ${scopes.at(-1)}, .* of ${kept} project`)]);
    expect(await agesOf(plumbline)).toEqual(expect.arrayContaining(ages));
    expect((await plumbline.project('app')).reads['firewall-rule'].state).toBe('unreadable');
    const problems = await queryAccessProblems(plumbline.context, {});
    expect(problems.items.flatMap(({ resources }) => resources)).not.toContain('projects/app');

    expect(await pollWith(plumbline, { scopes: ['organizations/1'] })).toMatchObject({ warnings: [] });
    expect([await agesOf(plumbline), await idsOf(plumbline)]).toEqual([ages, ['app', 'other']]);
    expect(
      requests.flatMap(({ body: { data } }) => [data.changes, data.opened, data.resolved].flat()),
    ).toEqual([]);
    expect(pager.events.filter(({ dedup_key }) => !dedup_key.endsWith('/polling'))).toHaveLength(1);
  });

  it('scopes that narrow say so once, and bring findings back with their age when restored', async () => {
    const { cloud, plumbline, pager, requests } = await paged(source);
    const ages = await agesOf(plumbline);
    await pollWith(plumbline, { scopes: ['projects/other'] });
    await pollWith(plumbline);
    expect(requests.splice(0).map(({ body }) => [body.type, body.data.summary])).toEqual([
      ['poll.narrowed', expect.stringContaining('1 project left')],
    ]);
    expect([await idsOf(plumbline), pager.open.size, pager.events.length]).toEqual([['other'], 0, 2]);

    addProject(cloud, 'fresh', { parent: 'folders/2', apis: apis('compute'), firewalls: [openRdp('fresh')] });
    await pollWith(plumbline, { scopes: ['organizations/1'] });
    expect(await agesOf(plumbline)).toEqual(expect.arrayContaining(ages));
    const opened = requests.flatMap(({ body }) => body.data.opened);
    expect(new Set(opened.map(({ project }) => project))).toEqual(new Set(['fresh']));
    expect(opened.map(({ check }) => check)).toContain('firewall.open-to-internet');
    expect(pager.open.size).toBe(1);
  });
});

it('sends a finding that is worse when its project returns', async () => {
  const { cloud, app } = smallCloud();
  app.firewalls.push(openRdp('app'));
  const plumbline = await polled(cloud);
  const { requests } = await addWebhook(plumbline.context);
  const [before] = await plumbline.findings({ check: 'firewall.open-to-internet' });
  await pollWith(plumbline, { exclude: ['projects/app'] });
  app.instances[0].networkInterfaces[0].accessConfigs = [{ natIP: '203.0.113.7' }];
  await pollWith(plumbline, { exclude: [] });
  expect(requests.flatMap(({ body }) => body.data.opened)).toMatchObject([
    { id: before.id, severity: 'critical', openedAt: before.openedAt.toISOString() },
  ]);
});

it('calls a project unreadable, and not deleted, while a folder that may hold it cannot be listed', async () => {
  const { cloud, app } = smallCloud();
  addContainer(cloud, 'folders/3', { parent: 'organizations/1' });
  const plumbline = await polled(cloud);
  app.parent = 'folders/3';
  cloud.faults.push(
    { match: callsAbout(app), outcome: errors.denied() },
    { match: /parent=folders(\/|%2F)3/, outcome: errors.denied() },
  );
  await plumbline.poll();
  expect([await plumbline.changes(), await plumbline.findings({ state: 'resolved' })]).toEqual([[], []]);
  expect((await plumbline.project('app')).reads.project.state).toBe('unreadable');
  expect(await plumbline.findings({ project: 'app', check: 'access.unreadable' })).toHaveLength(1);

  cloud.faults.length = 0;
  cloud.projects.shift();
  await plumbline.poll();
  expect(await plumbline.changes()).toMatchObject([{ project: 'app', kind: 'project', type: 'deleted' }]);
});

it('warns of each exclusion that matches nothing, with the near name', async () => {
  const { cloud, other } = smallCloud();
  const plumbline = await polled(cloud);
  const { warnings } = await pollWith(plumbline, { exclude: ['projects/ap', 'folders/900000'] });
  expect(warnings).toEqual([
    'PLUMBLINE_EXCLUDE names projects/ap, which matches nothing in the scopes. Did you mean projects/app?',
    'PLUMBLINE_EXCLUDE names folders/900000, which matches nothing in the scopes.',
  ]);
  await pollWith(plumbline, { exclude: [other.name, 'folders/2'] });
  expect(await pollWith(plumbline)).toMatchObject({ warnings: [] });
});
