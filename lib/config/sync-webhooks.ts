import { randomUUID } from 'node:crypto';
import type { ConfigOutcome } from '@/lib/api/config';
import type { WebhookSecrets } from '@/lib/notify/format';
import { vaultForSaving } from '@/lib/notify/secret-key';
import { newSecret, sealedColumns } from '@/lib/notify/webhooks';
import { lock, type Queryable } from '@/lib/platform/db/client';
import type { Webhook } from '@/lib/platform/db/generated/client';
import type { Vault } from '@/lib/platform/secrets/vault';
import type { Settings } from '@/lib/platform/settings/settings';
import { feedBounds } from '@/lib/store/feed';
import { same } from '@/lib/util/same';
import type { ResolvedWebhook } from './webhooks';

/** It has no secrets where it was saved under another key. */
type Stored = Webhook & { secrets?: WebhookSecrets };
type Likeness = (wanted: ResolvedWebhook, stored: Stored) => boolean;
type Synced = Pick<ConfigOutcome, 'removedWebhooks'> & { resealed: boolean };

const sameName: Likeness = (wanted, stored) => wanted.name === stored.name;
const sameUrl: Likeness = (wanted, { secrets }) => wanted.url === secrets?.url;
/** Every PagerDuty service has the same URL. */
const sameReceiver: Likeness = (wanted, stored) =>
  sameUrl(wanted, stored) && (wanted.format !== 'pagerduty' || wanted.token === stored.secrets?.token);
const sameInBoth: Likeness = (wanted, stored) => sameName(wanted, stored) && sameReceiver(wanted, stored);

/** Which stored webhook each of the file's goes on as, with its queue. What is queued in one format is of no use in another. */
function pair(webhooks: ResolvedWebhook[], stored: Stored[]): Map<ResolvedWebhook, Stored> {
  const pairs = new Map<ResolvedWebhook, Stored>();
  const free = new Set(stored);
  for (const isAlike of [sameInBoth, sameReceiver, sameName]) {
    for (const wanted of webhooks.filter((webhook) => !pairs.has(webhook))) {
      const match = [...free].find((other) => other.format === wanted.format && isAlike(wanted, other));
      if (match && free.delete(match)) pairs.set(wanted, match);
    }
  }
  return pairs;
}

async function withSecrets(vault: Vault, webhook: Webhook): Promise<Stored> {
  return webhook.keyId === vault.keyId ? { ...webhook, secrets: await vault.open(webhook.sealed) } : webhook;
}

async function remove(tx: Queryable, webhooks: Webhook[]): Promise<Synced['removedWebhooks']> {
  const removed: Synced['removedWebhooks'] = [];
  for (const { id, name, destination } of webhooks) {
    const queued = await tx.delivery.count({ where: { webhookId: id, state: 'pending' } });
    await tx.webhook.delete({ where: { id } });
    removed.push({ name, destination, queued });
  }
  return removed;
}

/** Says whether its secrets have changed. Only that switches it on again, since the file has no say in the matter. */
async function save(
  tx: Queryable,
  vault: Vault,
  { url, secret, token, headers, enabled, ...fields }: ResolvedWebhook,
  { stored, now }: { stored?: Stored; now: Date },
): Promise<boolean> {
  const secrets: WebhookSecrets = {
    url,
    secret: secret ?? stored?.secrets?.secret ?? newSecret(),
    token,
    headers,
  };
  const isSame = same(secrets, stored?.secrets);
  const data = { ...fields, ...(await sealedColumns(vault, secrets)), enabled };
  if (stored) await tx.webhook.update({ where: { id: stored.id }, data: isSame ? fields : data });
  else {
    const start = { createdAt: now, feedCursor: (await feedBounds(tx)).last };
    await tx.webhook.create({ data: { ...data, ...start, id: randomUUID(), configured: true } });
  }
  return !isSame;
}

/** Makes the configured webhooks those of the file. */
export async function syncWebhooks(
  tx: Queryable,
  settings: Settings,
  webhooks: ResolvedWebhook[],
  now: Date,
): Promise<Synced> {
  await lock(tx, 'alerts');
  const rows = await tx.webhook.findMany({ where: { configured: true }, orderBy: { name: 'asc' } });
  // A file without webhooks needs no key.
  if (!webhooks.length) return { removedWebhooks: await remove(tx, rows), resealed: false };

  const vault = await vaultForSaving(tx, settings);
  const stored = await Promise.all(rows.map((row) => withSecrets(vault, row)));
  const pairs = pair(webhooks, stored);
  const kept = new Set(pairs.values());
  const removedWebhooks = await remove(
    tx,
    stored.filter((webhook) => !kept.has(webhook)),
  );
  let resealed = false;
  for (const webhook of webhooks)
    resealed = (await save(tx, vault, webhook, { stored: pairs.get(webhook), now })) || resealed;
  return { removedWebhooks, resealed };
}
