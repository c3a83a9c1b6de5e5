import { randomBytes } from 'node:crypto';
import type { InputOf, OutputOf } from '@/lib/core/endpoint';
import type { Nothing } from '@/lib/api/fields';
import { found } from '@/lib/api/problem';
import type { postToken, Token } from '@/lib/api/admin';
import type { Db } from '@/lib/platform/db/client';
import type { Token as TokenRow } from '@/lib/platform/db/generated/client';
import { type Acting, recordAction } from '@/lib/platform/db/admin-actions';
import { minute } from '@/lib/util/time';
import { UserError } from '@/lib/util/user-error';
import { type Remit, remitWords } from '@/lib/core/remit';
import { hashOf, newSecret } from './secret';

/** Lets secret scanners, and Plumbline itself, tell its tokens from others. */
export const tokenPrefix = 'plb_';

export function stateOf({ revokedAt, expiresAt }: Pick<TokenRow, 'revokedAt' | 'expiresAt'>): Token['state'] {
  if (revokedAt) return 'revoked';
  return expiresAt && expiresAt <= new Date() ? 'expired' : 'active';
}

export function remitOfToken({
  label,
  folder,
}: Partial<Pick<TokenRow, 'label' | 'folder'>>): Remit | undefined {
  return label || folder ? [{ label: label ?? undefined, folder: folder ?? undefined }] : undefined;
}

export async function createToken(
  { db, actor }: Acting,
  { role, name = role, expiresAt, label, folder }: InputOf<typeof postToken>,
): Promise<Omit<OutputOf<typeof postToken>, 'warnings'>> {
  const createdAt = new Date();
  if (expiresAt && expiresAt <= createdAt) throw new UserError('The expiry must lie in the future.');
  const remit = remitOfToken({ label, folder });
  if (remit && role === 'admin')
    throw new UserError('An admin cannot be limited to a label or folder. Use the maintainer role.');
  const [id, token] = [randomBytes(6).toString('hex'), tokenPrefix + newSecret()];
  await db.$transaction(async (tx) => {
    await tx.token.create({
      data: { id, hash: hashOf(token), name, role, label, folder, createdBy: actor, createdAt, expiresAt },
    });
    await recordAction(
      tx,
      actor,
      'token.created',
      `${name} (${id}), as ${role}${remit ? ` of ${remitWords(remit)}` : ''}`,
    );
  });
  return { id, token };
}

export function revokeToken({ db, actor }: Acting, { id }: { id: string }): Promise<Nothing> {
  return db.$transaction(async (tx) => {
    const { name } = found(await tx.token.findUnique({ where: { id } }), `token ${id}`);
    const { count } = await tx.token.updateMany({
      where: { id, revokedAt: null },
      data: { revokedAt: new Date() },
    });
    if (count) await recordAction(tx, actor, 'token.revoked', `${name} (${id})`);
    return {};
  });
}

/** The token, if it is still good, with its use noted. */
export async function presentToken(
  db: Db,
  where: { id: string } | { hash: string },
): Promise<TokenRow | undefined> {
  const token = await db.token.findUnique({ where });
  if (!token || stateOf(token) !== 'active') return undefined;
  if (Date.now() - (token.lastUsedAt?.getTime() ?? 0) > minute)
    await db.token.update({ where, data: { lastUsedAt: new Date() } });
  return token;
}
