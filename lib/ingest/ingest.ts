import { records } from '@/lib/core/facts';
import { hasDocuments } from '@/lib/core/kind';
import { additionsSince } from '@/lib/core/model';
import { nodeTypeOf } from '@/lib/core/names';
import { isPolled, type Placement } from '@/lib/core/node';
import { type Decision, decide, reasons } from '@/lib/core/precedence';
import type { NodeReadings } from '@/lib/core/reading';
import type { Failure, StoredRead } from '@/lib/core/reads';
import { readKindNamed } from '@/lib/core/registry';
import type { News } from '@/lib/core/stale';
import { log } from '@/lib/log';
import type { Queryable } from '@/lib/platform/db/client';
import type { Settings } from '@/lib/platform/settings/settings';
import { loadLoneRefusals } from '@/lib/store/failures';
import { lockEstate } from '@/lib/store/lock';
import { loadNodes } from '@/lib/store/nodes';
import { loadReadsByOwner } from '@/lib/store/reads';
import { nextSequence } from '@/lib/store/sequence';
import { same } from '@/lib/util/same';
import { chunksOf, groupBy } from '@/lib/util/sets';
import type { Accepted } from './accepted';
import { saveCounts } from './counts';
import { markStale } from './marks';
import { type Placed, saveNodes } from './nodes';
import { confirmReads, nextRead, saveReads, startReadPeriods } from './reads';
import { type Comparison, writeVersions } from './versions';

export interface Intake {
  /** The poll, import or round of the watch. Its events are sent together. */
  round: string;
  /** Labels the marks, for work that will clear its own. */
  cause?: string;
  at: Date;
  /** How many milliseconds a reading vouches for. Time beyond that is recorded as unobserved. */
  lifetime: number;
  /** For the key to recorded reviews. */
  settings: Settings;
}

/** A node with a reading that must be taken again has none of its readings stored, since they may rest on that one. */
export interface Receipt {
  readAgain: boolean;
  dropped: Decision['reason'][];
}

interface Sorted extends Receipt {
  accepted: Accepted[];
  /** Where it is other than the stored one. */
  placement?: Placed;
}

const nodesAtOnce = 250;
const nothingStored = { dropped: [], accepted: [] };

function sortOut(
  { name, placement, readings }: NodeReadings,
  stored: Placement | undefined,
  reads: StoredRead[],
  { round, at }: Intake,
): Sorted {
  const taken = readings.filter(({ confirmedUntil }) => !confirmedUntil);
  const decided = taken.map((reading) => {
    const before = reads.find(({ kind }) => kind === reading.kind);
    return { reading, before, ...decide(before, reading) };
  });
  if (decided.some(({ action }) => action === 'read-again')) return { ...nothingStored, readAgain: true };

  const dropped = decided.filter(({ action }) => action === 'drop');
  for (const { reading, reason } of dropped) {
    const fields = { round, node: name, kind: reading.kind, reason };
    log[reason === 'adds-nothing' ? 'debug' : 'info'](fields, `A reading was dropped: ${reasons[reason]}`);
  }
  // A placement is only as good as the reading of the node that it came with.
  const isOutdated = stored?.inScope && dropped.some(({ reading }) => reading.kind === nodeTypeOf(name));
  const node = (isOutdated ? stored : placement) ?? (stored && isPolled(stored) ? stored : undefined);
  if (!node) return { ...nothingStored, readAgain: false };

  const entersAt = Math.max(at.getTime(), ...reads.map(({ changedAt }) => (changedAt ?? 0) + 1));
  return {
    readAgain: false,
    dropped: dropped.map(({ reason }) => reason),
    accepted: decided.flatMap(({ action, reading, before }) =>
      action === 'accept' ? { node, reading, before, at: entersAt } : [],
    ),
    placement: node === stored || same(node, stored) ? undefined : { ...node, at: entersAt },
  };
}

/** Google's messages differ from call to call. */
function sameFailure(a: Failure | null | undefined, b: Failure | undefined): boolean {
  return (!a && !b) || same({ ...a, message: undefined }, { ...b, message: undefined });
}

function newsOf(accepted: Accepted, isNews: boolean, comparison: Comparison | undefined): News[] {
  const { node, reading, before } = accepted;
  const differences = comparison?.differences ?? [];
  const topics = [
    ...(isNews || differences.length ? [reading.kind] : []),
    ...(sameFailure(before?.failure, reading.failure) ? [] : [records.failures.name]),
  ];
  if (!topics.length) return [];
  const formerRefs = differences.flatMap((difference) => difference.before?.refs ?? []);
  const kind = readKindNamed(reading.kind);
  const firstSeen = [
    ...(before?.lastOkAt ? [] : [reading.kind]),
    ...(hasDocuments(kind) ? additionsSince(kind.model, before?.additions ?? 0) : []),
  ];
  return [{ node, topics, firstSeen, formerRefs }];
}

/** Whether a refusal is a node's own turns on how other nodes answered, so their readings may be news of it. */
async function withNewsOfRefusals(
  tx: Queryable,
  accepted: Accepted[],
  write: () => Promise<News[]>,
): Promise<News[]> {
  if (accepted.every(({ before, reading }) => before && sameFailure(before.failure, reading.failure)))
    return write();
  const before = await loadLoneRefusals(tx);
  const news = await write();
  const after = await loadLoneRefusals(tx);
  const turned = same(before, after) ? [] : [...before, ...after];
  return [
    ...news,
    ...turned.map(({ owner, projectId }) => ({
      node: { name: owner, projectId },
      topics: [records.failures.name],
    })),
  ];
}

async function store(
  tx: Queryable,
  accepted: Accepted[],
  { round, lifetime, settings }: Intake,
): Promise<News[]> {
  if (!accepted.length) return [];
  const comparisons = await writeVersions(tx, round, accepted, settings);
  const changed = (item: Accepted): boolean => Boolean(comparisons.get(item)?.differences.length);
  // Taken after the replies came, so a read with a later place saw at least what they did.
  const changeSequence = accepted.some(changed) ? await nextSequence(tx) : undefined;
  await saveReads(
    tx,
    accepted.map((item) =>
      nextRead(item, comparisons.get(item)?.digest, changed(item) ? changeSequence : undefined),
    ),
  );
  const turned = await startReadPeriods(tx, accepted, lifetime);
  const counted = await saveCounts(tx, accepted);
  return accepted.flatMap((item) =>
    newsOf(item, turned.has(item) || counted.has(item), comparisons.get(item)),
  );
}

async function ingestSome(tx: Queryable, batch: NodeReadings[], intake: Intake): Promise<Receipt[]> {
  const names = batch.map(({ name }) => name);
  const nodes = new Map((await loadNodes(tx, names)).map((node) => [node.name, node]));
  const kinds = new Set(batch.flatMap(({ readings }) => readings.map(({ kind }) => kind)));
  const readsOf = await loadReadsByOwner(tx, names, [...kinds]);
  const turns = groupBy(batch, ({ name }) => name);
  const sorted = batch.map((item): Sorted =>
    // A node's second turn in a batch has to be weighed against its first.
    turns.get(item.name)?.[0] === item
      ? sortOut(item, nodes.get(item.name), readsOf(item.name), intake)
      : { ...nothingStored, readAgain: true },
  );

  const placed = sorted.flatMap(({ placement }) => placement ?? []);
  const accepted = sorted.flatMap((item) => item.accepted);
  await saveNodes(tx, placed);
  await confirmReads(tx, batch);
  const news = await withNewsOfRefusals(tx, accepted, () => store(tx, accepted, intake));
  await markStale(
    tx,
    [...placed.map((node): News => ({ node, topics: 'placement' })), ...news],
    intake.cause,
  );
  return sorted;
}

/** Stores readings as versions, changes and marks, in the caller's transaction. Gives a receipt for each node. */
export async function ingest(tx: Queryable, batch: NodeReadings[], intake: Intake): Promise<Receipt[]> {
  await lockEstate(tx);
  const receipts: Receipt[] = [];
  for (const some of chunksOf(batch, nodesAtOnce)) receipts.push(...(await ingestSome(tx, some, intake)));
  return receipts;
}
