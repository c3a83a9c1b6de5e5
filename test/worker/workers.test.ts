import { describe, expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '@/lib/platform/db/open';
import { prune } from '@/lib/store/retention';
import { startWorker } from '@/lib/worker/worker';
import { enqueue } from '@/lib/platform/queue/enqueue';
import { day } from '@/lib/util/time';
import { queryChange } from '@/lib/queries/changes';
import { queryMetrics } from '@/lib/queries/metrics';
import { addProject, apis } from '@/lib/simulator/model/cloud';
import { errors } from '@/lib/simulator/model/errors';
import { firewall, tcp } from '@/lib/simulator/model/resources';
import { smallCloud } from '@/test/support/cloud';
import { advance, eventually, polled, startPlumbline } from '@/test/support/plumbline';

describe('several workers', () => {
  it('share a poll and one rate limit, and record each change once', async () => {
    const { cloud } = smallCloud();
    const projects = Array.from({ length: 200 }, (_, index) =>
      addProject(cloud, `p${index}`, { parent: 'folders/2' }),
    );
    const plumbline = await polled(cloud);
    const { settings, calls } = plumbline;
    for (const accessToken of ['second', 'third']) {
      const database = await openDatabase(settings.storage);
      const google = {
        ...settings.google,
        accessToken,
        quotas: { ...quotasOf(100_000), serviceusage: 1200 },
      };
      const worker = await startWorker(database, { ...settings, google });
      onTestFinished(() => worker.stop().then(database.close));
    }
    await plumbline.stopWorker();
    for (const project of projects) project.apis = apis('pubsub');
    calls.length = 0;
    await plumbline.poll();

    expect(await plumbline.changes()).toHaveLength(200);
    const listings = calls.filter(({ route }) => route === 'serviceusage.services.list');
    expect(new Set(listings.map(({ headers }) => headers.authorization)).size).toBe(2);
    // 24 go at once, and the other 178 at under 20 a second.
    expect(listings.at(-1).at - listings[0].at).toBeGreaterThan(8000);
  });

  it('let no slow reply land over one that was sent after it', async () => {
    const { cloud, app } = smallCloud();
    const plumbline = await polled(cloud);
    const refresh = () =>
      enqueue(plumbline.db, 'refresh', [{ pollId: 'watch', name: app.name, kinds: ['firewall-rule'] }]);
    const held = [];
    cloud.faults.push({
      match: /firewalls\?/,
      times: 2,
      outcome: ({ body }) => new Promise((answer) => held.push({ answer, old: JSON.stringify(body) })),
    });
    for (const count of [1, 2]) {
      await refresh();
      await eventually(() => expect(held).toHaveLength(count));
    }

    // The read that began first is served last, and its reply arrives first.
    app.firewalls[0].allowed = tcp(22, 23);
    held[0].answer({ body: { items: app.firewalls } });
    await eventually(async () => expect(await plumbline.changes()).toHaveLength(1));
    held[1].answer({ body: held[1].old });
    await eventually(async () =>
      expect(await plumbline.db.$queryRaw`SELECT id FROM graphile_worker.jobs`).toEqual([]),
    );
    expect(await plumbline.changes()).toHaveLength(1);
  });
});

const quotasOf = (perMinute) =>
  Object.fromEntries(
    ['cloudresourcemanager', 'iam', 'compute', 'logging', 'monitoring'].map((api) => [api, perMinute]),
  );

it('reports calls and errors for each API, and no poll age before there is a poll', async () => {
  const { cloud, app } = smallCloud();
  app.firewalls[0].targetTags = ['web'];
  cloud.faults.push({ match: /services\?/, outcome: errors.unavailable(), times: 1 });
  const plumbline = await startPlumbline(cloud);
  const metrics = async () => (await queryMetrics(plumbline.context)).text();
  expect(await metrics()).not.toContain('poll_age');
  await plumbline.poll();
  await eventually(async () =>
    expect(await metrics()).toContain('plumbline_google_calls_total{api="serviceusage"} 3'),
  );
  expect(await metrics()).toContain(
    'plumbline_google_errors_total{api="serviceusage",cause="unavailable"} 1',
  );
  expect((await metrics()).match(/^plumbline_google_errors_total/gm)).toHaveLength(1);
  expect(await metrics()).toMatch(/^plumbline_poll_age_seconds \d/m);
  expect(await metrics()).toMatch(/queue_depth\{state="waiting"\} 0[^]*deliveries\{state="pending"\} 0/);
});

it('prunes old history, but not what an open finding rests on', async () => {
  const { cloud, app } = smallCloud();
  const orphan = firewall('app', 'orphan', {
    sourceRanges: ['10.0.0.0/8'],
    allowed: tcp(80),
    targetTags: ['nobody'],
  });
  app.firewalls.push(orphan);
  const start = Date.now() - 100 * day;
  advance(cloud, -100 * day);
  const plumbline = await polled(cloud);
  for (const port of [23, 24]) {
    advance(cloud, 10 * day);
    app.firewalls[0].allowed = tcp(port);
    orphan.allowed = tcp(port + 100);
    await plumbline.poll();
  }
  advance(cloud, 80 * day);
  await plumbline.poll();
  const [findings, resources] = [
    await plumbline.findings(),
    await plumbline.resources('app', 'firewall-rule'),
  ];

  const removed = await prune(plumbline.db, new Date(start + 60 * day));
  expect(removed).toMatchObject({ Change: 2, Version: 1, Document: 1, Poll: 3 });
  const kept = await plumbline.changes();
  expect(kept.map(({ resource }) => resource.split('/').at(-1))).toEqual(['orphan', 'orphan']);
  expect((await queryChange(plumbline.context, kept[1])).before).toMatchObject({ name: 'orphan' });
  await expect(plumbline.coverage('app', new Date(start + day))).rejects.toThrow('has been pruned');

  await plumbline.poll();
  expect(await plumbline.findings()).toEqual(findings);
  expect(await plumbline.resources('app', 'firewall-rule')).toEqual(resources);
});
