import fc from 'fast-check';
import { expect, it } from 'vitest';
import { postWebhook } from '@/lib/api/webhooks';
import { rankOf } from '@/lib/core/severity';
import { createMute, endMute } from '@/lib/evaluate/mutes';
import { createWebhook } from '@/lib/notify/webhooks';
import { queryEvents } from '@/lib/queries/events';
import { queryOverview } from '@/lib/queries/overview';
import { grant, revoke, writePolicy } from '@/lib/simulator/model/activity';
import { errors } from '@/lib/simulator/model/errors';
import { firewall, instance, tcp } from '@/lib/simulator/model/resources';
import { day } from '@/lib/util/time';
import { smallCloud } from '@/test/support/cloud';
import { routingKey, startPagerDuty } from '@/test/support/pagerduty';
import { polled } from '@/test/support/plumbline';
import { addWebhook, allSent } from '@/test/support/receiver';

const check = 'firewall.open-to-internet';
const pat = { principal: 'pat@example.com' };
const ports = { ssh: 22, rdp: 3389 };

/** Puts one rule, and the VM behind it, in the state that gives this severity. */
function arrange(app, name, severity) {
  app.firewalls = app.firewalls.filter((rule) => rule.name !== `open-${name}`);
  app.instances = app.instances.filter((vm) => vm.name !== name);
  if (!severity) return;
  const fields = { sourceRanges: ['0.0.0.0/0'], targetTags: [name], allowed: tcp(ports[name]) };
  app.firewalls.push(firewall('app', `open-${name}`, fields));
  if (severity === 'low') return;
  const vm = instance('app', name, { ip: `10.0.0.${ports[name] % 200}`, tags: [name] });
  if (severity === 'critical') vm.networkInterfaces[0].accessConfigs = [{ natIP: '34.1.2.3' }];
  app.instances.push(vm);
}

async function addPager({ context }, severity) {
  const pager = await startPagerDuty();
  const input = { format: 'pagerduty', token: routingKey, url: pager.url, severity };
  await createWebhook(context, postWebhook.input.parse(input));
  return pager;
}

const muteOne = ({ context }, findingId) =>
  createMute(context, { findingId, reason: 'Known', expiresAt: new Date(Date.now() + day) });
const settle = async (plumbline) => (await plumbline.poll(), allSent(plumbline));
const summaries = ({ open }) => [...open.values()].map(({ payload }) => payload.summary);
const actions = ({ events }) => events.splice(0).map(({ event_action }) => event_action);

it('tells of a muted low finding that turns critical, and resolves its incident when it eases', async () => {
  const { cloud, app } = smallCloud();
  arrange(app, 'ssh', 'low');
  const plumbline = await polled(cloud);
  const [hook, pager] = [
    await addWebhook(plumbline.context, { severity: 'high' }),
    await addPager(plumbline, 'critical'),
  ];
  const [{ id }] = await plumbline.findings({ check });
  await muteOne(plumbline, id);

  // A read that fails makes nothing worse.
  cloud.faults = [{ match: /app\/aggregated\/instances/, outcome: errors.denied() }];
  await settle(plumbline);
  expect(await plumbline.findings({ check, state: 'muted' })).toMatchObject([{ severity: 'low' }]);
  cloud.faults = [];

  arrange(app, 'ssh', 'critical');
  await settle(plumbline);
  expect(hook.requests.flatMap(({ body }) => body.data.opened)).toMatchObject([
    { id, severity: 'critical', state: 'open' },
  ]);
  const { items } = await queryEvents(plumbline.context, { limit: 100, severity: 'critical' });
  expect(items.map(({ type }) => type)).toEqual(['change', 'finding.worsened']);
  expect((await queryOverview(plumbline.context, { days: 1 })).worse.findings).toMatchObject([{ id }]);
  expect(summaries(pager)).toEqual(['app: open-ssh opens SSH on ssh to the internet']);

  arrange(app, 'ssh', 'medium');
  await settle(plumbline);
  expect(summaries(pager)).toEqual([]);
});

it('pages once for each critical change, and resolves when it is undone', async () => {
  const { cloud, app } = smallCloud();
  const members = ['a', 'b', 'c', 'd'].map((name) => `user:${name}@example.com`);
  app.policy.bindings = [{ role: 'roles/viewer', members }];
  const plumbline = await polled(cloud);
  const pager = await addPager(plumbline, 'critical');
  const role = 'roles/secretmanager.secretAccessor';

  writePolicy(cloud, app, pat, grant(role, 'allUsers'));
  await settle(plumbline);
  expect([actions(pager), summaries(pager)]).toEqual([['trigger'], [expect.stringContaining('allUsers')]]);
  writePolicy(cloud, app, pat, revoke(role, 'allUsers'));
  await settle(plumbline);
  expect(actions(pager)).toEqual(['resolve']);

  // The log entry comes a poll late, and its finding joins the change's incident.
  const whole = app.policy;
  const entry = writePolicy(cloud, app, pat, (policy) => void (policy.bindings = []));
  cloud.entries.pop();
  await settle(plumbline);
  cloud.entries.push(entry);
  await settle(plumbline);
  expect(await plumbline.findings({ check: 'iam.mass-removal' })).toHaveLength(1);
  expect(actions(pager)).toEqual(['trigger']);
  app.policy = whole;
  await settle(plumbline);
  expect(await plumbline.findings({ check: 'iam.mass-removal', state: 'resolved' })).toMatchObject([
    { resolution: 'fixed' },
  ]);
  expect(actions(pager)).toEqual(['resolve']);
});

it('keeps the incident of a change that only its estate makes critical, until it is undone', async () => {
  const { cloud, organization, app } = smallCloud();
  const role = 'organizations/1/roles/helper';
  organization.displayName = 'example.com';
  cloud.roles[role] = ['resourcemanager.projects.get'];
  grant(role, 'user:eve@elsewhere.example')(app.policy);
  const plumbline = await polled(cloud);
  const pager = await addPager(plumbline, 'critical');
  const ofChanges = () => summaries(pager).filter((summary) => summary.includes('Custom role'));

  for (const permission of ['resourcemanager.projects.setIamPolicy', 'run.services.get']) {
    cloud.roles[role].push(permission);
    await settle(plumbline);
    expect(ofChanges()).toEqual([expect.stringContaining('setIamPolicy')]);
  }
  cloud.roles[role].splice(1, 1);
  await settle(plumbline);
  expect(summaries(pager)).toEqual([]);
});

const edit = fc.record({
  name: fc.constantFrom('ssh', 'rdp'),
  to: fc.constantFrom(null, 'low', 'medium', 'critical', 'critical', 'mute', 'unmute'),
});

it.each(
  fc
    .sample(fc.array(edit, { minLength: 12, maxLength: 12 }), { seed: 21, numRuns: 2 })
    .map((edits) => [edits]),
)(
  'tells each receiver of exactly what crosses its threshold, and keeps no incident without a finding (%#)',
  async (edits) => {
    const { cloud, app } = smallCloud();
    const plumbline = await polled(cloud);
    const hooks = [];
    for (const severity of ['low', 'medium', 'critical'])
      hooks.push({ ...(await addWebhook(plumbline.context, { severity })), threshold: rankOf(severity) });
    const pager = await addPager(plumbline, 'critical');
    const model = { ssh: { mutes: [] }, rdp: { mutes: [] } };
    const openRank = ({ severity, mutes }) =>
      severity && !mutes.some(({ rank }) => rankOf(severity) >= rank) ? rankOf(severity) : Infinity;

    for (const { name, to } of edits) {
      const finding = model[name];
      const was = openRank(finding);
      if (to === 'mute' && finding.severity) {
        const all = [
          ...(await plumbline.findings({ check })),
          ...(await plumbline.findings({ check, state: 'muted' })),
        ];
        const { id } = all.find(({ resource }) => resource.endsWith(name));
        finding.mutes.push({ ...(await muteOne(plumbline, id)), rank: rankOf(finding.severity) });
      } else if (to === 'unmute') {
        for (const { id } of finding.mutes.splice(0)) await endMute(plumbline.context, id);
      } else if (to !== 'mute') {
        arrange(app, name, (finding.severity = to));
        await plumbline.poll();
      }
      await allSent(plumbline);

      const is = openRank(finding);
      for (const { requests, threshold } of hooks) {
        const messages = requests.splice(0).map(({ body }) => body.data);
        const told = (list) => messages.flatMap((data) => data[list]).filter((item) => item.check === check);
        expect(told('opened').map(({ severity }) => rankOf(severity))).toEqual(
          is < was && is <= threshold ? [is] : [],
        );
        expect(told('resolved')).toHaveLength(
          !finding.severity && was < Infinity && finding.worst <= threshold ? 1 : 0,
        );
      }
      finding.worst = finding.severity ? Math.min(finding.worst ?? Infinity, is) : Infinity;
      const critical = Object.keys(model).filter((each) => openRank(model[each]) === 0);
      expect(
        summaries(pager)
          .map((text) => /open-(\w+)/.exec(text)[1])
          .sort(),
      ).toEqual(critical.sort());
    }
  },
);
