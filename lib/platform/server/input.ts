import type * as z from 'zod';
import { HttpError } from '@/lib/api/problem';
import { type Endpoint, type InputOf, takesJson } from '@/lib/core/endpoint';
import { didYouMean } from '@/lib/util/did-you-mean';
import { without } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';
import { plainFaults } from '@/lib/util/plain-faults';
import { readJsonBody } from './body';

const mostNamed = 5;
const longestName = 100;

/** A misspelt name that was ignored would widen a filter, or turn a dry run into the real thing. */
function refuseUnknown(noun: 'query parameter' | 'field', given: string[], known: string[]): void {
  const unknown = without([...new Set(given)], known).slice(0, mostNamed);
  if (!unknown.length) return;
  const faults = unknown.map(
    (name) => `Unknown ${noun} ${JSON.stringify(name.slice(0, longestName))}.${didYouMean(name, known)}`,
  );
  const offer = known.length ? listOf(known, Infinity) : `no ${noun}s`;
  throw new HttpError(400, [...faults, `This route takes ${offer}.`].join(' '));
}

/** In a read, an empty parameter is an unset filter. In a write it may be a flag, such as `?dryRun`. */
export function readQuery(request: Request, known: string[]): Record<string, string> {
  const { searchParams } = new URL(request.url);
  refuseUnknown('query parameter', [...searchParams.keys()], known);
  const isRead = request.method === 'GET' || request.method === 'HEAD';
  const query: Record<string, string> = {};
  for (const [name, value] of searchParams) {
    if (!value && isRead) continue;
    if (!value) throw new HttpError(400, `${name}: must have a value`);
    if (name in query && query[name] !== value) throw new HttpError(400, `${name}: must be given once`);
    query[name] = value;
  }
  return query;
}

async function readFields(request: Request, known: string[]): Promise<object> {
  const fields = await readJsonBody(request);
  refuseUnknown('field', Object.keys(fields), known);
  return fields;
}

function faultOf({ path, message }: z.core.$ZodIssue): string {
  return path.length ? `${path.join('.')}: ${message}` : message;
}

/** A request's path, query and body, held to the endpoint's schema. */
export async function readInput<Definition extends Endpoint>(
  definition: Definition,
  request: Request,
  params: object = {},
): Promise<InputOf<Definition>> {
  const names = Object.keys(definition.input.shape);
  const inBody = takesJson(definition);
  const query = readQuery(request, inBody ? [] : without(names, Object.keys(params)));
  const hasFields = definition.method !== 'GET' && !definition.upload;
  const fields = hasFields ? await readFields(request, inBody ? names : []) : {};
  const { data, error } = definition.input.safeParse(
    { ...query, ...fields, ...params },
    { error: plainFaults },
  );
  if (error) throw new HttpError(400, error.issues.map(faultOf).join('; '));
  return data as InputOf<Definition>;
}
