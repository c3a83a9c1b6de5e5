import type { Queryable } from '@/lib/platform/db/client';
import { didYouMean } from '@/lib/util/did-you-mean';
import type { QueryContext } from './context';
import { nodesIn } from './subset';

/** A webhook whose label no polled project has is sent nothing, which looks the same as a quiet week. */
export async function labelWarnings(db: Queryable, label: string | null | undefined): Promise<string[]> {
  if (!label) return [];
  const matches = await db.$queryRaw<unknown[]>`
    SELECT 1 FROM "Node" WHERE "inScope" AND name IN ${nodesIn({ label })} LIMIT 1`;
  if (matches.length) return [];
  const labels = await db.$queryRaw<{ label: string }[]>`
    SELECT DISTINCT key || '=' || value AS label FROM "Node", jsonb_each_text(labels) WHERE "inScope"`;
  const near = didYouMean(
    label,
    labels.map((row) => row.label),
  );
  return [`The label ${label} matches no project, so no change or finding is sent.${near}`];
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
