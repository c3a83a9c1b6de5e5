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

/** A rule and the project's APIs, both of which are also looked for under the project's name. */
const churn = `
  INSERT INTO "Document" (hash, body) VALUES ('h', '{}');
  INSERT INTO "Version" (owner, kind, resource, hash, format, refs, "validFrom")
  VALUES ('projects/0', 'firewall-rule', 'rule', 'h', 1, '{projects/app}', now()), ('projects/0', 'services', 'projects/app', 'h', 1, '{}', now());
  CREATE TEMP TABLE writes AS SELECT 'projects/' || n % 10 AS owner, CASE WHEN n % 10 = 0 THEN 'projects/app' ELSE 'projects/' || n % 1000 END AS resource, n, now() AS at
  FROM generate_series(1, 20000) n;
  INSERT INTO "Change" ("pollId", owner, kind, resource, type, severity, summary, effects, subjects, "previousReadAt", "observedAt")
  SELECT 'p', owner, 'iam-policy', resource, 'updated', 'low', '', '[]', '{}', at, at FROM writes;
  INSERT INTO "LogEvent" (owner, key, parts, "insertId", at, "endedAt", kind, resource, service, method, principal, chain, failed, outcome, subjects, "hasDelta")
  SELECT owner, n, 3, n, at, at, 'iam-policy', resource, '', '', '', '{}', false, 'changed', '{}', true FROM writes;
  ANALYZE`;

it("finds them without reading the project's policy writes", async () => {
  const { db, pool, close } = await openDatabase({ databaseUrl: await createDatabase() });
  onTestFinished(close);
  await pool.query(churn);
  const holdings = ['firewall-rule', 'services'].map((kind) => ({ owner: 'projects/0', kind }));
  const load = (db) => loadLastEdits(db, holdings);

  expect((await load(db)).flat()).toEqual(
    ['rule', 'projects/app'].map((resource) => ({ resource, loggedAt: null, observedAt: null })),
  );
  expect(await rowsRead(db, ['Change', 'LogEvent'], load)).toBe(0);
});
