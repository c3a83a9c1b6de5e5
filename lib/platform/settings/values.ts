import * as z from 'zod';

export function commaList<Item extends z.ZodType<unknown, string>>(
  item: Item,
): z.ZodType<z.output<Item>[], string> {
  return z
    .string()
    .transform((text) => [...new Set(text.split(/[\s,]+/).filter(Boolean))])
    .pipe(z.array(item));
}

/** Project ids may carry a domain, as in example.com:legacy-app. */
export const projectId = /(?:[a-z0-9.-]+:)?[a-z0-9][a-z0-9-]*/.source;

export const scope = z
  .string()
  .regex(new RegExp(`^(?:(?:organizations|folders)/\\d+|projects/${projectId})$`), {
    error: ({ input }) =>
      `has "${String(input)}", which is not organizations/NUMBER, folders/NUMBER or projects/ID`,
  });

const unitMilliseconds = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const longestDuration = 7 * unitMilliseconds.d;

function toMilliseconds(text: string): number {
  const [, amount, unit] = /^(\d+(?:\.\d+)?)(ms|s|m|h|d)$/.exec(text) ?? [];
  return Math.round(Number(amount) * unitMilliseconds[unit as keyof typeof unitMilliseconds]);
}

function isDuration(text: string): boolean {
  return toMilliseconds(text) > 0 && toMilliseconds(text) <= longestDuration;
}

export const duration = z
  .string()
  .refine(isDuration, 'must be a duration such as 30s, 15m or 2h, of at most 7d')
  .transform(toMilliseconds);

export const durationOrOff = z
  .string()
  .refine(
    (text) => text === 'off' || isDuration(text),
    'must be off, or a duration such as 30s, 15m or 2h, of at most 7d',
  )
  .transform((text) => (text === 'off' ? null : toMilliseconds(text)));

export const origin = z
  .url({
    protocol: /^https?$/,
    abort: true,
    error: 'must be an origin such as https://host.example.com',
  })
  .refine(
    (text) => new URL(text).href === `${new URL(text).origin}/`,
    'must be an origin alone, with no path',
  )
  .transform((text) => new URL(text).origin);

export function wholeNumber(least: number, most: number): z.ZodType<number, string> {
  const rule = `must be a number from ${least} to ${most}`;
  return z.string().regex(/^\d+$/, rule).transform(Number).pipe(z.number().min(least, rule).max(most, rule));
}
