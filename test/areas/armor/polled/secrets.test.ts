import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { simulateArmorRequest } from '@/lib/areas/armor/api';
import { querySimulation } from '@/lib/areas/armor/queries';
import { queryBaselines } from '@/lib/areas/drift/queries';
import { queryChange } from '@/lib/queries/changes';
import { queryComparison, queryVersions } from '@/lib/queries/resources';
import { createDatabaseBefore, runSql } from '@/test/support/database';
import { feedPage } from '@/test/support/feed';
import { keyedCloud, keyedPolicy, keyOf, mark, rotateKeys } from '@/test/support/keyed-policy';
import { polled, startPlumbline } from '@/test/support/plumbline';

const resource = 'projects/app/global/securityPolicies/web';
const asText = (value) =>
  JSON.stringify(value, (_, field) => (typeof field === 'bigint' ? `${field}` : field));

/** All that is stored in words, and each answer that holds a version. */
async function allShown(plumbline) {
  const { db } = plumbline;
  const versions = await queryVersions(plumbline, { resource, kind: 'armor-policy', limit: 10 });
  const [to, from] = versions.items.map(({ id }) => id);
  const [{ id }] = await plumbline.changes({ kind: 'armor-policy' });
  return {
    versions,
    change: await queryChange(plumbline, { id }),
    comparison: await queryComparison(plumbline, { from, to }),
    resources: await plumbline.resources('app', 'armor-policy'),
    feed: await feedPage(plumbline),
    findings: await db.finding.findMany(),
    deliveries: await db.delivery.findMany(),
    reports: await db.report.findMany(),
  };
}

const drifted = async (plumbline) =>
  Object.fromEntries((await queryBaselines(plumbline)).items.map(({ name, drifted }) => [name, drifted]));
const onlyThoseBehind = { behind: 1, 'behind-sensitive': 1, current: 0, 'current-sensitive': 0 };

it('reports a rotated key to everyone, shows it to nobody, and still simulates with it', async () => {
  const { cloud, app } = keyedCloud('old');
  const plumbline = await polled(cloud, {
    PLUMBLINE_WEBHOOK_ALLOW: '127.0.0.1',
    PLUMBLINE_ALERT_GROUP_WAIT: '1s',
  });
  const receivers = await rotateKeys(plumbline, app);
  const shown = await allShown(plumbline);
  expect(asText([shown, receivers])).not.toMatch(mark);
  for (const { requests } of receivers) expect(asText(requests)).toContain('rule 100: a secret changed in');
  expect(shown.change.effects.map(({ text }) => text)).toContain(
    'rule 200: a secret changed in what it adds as x-origin',
  );
  expect(
    [shown.change.before, shown.change.after].map(({ rules }) => rules[0].match.expr.expression),
  ).toEqual([
    'request.headers["x-api-key"] == "(hidden 1)" && request.path.startsWith("/partner")',
    'request.headers["x-api-key"] == "(hidden 5)" && request.path.startsWith("/partner")',
  ]);
  expect(await drifted(plumbline)).toEqual(onlyThoseBehind);

  const version = shown.versions.items[0].id;
  const actionFor = async (age) => {
    const request = { version, ip: '203.0.113.1', path: '/partner', headers: [`X-Api-Key: ${keyOf(age)}`] };
    return (await querySimulation(plumbline, simulateArmorRequest.input.parse(request))).decidedBy.action;
  };
  expect([await actionFor('old'), await actionFor('new')]).toEqual(['deny(403)', 'allow']);
});

describe('the rows that release 2 stored for the same rotation', () => {
  const stored = JSON.parse(
    readFileSync(new URL('../../../fixtures/rotated-keys.json', import.meta.url), 'utf8'),
  );

  async function upgraded() {
    const url = await createDatabaseBefore('0019');
    for (const [table, rows] of Object.entries(stored))
      await runSql(
        url,
        `INSERT INTO "${table}" SELECT * FROM json_populate_recordset(NULL::"${table}", $1)`,
        [JSON.stringify(rows)],
      );
    await runSql(
      url,
      `SELECT setval(oid, 1000) FROM pg_class WHERE relkind = 'S' AND relnamespace = 'public'::regnamespace`,
    );
    const { cloud, app } = keyedCloud('new');
    return { app, plumbline: await startPlumbline(cloud, { DATABASE_URL: url }) };
  }

  it('lose their secrets, and nothing else', async () => {
    for (const table of ['Change', 'Finding', 'Delivery', 'Report'])
      expect(asText(stored[table])).toMatch(mark);
    const shown = await allShown((await upgraded()).plumbline);
    expect(asText(shown)).not.toMatch(mark);
    const match = 'request.headers["x-api-key"] == "(hidden)" && request.path.startsWith("/partner")';
    expect(shown.change.effects[0]).toEqual({
      severity: 'medium',
      text: `rule 100: match ${match} → ${match}`,
      example:
        '192.0.2.10 GET /partner (x-api-key: (hidden)) was allowed, now is allowed with x-origin added',
    });
    for (const { body } of shown.deliveries) expect(asText(JSON.parse(body))).toContain('rule 100');
    for (const form of ['json', 'html', 'md']) expect(shown.reports[0][form]).toContain('/partner');
  });

  it('show the same drift as before, and still see a body exclusion in a sensitive state', async () => {
    const { plumbline, app } = await upgraded();
    await plumbline.poll();
    expect(await drifted(plumbline)).toEqual(onlyThoseBehind);
    expect(await plumbline.changes({ kind: 'armor-policy' })).toHaveLength(1);

    app.securityPolicies = [keyedPolicy('old')];
    await plumbline.poll();
    expect(await drifted(plumbline)).toMatchObject({ behind: 0, 'behind-sensitive': 0 });
    app.securityPolicies[0].rules[3].preconfiguredWafConfig.exclusions[0].requestBodiesToExclude[0].val =
      'other';
    await plumbline.poll();
    expect(await drifted(plumbline)).toMatchObject({ behind: 1, 'behind-sensitive': 1 });
  });
});
