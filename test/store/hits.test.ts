import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '@/lib/platform/db/open';
import { loadHitSeries } from '@/lib/store/hits';
import { day, hour } from '@/lib/util/time';
import { createDatabase } from '@/test/support/database';

// The thirty days span a month's end, and a change of the clocks.
const today = Date.UTC(2026, 3, 10);
const [owner, kind] = ['projects/1', 'firewall-hits'];

it('puts each count on its day, and leaves out those outside the thirty', async () => {
  const { db, close } = await openDatabase({ databaseUrl: await createDatabase() });
  onTestFinished(close);
  const counted = (rule, daysAgo, hits) => ({ owner, rule, day: new Date(today - daysAgo * day), hits });
  await db.hitDay.createMany({
    data: [
      ...[counted('ssh', 0, 1), counted('ssh', 29, 2), counted('ssh', 30, 4), counted('ssh', -1, 8)],
      ...[counted('web', 0, 16), counted('web', 12, 32), counted('old', 60, 64)],
    ],
  });
  const seriesOf = await loadHitSeries(db, [owner], today + 23 * hour);
  const daysWith = (hits) => Array.from({ length: 30 }, (_, index) => hits[index] ?? 0);

  expect(seriesOf(owner, 'ssh')).toMatchObject({ days: daysWith({ 0: 2, 29: 1 }), first: today - 30 * day });
  expect(seriesOf(owner, 'old')).toMatchObject({ days: daysWith({}), total: 0, last: today - 60 * day });
  expect(seriesOf(owner, undefined, kind)).toMatchObject({
    days: daysWith({ 0: 2, 17: 32, 29: 17 }),
    total: 51,
  });
});
