import { describe, expect, it } from 'vitest';
import { queryGrants } from '@/lib/areas/iam/grant-queries';
import { loadFreshness } from '@/lib/cli/support/freshness';
import { queryFindingsExport } from '@/lib/queries/findings-export';
import { queryMetrics } from '@/lib/queries/metrics';
import { queryOverview } from '@/lib/queries/overview';
import { queryStatus } from '@/lib/queries/polls';
import { queryProject } from '@/lib/queries/projects';
import { applyImport } from '@/lib/imports/apply';
import { collectReport } from '@/lib/reports/collect';
import { writePolicy } from '@/lib/simulator/model/activity';
import { assetsOf } from '@/lib/simulator/routes/assets';
import { errors } from '@/lib/simulator/model/errors';
import { prune } from '@/lib/store/retention';
import { day, hour } from '@/lib/util/time';
import { callsAbout, smallCloud } from '@/test/support/cloud';
import { contentsOf, importInto, lines } from '@/test/support/imports';
import { advance, polled, startPlumbline } from '@/test/support/plumbline';

const everyCall = (outcome) => ({ match: /./, outcome });

async function polledAgo(milliseconds) {
  const parts = smallCloud();
  advance(parts.cloud, -milliseconds);
  const plumbline = await polled(parts.cloud);
  advance(parts.cloud, milliseconds);
  return { ...parts, plumbline, context: plumbline.context };
}

describe('a poll that reads nothing', () => {
  it.each(['unauthenticated', 'denied'])('makes nothing fresh: %s', async (error) => {
    const { cloud, plumbline, context } = await polledAgo(2 * hour);
    const { lastDoneAt } = await queryStatus(context);
    cloud.faults.push(everyCall(errors[error]()));
    await plumbline.poll();
    expect(await queryStatus(context)).toMatchObject({ lastReadAt: lastDoneAt });
    expect(await loadFreshness(context)).toMatchObject({ asOf: lastDoneAt, isBlind: true });
    const [, age] = /^plumbline_poll_age_seconds (\S+)/m.exec(await (await queryMetrics(context)).text());
    expect((await queryOverview(context, { days: 1 })).projects.fresh).toBe(0);
    expect(Number(age)).toBeGreaterThan(7000);

    cloud.faults = [];
    await plumbline.poll();
    expect(await loadFreshness(context)).toMatchObject({ gaps: [], isBlind: false });
  });
});

describe('a gate', () => {
  it('is blind once the data is stale', async () => {
    const { context } = await polledAgo(2 * day);
    expect(await loadFreshness(context)).toMatchObject({
      gaps: [expect.stringContaining('stale')],
      isBlind: true,
    });
  });

  it('names an unreadable project, and is blind where it asks about that one', async () => {
    const { cloud, app, plumbline, context } = await polledAgo(0);
    cloud.faults.push({ match: callsAbout(app), outcome: errors.denied() });
    await plumbline.poll();
    const gaps = [expect.stringContaining('projects/app could not be read')];
    expect(await loadFreshness(context)).toMatchObject({ gaps, isBlind: false });
    for (const filter of [{ project: 'app' }, { folder: 'folders/2' }])
      expect(await loadFreshness(context, filter)).toMatchObject({ gaps, isBlind: true });
    expect(await loadFreshness(context, { project: 'other' })).toMatchObject({ gaps: [], isBlind: false });
  });

  it('is blind where none of the chosen projects is read any longer', async () => {
    const { cloud, app } = smallCloud();
    app.labels = { team: 'pay' };
    const plumbline = await polled(cloud);
    cloud.projects.shift();
    await plumbline.poll();
    for (const filter of [{ project: 'app' }, { label: 'team=pay' }])
      expect(await loadFreshness(plumbline.context, filter)).toMatchObject({
        gaps: [expect.stringContaining('has left the scopes')],
        isBlind: true,
      });
    for (const filter of [{}, { folder: 'folders/2' }])
      expect(await loadFreshness(plumbline.context, filter)).toMatchObject({ gaps: [], isBlind: false });
  });

  it('is blind for a check whose resources it may not read', async () => {
    const { cloud } = smallCloud();
    for (const project of cloud.projects) project.apis = cloud.projects[0].apis;
    cloud.faults.push({ match: /firewalls/, outcome: errors.denied('compute.firewalls.list') });
    const { context } = await polled(cloud);
    const isBlind = async (check) => (await loadFreshness(context, { check })).isBlind;
    expect(await isBlind('firewall.open-to-internet')).toBe(true);
    expect([await isBlind(), await isBlind('audit.missing-logs')]).toEqual([false, false]);
  });
});

describe('an import', () => {
  const { cloud, app } = smallCloud();
  const exported = (type, scope = 'organizations/1') => lines(assetsOf(cloud, scope, type));
  const whole = (scope) => ['RESOURCE', 'IAM_POLICY'].map((type) => exported(type, scope));
  const log = lines([writePolicy(cloud, app, { principal: 'pat@example.com' })]);

  it('makes fresh only what it holds', async () => {
    const plumbline = await startPlumbline(cloud);
    const { context, db, settings } = plumbline;
    const at = new Date(Date.now() - 30 * day);
    await applyImport(context, await contentsOf(...whole()), { at });
    const isStale = async (folder) =>
      (await collectReport(db, settings, 'id', { from: at, to: new Date(), folder, label: null })).stale;

    for (const files of [[log], [exported('IAM_POLICY')], whole(`projects/${app.number}`)]) {
      await importInto(plumbline, ...files);
      expect(await queryStatus(context)).toMatchObject({ lastReadAt: at, overdue: true });
      expect(await loadFreshness(context)).toMatchObject({ asOf: at, isBlind: true });
      const [, age] = /^plumbline_poll_age_seconds (\S+)/m.exec(await (await queryMetrics(context)).text());
      expect([Number(age) > (29 * day) / 1000, await isStale(null)]).toEqual([true, true]);
    }
    expect((await loadFreshness(context, { project: 'app' })).isBlind).toBe(false);
    expect(await isStale('folders/2')).toBe(false);
    const isDoubted = async (project) =>
      (await queryGrants(context, { limit: 1, project })).unseen.some(({ code }) => code === 'stale');
    expect(await Promise.all([undefined, 'other', 'app'].map(isDoubted))).toEqual([true, true, false]);

    await importInto(plumbline, ...whole());
    expect([(await queryStatus(context)).overdue, (await loadFreshness(context)).isBlind]).toEqual([
      false,
      false,
    ]);
  });

  it('leaves a gate blind for the checks that its files say nothing about', async () => {
    const plumbline = await startPlumbline(cloud);
    const checks = [undefined, 'iam.basic-role', 'firewall.open-to-internet'];
    async function blindAfter(file) {
      await importInto(plumbline, file);
      const all = checks.map((check) => loadFreshness(plumbline.context, { check }));
      return (await Promise.all(all)).map(({ isBlind }) => isBlind);
    }
    expect(await blindAfter(log)).toEqual([true, true, true]);
    expect((await loadFreshness(plumbline.context, { check: 'iam.no-op-churn' })).isBlind).toBe(false);
    expect(await blindAfter(exported('IAM_POLICY'))).toEqual([false, false, true]);
    expect(await blindAfter(exported('RESOURCE'))).toEqual([false, false, false]);
  });
});

it("does not call a project fresh while its folder's policy is unreadable", async () => {
  const { cloud, plumbline, context } = await polledAgo(hour);
  cloud.faults.push({ match: /folders\/2:getIamPolicy/, outcome: errors.denied() });
  await plumbline.poll();
  expect(await queryOverview(context, { days: 1 })).toMatchObject({
    projects: { total: 2, fresh: 1, unreadable: 0, ancestorUnreadable: 1 },
    owners: [{ value: 'folders/2', unreadable: 1 }],
  });
  expect(await plumbline.projects({ show: 'unreadable' })).toMatchObject([
    { id: 'app', unreadAncestors: [{ name: 'folders/2', kinds: ['iam-policy'] }] },
  ]);
});

it("gives a past view that time's reads", async () => {
  const { cloud, app, plumbline, context } = await polledAgo(3 * hour);
  cloud.faults.push({ match: callsAbout(app), outcome: errors.denied() });
  await plumbline.poll();
  const policyRead = async (ago) =>
    (await queryProject(context, { project: 'app', at: new Date(Date.now() - ago) })).reads['iam-policy'];
  const earlier = await policyRead(hour);
  expect(earlier.state).toBe('ok');
  expect(await policyRead(0)).toMatchObject({ cause: 'permission-denied', lastOkAt: earlier.lastOkAt });
  expect([await policyRead(4 * hour), await policyRead(-2 * day)]).toEqual([undefined, undefined]);
});

it('refuses every view and export of a time that is pruned', async () => {
  const { plumbline, context } = await polledAgo(50 * day);
  await prune(context.db, new Date(Date.now() - 40 * day));
  const at = new Date(Date.now() - 45 * day);
  const requests = [
    ...['csv', 'json', 'ocsf'].map(
      (format) => () => queryFindingsExport(context, { format, state: 'open', at }),
    ),
    () => plumbline.findings({ state: 'resolved', fixedSince: at }),
    () => plumbline.changes({ since: at }),
    () => plumbline.changes({ until: at }),
    () => queryProject(context, { project: 'app', at }),
    () => plumbline.findings({ state: 'resolved', since: at }),
  ];
  for (const request of requests) await expect(request()).rejects.toThrow('has been pruned');
});
