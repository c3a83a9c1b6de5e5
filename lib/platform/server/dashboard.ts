import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type Server, type ServerResponse } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import next from 'next';
import { clientFile, clientPath, packageRoot } from '@/lib/package-root';
import type { Settings } from '@/lib/platform/settings/settings';
import { UserError } from '@/lib/util/user-error';
import { messageOf } from '@/lib/util/words';
import { createGuard } from './guard';
import { problemBody, problemOf, problemType } from './problem-response';
import { provideRuntime, type Runtime } from './runtime';
import { setSecurityHeaders } from './security-headers';

interface Dashboard {
  url: string;
  /** Until this is called, every request gets 503. */
  open(runtime: Runtime): Promise<void>;
  close(): Promise<void>;
}

/** Google's load balancers reuse a connection for 600 s, and answer 502 if it was closed under them. */
const idleConnectionLifetime = 620_000;

async function listen(server: Server, { host, port }: Settings): Promise<number> {
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    throw new UserError(`Cannot listen on ${host}:${port}; set PORT or PLUMBLINE_HOST. ${messageOf(error)}`);
  }
  return (server.address() as AddressInfo).port;
}

async function sendClient(response: ServerResponse): Promise<void> {
  try {
    const client = await readFile(clientFile);
    response.writeHead(200, { 'content-type': 'text/javascript', 'cache-control': 'no-cache' }).end(client);
  } catch (error) {
    const { status, message } = problemOf(error, clientPath);
    response.writeHead(status, problemType).end(problemBody(status, message));
  }
}

/** Takes the port at once, so that a clash shows before anything slow has started. */
export async function reserveDashboard(settings: Settings, dev: boolean): Promise<Dashboard> {
  let app: ReturnType<typeof next> | undefined;
  let admits: ReturnType<typeof createGuard> | undefined;
  const server = createServer(async (request, response) => {
    setSecurityHeaders(request, response, settings, dev);
    if (!app)
      response
        .writeHead(503, { ...problemType, refresh: '2' })
        .end(problemBody(503, 'Plumbline is starting.'));
    else if (!(await admits?.(request, response))) return;
    else if (request.method === 'GET' && request.url?.split('?')[0] === clientPath)
      await sendClient(response);
    else void app.getRequestHandler()(request, response);
  });
  server.keepAliveTimeout = idleConnectionLifetime;
  const port = await listen(server, settings);
  const hostname = isIPv6(settings.host) ? `[${settings.host}]` : settings.host;

  return {
    url: `http://${hostname}:${port}`,
    async open(runtime) {
      provideRuntime(runtime);
      admits = createGuard(runtime);
      process.env.NEXT_TELEMETRY_DISABLED = '1';
      const starting = next({ dir: packageRoot, dev, webpack: true, hostname, port });
      await starting.prepare();
      app = starting;
    },
    async close() {
      server.close();
      server.closeAllConnections();
      await app?.close();
    },
  };
}
