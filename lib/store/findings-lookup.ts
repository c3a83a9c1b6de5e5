import DataLoader from 'dataloader';
import type { Facts } from '@/lib/core/facts';
import type { Placement } from '@/lib/core/node';
import { checksOf } from '@/lib/core/registry';
import type { Rules } from '@/lib/core/rules';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { answerEach } from './records';

interface Standing {
  checks: string[];
  /** The facts that are waiting to be judged again. */
  marked: string[];
}

/** Gives a function that says whether some facts of a node have a finding that has not ended, or are yet to be judged. */
export function findingsLookup(
  db: Queryable,
  rules: Rules,
  at: Date,
): (node: Placement, facts: Facts<unknown>) => Promise<boolean> {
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
  return async (node, facts) =>
    (await standing.load(node.name)).some(
      ({ checks, marked }) =>
        marked.includes(facts.name) || checksOf(facts, rules).some(({ id }) => checks.includes(id)),
    );
}
