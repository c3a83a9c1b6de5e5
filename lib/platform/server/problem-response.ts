import { STATUS_CODES } from 'node:http';
import { HttpError } from '@/lib/api/problem';
import { log } from '@/lib/log';
import { TooLarge } from '@/lib/util/read-limited';
import { UserError } from '@/lib/util/user-error';

export const problemType = { 'content-type': 'application/problem+json' };

export function problemBody(status: number, detail: string, type = 'about:blank'): string {
  return JSON.stringify({ type, title: STATUS_CODES[status], status, detail });
}

export function problemResponse(status: number, detail: string, type?: string): Response {
  const headers = status === 429 ? { ...problemType, 'retry-after': '60' } : problemType;
  return new Response(problemBody(status, detail, type), { status, headers });
}

/** What a caller is told of an error. One that was not meant for them is logged instead. */
export function problemOf(error: unknown, path: string): HttpError {
  if (error instanceof HttpError) return error;
  if (error instanceof UserError) return new HttpError(error instanceof TooLarge ? 413 : 422, error.message);
  log.error({ err: error, path }, 'A request failed');
  return new HttpError(500, "Something went wrong. The server's log has the cause.");
}
