import fc from 'fast-check';
import { expect, it } from 'vitest';
import { bucketModel } from '@/lib/areas/logs/model/bucket';
import { shareOf } from '@/lib/areas/logs/model/share';
import { fateOf, shortPath } from '@/lib/areas/logs/model/fate';
import { faultOf } from '@/lib/areas/logs/model/fault';
import { auditLog, dataAccessLog } from '@/lib/areas/logs/model/entries';
import { matching } from '@/lib/areas/logs/model/filter-match';
import { route } from '@/lib/areas/logs/model/router';
import { sinkModel } from '@/lib/areas/logs/model/sink';
import { describeWithShared, recording } from '@/test/support/shared';

const storage = { logId: dataAccessLog, source: ['projects/app'], services: ['storage.googleapis.com'] };

/** Every sort of entry that the filters below can tell apart. */
const entries = [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => ({
  error: bits & 1,
  robot: bits & 2,
  read: bits & 4,
}));

/** Each as text for the parser, and as a function for the plain router. */
const tests = [
  [`log_id("${dataAccessLog}")`, () => true],
  ['protoPayload.serviceName:storage', () => true],
  ['logName:activity', () => false],
  ['severity>=ERROR', (entry) => entry.error],
  ['severity<ERROR', (entry) => !entry.error],
  ['protoPayload.authenticationInfo.principalEmail:robot', (entry) => entry.robot],
  ['protoPayload.request.verb:get', (entry) => entry.read],
];
const test = fc.constantFrom(...tests);
const filter = fc.oneof(
  fc.constant(['', () => true]),
  test,
  test.map(([text, holds]) => [`NOT ${text}`, (entry) => !holds(entry)]),
  fc
    .tuple(test, test, test)
    .map(([a, b, c]) => [`${a[0]} ${b[0]} OR ${c[0]}`, (e) => a[1](e) && (b[1](e) || c[1](e))]),
);

const projects = ['projects/app', 'projects/logs', 'projects/third'];
const buckets = {
  _Default: { retentionDays: 30 },
  long: { retentionDays: 400 },
  vault: { retentionDays: 400, locked: true },
  doomed: { retentionDays: 900, lifecycleState: 'DELETE_REQUESTED' },
};
const toProject = fc.constantFrom(...projects).map((project) => ({ project }));
const toBucket = fc.record({
  owner: fc.constantFrom(...projects),
  bucket: fc.constantFrom(...Object.keys(buckets), 'gone'),
});
const seldom = fc.constantFrom(false, false, true);
const sink = fc.record({
  filter,
  exclusions: fc.array(fc.record({ filter, disabled: seldom }), { maxLength: 1 }),
  disabled: seldom,
  includeChildren: fc.constantFrom(true, true, false),
  intercepts: fc.boolean(),
  to: fc.oneof(toBucket, toProject, fc.constant({ exported: true })),
});
const sinks = (minLength) => fc.array(sink, { minLength, maxLength: 2 });
const worlds = fc.record({
  'organizations/1': sinks(0),
  'folders/2': sinks(0),
  ...Object.fromEntries(projects.map((name) => [name, sinks(1)])),
});
const lineage = ['organizations/1', 'folders/2', 'projects/app'];

const intercepts = (owner, each) =>
  Boolean(each.intercepts && each.includeChildren && each.to.project && !projects.includes(owner));

/** Where one entry ends up, by Google's rules and nothing clever. */
function deliver(world, entry) {
  const ends = [];
  const takes = (each) =>
    !each.disabled &&
    each.filter[1](entry) &&
    !each.exclusions.some((out) => !out.disabled && out.filter[1](entry));
  function send({ to }, forwarded) {
    if (to.exported) ends.push('export');
    else if (to.project && !forwarded) for (const next of world[to.project].filter(takes)) send(next, true);
    else if (buckets[to.bucket] && !buckets[to.bucket].lifecycleState) ends.push(buckets[to.bucket]);
  }
  for (const owner of lineage) {
    const taking = world[owner].filter(
      (each) => (owner === 'projects/app' || each.includeChildren) && takes(each),
    );
    for (const each of taking) send(each, false);
    if (taking.some((each) => intercepts(owner, each))) break;
  }
  return ends;
}

function destinationText({ project, owner, bucket, exported }) {
  if (exported) return 'pubsub.googleapis.com/projects/logs/topics/siem';
  return `logging.googleapis.com/${project ?? `${owner}/locations/global/buckets/${bucket}`}`;
}

function pathsIn(world, unread) {
  const placeOf = (name) => ({
    name,
    sinks: world[name].map((each, index) =>
      sinkModel.parse({
        ...each,
        name: index || !projects.includes(name) ? `sink-${index}` : '_Default',
        filter: each.filter[0],
        exclusions: each.exclusions.map((out) => ({ ...out, name: 'out', filter: out.filter[0] })),
        interceptChildren: intercepts(name, each),
        destination: destinationText(each.to),
      }),
    ),
    buckets: Object.entries(buckets).map(([id, bucket]) =>
      bucketModel.parse({ ...bucket, name: `${name}/locations/global/buckets/${id}` }),
    ),
  });
  const seen = (name) => (name === unread ? { name } : placeOf(name));
  return route(
    { levels: lineage.map(seen), destinations: new Map(projects.map((name) => [name, seen(name)])) },
    storage,
  );
}

function truthOf(world) {
  const ends = entries.map((entry) => deliver(world, entry));
  const kept = ends.map((own) => own.filter((end) => end !== 'export')).filter((own) => own.length);
  if (!kept.length)
    return { state: ends.flat().length ? 'exported' : 'dropped', retentionDays: null, locked: null };
  const retentionDays = Math.min(...kept.map((own) => Math.max(...own.map((end) => end.retentionDays))));
  const locked = kept.every((own) => own.some((end) => end.locked));
  return { state: kept.length === entries.length ? 'kept' : 'partly-kept', retentionDays, locked };
}

it('agrees with a router that takes one entry at a time', () => {
  const seen = new Set();
  fc.assert(
    fc.property(worlds, (world) => {
      const paths = pathsIn(world);
      const [fate, truth] = [fateOf(paths), truthOf(world)];
      seen.add(fate.state);
      if (fate.state === 'unknown') {
        // Only the request is beyond telling, and even then a log that is all kept or all dropped is known to be.
        expect(JSON.stringify(world)).toContain('request.verb');
        expect(['partly-kept', 'exported']).toContain(truth.state);
      } else expect(fate).toMatchObject(truth);
      if (fate.state === 'dropped') expect(faultOf(paths)).toBeDefined();

      const short = shortPath(paths, 365);
      const brief = entries.filter((entry) => {
        const ends = deliver(world, entry);
        return ends.length && ends.every((end) => end.retentionDays < 365);
      });
      if (short !== 'unknown') expect(Boolean(short)).toBe(brief.length > 0);
    }),
    { seed: 14, numRuns: 600 },
  );
  expect([...seen].sort()).toEqual(['dropped', 'exported', 'kept', 'partly-kept', 'unknown']);
});

it('claims nothing that an unread place could overturn', () => {
  fc.assert(
    fc.property(worlds, fc.constantFrom(...lineage, ...projects), (world, unread) => {
      const [fate, truth] = [fateOf(pathsIn(world, unread)), truthOf(world)];
      expect([truth.state, 'unknown']).toContain(fate.state);
      expect(fate.retentionDays ?? 0).toBeLessThanOrEqual(truth.retentionDays ?? 0);
    }),
    { seed: 14, numRuns: 300 },
  );
});

describeWithShared('recorded sinks and buckets', () => {
  const sinksIn = (file) => recording(`cloud-custodian/log-sinks/${file}`).sinks.map(sinkModel.parse);
  const recordedBuckets = () =>
    recording('k8s-config-connector/log-buckets/02-list-response').buckets.map(bucketModel.parse);
  const source = ['projects/cloud-custodian'];
  function fateWith(own) {
    const place = { name: source[0], sinks: own, buckets: recordedBuckets() };
    return fateOf(
      route({ levels: [place], destinations: new Map([[place.name, place]]) }, { ...storage, source }),
    );
  }

  it('match the logs that they should', () => {
    const shares = [...sinksIn('sinks-2023'), ...sinksIn('sinks-2020')].map(({ name, filter: text }) => [
      name.slice(0, 9),
      ...[auditLog('activity'), dataAccessLog].map((logId) =>
        shareOf(matching(text, { ...storage, source, logId })),
      ),
    ]);
    expect(shares).toEqual([
      ['DDB92BD9-', 'all', 'all'],
      ['_Required', 'all', 'none'],
      ['_Default', 'none', 'all'],
      ['test-sink', 'unknown', 'none'],
    ]);
  });

  it('give retention and lock', () => {
    expect(recordedBuckets()).toMatchObject([
      { name: '_Default', retentionDays: 30, locked: false, state: 'ACTIVE' },
      { name: '_Required', retentionDays: 400, locked: true, state: 'ACTIVE' },
      { retentionDays: 30, locked: false, state: 'ACTIVE' },
    ]);
    expect(fateWith(sinksIn('sinks-2023'))).toMatchObject({
      state: 'kept',
      retentionDays: 30,
      locked: false,
    });
  });

  it('do not show that _Default is off by lacking it', () => {
    expect(fateWith(sinksIn('sinks-2020')).state).toBe('unknown');
  });

  it('keep nothing in _Default under the exclusion of the bare word a', () => {
    const { exclusions } = recording('cloud-custodian/log-sinks/exclusions');
    const own = sinksIn('sinks-2023').map((each) =>
      each.name === '_Default' ? sinkModel.parse({ ...each, exclusions }) : each,
    );
    expect(fateWith(own).state).toBe('exported');
  });
});
