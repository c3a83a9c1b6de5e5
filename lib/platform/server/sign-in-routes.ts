import type { IncomingMessage, ServerResponse } from 'node:http';
import { RateLimiterMemory } from 'rate-limiter-flexible';
import { HttpError } from '@/lib/api/problem';
import { createProvider, type Provider } from '@/lib/platform/auth/oidc';
import { requireStanding } from '@/lib/platform/auth/people';
import { hashOf } from '@/lib/platform/auth/secret';
import { endSession, sessionLifetime, startSession } from '@/lib/platform/auth/sessions';
import { presentToken } from '@/lib/platform/auth/tokens';
import { log } from '@/lib/log';
import { day, minute } from '@/lib/util/time';
import { megabyte } from '@/lib/util/read-limited';
import { UserError } from '@/lib/util/user-error';
import { messageOf } from '@/lib/util/words';
import { receive } from './body';
import { cookiesFor } from './cookies';
import type { Runtime } from './runtime';

/** Gives the address that the browser goes to next. */
type Handler = (
  request: IncomingMessage,
  response: ServerResponse,
  query: URLSearchParams,
) => Promise<string>;

const attempts = { points: 10, duration: 300 };

/** Only a path of this site, so that a link to the sign-in page cannot lead elsewhere. */
function ownPath(next: string | null): string {
  return next && /^\/(?![/\\]|auth\/)[!-~]*$/.test(next) ? next : '/';
}

/** Each trusted proxy adds to X-Forwarded-For the address that it was reached from. */
function addressOf({ headers, socket }: IncomingMessage, proxyHops: number): string {
  const forwarded = String(headers['x-forwarded-for'] ?? '').split(',');
  return (proxyHops && forwarded.at(-proxyHops)?.trim()) || (socket.remoteAddress ?? '');
}

/** The routes for signing in and out that this mode has, by method and path. */
export function createSignInRoutes({ db, settings }: Runtime): Map<string, Handler> {
  const { signIn, publicUrl } = settings;
  const cookies = cookiesFor(settings);
  const limiter = new RateLimiterMemory(attempts);

  /** An attempt is counted before it is tried, so that many at once cannot slip through, and given back if it succeeds. */
  function limited(handler: Handler): Handler {
    return async (request, response, query) => {
      const address = addressOf(request, signIn.proxyHops);
      await limiter.consume(address).catch(() => {
        response.setHeader('retry-after', attempts.duration);
        throw new HttpError(429, 'Too many failed sign-ins. Try again in five minutes.');
      });
      const next = await handler(request, response, query);
      await limiter.reward(address);
      return next;
    };
  }

  const withToken: Handler = async (request, response, query) => {
    const form = new URLSearchParams(String(await receive(request, megabyte)));
    const token = await presentToken(db, { hash: hashOf(form.get('token')?.trim() ?? '') });
    if (!token) throw new HttpError(401, 'That token is wrong, expired or revoked.');
    cookies.set(response, 'session', await startSession(db, { tokenId: token.id }), sessionLifetime);
    return ownPath(query.get('next'));
  };

  /** The provider's own session would otherwise bring the same account straight back. */
  const offerOtherAccounts = (response: ServerResponse): void =>
    cookies.set(response, 'switch-account', '1', 30 * day);

  const signOut: Handler = async (request, response) => {
    await endSession(db, cookies.get(request, 'session') ?? '');
    cookies.set(response, 'session', '', 0);
    if (signIn.mode === 'oidc') offerOtherAccounts(response);
    return '/';
  };

  if (signIn.mode === 'token')
    return new Map([
      ['POST /auth/token', limited(withToken)],
      ['POST /auth/sign-out', signOut],
    ]);
  if (signIn.mode !== 'oidc') return new Map();

  const provider = createProvider(signIn, `${publicUrl}/auth/callback`);
  const failed =
    (status: number) =>
    (error: unknown): never => {
      log.warn(`A sign-in failed: ${messageOf(error)}`);
      throw new HttpError(
        status,
        error instanceof UserError
          ? error.message
          : "Signing in with the provider failed. The server's log has the cause.",
      );
    };

  const start: Handler = async (request, response, query) => {
    const switching = Boolean(cookies.get(request, 'switch-account'));
    const { url, attempt } = await provider.begin(switching).catch(failed(502));
    cookies.set(
      response,
      'attempt',
      String(new URLSearchParams({ ...attempt, next: ownPath(query.get('next')) })),
      10 * minute,
    );
    return url;
  };

  const admit: Provider['finish'] = async (query, attempt) => {
    const person = await provider.finish(query, attempt).catch(failed(401));
    await requireStanding(db, signIn, person);
    return person;
  };

  const callback: Handler = async (request, response, query) => {
    const {
      verifier,
      state,
      nonce,
      next = '/',
    } = Object.fromEntries(new URLSearchParams(cookies.get(request, 'attempt')));
    if (!verifier || !state || !nonce)
      throw new HttpError(401, `This sign-in took too long, or did not begin at ${publicUrl}. Try again.`);
    cookies.set(response, 'attempt', '', 0);
    const person = await admit(query, { verifier, state, nonce }).catch((error: unknown) => {
      offerOtherAccounts(response);
      throw error;
    });
    cookies.set(response, 'session', await startSession(db, person), sessionLifetime);
    cookies.set(response, 'switch-account', '', 0);
    return ownPath(next);
  };

  return new Map([
    ['GET /auth/start', start],
    ['GET /auth/callback', limited(callback)],
    ['POST /auth/sign-out', signOut],
  ]);
}
