import * as z from 'zod';
import type { Page } from '@/lib/api/fields';
import { HttpError } from '@/lib/api/problem';

/** A cursor holds the sort key of the last item shown, so that new rows shift no page. */
export function readCursor<Key>(cursor: string | undefined, key: z.ZodType<Key>): Key | undefined {
  if (!cursor) return undefined;
  try {
    return key.parse(JSON.parse(Buffer.from(cursor, 'base64url').toString()));
  } catch {
    throw new HttpError(400, 'cursor must be the nextCursor of an earlier page of this list.');
  }
}

/** `rows` were fetched with one to spare, which shows whether there is a next page. */
export function toPage<Row>(rows: Row[], limit: number, keyOf: (row: Row) => unknown): Page<Row> {
  const items = rows.slice(0, limit);
  const last = rows.length > limit ? items.at(-1) : undefined;
  return { items, nextCursor: last ? Buffer.from(JSON.stringify(keyOf(last))).toString('base64url') : null };
}

/** Pages a short list that its query gives whole. */
export function withPaging<Context, Input, Item>(
  query: (context: Context, input: Input) => Promise<Page<Item>>,
): (context: Context, input: Input & { limit?: number; cursor?: string }) => Promise<Page<Item>> {
  return async (context, input) => {
    const { cursor, limit = Infinity } = input;
    const skipped = readCursor(cursor, z.int().min(0)) ?? 0;
    const whole = await query(context, input);
    return { ...whole, ...toPage(whole.items.slice(skipped), limit, () => skipped + limit) };
  };
}

type PageReader<Item> = (page: { limit: number; cursor?: string }) => Promise<Page<Item>>;

export async function* eachItem<Item>(read: PageReader<Item>): AsyncGenerator<Item> {
  let cursor: string | undefined;
  do {
    const page = await read({ limit: 1000, cursor });
    yield* page.items;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}

export async function readAllPages<Item>(read: PageReader<Item>): Promise<Item[]> {
  const items: Item[] = [];
  for await (const item of eachItem(read)) items.push(item);
  return items;
}
