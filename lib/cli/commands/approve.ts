import { approvalSchema } from '@/lib/api/plans';
import { postApproval } from '@/lib/api/reviews';
import { exitCodes } from '@/lib/cli/support/exit-codes';
import { expiryOf } from '@/lib/cli/support/expiry';
import { printJson } from '@/lib/cli/support/output';
import { askServer } from '@/lib/cli/support/server';
import { commandActor, loadSettings } from '@/lib/cli/support/startup';
import { withDatabase } from '@/lib/cli/support/with-database';
import type { InputOf } from '@/lib/core/endpoint';
import type { Approval } from '@/lib/core/review-life';
import { approveReview } from '@/lib/reviews/approve';
import { UserError } from '@/lib/util/user-error';

interface Options {
  reason: string;
  expires?: string;
  server?: string;
  token?: string;
  json?: boolean;
}

function approveHere(input: InputOf<typeof postApproval>): Promise<Approval> {
  const settings = loadSettings();
  return withDatabase(settings, (db) => approveReview({ db, settings, actor: commandActor }, input));
}

export async function run(id: string, { reason, expires, server, token, json }: Options): Promise<number> {
  const terms = { reason, expiresAt: expiryOf(expires)?.toISOString() };
  const { data: input, error } = postApproval.input.safeParse({ id, ...terms });
  if (error) throw new UserError(`The ${String(error.issues[0]?.path[0])} ${error.issues[0]?.message}.`);
  const path = postApproval.path.replace('{id}', encodeURIComponent(id));
  const approval = await (server === undefined
    ? approveHere(input)
    : askServer({ server, token }, path, terms, approvalSchema));
  if (json) printJson(approval);
  else console.log(`Approved until ${approval.expiresAt}. Run the pull request's check again.`);
  return exitCodes.quiet;
}
