import { listTokens, postToken } from '@/lib/api/endpoints';
import { createToken } from '@/lib/platform/auth/tokens';
import { queryTokens } from '@/lib/queries/admin';
import { remitWarnings } from '@/lib/queries/label-warnings';
import { route } from '@/lib/platform/server/route';

export const GET = route(listTokens, queryTokens);
export const POST = route(postToken, async (context, input) => ({
  ...(await createToken(context, input)),
  warnings: await remitWarnings(context.db, input),
}));
