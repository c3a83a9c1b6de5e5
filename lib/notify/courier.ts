import { Webhook as Signer } from 'standardwebhooks';
import { log } from '@/lib/log';
import { type Db, lock } from '@/lib/platform/db/client';
import { type Delivery, Prisma } from '@/lib/platform/db/generated/client';
import type { Vault } from '@/lib/platform/secrets/vault';
import type { Settings } from '@/lib/platform/settings/settings';
import { messageOf } from '@/lib/util/words';
import { recordAnswer } from './answers';
import { takeBacklog } from './backlog';
import type { Resolver } from './destination';
import type { Format, Request, WebhookSecrets } from './format';
import { formatOf } from './formats';
import { inTurn } from './pace';
import { post } from './post';
import { queueDrafts } from './queue-message';
import { webhookVault } from './secret-key';

const defaultTimeout = 15_000;
/** A delivery whose worker died is due again after this. */
const lease = 25_000;

type Claimed = Pick<Delivery, 'id' | 'webhookId' | 'body' | 'attempts' | 'replayedAfter'> & {
  sealed: string;
};

interface Courier {
  /** Starts sending to each webhook that has something due, and waits for none of them. */
  dispatch(): Promise<void>;
  idle(): Promise<unknown>;
}

function signedRequest({ id, webhookId, body }: Claimed, format: Format, secrets: WebhookSecrets): Request {
  const { url, secret, retired, token = '', headers = {} } = secrets;
  const stored = { url: new URL(url), body, headers };
  const request = format.authorize?.(stored, token, webhookId) ?? stored;
  const now = new Date();
  const keys = retired && retired.until > now.getTime() ? [secret, retired.secret] : [secret];
  const signature = {
    'webhook-id': id,
    'webhook-timestamp': String(Math.floor(now.getTime() / 1000)),
    'webhook-signature': keys.map((key) => new Signer(key).sign(id, now, request.body)).join(' '),
  };
  return { ...request, headers: { ...request.headers, ...signature } };
}

async function claim(
  db: Db,
  webhookId: string,
  keyId: string,
  { inOrder }: Format,
): Promise<Claimed | undefined> {
  const now = new Date();
  const own = Prisma.sql`FROM "Delivery" WHERE "webhookId" = ${webhookId}`;
  const next = inOrder
    ? Prisma.sql`SELECT min(serial + 0) ${own} AND "nextAt" IS NOT NULL`
    : Prisma.sql`SELECT serial ${own} AND "nextAt" <= ${now} ORDER BY serial + 0 LIMIT 1 FOR UPDATE SKIP LOCKED`;
  const [claimed] = await db.$queryRaw<Claimed[]>`
    UPDATE "Delivery" d SET attempts = attempts + 1, "triedAt" = ${now}, "nextAt" = ${new Date(now.getTime() + lease)} FROM "Webhook" w
    WHERE w.id = ${webhookId} AND enabled AND "keyId" = ${keyId} AND serial = (${next}) AND "nextAt" <= ${now}
    RETURNING d.id, "webhookId", body, attempts, "replayedAfter", sealed`;
  return claimed;
}

/** Writes a webhook's next messages, from its backlog or the feed. False if there was nothing to write them from. */
function writeMore(db: Db, webhookId: string, publicUrl: string): Promise<boolean> {
  return db.$transaction(async (tx) => {
    await lock(tx, `webhook ${webhookId}`);
    const webhook = await tx.webhook.findUnique({ where: { id: webhookId, enabled: true } });
    if (!webhook) return false;
    const { inOrder, follow = takeBacklog } = formatOf(webhook);
    if (inOrder && (await tx.delivery.count({ where: { webhookId, nextAt: { not: null } } }))) return false;
    const drafts = await follow(tx, webhook, publicUrl);
    if (drafts) await queueDrafts(tx, webhook, drafts);
    return Boolean(drafts);
  });
}

/** Each webhook has a lane of its own, so that a dead one delays no other. */
export function createCourier(
  db: Db,
  settings: Settings,
  signal: AbortSignal,
  { resolve, timeout = defaultTimeout }: { resolve?: Resolver; timeout?: number } = {},
): Courier {
  const lanes = new Map<string, Promise<unknown>>();

  /** False if nothing was due. */
  async function sendNext(webhookId: string, format: Format, vault: Vault): Promise<boolean> {
    const delivery = await claim(db, webhookId, vault.keyId, format);
    if (!delivery) return false;
    const { url, body, headers } = signedRequest(
      delivery,
      format,
      await vault.open<WebhookSecrets>(delivery.sealed),
    );
    const deadline = AbortSignal.timeout(timeout);
    const answer = await post(
      url,
      body,
      headers,
      { ...settings.alerts, resolve },
      AbortSignal.any([signal, deadline]),
    ).catch((error: unknown) =>
      deadline.aborted ? `No answer within ${timeout / 1000} s` : messageOf(error),
    );
    await recordAnswer(db, delivery, format, answer);
    return true;
  }

  async function drain(webhookId: string): Promise<void> {
    const vault = webhookVault(settings);
    const webhook = await db.webhook.findUnique({ where: { id: webhookId, keyId: vault.keyId } });
    if (!webhook) return;
    const format = formatOf(webhook);
    const channel = format.channel?.(await vault.open<WebhookSecrets>(webhook.sealed));
    const send = async (): Promise<boolean> => !signal.aborted && sendNext(webhookId, format, vault);
    for (let busy = true; busy && !signal.aborted;) {
      const sent = await (channel ? inTurn(db, channel, { lease, signal }, send) : send());
      busy = sent || (await writeMore(db, webhookId, settings.publicUrl));
    }
  }

  return {
    async dispatch() {
      const now = new Date();
      const due = await db.$queryRaw<{ id: string }[]>`
        SELECT id FROM "Webhook", "Feed" WHERE enabled AND ((format = 'splunk' AND "feedCursor" < "lastId") OR id IN (
          SELECT "webhookId" FROM "Delivery" WHERE "nextAt" <= ${now} UNION SELECT "webhookId" FROM "Backlog" WHERE "nextAt" <= ${now}))`;
      for (const { id } of due.filter((webhook) => !lanes.has(webhook.id))) {
        const lane = drain(id).catch((error: unknown) => log.warn({ webhook: id }, messageOf(error)));
        lanes.set(
          id,
          lane.finally(() => lanes.delete(id)),
        );
      }
    },
    idle: () => Promise.all(lanes.values()),
  };
}
