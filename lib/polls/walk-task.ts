import pLimit from 'p-limit';
import { scheduledPollsSkip } from '@/lib/core/activity/due';
import type { CanonicalDocument, Reading } from '@/lib/core/reading';
import { log } from '@/lib/log';
import { batched } from '@/lib/platform/db/batch';
import { type Db, lock, type Queryable } from '@/lib/platform/db/client';
import { enqueue } from '@/lib/platform/queue/enqueue';
import { directSource } from '@/lib/sources/direct/direct-source';
import { kindsOn } from '@/lib/sources/direct/read-node';
import type { Source } from '@/lib/sources/direct/source';
import { inventorySource } from '@/lib/sources/inventory/inventory-source';
import { forgetListings } from '@/lib/ingest/listings';
import { loadNodesInScope } from '@/lib/store/nodes';
import { announceNarrowing } from '@/lib/store/outbox';
import { loadDirectNodeReads } from '@/lib/store/reads';
import { groupBy } from '@/lib/util/sets';
import type { PollContext } from './context';
import { failPoll } from './end-poll';
import type { Visit } from './hierarchy';
import { readLogsFirst, skippingIn } from './log-first';
import { newProjectMarker, scopesDigest } from './new-projects';
import { addProjectTasks, type PollJob, runTask } from './poll-tasks';
import { readVisit, sharedIn } from './read-visit';
import { walkTask } from './request-poll';
import { inheritedBy, readAndStore, startReading } from './store-readings';
import { walk } from './walk';

/** A visit as it travels in a job. */
interface ProjectJob extends PollJob, Omit<Visit, 'readings'> {
  readings: (Omit<Reading, 'documents'> & { documents: CanonicalDocument[] })[];
}

/** Of those that Asset Inventory has listed, which seldom wait for Google. */
const listedProjectsAtOnce = 500;

function visitNode(context: PollContext, pollId: string, visit: Visit, source?: Source): Promise<void> {
  const { name, placement } = visit;
  const kinds = kindsOn(name).map((kind) => kind.name);
  return readAndStore(context, { round: pollId }, { name, placement, kinds }, async (basis) =>
    readVisit(visit, {
      // Asked after the reading has its place in the order, so it knows of any edit that an earlier reading saw.
      skipping: placement.projectId && !source?.listed ? await skippingIn(context, pollId, name) : undefined,
      google: context.google,
      scopes: context.settings.scopes,
      ...basis,
      listed: source?.listed?.(placement),
      inherited: inheritedBy(context.db, placement),
      shared: sharedIn(context, pollId),
    }),
  );
}

export function runProject(context: PollContext, { pollId, readings, ...node }: ProjectJob): Promise<void> {
  const visit = {
    readings: readings.map((reading) => ({ ...reading, documents: () => reading.documents })),
    ...node,
  };
  return runTask(context, pollId, node.name, () => visitNode(context, pollId, visit));
}

interface FoundProjects extends PollJob {
  visits: Visit[];
  withJobs: boolean;
}

async function addProjects(tx: Queryable, { pollId, visits, withJobs }: FoundProjects): Promise<void> {
  const added = await addProjectTasks(
    tx,
    pollId,
    visits.map(({ name }) => name),
  );
  const jobs = (withJobs ? visits : [])
    .filter(({ name }) => added.has(name))
    .map((visit): ProjectJob => ({
      pollId,
      ...visit,
      readings: visit.readings.map((reading) => ({ ...reading, documents: reading.documents() })),
    }));
  await enqueue(tx, 'project', jobs);
}

/** Each folder's turn would lock the poll's row, and hold a connection while it waited. */
const addTogether = batched(async (db: Db, folders: FoundProjects[]) => {
  await db.$transaction(async (tx) => {
    for (const found of groupBy(folders, ({ pollId }) => pollId).values())
      await addProjects(tx, { ...found[0], visits: found.flatMap(({ visits }) => visits) });
  });
  return folders;
});

async function walkScopes(context: PollContext, pollId: string): Promise<void> {
  const { db, google, settings } = context;
  const { skips } = await db.poll.findUniqueOrThrow({ where: { id: pollId } });
  if (skips) await readLogsFirst(context, pollId, await loadNodesInScope(db));
  const start = await startReading(context);
  const [source, known] = await Promise.all([
    settings.source === 'assets'
      ? loadDirectNodeReads(db).then((reads) => inventorySource(google, settings.scopes, start, reads))
      : directSource(google, start),
    loadNodesInScope(db),
  ]);
  const markIfNew = await newProjectMarker(context, known);
  const limit = pLimit(listedProjectsAtOnce);
  const { leftOut, warnings } = await walk(settings, source, start, known, {
    visit: (visit) => visitNode(context, pollId, visit, source),
    narrowed: (notice) => announceNarrowing(db, pollId, notice),
    async enqueue(found) {
      const visits = found.map(markIfNew);
      await addTogether(db, { pollId, visits, withJobs: !source.listed });
      if (source.listed)
        await limit.map(visits, (visit) =>
          runTask(context, pollId, visit.name, () => visitNode(context, pollId, visit, source)),
        );
    },
  });
  // A try that crashed may have found a project that this one did not, and no job stands behind its task.
  if (source.listed)
    await db.pollTask.deleteMany({ where: { pollId, done: false, name: { not: walkTask } } });
  await db.poll.update({
    where: { id: pollId },
    data: { leftOut, warnings, policiesDigest: source.signalDigest, scopesDigest: scopesDigest(settings) },
  });
  for (const warning of warnings) log.warn({ pollId }, warning);
}

export function runWalk(context: PollContext, { pollId }: PollJob): Promise<void> {
  const { db, settings } = context;
  if (!settings.scopes.length)
    return failPoll(context, pollId, 'There is nothing to poll: set PLUMBLINE_SCOPES.');
  return runTask(context, pollId, walkTask, async () => {
    await db.$transaction(async (tx) => {
      await lock(tx, 'polls');
      const poll = await tx.poll.findFirst({ where: { id: pollId, state: 'queued' } });
      if (!poll) return;
      await tx.poll.update({
        where: { id: pollId },
        data: {
          state: 'running',
          startedAt: context.now(),
          skips: poll.trigger === 'schedule' && scheduledPollsSkip(settings),
        },
      });
    });
    await db.$transaction((tx) =>
      forgetListings(tx, settings.source === 'assets' ? settings.scopes : [], context.now()),
    );
    await walkScopes(context, pollId);
  });
}
