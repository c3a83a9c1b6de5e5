import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { saveBaseline } from '@/lib/areas/drift/baselines';
import { queryBaselines } from '@/lib/areas/drift/queries';
import { registry } from '@/lib/core/registry';
import { addProject, apis } from '@/lib/simulator/model/cloud';
import { armorRule, backendService, securityPolicy } from '@/lib/simulator/model/resources';
import { declaredResources } from '@/lib/areas/drift/declared-state';
import { smallCloud } from '@/test/support/cloud';
import { polled } from '@/test/support/plumbline';
import { fixture } from '@/test/support/terraform';

const stored = fixture('kitchen-sink/first-format');
const migration = readFileSync(
  new URL('../../../../prisma/migrations/0011_armor/migration.sql', import.meta.url),
  'utf8',
);

function excludeBody(policy, val) {
  const { preconfiguredWafConfig } = policy.rules.find((rule) => rule.preconfiguredWafConfig?.exclusions);
  preconfiguredWafConfig.exclusions[0].requestBodiesToExclude = [{ op: 'EQUALS', val }];
}

/** The rows that the first release left, after the migration. */
async function upgraded() {
  const { cloud } = smallCloud();
  const shop = addProject(cloud, 'shop-prod', {
    parent: 'folders/2',
    apis: apis('compute'),
    securityPolicies: [
      fixture('kitchen-sink/live'),
      securityPolicy('old', [armorRule(1, 'deny(403)', "request.headers['Referer'] == 'a'")]),
    ],
    backendServices: [backendService('shop-prod', 'web', 'old')],
  });
  const plumbline = await polled(cloud);
  const { db } = plumbline;
  expect((await db.document.findMany()).map(({ body }) => body)).toContainEqual(stored.policy);
  const state = declaredResources(fixture('kitchen-sink/state'));
  for (const [name, fields] of [
    ['plain', { body: stored.policy }],
    ['sensitive', { body: stored.digests, sensitive: true }],
  ])
    await saveBaseline(plumbline, name, { ...state, declared: [{ ...state.declared[0], ...fields }] });
  await db.declared.updateMany({ data: { additions: 0 } });
  await db.read.updateMany({ data: { fingerprint: null, additions: 0 } });
  await db.finding.deleteMany({ where: { check: 'armor.shadowed-rule' } });
  await db.evaluator.updateMany({ data: { digest: '', checks: [...registry().checks.keys()] } });
  for (const statement of migration.match(/^UPDATE .*/gm)) await db.$executeRawUnsafe(statement);
  return { plumbline, shop };
}

describe('Cloud Armor after an upgrade from the first format', () => {
  it('shows no drift and nothing new, though it now sees more', async () => {
    const { plumbline, shop } = await upgraded();
    excludeBody(shop.securityPolicies[0], 'note');
    shop.securityPolicies[0].newMode = 'A';
    shop.backendServices[0].botSecurityPolicy = 'bots';
    await plumbline.poll();
    expect(await plumbline.changes()).toEqual([]);
    expect(await plumbline.findings({ check: 'terraform.drift' })).toEqual([]);
    expect(await plumbline.db.finding.findMany({ where: { baseline: false } })).toEqual([]);
    expect(await plumbline.findings({ check: 'armor.shadowed-rule' })).toContainEqual(
      expect.objectContaining({ title: 'Rule 1 of old can never act' }),
    );

    shop.securityPolicies[0].rules[0].preview = false;
    await plumbline.poll();
    expect((await queryBaselines(plumbline)).items.map(({ drifted }) => drifted)).toEqual([1, 1]);
  });

  it('keeps the versions that were whole, and reports a field that appears later', async () => {
    const { plumbline, shop } = await upgraded();
    const versions = await plumbline.db.version.count();
    await plumbline.poll();
    expect(await plumbline.db.version.count()).toBe(versions);
    excludeBody(shop.securityPolicies[0], 'note');
    await plumbline.poll();
    expect(await plumbline.changes()).toMatchObject([
      { severity: 'medium', summary: expect.stringContaining('body field EQUALS "note"') },
    ]);
  });
});
