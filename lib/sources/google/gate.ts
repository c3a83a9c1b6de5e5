import { setTimeout as sleep } from 'node:timers/promises';
import { type gaxios, OAuth2Client } from 'google-auth-library';
import type { Failure } from '@/lib/core/reads';
import { isRecord } from '@/lib/util/is-record';
import { parseRetryAfter } from '@/lib/util/retry-after';
import { storableJson } from '@/lib/util/storable-json';
import { classify, failureWith, GoogleError } from './errors';
import type { Limiter } from './limiter';
import { retryDelay } from './retry';
import type { HttpRequest, Transport } from './transport';

export interface Identity {
  /** Rejects with a GoogleError. */
  authorization(): Promise<string>;
  quotaProject?: string;
  principal?: string;
}

interface GateOptions {
  identity: () => Promise<Identity>;
  limiterOf: (url: string) => Limiter;
  /** Told how each attempt ended: `ok`, or its cause. */
  onCall?: (outcome: string) => void;
  transport: Transport;
  /** Ends every wait when the process is stopping. */
  signal: AbortSignal;
}

function parseObject(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** How Google says that a project is no Shared VPC host, which must not count as an error. */
function meansNoHost({ url }: gaxios.GaxiosOptions, { status }: GoogleError): boolean {
  return status === 400 && String(url).includes('/getXpnResources');
}

function toHttp(
  request: gaxios.GaxiosOptions,
  authorization: string,
  { quotaProject }: Identity,
): HttpRequest {
  const { url, params, paramsSerializer, method = 'GET', data } = request;
  // The @googleapis clients give an object as `data`, and the @google-cloud ones its text as `body`.
  const body = data ? JSON.stringify(data) : (request.body as string | undefined);
  const given = request.headers instanceof Headers ? request.headers : new Headers(request.headers);
  const headers: Record<string, string> = {
    'accept-encoding': 'gzip',
    ...Object.fromEntries(given),
    authorization,
  };
  if (quotaProject) headers['x-goog-user-project'] = quotaProject;
  if (body) headers['content-type'] = 'application/json';
  const query = paramsSerializer?.(params as Record<string, string>);
  return {
    url: query ? `${url}?${query}` : String(url),
    method,
    headers,
    body,
  };
}

function withIdentity(failure: Failure, { quotaProject, principal }: Identity): Failure {
  if (failure.cause === 'billing-disabled' && failure.consumer && failure.consumer === quotaProject) {
    return { ...failure, cause: 'quota-project', principal };
  }
  return {
    ...failure,
    principal,
    consumer: failure.consumer ?? (failure.reason === 'USER_PROJECT_DENIED' ? quotaProject : undefined),
  };
}

/**
 * Google's clients take this as their auth client, so no request of theirs can go round it.
 * It gives each one credentials, the quota project, a turn at the limiter, a deadline and retries.
 */
export class Gate extends OAuth2Client {
  constructor(private readonly gate: GateOptions) {
    // Callers that check for a token before they send get this one; `request` puts in the real one.
    super({ credentials: { access_token: 'unused' } });
  }

  override async request<Body>(request: gaxios.GaxiosOptions): Promise<gaxios.GaxiosResponse<Body>> {
    const { limiterOf, signal, onCall } = this.gate;
    const limiter = limiterOf(String(request.url));
    for (let attempt = 1; ; attempt++) {
      const identity = await this.gate.identity();
      const turn = await limiter.reserve(performance.now());
      if (turn) await sleep(turn, undefined, { signal });
      const authorization = await identity.authorization();
      try {
        const response = await this.send<Body>(request, authorization, identity);
        onCall?.('ok');
        return response;
      } catch (error) {
        if (!(error instanceof GoogleError)) throw error;
        onCall?.(meansNoHost(request, error) ? 'ok' : error.failure.cause);
        if (error.failure.cause === 'rate-limited') await limiter.slowDown(performance.now());
        const delay = retryDelay(error, attempt);
        if (delay === undefined) throw error;
        await sleep(delay, undefined, { signal });
      }
    }
  }

  private async send<Body>(
    request: gaxios.GaxiosOptions,
    authorization: string,
    identity: Identity,
  ): Promise<gaxios.GaxiosResponse<Body>> {
    const {
      status,
      headers,
      text: received,
    } = await this.gate.transport(toHttp(request, authorization, identity));
    const text = storableJson(received);
    const body = parseObject(text);
    if (status >= 300) {
      const failure = withIdentity(classify(status, body), identity);
      throw new GoogleError(failure, status, parseRetryAfter(headers['retry-after']?.toString()));
    }
    if (!body || 'error' in body)
      throw new GoogleError(failureWith('bad-response', 'The reply was not the JSON that was asked for'));
    // Monitoring's client drops this field, and a missing series would read as zero hits.
    if ('unreachable' in body && Array.isArray(body.unreachable) && body.unreachable.length) {
      throw new GoogleError(failureWith('partial', `Google could not reach ${body.unreachable.join(', ')}`));
    }
    // Monitoring's client reads the bytes, and the others take `data`. None looks at more than this.
    const arrayBuffer = (): Promise<ArrayBuffer> => Promise.resolve(new TextEncoder().encode(text).buffer);
    return { ok: true, status, data: body, headers, arrayBuffer } as unknown as gaxios.GaxiosResponse<Body>;
  }
}
