import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { reachDatabase } from '@/lib/platform/db/open';
import type { Settings } from '@/lib/platform/settings/settings';
import { lockedWebhooks } from '@/lib/store/locked-webhooks';
import { messageOf, oneLine } from '@/lib/util/words';

type KeyCheck = { lockedWebhooks: string[] } | { notChecked: string };

async function findLocked(settings: Settings): Promise<string[]> {
  const { databaseUrl, dataDir } = settings.storage;
  if (!databaseUrl && !existsSync(join(dataDir, 'postgres'))) return [];
  const { db, pool, close } = await reachDatabase(settings.storage);
  try {
    const tables = await pool.query(`SELECT WHERE to_regclass('"Webhook"') IS NOT NULL`);
    return tables.rowCount ? await lockedWebhooks(db, settings) : [];
  } finally {
    await close();
  }
}

/** Whether the secret key opens the stored webhooks. It makes no database, and migrates none. */
export function checkSecretKey(settings: Settings): Promise<KeyCheck> {
  return findLocked(settings).then(
    (locked) => ({ lockedWebhooks: locked }),
    (error: unknown) => ({ notChecked: oneLine(messageOf(error)) }),
  );
}
