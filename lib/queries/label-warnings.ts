import { type Selector, selectorWords } from '@/lib/core/rules';
import type { Queryable } from '@/lib/platform/db/client';
import { didYouMean } from '@/lib/util/did-you-mean';
import type { QueryContext } from './context';
import { isSubset, nodesIn, type SubsetFilter } from './subset';

async function matchesNothing(db: Queryable, subset: SubsetFilter): Promise<boolean> {
  if (!isSubset(subset)) return false;
  const matches = await db.$queryRaw<unknown[]>`
    SELECT 1 FROM "Node" WHERE "inScope" AND name IN ${nodesIn(subset)} LIMIT 1`;
  return !matches.length;
}

async function nearLabels(db: Queryable, label: string | null | undefined): Promise<string> {
  const rows = await db.$queryRaw<{ label: string }[]>`
    SELECT DISTINCT key || '=' || value AS label FROM "Node", jsonb_each_text(labels) WHERE "inScope"`;
  const labels = rows.map((row) => row.label);
  return label && !labels.includes(label) ? didYouMean(label, labels) : '';
}

/** A webhook whose label no polled project has is sent nothing, which looks the same as a quiet week. */
export async function labelWarnings(db: Queryable, label: string | null | undefined): Promise<string[]> {
  if (!(await matchesNothing(db, { label }))) return [];
  return [
    `The label ${label} matches no project, so no change or finding is sent.${await nearLabels(db, label)}`,
  ];
}

/** To a token that sees no project, everything looks clean. */
export async function remitWarnings(db: Queryable, { label, folder }: Selector): Promise<string[]> {
  if (!(await matchesNothing(db, { label, folder }))) return [];
  return [
    `No poll has seen ${selectorWords({ label, folder })}, so this token sees nothing yet.${await nearLabels(db, label)}`,
  ];
}

export function withLabelWarnings<
  Context extends QueryContext,
  Input extends { label?: string | null },
  Reply,
>(
  write: (context: Context, input: Input) => Promise<Reply>,
): (context: Context, input: Input) => Promise<Reply & { warnings: string[] }> {
  return async (context, input) => ({
    ...(await write(context, input)),
    warnings: await labelWarnings(context.db, input.label),
  });
}
