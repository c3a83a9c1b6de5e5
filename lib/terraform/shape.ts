import * as z from 'zod';
import type { Values } from '@/lib/core/planned-resource';
import { isRecord } from '@/lib/util/is-record';
import { UserError } from '@/lib/util/user-error';

export function fieldOf(value: unknown, key: string): unknown {
  return isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

/** What should be a name or a number, as text. Anything else is empty. */
export function textOf(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}

/** The objects in what should be a list of them. */
export function records(value: unknown): Values[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

/** Turns a shape that we cannot read into a message that says where. */
export function reading<Result>(what: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof z.ZodError)) throw error;
    const [issue] = error.issues;
    throw new UserError(
      `${what} cannot be read, at ${issue?.path.join('.') || 'its top'}: ${issue?.message}.`,
    );
  }
}

/** The paths at which one of Terraform's masks, of unknown or of sensitive values, is true. */
export function markedPaths(mask: unknown, path: string[] = []): string[] {
  if (mask === true) return [path.join('.')];
  if (Array.isArray(mask)) return [...new Set(mask.flatMap((item) => markedPaths(item, path)))];
  return isRecord(mask)
    ? Object.entries(mask).flatMap(([key, inner]) => markedPaths(inner, [...path, key]))
    : [];
}

/** Whether any part of a mask is true. */
export function isMarked(mask: unknown): boolean {
  return mask === true || (typeof mask === 'object' && mask !== null && Object.values(mask).some(isMarked));
}
