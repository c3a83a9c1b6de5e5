import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it, onTestFailed, vi } from 'vitest';
import { createWebhook } from '@/lib/notify/webhooks';
import { postWebhook } from '@/lib/api/webhooks';
import { openCluster, stopCluster } from '@/lib/platform/db/embedded/cluster';
import { openDatabase } from '@/lib/platform/db/open';
import { requestPoll } from '@/lib/polls/request-poll';
import { groupBy } from '@/lib/util/sets';
import { parseSettings } from '@/lib/platform/settings/settings';
import { repeat } from '@/lib/worker/repeat';
import { startSimulator } from '@/lib/simulator/server';
import { simulatorSettings } from '@/test/support/environment';
import { configure } from '@/test/support/config';
import { feedReader, storedUnresolved, unresolvedAfter } from '@/test/support/feed';
import { launch } from '@/test/support/launch';
import { scratchFolder, sharedCleanUp } from '@/test/support/process';
import { startReceiver } from '@/test/support/receiver';
import { hecToken, startSplunk } from '@/test/support/splunk';
import { createWorld, randomConfig, randomFault } from './world';

// FAULT_SEEDS=1-200 makes the long run. Odd seeds read each API, and even ones Asset Inventory.
const [first, last = first] = (process.env.FAULT_SEEDS ?? '1-4').split('-').map(Number);
const seeds = Array.from({ length: last - first + 1 }, (_, index) => first + index);
const patiently = (check) => vi.waitFor(check, { timeout: 150_000, interval: 100 });

function pickerFor(seed) {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 500 });
  return (choices) => choices[numbers.pop() % choices.length];
}

/** Two worker processes, a Postgres of their own, a simulator, a webhook, Splunk and a reader of the feed. */
async function startRig(source, cleanUp) {
  const world = createWorld();
  const simulator = await startSimulator(world.cloud);
  cleanUp(simulator.close);
  const dataDir = scratchFolder(cleanUp);
  const { db, url, close } = await openDatabase({ dataDir });
  const cluster = await openCluster({ dataDir });
  cleanUp(() => close().then(() => stopCluster(cluster).catch(() => undefined)));
  const env = {
    ...simulatorSettings(simulator.url),
    DATABASE_URL: url,
    PLUMBLINE_SOURCE: source,
    PLUMBLINE_WATCH_INTERVAL: '700ms',
    PLUMBLINE_REQUEST_TIMEOUT: '1s',
    PLUMBLINE_QUOTAS:
      'cloudresourcemanager=60000,serviceusage=60000,compute=60000,logging=60000,cloudasset=60000',
  };
  const context = { db, settings: parseSettings(env), actor: 'test' };
  const [receiver, splunk] = [await startReceiver([], cleanUp), await startSplunk(cleanUp)];
  for (const webhook of [
    { url: receiver.url, complete: true },
    { url: splunk.url, format: 'splunk', token: hecToken },
  ])
    await createWebhook(context, postWebhook.input.parse(webhook));
  const [reader, stopping] = [feedReader(context, { limit: 7, updates: 'true' }), new AbortController()];
  // It reads while the workers write, and while Postgres is down.
  const reading = repeat(100, stopping.signal, () => reader.read().catch(() => undefined));
  cleanUp(() => (stopping.abort(), reading));
  const workers = [launch(['worker'], env), launch(['worker'], env)];
  cleanUp(() => Promise.all(workers.map((worker) => worker.stop('SIGKILL'))));

  const startPoll = (trigger = 'api') => patiently(() => requestPoll(db, trigger, new Date()));
  async function poll(trigger) {
    const id = await startPoll(trigger);
    await patiently(async () =>
      expect((await db.poll.findUnique({ where: { id } })).finishedAt).not.toBeNull(),
    );
  }
  await poll();
  return {
    ...{ ...world, db, receiver, splunk, reader, workers, startPoll, poll },
    configure: (config) => patiently(() => configure({ context, cloud: world.cloud }, config)),
    async killWorker(index) {
      await workers[index].stop('SIGKILL');
      workers[index] = launch(['worker'], env);
    },
    /** Plumbline starts it again. `pg_ctl restart` would race with that. */
    async stopPostgres(signal) {
      const serverId = () => parseInt(readFileSync(join(cluster.data, 'postmaster.pid'), 'utf8'));
      const stopped = serverId();
      process.kill(stopped, signal);
      await patiently(async () => {
        expect(serverId()).not.toBe(stopped);
        await db.$queryRaw`SELECT 1`;
      });
    },
  };
}

/** The workers keep real time, so what they stored is made older instead. */
const passRotation = ({ db }) =>
  patiently(
    () => db.$executeRaw`UPDATE "Read" SET "readAt" = "readAt" - interval '6 hours', "directAt" = "directAt" - interval '6 hours'
      WHERE kind <> 'audit-log'`,
  );

async function stir(rig, pick, source) {
  const { cloud } = rig;
  const catchUp = () =>
    (cloud.inventory = structuredClone({ containers: cloud.containers, projects: cloud.projects }));
  catchUp();
  cloud.entries = [];
  // The last seed's edits are too recent to let any read be skipped.
  await rig.db.editSign.deleteMany();
  // These signals ask Postgres for a fast and for an immediate shutdown.
  const blows = [() => rig.killWorker(pick([0, 1])), () => rig.stopPostgres(pick(['SIGINT', 'SIGQUIT']))];
  const blowAt = blows.map(() => pick([1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]));
  const configuring = [];
  for (let turn = 0; turn < 12; turn++) {
    rig.edit(pick);
    pick([() => cloud.faults.push(randomFault(pick)), () => rig.edit(pick), catchUp])();
    if (turn % 3 === 0) await rig.startPoll(pick(['api', 'schedule', 'schedule']));
    if (turn % 4 === 3) rig.deliverLateEntries();
    // Not waited for, so that it meets the polls and the blows.
    if (turn % 6 === 2) configuring.push(rig.configure(randomConfig(pick)));
    await sleep(pick([0, 30, 100, 250]));
    for (const [index, blow] of blows.entries()) if (blowAt[index] === turn) await blow();
  }
  await Promise.all([rig.poll('schedule'), ...configuring]);
  Object.assign(cloud, { faults: [], inventory: undefined });
  if (source === 'api') await passRotation(rig);
  await rig.poll('schedule');
}

async function expectTrueHistory({ db, past, state }, source) {
  const kinds = [...new Set([...past.keys()].map((key) => key.split(' ')[0]))];
  const versions = await db.version.findMany({ where: { kind: { in: kinds } }, orderBy: { id: 'asc' } });
  const keyOf = ({ kind, resource }) => `${kind} ${resource}`;
  expect(
    new Map(versions.filter(({ validTo }) => !validTo).map((version) => [keyOf(version), version.hash])),
  ).toEqual(state());

  const changes = await db.change.findMany({ orderBy: { id: 'asc' } });
  // Each grant here is made once and revoked once. Only a lagging inventory can show one after it was told as undone.
  const told = changes
    .filter(({ kind, undoneWriteId }) => kind === 'iam-policy' && (source === 'api' || undoneWriteId))
    .flatMap(({ subjects }) => subjects);
  expect(told).toEqual([...new Set(told)]);

  const changesOf = groupBy(
    changes.filter(({ undoneWriteId }) => !undoneWriteId),
    keyOf,
  );
  expect([...changesOf.keys()].filter((key) => !past.has(key))).toEqual([]);
  for (const [key, stored] of groupBy(versions, keyOf)) {
    const hashes = stored.map(({ hash }) => hash);
    expect(hashes, `the versions of ${key}`).toEqual(past.get(key).filter((hash) => hashes.includes(hash)));
    const steps = stored.flatMap(({ id, validTo }, index) =>
      validTo ? [[id, stored[index + 1]?.id ?? null]] : [],
    );
    const edits = (changesOf.get(key) ?? []).filter(({ type }) => type !== 'created');
    expect(
      edits.map(({ beforeId, afterId }) => [beforeId, afterId]),
      `the changes of ${key}`,
    ).toEqual(steps);
  }
}

async function expectEveryAlert({ db, receiver }) {
  const messages = [
    ...new Map(receiver.requests.map(({ headers, body }) => [headers['webhook-id'], body.data])).values(),
  ];
  const told = messages.flatMap(({ changes }) => changes.map(({ id }) => Number(id))).sort((a, b) => a - b);
  expect(told).toEqual((await db.change.findMany({ orderBy: { id: 'asc' } })).map(({ id }) => Number(id)));
}

/** Judged against the changes and findings themselves, and not against the feed's own table. */
async function expectEveryEvent({ db, reader: { events }, splunk }) {
  const ofType = (wanted) => events.flatMap(({ type, data }) => (type === wanted ? data.id : [])).sort();
  expect(ofType('change')).toEqual((await db.change.findMany()).map(({ id }) => String(id)).sort());
  const ended = await db.finding.findMany({ where: { state: 'resolved' } });
  expect(ofType('finding.resolved')).toEqual(ended.map(({ id }) => id).sort());
  expect(unresolvedAfter(events)).toEqual(await storedUnresolved(db));

  // A batch whose worker died before it noted the answer comes again.
  const collected = splunk.events.filter(({ class_uid }) => class_uid);
  expect([...new Set(collected.map(({ metadata }) => metadata.uid))]).toEqual(events.map(({ id }) => id));
}

describe.each(['api', 'assets'])('with the source %s', (source) => {
  const { cleanUp, runCleanUp } = sharedCleanUp();
  let rig;
  beforeAll(async () => (rig = await startRig(source, cleanUp)));
  afterAll(runCleanUp);

  it.each(seeds.filter((seed) => seed % 2 === Number(source === 'api')))(
    'seed %i leaves the true state, a true history, every alert sent and every event read once',
    { timeout: 400_000 },
    async (seed) => {
      // A long run reports only at its end.
      onTestFailed(({ task }) =>
        console.error(
          `Seed ${seed}:`,
          task.result.errors.map(({ message, diff }) => `${message}\n${diff}`).join(),
        ),
      );
      await stir(rig, pickerFor(seed), source);
      await expectTrueHistory(rig, source);
      await patiently(() => expectEveryAlert(rig));
      await patiently(() => expectEveryEvent(rig));
      expect(await rig.db.poll.findMany({ where: { state: 'failed' } })).toEqual([]);
      expect(
        rig.workers
          .filter(({ child }) => child.exitCode !== null)
          .map(({ output }) => output.stderr.slice(-2000)),
      ).toEqual([]);
    },
  );

  it('leaves workers that still stop when asked', async () => {
    await patiently(() =>
      expect(rig.workers.every(({ output }) => output.stdout.includes('running'))).toBe(true),
    );
    expect(await Promise.all(rig.workers.map(async (worker) => (await worker.stop()).code))).toEqual([0, 0]);
  });
});
