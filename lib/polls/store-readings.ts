import { readsAny } from '@/lib/core/facts';
import type { Placement } from '@/lib/core/node';
import type { ReaderInput } from '@/lib/core/reader';
import type { NodeReadings, Start } from '@/lib/core/reading';
import type { StoredRead } from '@/lib/core/reads';
import { registry } from '@/lib/core/registry';
import { auditLogKind } from '@/lib/core/walk-kinds';
import { evaluateAll, type Evaluation } from '@/lib/evaluate/evaluate';
import { ingest, type Intake, type Receipt } from '@/lib/ingest/ingest';
import { batched } from '@/lib/platform/db/batch';
import type { Db } from '@/lib/platform/db/client';
import { followUpKinds } from '@/lib/sources/direct/follow-ups';
import { storedEstate } from '@/lib/store/estate';
import { loadReadsByOwner, readingLifetime } from '@/lib/store/reads';
import { nextSequence } from '@/lib/store/sequence';
import { groupBy } from '@/lib/util/sets';
import type { PollContext } from './context';

export function intakeOf({ settings, now }: PollContext, round: string, cause?: string): Intake {
  return { round, cause, at: now(), lifetime: readingLifetime(settings), settings };
}

export function evaluationOf({ settings, now }: PollContext, round: string): Evaluation {
  return { round, settings, at: now() };
}

export async function startReading({ db, now }: PollContext): Promise<Start> {
  return { sequence: await nextSequence(db), startedAt: now().getTime() };
}

export function inheritedBy(db: Db, { ancestors }: Placement): ReaderInput['inherited'] {
  return async (kind, path) => {
    const estate = storedEstate(db);
    const held = await Promise.all(
      ancestors.map((ancestor) => estate.documents(ancestor, kind, path && `${ancestor}/${path}`)),
    );
    return held.flat().map(({ body }) => body);
  };
}

/** The facts that are whole once a node and its ancestors have been visited. The rest wait for the end of the poll. */
function earlyFacts(): string[] {
  const late = [auditLogKind, ...followUpKinds()].map(({ name }) => name);
  return [...registry().facts.values()]
    .filter(
      (facts) =>
        !facts.reads.network &&
        !facts.reads.destinations &&
        !facts.reads.everything &&
        !readsAny(facts, late),
    )
    .map(({ name }) => name);
}

/** Where readings go: a poll's round, or a round of the watch with the cause that labels its marks. */
export interface Destination {
  round: string;
  cause?: string;
}

const store = batched(async (context: PollContext, items: (Destination & { node: NodeReadings })[]) => {
  const receipts = new Map<object, Receipt | undefined>();
  for (const group of groupBy(items, ({ round, cause }) => `${round} ${cause}`).values()) {
    const [{ round, cause }, nodes] = [group[0], group.map(({ node }) => node)];
    const results = await context.db.$transaction(async (tx) => {
      const stored = await ingest(tx, nodes, intakeOf(context, round, cause));
      // So that one slow project keeps no other's findings back.
      await evaluateAll(tx, evaluationOf(context, round), {
        owners: nodes.map(({ name }) => name),
        facts: earlyFacts(),
      });
      return stored;
    });
    group.forEach((item, index) => receipts.set(item, results[index]));
  }
  return items.map((item) => receipts.get(item));
});

const begin = batched(async (context: PollContext, wanted: { name: string; kinds: string[] }[]) => {
  const start = await startReading(context);
  const readsOf = await loadReadsByOwner(
    context.db,
    wanted.map(({ name }) => name),
    [...new Set(wanted.flatMap(({ kinds }) => kinds))],
  );
  return wanted.map(({ name }) => ({ start, previous: readsOf(name) }));
});

const mostAttempts = 5;

/** Reads one node and stores it together with others, reading again if ingest cannot tell which reading is the later. */
export async function readAndStore(
  context: PollContext,
  destination: Destination,
  subject: { name: string; placement?: Placement; kinds: string[] },
  read: (basis: { start: Start; previous: StoredRead[] }) => Promise<NodeReadings['readings']>,
): Promise<void> {
  const { name, placement } = subject;
  for (let attempt = 1; ; attempt++) {
    const taken = await read(await begin(context, subject));
    const readings = attempt < mostAttempts ? taken : taken.map((reading) => ({ ...reading, final: true }));
    if (!placement && !readings.length) return;
    const receipt = await store(context, { node: { name, placement, readings }, ...destination });
    if (!receipt?.readAgain) return;
  }
}
