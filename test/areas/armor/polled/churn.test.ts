import { describe, expect, it } from 'vitest';
import { evaluateAll } from '@/lib/evaluate/evaluate';
import { ingestEntries, ownerLookup } from '@/lib/ingest/entries';
import { logEntry, userAgents } from '@/lib/simulator/model/activity';
import { armorRule, securityPolicy } from '@/lib/simulator/model/resources';
import { day, hour, minute } from '@/lib/util/time';
import { smallCloud } from '@/test/support/cloud';
import { advance, polled } from '@/test/support/plumbline';

const resource = 'projects/app/global/securityPolicies/web';
const controller = { principal: 'kcc@app.iam.gserviceaccount.com', userAgent: userAgents.configConnector };
const churn = (plumbline) => plumbline.findings({ check: 'armor.no-op-churn' });
const start = (cloud) => polled(cloud, { PLUMBLINE_POLL_INTERVAL: '7d' }, { scheduled: false });

function guarded() {
  const { cloud, app } = smallCloud();
  const policy = securityPolicy('web', [armorRule(1, 'deny(403)', ['192.0.2.0/24'])]);
  app.securityPolicies = [policy];
  /** Logs some writes, a minute apart. */
  function write(count, method, payloadOf = () => ({})) {
    for (let index = 0; index < count; index++) {
      advance(cloud, minute);
      const methodName = `v1.compute.securityPolicies.${method}`;
      logEntry(cloud, app, controller, { methodName, resourceName: resource, ...payloadOf(index) });
    }
    advance(cloud, minute);
  }
  return { cloud, policy, write };
}

describe('a controller that rewrites a Cloud Armor policy', () => {
  it('gives one finding that names it, which ends a week after it stops', async () => {
    const { cloud, policy, write } = guarded();
    const plumbline = await start(cloud);
    write(9, 'patch');
    write(5, 'patch', () => ({ status: { code: 7 } }));
    await plumbline.poll();
    expect(await churn(plumbline)).toEqual([]);

    write(3, 'patch');
    policy.rules.reverse();
    await plumbline.poll();
    expect(await churn(plumbline)).toMatchObject([
      {
        resource,
        title: `${controller.principal} (Config Connector) keeps rewriting the Cloud Armor policy web without changing it`,
      },
    ]);
    expect(await plumbline.changes()).toEqual([]);

    advance(cloud, 7 * day + hour);
    await plumbline.poll();
    expect(await churn(plumbline)).toEqual([]);
  });

  it('is found by the poll that follows writes which were logged before the policy was read again', async () => {
    const { cloud, write } = guarded();
    const plumbline = await start(cloud);
    write(10, 'patch');
    const ownerOf = ownerLookup(await plumbline.db.node.findMany());
    await plumbline.db.$transaction(async (tx) => {
      await ingestEntries(tx, cloud.entries, ownerOf, cloud.now());
      await evaluateAll(tx, { round: 'watch', settings: plumbline.settings, at: cloud.now() });
    });
    expect(await churn(plumbline)).toEqual([]);
    advance(cloud, minute);
    await plumbline.poll();
    expect(await churn(plumbline)).toHaveLength(1);
  });

  it('is found at the first poll where its requests repeat, however they are spelled', async () => {
    const { cloud, policy, write } = guarded();
    write(12, 'patch', (index) => ({
      request: {
        ...policy,
        fingerprint: `f${index}`,
        rules: index % 2 ? policy.rules : policy.rules.toReversed(),
      },
    }));
    expect(await churn(await start(cloud))).toMatchObject([{ resource, evidence: { atLeast: 10 } }]);
  });

  it('is not blamed for writes that nothing shows to be empty', async () => {
    const { cloud, policy, write } = guarded();
    write(12, 'patch');
    write(12, 'patchRule', () => ({ request: { preview: false } }));
    const plumbline = await start(cloud);
    write(12, 'addRule');
    policy.rules[0].action = 'deny(404)';
    await plumbline.poll();
    advance(cloud, hour);
    // One apply that renumbers many rules is one rewrite.
    write(12, 'removeRule');
    policy.rules[0].priority = 2;
    await plumbline.poll();
    expect((await plumbline.changes()).map(({ severity }) => severity).sort()).toEqual(['info', 'medium']);
    expect(await churn(plumbline)).toEqual([]);
  });
});
