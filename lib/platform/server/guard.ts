import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Caller } from '@/lib/api/admin';
import { allEndpoints } from '@/lib/api/openapi';
import { refusalOf } from '@/lib/api/permits';
import { HttpError } from '@/lib/api/problem';
import { clientPath } from '@/lib/package-root';
import { isLoopbackHost } from '@/lib/platform/settings/loopback';
import type { Settings } from '@/lib/platform/settings/settings';
import { attachCaller } from './caller';
import { createIdentifier } from './identify';
import { problemBody, problemOf, problemType } from './problem-response';
import type { Runtime } from './runtime';
import { signInPage } from './sign-in-page';
import { createSignInRoutes } from './sign-in-routes';

const openPaths = ['/api/healthz', '/api/v1/openapi.json', clientPath];
const proxyHeaders =
  /^(forwarded|via|x-forwarded-.*|x-real-ip|x-goog-iap-.*|(cf-connecting|true-client)-ip)$/;

function isWrite({ method }: IncomingMessage): boolean {
  return method !== 'GET' && method !== 'HEAD';
}

/**
 * A page on another site must not be able to write, which shows in Origin. With no sign-in,
 * it could also read through DNS rebinding, which shows in Host.
 */
function refuseForeign(request: IncomingMessage, { signIn, publicUrl }: Settings): void {
  const { host = '', origin } = request.headers;
  const isLocal = signIn.mode === 'local';
  if (isLocal && !isLoopbackHost(host.toLowerCase().replace(/:\d+$/, '')))
    throw new HttpError(403, 'In local mode, the Host must be localhost or a loopback address.');
  const own = isLocal ? [`http://${host}`] : [`http://${host}`, `https://${host}`, publicUrl];
  if (origin && isWrite(request) && !own.includes(origin))
    throw new HttpError(403, 'Writes must come from the dashboard itself.');
}

/** A proxy on this machine would hand the admin role to all who reach it, and may well rewrite Host. */
function refuseForwarded({ headers }: IncomingMessage): void {
  const header = Object.keys(headers).find((name) => proxyHeaders.test(name));
  if (header)
    throw new HttpError(
      403,
      `This request came through a proxy (it has ${header}), and local mode has no sign-in. Set PLUMBLINE_AUTH to token, oidc or iap.`,
    );
}

/** A write that is no endpoint needs an admin. */
function refuseWrite(caller: Caller, method: string | undefined, path: string): void {
  const [, endpoint] =
    allEndpoints().find(
      ([, each]) =>
        each.method === method && new RegExp(`^/api/v1${each.path.replace(/\{\w+\}/g, '[^/]+')}$`).test(path),
    ) ?? [];
  const reason = refusalOf(caller, endpoint ?? { method: 'POST', path: '' });
  if (reason) throw new HttpError(403, reason);
}

function refuseUndecodable(path: string): void {
  try {
    decodeURIComponent(path);
  } catch {
    throw new HttpError(400, 'The path is not percent-encoded UTF-8.');
  }
}

/** A person who follows a link, which may be to a report or a download under /api. */
function wantsPage(request: IncomingMessage, path: string, status: number): boolean {
  if (!request.headers.accept?.includes('text/html')) return false;
  return !path.startsWith('/api/') || (status === 401 && !isWrite(request) && !request.headers.authorization);
}

/**
 * Stands before every route, page and file, so that a new one is closed without anyone's thinking of it.
 * Says whether the request may go on; if not, it has been answered.
 */
export function createGuard(
  runtime: Runtime,
): (request: IncomingMessage, response: ServerResponse) => Promise<boolean> {
  const { settings } = runtime;
  const { mode } = settings.signIn;
  const identify = createIdentifier(runtime);
  const signInRoutes = createSignInRoutes(runtime);

  async function admit(
    request: IncomingMessage,
    response: ServerResponse,
    path: string,
    query: URLSearchParams,
  ): Promise<boolean> {
    refuseForeign(request, settings);
    if (mode === 'local') refuseForwarded(request);
    refuseUndecodable(path);
    attachCaller(request, undefined);
    if (openPaths.includes(path) && !isWrite(request)) return true;
    const handler = signInRoutes.get(`${request.method} ${path}`);
    if (handler) {
      const location = await handler(request, response, query);
      response.writeHead(303, { location }).end();
      return false;
    }

    const caller = await identify(request);
    if (!caller) throw new HttpError(401, 'Sign in, or send a valid token as Authorization: Bearer.');
    if (isWrite(request) && caller.role !== 'admin') refuseWrite(caller, request.method, path);
    attachCaller(request, caller);
    return true;
  }

  return async (request, response) => {
    const { url = '/' } = request;
    const [path = ''] = url.split('?');
    const query = new URLSearchParams(url.slice(path.length));
    try {
      return await admit(request, response, path, query);
    } catch (error) {
      const { status, message } = problemOf(error, path);
      if (status === 401) response.setHeader('www-authenticate', 'Bearer');
      const isPage = mode !== 'local' && wantsPage(request, path, status);
      const isRetry = path.startsWith('/auth/');
      const page = signInPage(
        mode,
        isRetry ? (query.get('next') ?? '/') : url,
        isRetry || status !== 401 ? message : undefined,
      );
      if (isPage) response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(page);
      else response.writeHead(status, problemType).end(problemBody(status, message));
      return false;
    }
  };
}
