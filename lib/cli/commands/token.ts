import { postToken, type Role } from '@/lib/api/admin';
import { expiryOf } from '@/lib/cli/support/expiry';
import { createToken, remitOfToken, revokeToken } from '@/lib/platform/auth/tokens';
import { exitCodes } from '@/lib/cli/support/exit-codes';
import { printJson } from '@/lib/cli/support/output';
import { commandActor, loadSettings } from '@/lib/cli/support/startup';
import { withDatabase } from '@/lib/cli/support/with-database';
import type { Acting } from '@/lib/platform/db/admin-actions';
import type { QueryContext } from '@/lib/queries/context';
import { remitWarnings } from '@/lib/queries/label-warnings';
import { readAllPages } from '@/lib/queries/paging';
import { queryTokens } from '@/lib/queries/admin';
import { UserError } from '@/lib/util/user-error';
import { oneLine } from '@/lib/util/words';
import { remitWords } from '@/lib/core/remit';

function withContext(act: (context: Acting & QueryContext) => Promise<unknown>): Promise<number> {
  const settings = loadSettings();
  return withDatabase(settings, async (db) => {
    await act({ settings, actor: commandActor, db });
    return exitCodes.quiet;
  });
}

export function create({
  expires,
  ...fields
}: {
  role: Role;
  name?: string;
  label?: string;
  folder?: string;
  expires?: string;
}): Promise<number> {
  const expiresAt = expiryOf(expires);
  const { data, error } = postToken.input.safeParse(fields);
  const [fault] = error?.issues ?? [];
  if (fault?.path[0] === 'name') throw new UserError('--name takes 1 to 100 characters.');
  if (!data) throw new UserError(`--${String(fault?.path[0])} ${fault?.message}.`);
  return withContext(async (context) => {
    console.log((await createToken(context, { ...data, expiresAt })).token);
    for (const warning of await remitWarnings(context.db, data)) console.error(`Warning: ${warning}`);
  });
}

export function list({ json }: { json?: boolean }): Promise<number> {
  return withContext(async (context) => {
    const items = await readAllPages((page) => queryTokens(context, page));
    if (json) return printJson({ items, nextCursor: null });
    const width = Math.max(6, ...items.map(({ role }) => role.length));
    for (const { id, role, state, name, ...limits } of items) {
      const remit = remitOfToken(limits);
      const about = remit ? `${name} (${remitWords(remit)})` : name;
      console.log(`${id}  ${role.padEnd(width)}  ${state.padEnd(7)}  ${oneLine(about)}`);
    }
    if (!items.length) console.log('There are no tokens.');
  });
}

export function revoke(id: string): Promise<number> {
  return withContext((context) => revokeToken(context, { id }));
}
