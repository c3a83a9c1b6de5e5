import * as z from 'zod';
import { noSuchReview, problemSchema } from '@/lib/api/problem';
import { readEnvironment } from '@/lib/platform/settings/environment';
import { UserError } from '@/lib/util/user-error';
import { oneLine } from '@/lib/util/words';
import { version } from '@/lib/version';
import { type Answer, post } from './post';

function addressOf(server: string, path: string): URL {
  const base = z.url({ protocol: /^https?$/ }).safeParse(server).data;
  const url = base && new URL(`api/v1${path}`, base.replace(/\/*$/, '/'));
  if (!url || url.username || url.password)
    throw new UserError('--server takes the address of a Plumbline, such as https://plumbline.example.com.');
  return url;
}

function refusal({ status, headers, body }: Answer): string {
  if (headers['x-goog-iap-generated-response'])
    return 'is behind Identity-Aware Proxy, which refuses the request. Set PLUMBLINE_IAP_TOKEN to an ID token that it allows.';
  if (status === 401)
    return 'wants a valid token. Make one with plumbline token create --role ci, and set PLUMBLINE_TOKEN.';
  if (headers.location)
    return 'answers with a redirect. Give --server the final address, or let tokens past the proxy before it.';
  const { type, detail } = problemSchema.partial().safeParse(body).data ?? {};
  if (status === 404 && type !== noSuchReview)
    return 'does not know this request. Check the address, and that the server is no older than this command.';
  return `answers ${status}. ${oneLine(detail ?? 'Check the address, and any proxy before the server.')}`.trim();
}

function bearer(header: string, what: string, token = ''): Record<string, string> {
  if (/[^!-~]/.test(token.trim()))
    throw new UserError(`The ${what} holds characters that no token has. Copy it again.`);
  return token.trim() ? { [header]: `Bearer ${token.trim()}` } : {};
}

/** Posts JSON to a running Plumbline. The token is the flag's, or else PLUMBLINE_TOKEN. */
export async function askServer<Reply>(
  { server, token, retryFor = 0 }: { server: string; token?: string; retryFor?: number },
  path: string,
  request: object,
  schema: z.ZodType<Reply>,
): Promise<Reply> {
  const url = addressOf(server, path);
  const { PLUMBLINE_TOKEN, PLUMBLINE_IAP_TOKEN } = readEnvironment();
  const headers = {
    'content-type': 'application/json',
    'user-agent': `plumbline/${version}`,
    ...bearer('authorization', 'token', token ?? PLUMBLINE_TOKEN),
    // IAP takes this header for itself, and passes the other on.
    ...bearer('proxy-authorization', 'IAP token', PLUMBLINE_IAP_TOKEN),
  };
  const answer = await post(url, headers, JSON.stringify(request), retryFor);
  if (answer.status >= 300) throw new UserError(`${url.origin} ${refusal(answer)}`);
  const { data } = schema.safeParse(answer.body);
  if (!data) throw new UserError(`${url.origin} does not answer as Plumbline does. Check the address.`);
  return data;
}
