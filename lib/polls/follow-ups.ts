import { recordUndoneWrites } from '@/lib/areas/iam/undone-writes';
import type { Placement } from '@/lib/core/node';
import { evaluateInBatches } from '@/lib/evaluate/evaluate';
import { needsFacts } from '@/lib/evaluate/tables';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { queryJson } from '@/lib/platform/db/json';
import { type FollowUpRead, followUpKinds, readFollowUps } from '@/lib/sources/direct/follow-ups';
import { chunksOf } from '@/lib/util/sets';
import type { PollContext } from './context';
import { type Destination, evaluationOf, readAndStore } from './store-readings';

export type Project = Pick<Placement, 'name' | 'projectId'> & Pick<FollowUpRead, 'needs'>;

/** As many as one task reads side by side. */
export const projectsInTask = 20;

/** The active projects with their needs: all, or those with a mark of this cause. */
export function loadNeeds(db: Queryable, cause?: string): Promise<Project[]> {
  const marked = cause
    ? Prisma.sql`AND name IN (SELECT owner FROM "Mark" WHERE cause = ${cause})`
    : Prisma.empty;
  return queryJson(
    db,
    Prisma.sql`SELECT name, "projectId", json_object_agg(facts, body) AS needs FROM "Node" JOIN "Need" ON owner = name
      WHERE "inScope" AND state = 'ACTIVE' ${marked} GROUP BY name ORDER BY name`,
  );
}

export function updateNeeds(context: PollContext, { round, cause }: Destination): Promise<void> {
  return evaluateInBatches(context.db, () => evaluationOf(context, round), { facts: needsFacts(), cause });
}

export async function followUp(
  context: PollContext,
  destination: Destination,
  projects: Project[],
  options: Pick<FollowUpRead, 'signalDigest' | 'onlyNewNeeds'>,
): Promise<void> {
  const kinds = followUpKinds().map(({ name }) => name);
  await Promise.all(
    projects.map(({ needs, ...node }) =>
      readAndStore(context, destination, { name: node.name, kinds }, (basis) =>
        readFollowUps({ google: context.google, node, needs, ...basis, ...options }),
      ),
    ),
  );
}

/** Outside a poll: makes the reads that a cause's news calls for, and then clears its marks. */
export async function judgeNews(context: PollContext, destination: Required<Destination>): Promise<void> {
  const { round, cause } = destination;
  await updateNeeds(context, destination);
  for (const projects of chunksOf(await loadNeeds(context.db, cause), projectsInTask))
    await followUp(context, destination, projects, { onlyNewNeeds: true });
  await evaluateInBatches(context.db, () => evaluationOf(context, round), { cause });
  await context.db.$transaction((tx) => recordUndoneWrites(tx, { round, at: context.now() }));
}
