import { stringify } from 'safe-stable-stringify';

export function same(a: unknown, b: unknown): boolean {
  return a === b || stringify(a) === stringify(b);
}
