import * as z from 'zod';
import { lastSegment, relativeName } from './names';
import { sortedSet } from '@/lib/util/sets';

// Google leaves an unset field out, its clients make it null or empty, and Terraform does either.
// These schemas give every such spelling one value.

export function withDefault<Schema extends z.ZodType>(
  schema: Schema,
  unset: unknown,
): z.ZodType<z.output<Schema>> {
  return z.preprocess((value) => value ?? unset, schema);
}

export function block<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  return withDefault(z.object(shape), {});
}

export function list<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return withDefault(z.array(item), []);
}

export const name = z.string().min(1);
export const text = withDefault(z.string(), '');
export const flag = withDefault(z.boolean(), false);
export const integer = withDefault(z.coerce.number().int(), 0);
export const textSet = list(z.string()).transform(sortedSet);
export const emailSet = list(z.string().toLowerCase()).transform(sortedSet);
export const link = text.transform(relativeName);
export const shortName = text.transform(lastSegment);
export const labels = withDefault(z.record(z.string(), z.string()), {});
