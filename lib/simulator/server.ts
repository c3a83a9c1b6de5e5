import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cloud } from './model/cloud';
import { errors } from './model/errors';
import { applyFaults, type Outcome } from './model/faults';
import { createQuotaMeter } from './model/quota-meter';
import type { Route } from './model/reply';
import type { Call, Reply } from './model/call';
import { assetsRoute } from './routes/assets';
import { computeRoutes } from './routes/compute';
import { logRoutingRoutes } from './routes/log-routing';
import { resourcePolicyRoutes, roleRoutes } from './routes/iam';
import { entriesRoute } from './routes/logging';
import { timeSeriesRoute } from './routes/monitoring';
import { networkRoutes } from './routes/networks';
import { orgPoliciesRoute } from './routes/org-policies';
import { resourceManagerRoutes } from './routes/resource-manager';
import { serviceRoutes } from './routes/services';

export const routes: Route[] = [
  ...resourceManagerRoutes,
  ...serviceRoutes,
  ...computeRoutes,
  ...networkRoutes,
  timeSeriesRoute,
  entriesRoute,
  ...logRoutingRoutes,
  assetsRoute,
  orgPoliciesRoute,
  ...roleRoutes,
  ...resourcePolicyRoutes,
];

interface Exchange extends Call {
  route?: string;
  outcome: Outcome;
  /** Resolves when the reply has gone or the caller has hung up. */
  closed: Promise<unknown>;
}

interface Simulator {
  url: string;
  close(): Promise<void>;
}

async function readCall(request: IncomingMessage): Promise<Call> {
  const url = new URL(request.url ?? '', 'http://simulator');
  const body = await text(request);
  const isJson = body && request.headers['content-type']?.includes('json');
  return {
    method: request.method ?? '',
    path: decodeURIComponent(url.pathname),
    query: url.searchParams,
    headers: request.headers,
    body: isJson ? (JSON.parse(body) as Call['body']) : {},
  };
}

function answer(cloud: Cloud, call: Call, route: Route | undefined): Reply {
  if (!route) return errors.notFound();
  if (!call.headers.authorization) return errors.unauthenticated();
  return route.answer(cloud, call, ...(route.path.exec(call.path)?.slice(1) ?? []));
}

function send(response: ServerResponse, outcome: Outcome): void {
  const json = { 'content-type': 'application/json; charset=UTF-8' };
  if (outcome === 'hang') return;
  if (outcome === 'cut')
    response
      .writeHead(200, { ...json, 'content-length': '4096' })
      .write('{"items": [', () => response.destroy());
  else {
    const { status = 200, headers, body } = outcome;
    response
      .writeHead(status, { ...json, ...headers })
      .end(typeof body === 'string' ? body : JSON.stringify(body));
  }
}

/** Serves the cloud on a free loopback port, on the paths that Google uses. */
export async function startSimulator(
  cloud: Cloud,
  onExchange?: (exchange: Exchange) => void,
): Promise<Simulator> {
  const isOverQuota = createQuotaMeter(cloud);

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const closed = new Promise((resolve) => response.on('close', resolve));
    const call = await readCall(request);
    if (cloud.latency) await sleep(cloud.latency);
    const route = routes.find(({ method, path }) => method === call.method && path.test(call.path));
    const outcome =
      route && isOverQuota(route)
        ? errors.tooManyRequests()
        : await applyFaults(cloud.faults, call, answer(cloud, call, route));
    onExchange?.({ ...call, route: route?.id, outcome, closed });
    send(response, outcome);
  }

  const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    handle(request, response).catch((error: unknown) => send(response, errors.invalid(String(error))));
  });
  await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 4096 }), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}
