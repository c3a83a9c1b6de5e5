import * as z from 'zod';
import type { Endpoint, InputOf, OutputOf } from '@/lib/core/endpoint';
import { HttpError } from '@/lib/api/problem';
import type { Acting } from '@/lib/platform/db/admin-actions';
import type { Caller } from '@/lib/api/admin';
import { type Guarded, refusalOf } from '@/lib/api/permits';
import type { Remit } from '@/lib/core/remit';
import type { Sight } from '@/lib/platform/auth/sight';
import { callerOf, hasCaller } from './caller';
import { readInput, readQuery } from './input';
import { problemOf, problemResponse } from './problem-response';
import { type Runtime, runtime } from './runtime';

type Handler = (request: Request, context: { params: Promise<object> }) => Promise<Response>;

function refusal(error: unknown, request: Request): Response {
  const problem = problemOf(error, new URL(request.url).pathname);
  return problemResponse(problem.status, problem.message, problem.type);
}

function admit(caller: Caller, guarded: Guarded): void {
  const reason = refusalOf(caller, guarded);
  if (reason) throw new HttpError(403, reason);
}

type Context = Omit<Runtime, 'sights'> & Acting & { remit?: Remit; sight?: Sight; maintained?: Sight };

/** A limited caller's `db` shows only its own part of the estate, so no query has to think of that. */
async function contextOf({ name, remit, maintains = [] }: Caller, { method }: Endpoint): Promise<Context> {
  const { sights, ...shared } = runtime();
  if (!remit) return { ...shared, actor: name };
  const sight = await sights.of(remit);
  const maintained = method === 'GET' ? undefined : await sights.of(maintains);
  return { ...shared, actor: name, db: sight.db, remit, sight, maintained };
}

/** For the few routes that are no endpoint, and take no input. */
export function plainRoute(answer: () => Response | Promise<Response>): Handler {
  return async (request) => {
    try {
      if (hasCaller(request))
        admit(callerOf(request), { method: 'GET', path: new URL(request.url).pathname });
      readQuery(request, []);
      return await answer();
    } catch (error) {
      return refusal(error, request);
    }
  };
}

/** A route handler that holds both the request and the reply to the endpoint's schemas. */
export function route<Definition extends Endpoint>(
  definition: Definition,
  answer: (context: Context, input: InputOf<Definition>, request: Request) => Promise<OutputOf<Definition>>,
): Handler {
  const { output, status = 200 } = definition;
  return async (request, { params }) => {
    try {
      const caller = callerOf(request);
      admit(caller, definition);
      const input = await readInput(definition, request, await params);
      const result: unknown = await answer(await contextOf(caller, definition), input, request);
      return result instanceof Response ? result : Response.json(z.encode(output, result), { status });
    } catch (error) {
      return refusal(error, request);
    }
  };
}
