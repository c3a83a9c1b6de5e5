import { expect, it, onTestFinished } from 'vitest';
import { openDatabase } from '@/lib/platform/db/open';
import { loadLastEdits } from '@/lib/store/records';
import { hour } from '@/lib/util/time';
import { createDatabase } from '@/test/support/database';
import { rowsRead } from '@/test/support/rows-read';

const [resources, editsOfEach] = [500, 40];
const start = Date.UTC(2026, 0, 1);

/** Rule 0 was never edited. Each other was, once an hour, and the last time in vain. */
const history = `
  INSERT INTO "Document" (hash, body) VALUES ('h', '{}');
  INSERT INTO "Version" (owner, kind, resource, hash, format, refs, "validFrom")
  SELECT 'projects/' || n / 2, 'firewall-rule', 'rule-' || n, 'h', 1, '{}', now() FROM generate_series(0, ${resources}) n;
  CREATE TEMP TABLE edits AS SELECT 'projects/' || n / 2 AS owner, 'rule-' || n AS resource, turn, to_timestamp(${start / 1000} + turn * 3600) AS at
  FROM generate_series(1, ${resources}) n, generate_series(1, ${editsOfEach}) turn ORDER BY turn;
  INSERT INTO "Change" ("pollId", owner, kind, resource, type, severity, summary, effects, subjects, "previousReadAt", "observedAt")
  SELECT 'p', owner, 'firewall-rule', resource, 'updated', 'low', '', '[]', '{}', at, at + interval '1 s' FROM edits WHERE turn < ${editsOfEach};
  INSERT INTO "LogEvent" (owner, key, parts, "insertId", at, "endedAt", kind, resource, service, method, principal, chain, failed, subjects, "hasDelta")
  SELECT owner, resource || '-' || turn, 3, turn, at, at, 'firewall-rule', resource, '', '', '', '{}', turn = ${editsOfEach}, '{}', false FROM edits;
  ANALYZE`;

it("finds when resources were last edited without reading other resources' history", async () => {
  const { db, pool, close } = await openDatabase({ databaseUrl: await createDatabase() });
  onTestFinished(close);
  await pool.query(history);
  const load = (db) => loadLastEdits(db, [{ owner: 'projects/0', kind: 'firewall-rule' }]);

  const lastAt = start + (editsOfEach - 1) * hour;
  expect(await load(db)).toEqual([
    [
      { resource: 'rule-0', loggedAt: null, observedAt: null },
      { resource: 'rule-1', loggedAt: lastAt, observedAt: lastAt + 1000 },
    ],
  ]);
  expect(await rowsRead(db, ['Change', 'LogEvent'], load)).toBeLessThanOrEqual(2 * editsOfEach);
});
