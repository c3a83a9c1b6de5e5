import { expect, it } from 'vitest';
import { sendTest, updateWebhook } from '@/lib/notify/webhooks';
import { smallCloud } from '@/test/support/cloud';
import { configure } from '@/test/support/config';
import { eventually, polled } from '@/test/support/plumbline';
import { startReceiver } from '@/test/support/receiver';

const mute = { check: 'audit.missing-logs', project: 'app', reason: 'Known', expiresAt: '2999-01-01' };
const hook = (name, variable, fields) => ({ name, urlFromEnv: `PLUMBLINE_HOOK_${variable}`, ...fields });

it('keeps a queue with its receiver through a rename or a swap of names, and lists what would go', async () => {
  const [down, other] = [await startReceiver([[503, { 'retry-after': '3600' }]]), await startReceiver()];
  const plumbline = await polled(smallCloud().cloud, {
    PLUMBLINE_HOOK_DOWN: down.url,
    PLUMBLINE_HOOK_OTHER: other.url,
  });
  const { db, context } = plumbline;
  await configure(plumbline, { mutes: [mute], webhooks: [hook('a', 'DOWN'), hook('b', 'OTHER')] });
  const { id } = await db.webhook.findFirst({ where: { name: 'a' } });
  await sendTest(context, { id });
  await eventually(async () => expect((await db.delivery.findFirst()).outcome).toBe('HTTP 503'));

  for (const [name, otherName] of [
    ['b', 'a'],
    ['archive', 'a'],
  ]) {
    const webhooks = [hook(otherName, 'OTHER'), hook(name, 'DOWN')];
    expect(await configure(plumbline, { mutes: [mute], webhooks })).toMatchObject({
      removedWebhooks: [],
      endedMutes: [],
    });
    expect(await db.delivery.findMany({ include: { webhook: true } })).toMatchObject([
      { state: 'pending', webhook: { id, name } },
    ]);
  }

  const webhooks = [hook('a', 'OTHER'), hook('archive', 'DOWN', { format: 'slack' })];
  expect(await configure(plumbline, { webhooks }, { dryRun: true })).toMatchObject({
    removedWebhooks: [{ name: 'archive', destination: new URL(down.url).origin, queued: 1 }],
    endedMutes: [{ scope: expect.stringContaining('audit.missing-logs'), reason: 'Known' }],
  });
  await db.delivery.updateMany({ data: { nextAt: new Date() } });
  await eventually(() => expect([down.requests.length, other.requests.length]).toEqual([2, 0]));
});

it('leaves a webhook switched off until it gets another receiver', async () => {
  const [first, second] = [await startReceiver(), await startReceiver()];
  const plumbline = await polled(smallCloud().cloud, {
    PLUMBLINE_HOOK_FIRST: first.url,
    PLUMBLINE_HOOK_SECOND: second.url,
  });
  async function applied(...entry) {
    await configure(plumbline, { webhooks: [hook('chat', ...entry)] });
    return plumbline.db.webhook.findFirst();
  }
  const { id } = await applied('FIRST');
  await updateWebhook(plumbline.context, { id, enabled: false });
  expect(await applied('FIRST')).toMatchObject({ id, enabled: false });
  expect(await applied('FIRST', { severity: 'high' })).toMatchObject({ id, enabled: false });
  expect(await applied('SECOND')).toMatchObject({ id, enabled: true });
});
