import DataLoader from 'dataloader';
import type { Facts } from '@/lib/core/facts';
import type { Placement } from '@/lib/core/node';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { answerEach } from './records';

interface Standing {
  checks: string[];
  /** The facts that are waiting to be judged again. */
  marked: string[];
}

/** Tells for a node whether a check has a finding there that has not ended, or its facts are yet to be judged. */
export function findingsLookup(
  db: Queryable,
  at: Date,
): (node: Placement, facts: Facts<unknown>) => Promise<(check: string) => boolean> {
  const standing = new DataLoader<string, Standing[]>((owners) =>
    answerEach(
      db,
      owners.map((owner) => ({ owner })),
      'owner text',
      Prisma.sql`SELECT
        ARRAY(SELECT DISTINCT "check" FROM "Finding" WHERE owner = given.owner AND "validTo" IS NULL AND state <> 'resolved') AS checks,
        ARRAY(SELECT facts FROM "Mark" WHERE owner = given.owner AND ("dueAt" IS NULL OR "dueAt" <= ${at})) AS marked`,
    ),
  );
  return async (node, facts) => {
    const rows = await standing.load(node.name);
    return (check) =>
      rows.some(({ checks, marked }) => checks.includes(check) || marked.includes(facts.name));
  };
}
