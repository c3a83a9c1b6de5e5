import * as z from 'zod';
import { documentKinds, readKinds, registry } from '@/lib/core/registry';
import { severities } from '@/lib/core/severity';
import { unstorable } from '@/lib/util/storable';

export const instant = z.codec(
  z.iso
    .datetime({ offset: true, error: 'must be an RFC 3339 instant, such as 2026-01-31T09:00:00Z' })
    // An offset can carry the first or last year into one that Postgres or RFC 3339 cannot write.
    .refine(
      (text) => !(new Date(text).getUTCFullYear() < 1000 || new Date(text).getUTCFullYear() > 9999),
      'must be in the years 1000 to 9999, in UTC',
    ),
  z.date(),
  {
    decode: (text) => new Date(text),
    encode: (date) => date.toISOString(),
  },
);

/** Text from a request. */
export const text = z
  .string()
  .max(2000)
  .refine((given) => !unstorable.test(given), 'must not hold a NUL character, or half of a surrogate pair');
export const serial = z.string().regex(/^\d{1,18}$/, 'must be a number');
export const severity = z.enum(severities);
export const project = text.describe('A project id or number');
export const at = instant.optional().describe('Show what was known at this instant');

/**
 * A name from the registry. The OpenAPI document lists the choices, and only a request is held to them,
 * since pages parse replies without a registry.
 */
export const choices = {
  kinds: () => documentKinds().map(({ name }) => name),
  readKinds: () => readKinds().map(({ name }) => name),
  areas: () => registry().areas.map(({ name }) => name),
};

function named(from: keyof typeof choices): z.ZodString {
  return z.string().meta({ choices: from });
}

export function registered(from: keyof typeof choices): z.ZodString {
  const error = (): string => `must be one of ${choices[from]().join(', ')}`;
  return z
    .string()
    .refine((name) => choices[from]().includes(name), { error })
    .meta({ choices: from });
}

export const [kind, readKind, area] = [named('kinds'), named('readKinds'), named('areas')];

export const paging = {
  limit: z.coerce.number<number>().int().min(1).max(1000).default(100),
  cursor: text.optional().describe('The nextCursor of the previous page'),
};

/** For a short list, which comes whole unless a limit is given. */
export const optionalPaging = { ...paging, limit: paging.limit.unwrap().optional() };

export const emptyValueRefusal =
  'must not end in =. Only lists and webhooks can pick the projects that lack a label. Give KEY=VALUE, or KEY for any value';

export const labelSelector = text.regex(/^[^\s=:]+(=[^\s=]*)?$/, 'must be KEY=VALUE, or KEY');

/** What is stored may still end in =, so only what is written is held to this. */
export const newLabelSelector = labelSelector.refine((label) => !label.endsWith('='), emptyValueRefusal);

export const subsetFilters = {
  folder: text.optional().describe('An ancestor, as folders/N or organizations/N'),
  label: text.optional().describe('KEY=VALUE; KEY for any value; or KEY= for none'),
};

export const projectFilters = {
  q: text.optional().describe('Part of a project id, name or number'),
  ...subsetFilters,
};

export const notice = z
  .string()
  .optional()
  .describe('A filter names a project, folder, label, check or kind that was never seen');

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{
  items: z.ZodArray<Item>;
  nextCursor: z.ZodNullable<z.ZodString>;
  notice: z.ZodOptional<z.ZodString>;
}> {
  return z.object({
    items: z.array(item),
    nextCursor: z.string().nullable(),
    notice,
  });
}

export interface Page<Item> {
  items: Item[];
  nextCursor: string | null;
  notice?: string;
}

/** The reply of a write that has nothing to say. */
export type Nothing = Record<string, never>;
