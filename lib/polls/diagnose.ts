import pLimit from 'p-limit';
import { type Placement, publicName } from '@/lib/core/node';
import { emptyEstate, overlay } from '@/lib/core/overlay';
import type { Reading, Start } from '@/lib/core/reading';
import type { Failure, LocatedFailure, StoredRead } from '@/lib/core/reads';
import { rulesOf } from '@/lib/core/rules';
import { auditLogKind } from '@/lib/core/walk-kinds';
import { directSource } from '@/lib/sources/direct/direct-source';
import { followUpKinds, readFollowUps } from '@/lib/sources/direct/follow-ups';
import { readActivity } from '@/lib/sources/google/logging';
import { inventorySource } from '@/lib/sources/inventory/inventory-source';
import type { ReadContext } from './context';
import type { Visit } from './hierarchy';
import { batchesOf, type LogOwner } from './log-batches';
import { readAround } from './read-logs';
import { readVisit, sharedIn } from './read-visit';
import { walk, type WalkOutcome } from './walk';

interface Diagnosis extends WalkOutcome {
  projects: number;
  failures: LocatedFailure[];
}

const projectsAtOnce = 64;

/** The follow-up reads that a project's own contents call for. */
async function tryFollowUps(
  { google, settings }: ReadContext,
  node: Placement,
  start: Start,
  readings: Reading[],
): Promise<Reading[]> {
  const estate = overlay(emptyEstate, [{ name: node.name, readings }]);
  const needs: Record<string, unknown> = {};
  for (const facts of new Set(followUpKinds().flatMap(({ followUp }) => followUp?.needs ?? [])))
    needs[facts.name] = await facts.gather(estate, {
      node,
      now: start.startedAt,
      rules: rulesOf({}, settings),
    });
  // As if they had just been read, so that only the latest counts are asked for.
  const previous = followUpKinds().map(({ name }) => ({ kind: name, cursor: start.startedAt }) as StoredRead);
  return readFollowUps({ google, node, start, needs, previous });
}

async function tryLogs(context: ReadContext, nodes: Placement[]): Promise<LocatedFailure[]> {
  const owners = nodes.map(({ name, projectId }): LogOwner => ({
    name,
    projectId,
    state: null,
    failure: null,
    cursor: null,
    lastOkAt: null,
  }));
  const [now, ignore] = [context.now().getTime(), () => Promise.resolve()];
  const read = (resourceNames: string[]): Promise<Failure | undefined> =>
    readActivity(context.google, { resourceNames, from: now, now, onPage: ignore, onProgress: ignore });
  const failures: LocatedFailure[] = [];
  for (const batch of batchesOf(owners, context.settings)) {
    for (const { owners, failure } of await readAround(context, batch, read))
      if (failure)
        failures.push(
          ...owners.map((owner) => ({ ...failure, kind: auditLogKind.name, resource: publicName(owner) })),
        );
  }
  return failures;
}

/** Makes a poll's calls and keeps only what failed. Needs no database. */
export async function diagnose(
  context: ReadContext,
  onProgress: (done: number, total: number) => void,
): Promise<Diagnosis> {
  const { google, settings } = context;
  const start = { sequence: 0, startedAt: context.now().getTime() };
  const source =
    settings.source === 'assets'
      ? await inventorySource(google, settings.scopes, start, [])
      : directSource(google, start);
  const request = {
    google,
    start,
    scopes: settings.scopes,
    previous: [],
    inherited: () => Promise.resolve([]),
    shared: sharedIn(context, 'doctor'),
  };
  const failures: LocatedFailure[] = [];
  const active: Placement[] = [];

  async function tryNode(visit: Visit): Promise<void> {
    const node = visit.placement;
    const readings = await readVisit(visit, { ...request, listed: source.listed?.(node) });
    const isActive = node.state === 'ACTIVE';
    if (isActive) active.push(node);
    if (isActive && node.projectId) readings.push(...(await tryFollowUps(context, node, start, readings)));
    for (const { kind, failure } of readings)
      if (failure) failures.push({ ...failure, kind, resource: publicName(node), ancestors: node.ancestors });
  }

  const limit = pLimit(projectsAtOnce);
  let [done, total] = [0, 0];
  const outcome = await walk(settings, source, start, [], {
    visit: tryNode,
    async enqueue(visits) {
      total += visits.length;
      await limit.map(visits, (visit) => tryNode(visit).then(() => onProgress(++done, total)));
    },
  });
  return { ...outcome, projects: total, failures: [...failures, ...(await tryLogs(context, active))] };
}
