import { batched } from '@/lib/platform/db/batch';
import type { Db, Queryable } from '@/lib/platform/db/client';
import { enqueue } from '@/lib/platform/queue/enqueue';

// A poll is one walk, a task for each project, then tasks for follow-ups and logs, and a finish.
// Any of them may run twice after a crash.

export interface PollJob {
  pollId: string;
}

/** One task of one poll. A project's task has the project's name. */
interface PollTask {
  pollId: string;
  name: string;
}

const isPending = batched(async (db: Db, tasks: PollTask[]) => {
  const rows = await db.$queryRaw<PollTask[]>`
    SELECT "pollId", name FROM json_to_recordset(${JSON.stringify(tasks)}::json) AS t("pollId" text, name text)
    WHERE (SELECT NOT done FROM "PollTask" p WHERE (p."pollId", p.name) = (t."pollId", t.name))`;
  const pending = new Set(rows.map(({ pollId, name }) => `${pollId} ${name}`));
  return tasks.map(({ pollId, name }) => pending.has(`${pollId} ${name}`));
});

/** Looks for other tasks only once these have committed, so that whichever is last sees that none is left. */
const completeTask = batched(async (db: Db, tasks: PollTask[]) => {
  for (const pollId of new Set(tasks.map((task) => task.pollId))) {
    const names = tasks.filter((task) => task.pollId === pollId).map(({ name }) => name);
    await db.$executeRaw`UPDATE "PollTask" SET done = true WHERE "pollId" = ${pollId} AND name = ANY(${names})`;
    const left = await db.$queryRaw<
      unknown[]
    >`SELECT 1 FROM "PollTask" WHERE "pollId" = ${pollId} AND NOT done LIMIT 1`;
    if (!left.length) await enqueue(db, 'finish', [{ pollId }]);
  }
  return tasks;
});

export async function runTask(
  { db }: { db: Db },
  pollId: string,
  name: string,
  work: () => Promise<void>,
): Promise<void> {
  if (await isPending(db, { pollId, name })) await work();
  await completeTask(db, { pollId, name });
}

/** Returns the projects that the poll did not have yet. */
export async function addProjectTasks(tx: Queryable, pollId: string, names: string[]): Promise<Set<string>> {
  const added = await tx.$queryRaw<{ name: string }[]>`
    INSERT INTO "PollTask" ("pollId", name) SELECT ${pollId}, unnest(${names}::text[]) ON CONFLICT DO NOTHING RETURNING name`;
  await tx.poll.update({ where: { id: pollId }, data: { total: { increment: added.length } } });
  return new Set(added.map(({ name }) => name));
}
