import fc from 'fast-check';
import { expect, it } from 'vitest';
import { rotationOf, standingOf } from '@/lib/core/activity/due';
import { readKindNamed } from '@/lib/core/registry';
import { basisWords } from '@/lib/plans/text/words';
import { requestPoll } from '@/lib/polls/request-poll';
import { queryOverview } from '@/lib/queries/overview';
import { queryProject } from '@/lib/queries/projects';
import { grant, logEdit, writePolicy } from '@/lib/simulator/model/activity';
import { errors } from '@/lib/simulator/model/errors';
import { day, hour, minute } from '@/lib/util/time';
import { createWorld } from '@/test/faults/world';
import { callsAbout, fullAuditLogs, smallCloud } from '@/test/support/cloud';
import { exportedEvidence } from '@/test/support/evidence';
import { create, planOf, reviewOf } from '@/test/support/plans';
import { advance, polled } from '@/test/support/plumbline';

const caller = { principal: 'pat@example.com' };
const skippable = /getIamPolicy|services\?|sinks\?|buckets\?/;

/** A time some days ago, after which a project's turn in the rotation does not come for three hours. */
function timeOutOfTurn(project) {
  for (let readAt = Date.now() - 3 * day; ; readAt += hour) {
    const now = readAt + 3 * hour;
    const last = {
      owner: `projects/${project.number}`,
      state: 'ok',
      readAt,
      directAt: readAt,
      additions: 99,
    };
    const witness = { from: 0, to: now, signs: {}, rotation: rotationOf(null) };
    if (standingOf(readKindNamed('iam-policy'), { now, last, witness }) === 'confirmed') return readAt;
  }
}

async function pollOnSchedule({ cloud, db, finished }, after = 15 * minute) {
  advance(cloud, after);
  await finished(await requestPoll(db, 'schedule', cloud.now()));
}

async function start() {
  const { cloud, app } = smallCloud();
  app.policy = { auditConfigs: fullAuditLogs() };
  advance(cloud, timeOutOfTurn(app) - cloud.now().getTime());
  const plumbline = await polled(cloud);
  /** Which of the app's skippable reads a poll makes. */
  async function readBy(poll = () => pollOnSchedule(plumbline)) {
    plumbline.calls.length = 0;
    await poll();
    const urls = plumbline.calls.map(({ path }) => `${path}?`).filter((url) => callsAbout(app).test(url));
    return urls.flatMap((url) => skippable.exec(url)?.[0] ?? []).sort();
  }
  async function evidence(from) {
    const { items } = await exportedEvidence(plumbline, { project: 'app', from, to: cloud.now() });
    return items.filter(({ service, logType }) => service === 'allServices' && logType === 'DATA_READ');
  }
  return { ...plumbline, app, readBy, evidence };
}

const everything = ['buckets?', 'getIamPolicy', 'services?', 'sinks?'];

it('skips what the log confirms, says so, and reads whatever is in doubt', async () => {
  const plumbline = await start();
  const { cloud, app, readBy, db, context } = plumbline;
  const policyRead = async (at) => (await queryProject(context, { project: 'app', at })).reads['iam-policy'];
  const [first, findings, from] = [await policyRead(), await plumbline.findings(), cloud.now()];

  expect(await readBy()).toEqual([]);
  const skipped = await policyRead();
  expect(skipped).toEqual({ ...first, confirmedUntil: expect.any(Date) });
  expect(skipped.confirmedUntil - first.readAt).toBeGreaterThanOrEqual(15 * minute);
  expect(await policyRead(cloud.now())).toMatchObject({ confirmedUntil: expect.any(Date) });
  expect((await plumbline.findings()).map(({ id }) => id)).toEqual(findings.map(({ id }) => id));
  expect(await plumbline.changes()).toEqual([]);
  expect(await plumbline.evidence(from)).toMatchObject([
    { state: 'covered', note: expect.stringContaining(`until ${skipped.confirmedUntil.toISOString()}`) },
  ]);
  const member = { project: 'app', role: 'roles/viewer', member: 'user:a@example.com' };
  const review = await reviewOf(
    plumbline,
    planOf(create('google_project_iam_member.it', member)),
    cloud.now(),
  );
  expect(review.liveAt).toBe(first.readAt.toISOString());
  expect(review.confirmedUntil).toBe(skipped.confirmedUntil.toISOString());
  expect(basisWords(review)).toMatch(/15 minutes old .*, and confirmed by the Admin Activity log until/);
  expect((await queryOverview(context, { days: 1 })).pollTime).toMatchObject({ suggestsAssets: false });

  // The entry comes after the poll that followed its edit.
  advance(cloud, 10 * minute);
  writePolicy(cloud, app, caller, grant('roles/viewer', 'user:new@example.com'));
  const late = cloud.entries.splice(-1);
  expect(await readBy(() => pollOnSchedule(plumbline, 5 * minute))).toEqual([]);
  cloud.entries.push(...late);
  expect(await readBy()).toEqual(['getIamPolicy']);
  expect(await plumbline.changes()).toMatchObject([{ kind: 'iam-policy', actor: caller }]);
  expect(await policyRead()).toMatchObject({ confirmedUntil: null });

  cloud.faults = [{ match: /entries:list/, outcome: errors.denied() }];
  expect(await readBy()).toEqual(everything);
  cloud.faults = [];
  expect(await readBy(plumbline.poll)).toEqual(everything);

  await plumbline.stopWorker();
  const id = await requestPoll(db, 'schedule', cloud.now());
  expect(await requestPoll(db, 'api', cloud.now())).toBe(id);
  await requestPoll(db, 'schedule', cloud.now());
  expect(await db.poll.findUnique({ where: { id } })).toMatchObject({ trigger: 'api' });
});

it('withdraws the evidence since the last reading, once the rotation finds an edit that left no entry', async () => {
  const plumbline = await start();
  const from = plumbline.cloud.now();
  plumbline.app.policy = {};
  expect(await plumbline.readBy()).toEqual([]);
  expect(await plumbline.readBy(() => pollOnSchedule(plumbline, 5.5 * hour))).toEqual(everything);
  advance(plumbline.cloud, minute);
  expect((await plumbline.evidence(from)).map(({ state }) => state)).toEqual(['not-observed', 'missing']);
});

const routesIn = (rows) => rows.map(({ route, retentionDays }) => `${route} ${retentionDays}`);

it.each([
  ['sink', { sinks: [{ name: '_Default', disabled: true }] }, 'dropped null'],
  ['bucket', { logBuckets: [{ name: '_Default', retentionDays: 1 }] }, 'kept 1'],
])(
  'withdraws a route since the last reading, once the rotation finds an unlogged edit of a %s',
  async (_, edit, route) => {
    const plumbline = await start();
    const { cloud, evidence } = plumbline;
    const from = cloud.now();
    Object.assign(plumbline.app, edit);
    await plumbline.readBy();
    const skippedAt = cloud.now();
    expect(await evidence(from)).toMatchObject([
      { route: 'kept', note: expect.stringMatching(/sinks.*: read at .*, then only confirmed by/) },
    ]);
    await pollOnSchedule(plumbline, 5.5 * hour);
    advance(cloud, minute);
    const rows = await evidence(from);
    expect(routesIn(rows)).toEqual(['unknown null', route]);
    expect(rows[0]).toMatchObject({ state: 'covered', note: expect.stringContaining('does not say when') });
    const past = await exportedEvidence(plumbline, { project: 'app', from, to: skippedAt });
    expect(past.items.filter((row) => row.route === 'kept')).toEqual([]);
  },
);

it('dates a logged edit of a sink by its entry', async () => {
  const plumbline = await start();
  const { cloud, app } = plumbline;
  const from = cloud.now();
  advance(cloud, 5 * minute);
  app.sinks = [{ name: '_Default', disabled: true }];
  logEdit(cloud, app, caller, 'google.logging.v2.ConfigServiceV2.UpdateSink', 'sinks/_Default');
  await pollOnSchedule(plumbline);
  advance(cloud, minute);
  const rows = await plumbline.evidence(from);
  expect(routesIn(rows)).toEqual(['kept 30', 'dropped null']);
  expect(Date.parse(rows[1].from)).toBe(Date.parse(cloud.entries.at(-1).timestamp));
});

it('holds the true state one rotation after late, lost and unlogged edits', async () => {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed: 1, numRuns: 200 });
  const pick = (choices) => choices[numbers.pop() % choices.length];
  const { cloud, edit, deliverLateEntries, state } = createWorld();
  const plumbline = await polled(cloud);
  for (let turn = 0; turn < 3; turn++) {
    deliverLateEntries();
    for (let count = 0; count < 8; count++) edit(pick);
    await pollOnSchedule(plumbline, 5 * minute);
  }
  const truth = state();
  async function stored() {
    const kind = { in: [...truth.keys()].map((key) => key.split(' ')[0]) };
    const versions = await plumbline.db.version.findMany({ where: { kind, validTo: null } });
    return new Map(versions.map(({ kind, resource, hash }) => [`${kind} ${resource}`, hash]));
  }
  await pollOnSchedule(plumbline, rotationOf(null));
  expect(await stored()).toEqual(truth);
});
