import { expect, it, onTestFinished } from 'vitest';
import { ingestEntries, ownerLookup } from '@/lib/ingest/entries';
import { openDatabase } from '@/lib/platform/db/open';
import { hour } from '@/lib/util/time';
import { createDatabase } from '@/test/support/database';
import { rowsRead } from '@/test/support/rows-read';

const ownerOf = ownerLookup([{ name: 'projects/7', projectId: 'shop' }]);

/** Pub/Sub logs no delta, so each write is judged by the one before it. */
const writes = (first, count, topics) =>
  Array.from({ length: count }, (_, index) => ({
    insertId: `e${first + index}`,
    logName: 'projects/shop/logs/cloudaudit.googleapis.com%2Factivity',
    timestamp: new Date(Date.UTC(2026, 0, 1) + (first + index) * hour).toISOString(),
    protoPayload: {
      methodName: 'google.iam.v1.IAMPolicy.SetIamPolicy',
      serviceName: 'pubsub.googleapis.com',
      resourceName: `projects/shop/topics/t${index % topics}`,
      response: { etag: 'BwY=', bindings: [{ role: 'roles/viewer', members: ['user:kim@example.com'] }] },
    },
  }));

it("judges a write without reading its resource's whole history, before the table has statistics", async () => {
  const { db, close } = await openDatabase({ databaseUrl: await createDatabase() });
  onTestFinished(close);
  await db.$executeRaw`ALTER TABLE "LogEvent" SET (autovacuum_enabled = false)`;
  const history = 8000;
  const options = { timeout: 60_000 };
  for (let first = 0; first < history; first += 1000)
    await db.$transaction((tx) => ingestEntries(tx, writes(first, 1000, 20), ownerOf, new Date()), options);

  const ingest = (tx) => ingestEntries(tx, writes(history, 20, 20), ownerOf, new Date());
  expect(await rowsRead(db, ['LogEvent'], ingest)).toBeLessThan(history / 10);
  expect(await db.logEvent.count({ where: { outcome: 'no-op' } })).toBe(history);
});
