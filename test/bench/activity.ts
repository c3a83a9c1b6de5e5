import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { ingestEntries, ownerLookup } from '@/lib/ingest/entries';
import { day } from '@/lib/util/time';
import { queryChurn } from '@/lib/areas/iam/churn-queries';
import { queryIamWrites } from '@/lib/areas/iam/write-queries';
import { medianTime, report } from './measure';
import { withDatabase } from './scratch-database';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

const projects = Array.from({ length: 100 }, (_, index) => ({
  name: `projects/${1000 + index}`,
  projectId: `p${index}`,
}));
const start = Date.now() - 30 * day;

/** One in twenty changes something, and one in four has no delta and must be compared with the one before. */
function entry(index, domain) {
  const project = `projects/p${(index * 7) % 100}`;
  const members = Array.from(
    { length: 12 },
    (_, member) => `user:member-${member + (index % 20 ? 0 : 1)}@${domain}`,
  );
  const policy = { etag: 'BwY=', bindings: [{ role: 'roles/viewer', members }] };
  const policyDelta =
    index % 20
      ? {}
      : { bindingDeltas: [{ action: 'ADD', role: 'roles/viewer', member: `user:new-${index}@example.com` }] };
  const service =
    index % 4 === 1
      ? { serviceName: 'pubsub.googleapis.com', resourceName: `${project}/topics/t${index % 3}` }
      : {
          serviceName: 'cloudresourcemanager.googleapis.com',
          resourceName: project,
          serviceData: { policyDelta },
        };
  return {
    ...{
      insertId: `e${index}`,
      logName: `${project}/logs/activity`,
      timestamp: new Date(start + index * 25_000).toISOString(),
    },
    protoPayload: {
      methodName: 'SetIamPolicy',
      authenticationInfo: { principalEmail: `writer-${index % 3}@example.com` },
      request: { policy },
      response: policy,
      ...service,
    },
  };
}

/** Gives the rate, and the MB of heap that is still in use after 20,000 entries and at the end. */
async function takeIn(db, domainOf) {
  const ownerOf = ownerLookup(projects);
  const heaps = [];
  let elapsed = 0;
  for (let first = 0; first < 100_000; first += 1000) {
    const text = JSON.stringify(
      Array.from({ length: 1000 }, (_, index) => entry(first + index, domainOf(first + index))),
    );
    elapsed += await medianTime(
      () => db.$transaction((tx) => ingestEntries(tx, JSON.parse(text), ownerOf, new Date())),
      1,
    );
    if (![20_000, 100_000].includes(first + 1000)) continue;
    collectGarbage();
    heaps.push(process.memoryUsage().heapUsed / 1e6);
  }
  return { rate: `${(1e8 / elapsed).toFixed(0)} a second`, heaps };
}

await withDatabase(async ({ db, pool }) => {
  const { rate, heaps } = await takeIn(db, () => 'example.com');
  report('Taking in 100,000 entries, from JSON text to commit', rate, '5,000 or more');
  report(
    'Heap in use after 20,000 and after 100,000',
    heaps.map((heap) => `${heap.toFixed(0)} MB`).join(', '),
    'flat',
  );

  // Ten times the writes, in ten times the projects.
  await pool.query(`
    INSERT INTO "LogEvent" (owner, key, parts, "insertId", at, "endedAt", kind, resource, service, method, principal, chain, failed, outcome, subjects, "hasDelta")
    SELECT owner || n, key, parts, "insertId", at, "endedAt", kind, resource || n, service, method, principal, chain, failed, outcome, subjects, "hasDelta"
    FROM "LogEvent", generate_series(1, 9) n ORDER BY at;
    INSERT INTO "WriteDay" SELECT owner || n, day, resource || n, principal, changed, "noOp", failed, unknown FROM "WriteDay", generate_series(1, 9) n`);
  await pool.query('VACUUM ANALYZE');
  const context = { db, settings: {} };
  const queries = {
    'chart and rankings': () => queryChurn(context, { days: 30 }),
    'list without no-ops': () => queryIamWrites(context, { hide: 'no-op', days: 30, limit: 50 }),
    'search for a rare member': () => queryIamWrites(context, { q: 'new-20@ viewer', limit: 50 }),
  };
  for (const [name, query] of Object.entries(queries))
    report(`Over a million writes: ${name}`, `${(await medianTime(query)).toFixed(0)} ms`, 'under 200 ms');
});

await withDatabase(async ({ db }) => {
  const { rate } = await takeIn(db, (index) => `d${index}.example.com`);
  report('Taking in 100,000 entries of which no two hold the same policy', rate, 'none');
});
