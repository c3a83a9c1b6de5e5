import * as z from 'zod';
import { UserError } from '@/lib/util/user-error';

/** RFC 9457. */
export const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.number(),
  detail: z.string(),
});

/** Tells a review that does not exist from a route that does not, since both are a 404. */
export const noSuchReview = 'urn:plumbline:problem:no-such-review';

export class HttpError extends UserError {
  constructor(
    readonly status: number,
    detail: string,
    readonly type?: string,
  ) {
    super(detail);
  }
}

export function found<Value>(value: Value | null | undefined, what: string, type?: string): Value {
  if (value === null || value === undefined) throw new HttpError(404, `There is no ${what}.`, type);
  return value;
}
