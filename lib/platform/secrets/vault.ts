import { createHmac, hkdfSync, randomBytes, randomUUID } from 'node:crypto';
import { existsSync, linkSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { EncryptJWT, jwtDecrypt } from 'jose';
import type { Settings } from '@/lib/platform/settings/settings';
import { UserError } from '@/lib/util/user-error';
import { messageOf } from '@/lib/util/words';

/** Encrypts values for one purpose, so that what was sealed for one cannot be opened as another. */
export interface Vault {
  /** Tells keys apart, and gives nothing of them away. */
  keyId: string;
  /** One against which no guess can be checked without the key. */
  digest(text: string): string;
  seal(value: object, expiresAt?: Date): Promise<string>;
  open<Value>(sealed: string): Promise<Value>;
}

function keyFromFile(dataDir: string): string {
  const file = join(dataDir, 'secret.key');
  if (!existsSync(file)) {
    // Linking fails if the name is taken, so processes that start together agree on one key.
    const draft = `${file}.${randomUUID()}`;
    try {
      mkdirSync(dataDir, { recursive: true });
      writeFileSync(draft, randomBytes(32).toString('hex'), { mode: 0o600 });
      linkSync(draft, file);
    } catch (error) {
      if (!existsSync(file))
        throw new UserError(
          `Set PLUMBLINE_SECRET_KEY, since no key can be kept in the data folder: ${messageOf(error)}`,
        );
    } finally {
      if (existsSync(draft)) rmSync(draft);
    }
  }
  return readFileSync(file, 'utf8').trim();
}

export function openVault({ secretKey, storage }: Settings, purpose: string): Vault {
  const master = secretKey ?? keyFromFile(storage.dataDir);
  const derive = (use: string): Buffer => Buffer.from(hkdfSync('sha256', master, 'plumbline', use, 32));
  const key = derive(purpose);
  return {
    keyId: derive('key-id').toString('hex', 0, 8),
    digest: (text) =>
      createHmac('sha256', derive(`${purpose} digests`))
        .update(text)
        .digest('hex'),
    seal(value, expiresAt) {
      const token = new EncryptJWT({ value }).setProtectedHeader({ alg: 'dir', enc: 'A256GCM' });
      return (expiresAt ? token.setExpirationTime(expiresAt) : token).encrypt(key);
    },
    open: async <Value>(sealed: string) => (await jwtDecrypt<{ value: Value }>(sealed, key)).payload.value,
  };
}
