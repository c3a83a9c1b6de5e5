import { documentKinds } from '@/lib/core/registry';
import type { Queryable } from '@/lib/platform/db/client';
import { polledNodes } from '@/lib/store/nodes';
import { cached } from './cache';
import { type Choice, chosenNodes } from './subset';

/** Those whose reading shows that something of a node was seen. Files that hold nothing of it can imply the others. */
export function substantialKinds(): string[] {
  return documentKinds().flatMap(({ name, essential, impliedByExport }) =>
    essential || !impliedByExport ? name : [],
  );
}

/**
 * A project dates from its oldest reading of the kinds that every export of resources or of policies holds. Any other
 * kind drops out of exports with its last resource, so it counts only where the project has none of those.
 */
async function loadOldestReading(db: Queryable, choice: Choice, also: string[]): Promise<Date | null> {
  const kinds = [...documentKinds().flatMap(({ name, essential }) => (essential ? name : [])), ...also];
  const [{ oldest }] = await db.$queryRaw<[{ oldest: Date | null }]>`
    SELECT min(coalesce(
      (SELECT min("lastOkAt") FROM "Read" WHERE owner = name AND kind = ANY(${kinds})),
      (SELECT max("lastOkAt") FROM "Read" WHERE owner = name AND kind = ANY(${substantialKinds()}))
    )) AS oldest FROM ${polledNodes(chosenNodes(choice))} chosen WHERE name LIKE 'projects/%'`;
  return oldest;
}

/**
 * The time that the chosen projects are known as of. A poll tries them all, but an import renews only what its files
 * hold. `kinds` are further ones that the answer rests on.
 */
export async function loadLastReadAt(
  db: Queryable,
  choice: Choice = {},
  kinds: string[] = [],
): Promise<Date | null> {
  const where = { state: 'done', error: null };
  const orderBy = { sequence: 'desc' } as const;
  const last = await db.poll.findFirst({ where, orderBy });
  if (last?.trigger !== 'import') return last?.finishedAt ?? null;

  const poll = await db.poll.findFirst({ where: { ...where, trigger: { not: 'import' } }, orderBy });
  const oldest = await cached(db, ['oldest reading', choice, kinds], () =>
    loadOldestReading(db, choice, kinds),
  );
  const times = [oldest, poll?.finishedAt].flatMap((time) => time?.getTime() ?? []);
  return times.length ? new Date(Math.max(...times)) : last.finishedAt;
}
