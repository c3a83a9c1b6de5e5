import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '@/lib/platform/db/open';
import { loadHitDays, loadHitSeries } from '@/lib/store/hits';
import { day, hour } from '@/lib/util/time';
import { createDatabase } from '@/test/support/database';

// The thirty days span a month's end, and a change of the clocks.
const today = Date.UTC(2026, 3, 10);
const [owner, kind] = ['projects/1', 'firewall-hits'];
const now = today + 23 * hour;

async function withHits() {
  const { db, close } = await openDatabase({ databaseUrl: await createDatabase() });
  onTestFinished(close);
  const counted = (rule, daysAgo, hits) => ({ owner, rule, day: new Date(today - daysAgo * day), hits });
  await db.hitDay.createMany({
    data: [
      ...[counted('ssh', 0, 1), counted('ssh', 29, 2), counted('ssh', 30, 4), counted('ssh', -1, 8)],
      ...[counted('web', 0, 16), counted('web', 12, 32), counted('old', 60, 64)],
      ...[counted('inside', 29, 1), counted('outside', 30, 1), counted('outside', -1, 1)],
      { ...counted('of-policy', 90, 1), kind: 'firewall-policy-hits' },
    ],
  });
  return db;
}

it('puts each count on its day, and leaves out those outside the thirty', async () => {
  const seriesOf = await loadHitSeries(await withHits(), [owner], now);
  const daysWith = (hits) => Array.from({ length: 30 }, (_, index) => hits[index] ?? 0);

  expect(seriesOf(owner, 'ssh')).toEqual({ days: daysWith({ 0: 2, 29: 1 }), total: 3 });
  expect(seriesOf(owner, 'web')).toEqual({ days: daysWith({ 17: 32, 29: 16 }), total: 48 });
  expect(seriesOf(owner, 'old')).toEqual({ days: daysWith({}), total: 0 });
});

it('tells when a rule or a kind had hits, and whether within the thirty days', async () => {
  const daysOf = await loadHitDays(await withHits(), [owner], now);
  const span = (first, last, isRecent) => ({
    first: today - first * day,
    last: today - last * day,
    isRecent,
  });

  expect(daysOf(owner, 'ssh')).toEqual(span(30, -1, true));
  expect(daysOf(owner, 'old')).toEqual(span(60, 60, false));
  expect(daysOf(owner, 'inside')).toEqual(span(29, 29, true));
  expect(daysOf(owner, 'outside')).toEqual(span(30, -1, false));
  expect(daysOf(owner, 'never')).toEqual({ first: null, last: null, isRecent: false });
  expect(daysOf(owner, undefined, kind)).toEqual(span(60, -1, true));
  expect(daysOf(owner, undefined, 'firewall-policy-hits')).toEqual(span(90, 90, false));
});
