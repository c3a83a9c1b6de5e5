import type { Check } from '@/lib/core/check';
import { kindLabel, registry } from '@/lib/core/registry';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { substantialKinds } from '@/lib/queries/last-read';
import { type Choice, chosenNodes } from '@/lib/queries/subset';
import { polledNodes } from '@/lib/store/nodes';
import { listOf } from '@/lib/util/words';

type AnyCheck = Check<unknown, unknown>;

/** The kinds without which a check judges nothing. Its other inputs only refine a verdict. */
export function kindsNeededBy(check: AnyCheck | undefined): string[] {
  return check?.inputs.filter((kind, index) => !index || registry().kinds.get(kind)?.essential) ?? [];
}

/** Says so where the checks, or this one, had nothing to judge in most of the chosen projects. */
export async function whyUnjudged(
  db: Queryable,
  choice: Choice,
  check?: AnyCheck,
): Promise<string | undefined> {
  const needed = kindsNeededBy(check);
  const lacks = needed.length
    ? Prisma.sql`EXISTS (SELECT FROM "Read" WHERE owner = name AND kind = ANY(${needed}) AND state = 'unreadable')`
    : Prisma.sql`NOT EXISTS (SELECT FROM "Read" WHERE owner = name AND kind = ANY(${substantialKinds()}) AND "lastOkAt" IS NOT NULL)`;
  // Folders count only where no project is chosen.
  const [counts] = await db.$queryRaw<{ nodes: number; lacking: number }[]>`
    SELECT count(*)::int AS nodes, count(*) FILTER (WHERE ${lacks})::int AS lacking FROM ${polledNodes(chosenNodes(choice))} chosen
    GROUP BY name LIKE 'projects/%' ORDER BY name LIKE 'projects/%' DESC LIMIT 1`;
  if (!counts)
    return 'No project that is still read matches. What did has left the scopes, changed or been deleted.';
  if (counts.lacking <= counts.nodes / 2) return undefined;
  return check && needed.length
    ? `${check.id} needs ${listOf(needed.map(kindLabel))}, which could not be read in most of the chosen projects.`
    : 'No resource or policy has been read in most of the chosen projects.';
}
