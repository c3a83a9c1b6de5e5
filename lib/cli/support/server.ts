import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { noSuchReview, problemSchema } from '@/lib/api/problem';
import { readEnvironment } from '@/lib/platform/settings/environment';
import { UserError } from '@/lib/util/user-error';
import { messageOf, oneLine } from '@/lib/util/words';

const patience = 300_000;

function addressOf(server: string, path: string): URL {
  const base = z.url({ protocol: /^https?$/ }).safeParse(server).data;
  const url = base && new URL(`api/v1${path}`, base.replace(/\/*$/, '/'));
  if (!url || url.username || url.password)
    throw new UserError('--server takes the address of a Plumbline, such as https://plumbline.example.com.');
  return url;
}

function refusal({ status, headers }: Response, body: unknown): string {
  if (headers.has('x-goog-iap-generated-response'))
    return 'is behind Identity-Aware Proxy, which refuses the request. Set PLUMBLINE_IAP_TOKEN to an ID token that it allows.';
  if (status === 401)
    return 'wants a valid token. Make one with plumbline token create --role ci, and set PLUMBLINE_TOKEN.';
  if (headers.has('location'))
    return 'answers with a redirect. Give --server the final address, or let tokens past the proxy before it.';
  const { type, detail } = problemSchema.partial().safeParse(body).data ?? {};
  if (status === 404 && type !== noSuchReview)
    return 'does not know this request. Check the address, and that the server is no older than this command.';
  return `answers ${status}. ${oneLine(detail ?? 'Check the address, and any proxy before the server.')}`.trim();
}

function bearer(header: string, what: string, token = ''): Record<string, string> {
  // Fetch would quote a header that it refuses.
  if (/[^!-~]/.test(token.trim()))
    throw new UserError(`The ${what} holds characters that no token has. Copy it again.`);
  return token.trim() ? { [header]: `Bearer ${token.trim()}` } : {};
}

/** What a restart looks like, directly or through a proxy. A wrong name or certificate will not mend itself. */
function mayPass(outcome: Response | Error): boolean {
  if (outcome instanceof Response) return [429, 502, 503, 504].includes(outcome.status);
  const { code = '' } = (outcome.cause ?? {}) as NodeJS.ErrnoException;
  return ['ECONNREFUSED', 'ECONNRESET', 'EPIPE', 'EAI_AGAIN', 'UND_ERR_SOCKET'].includes(code);
}

async function send(url: URL, request: RequestInit, retryFor: number): Promise<Response> {
  const deadline = Date.now() + retryFor * 1000;
  for (let tries = 0; ; tries++) {
    const outcome = await fetch(url, { ...request, signal: AbortSignal.timeout(patience) }).catch(
      (error: Error) => error,
    );
    if (!mayPass(outcome) || Date.now() >= deadline) {
      if (outcome instanceof Response) return outcome;
      throw new UserError(
        `${url.origin} cannot be reached: ${messageOf(outcome.cause ?? outcome)}. Check the address, and that the server is running.`,
      );
    }
    if (outcome instanceof Response) await outcome.body?.cancel();
    if (!tries) console.error(`${url.origin} is not ready. Trying again for ${retryFor} s.`);
    await sleep(1000);
  }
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
    ...bearer('authorization', 'token', token ?? PLUMBLINE_TOKEN),
    // IAP takes this header for itself, and passes the other on.
    ...bearer('proxy-authorization', 'IAP token', PLUMBLINE_IAP_TOKEN),
  };
  const response = await send(
    url,
    { method: 'POST', headers, body: JSON.stringify(request), redirect: 'manual' },
    retryFor,
  );
  const body: unknown = await response.json().catch(() => undefined);
  if (!response.ok) throw new UserError(`${url.origin} ${refusal(response, body)}`);
  const { data } = schema.safeParse(body);
  if (!data) throw new UserError(`${url.origin} does not answer as Plumbline does. Check the address.`);
  return data;
}
