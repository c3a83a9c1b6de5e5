import { once } from 'node:events';
import { type IncomingHttpHeaders, type IncomingMessage, request as overHttp } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '@/lib/util/user-error';
import { messageOf } from '@/lib/util/words';

export interface Answer {
  status: number;
  headers: IncomingHttpHeaders;
  /** Undefined where it is not JSON. */
  body: unknown;
}

const patience = 300_000;

/** Not with fetch, whose parser takes longer to compile than a review takes. */
async function postOnce(url: URL, headers: Record<string, string>, body: string): Promise<Answer> {
  const request = url.protocol === 'https:' ? (await import('node:https')).request : overHttp;
  const sent = request(url, { method: 'POST', headers, agent: false, signal: AbortSignal.timeout(patience) });
  // A server that has refused a request may hang up before it has all of it.
  sent.on('error', () => undefined).end(body);
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  const parsed = await json(response).catch((error: unknown) =>
    error instanceof SyntaxError ? undefined : Promise.reject(error),
  );
  return { status: response.statusCode ?? 0, headers: response.headers, body: parsed };
}

/** What a restart looks like, directly or through a proxy. A wrong name or certificate will not mend itself. */
function mayPass(outcome: Answer | NodeJS.ErrnoException): boolean {
  return outcome instanceof Error
    ? ['ECONNREFUSED', 'ECONNRESET', 'EPIPE', 'EAI_AGAIN'].includes(outcome.code ?? '')
    : [429, 502, 503, 504].includes(outcome.status);
}

/** Tries again for `retryFor` seconds while the server restarts. It follows no redirect. */
export async function post(
  url: URL,
  headers: Record<string, string>,
  body: string,
  retryFor: number,
): Promise<Answer> {
  const deadline = Date.now() + retryFor * 1000;
  for (let tries = 0; ; tries++) {
    const outcome = await postOnce(url, headers, body).catch((error: Error) => error);
    if (!mayPass(outcome) || Date.now() >= deadline) {
      if (!(outcome instanceof Error)) return outcome;
      throw new UserError(
        `${url.origin} cannot be reached: ${messageOf(outcome.cause ?? outcome)}. Check the address, and that the server is running.`,
      );
    }
    if (!tries) console.error(`${url.origin} is not ready. Trying again for ${retryFor} s.`);
    await sleep(1000);
  }
}
