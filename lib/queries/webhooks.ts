import * as z from 'zod';
import type { InputOf, OutputOf } from '@/lib/core/endpoint';
import { type Page, serial, text } from '@/lib/api/fields';
import type { Delivery, listDeliveries, listWebhooks, Webhook } from '@/lib/api/webhooks';
import { openVault } from '@/lib/platform/secrets/vault';
import type { QueryContext } from './context';
import { labelWarnings } from './label-warnings';
import { readCursor, toPage } from './paging';

function toDelivery<Row extends { state: string; tries: unknown }>({
  state,
  tries,
  ...row
}: Row): Omit<Row, 'state' | 'tries'> & Pick<Delivery, 'state' | 'tries'> {
  return {
    ...row,
    state: state as Delivery['state'],
    tries: (tries as { at: string; outcome: string }[]).map(({ at, outcome }) => ({
      at: new Date(at),
      outcome,
    })),
  };
}

export async function queryWebhooks(
  { db, settings }: QueryContext,
  { cursor, limit }: InputOf<typeof listWebhooks>,
): Promise<Page<Webhook>> {
  const after = readCursor(cursor, z.tuple([text, text]));
  const rows = await db.webhook.findMany({
    where: after && { OR: [{ name: { gt: after[0] } }, { name: after[0], id: { gt: after[1] } }] },
    omit: { sealed: true },
    orderBy: [{ name: 'asc' }, { id: 'asc' }],
    take: limit + 1,
  });
  const webhooks = await Promise.all(
    rows.map(async ({ keyId, ...row }) => ({
      ...row,
      locked: keyId !== openVault(settings, 'webhooks').keyId,
      warnings: await labelWarnings(db, row.label),
      lastDelivery: await db.delivery
        .findFirst({
          where: { webhookId: row.id },
          omit: { body: true },
          orderBy: { serial: 'desc' },
        })
        .then((last) => last && toDelivery(last)),
    })),
  );
  return toPage(webhooks as Webhook[], limit, ({ name, id }) => [name, id]);
}

export async function queryDeliveries(
  { db }: QueryContext,
  { id, cursor, limit }: InputOf<typeof listDeliveries>,
): Promise<OutputOf<typeof listDeliveries>> {
  const before = readCursor(cursor, serial);
  const rows = await db.delivery.findMany({
    where: { webhookId: id, serial: before ? { lt: BigInt(before) } : undefined },
    orderBy: { serial: 'desc' },
    take: limit + 1,
  });
  return toPage(rows.map(toDelivery), limit, (row) => String(row.serial));
}
