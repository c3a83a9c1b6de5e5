import DataLoader from 'dataloader';
import pLimit from 'p-limit';
import type { Document, Estate, History, Outcome } from '@/lib/core/estate';
import type { Kind } from '@/lib/core/kind';
import { byEitherName, type Placement } from '@/lib/core/node';
import type { Queryable } from '@/lib/platform/db/client';
import { validAt } from '@/lib/platform/db/valid-at';
import { loadEditors } from './editors';
import { loadFailedReads, loadUngrantedKinds } from './failures';
import { loadHitDays, loadHitSeries } from './hits';
import { loadNodesByEitherName, loadNodesInScope } from './nodes';
import { loadOutcomes } from './reads';
import {
  loadDeclared,
  loadGaps,
  loadLastCoverage,
  loadLastEdits,
  loadPolicyWrites,
  loadReferrers,
  type WriteWindow,
} from './records';
import { type Bodies, type Holding, loadDocuments, loadHoldings } from './versions';
import { bounded, once } from '@/lib/util/memoize';
import { sortedBy } from '@/lib/util/sets';
import { loadListedUntil } from './listings';

type Load<Key, Value> = (db: Queryable, keys: Key[]) => Promise<Value[]>;

const holdingKey = ({ owner, kind, resource }: Holding): string => `${owner} ${kind} ${resource}`;
const nodeKey = ({ name }: Pick<Placement, 'name'>): string => name;

/** For a load whose one answer serves all its owners. It goes by the latest of the times that they ask about. */
function eachAt<Value>(
  load: (db: Queryable, owners: string[], now: number) => Promise<Value>,
): Load<{ owner: string; now: number }, Value> {
  return async (db, keys) => {
    const owners = keys.map(({ owner }) => owner);
    const answer = await load(db, owners, Math.max(...keys.map(({ now }) => now)));
    return keys.map(() => answer);
  };
}

/**
 * What is stored, with the documents and outcomes of a past instant if one is given. Questions that are asked
 * together share a statement, and answers are kept, so make a new one for each piece of work.
 */
export function storedEstate(db: Queryable, at?: Date): Estate {
  // A transaction has one connection.
  const inTurn = pLimit(1);
  function batcher<Key, Value>(load: Load<Key, Value>): (key: Key) => Promise<Value> {
    const batches = new DataLoader<Key, Value>((keys) => inTurn(load, db, [...keys]), { cache: false });
    return (key) => batches.load(key);
  }
  /** DataLoader's own cache would hold back a known answer until the statement under way has ended. */
  function loader<Key, Value>(
    load: Load<Key, Value>,
    nameOf: (key: Key) => string = String,
  ): (key: Key) => Promise<Value> {
    const [ask, answers] = [batcher(load), bounded<Promise<Value>>(Infinity)];
    return (key) => answers(nameOf(key), () => ask(key));
  }

  const outcomes = loader(loadOutcomes);
  const ungrantedKinds = loader(loadUngrantedKinds);
  const pastOutcomes = loader(async (db, owners: string[]) => {
    const periods = await db.readPeriod.findMany({ where: { owner: { in: owners }, ...validAt(at) } });
    return owners.map((owner) => periods.filter((period) => period.owner === owner));
  });
  const bodies: Bodies = new Map();
  const loadCurrent = (db: Queryable, holdings: Holding[]): Promise<Document<unknown>[][]> =>
    loadDocuments(db, holdings, at ?? 'now', bodies);
  const documents = batcher(loadCurrent);
  const documentsIn = once((owner: string) => once((kind: string) => documents({ owner, kind })));
  const namedDocuments = loader(loadCurrent, holdingKey);
  const versions = loader(
    (db, holdings: Holding[]) => loadHoldings(db, holdings, 'ever', bodies),
    holdingKey,
  );
  const [gaps, lastEdits] = [loader(loadGaps, holdingKey), loader(loadLastEdits, holdingKey)];
  const writes = loader<WriteWindow, Awaited<ReturnType<Estate['policyWrites']>>>(
    loadPolicyWrites,
    JSON.stringify,
  );
  const editors = loader(loadEditors, JSON.stringify);
  const [hitDays, hitSeries] = [
    loader(eachAt(loadHitDays), JSON.stringify),
    loader(eachAt(loadHitSeries), JSON.stringify),
  ];

  // A project that was found by its id is soon asked for by its name.
  const nodes = new Map<string, Promise<Placement | undefined>>();
  const findNode = batcher(async (db, names: string[]) => {
    const named = byEitherName(await loadNodesByEitherName(db, names));
    const found = names.map((name) => named.get(name));
    for (const node of found) if (node) nodes.set(node.name, Promise.resolve(node));
    return found;
  });

  return {
    node: once(findNode, nodes),
    listedUntil: once((organization: string) => inTurn(loadListedUntil, db, organization)),
    allNodes: () => inTurn(loadNodesInScope, db),
    referrers: loader(loadReferrers, nodeKey),
    async outcome(owner, { name }): Promise<Outcome | undefined> {
      if (!at) return (await outcomes(owner)).get(name);
      const state = (await pastOutcomes(owner)).find(({ kind }) => kind === name)?.state;
      return state && state !== 'unobserved' ? ({ state } as Outcome) : undefined;
    },
    documents: <Body>(owner: string, kind: Kind<Body>, resource?: string) =>
      (resource
        ? namedDocuments({ owner, kind: kind.name, resource })
        : documentsIn(owner)(kind.name)) as Promise<Document<Body>[]>,
    async history<Body>(owner: string, kind: Kind<Body>) {
      const holding = { owner, kind: kind.name };
      const [held, unread] = await Promise.all([versions(holding), gaps(holding)]);
      return { versions: held, gaps: unread } as History<unknown> as History<Body>;
    },
    lastEdits: (owner, kind) => lastEdits({ owner, kind: kind.name }),
    countedDays: (owner, kind, now) =>
      hitDays({ owner, now }).then((daysOf) => (key) => daysOf(owner, key, kind.name)),
    counts: (owner, _, now) =>
      hitSeries({ owner, now }).then((seriesOf) => (key) => seriesOf(owner, key).total),
    policyWrites: (owner, span, until) => writes({ owner, span, until }),
    editors: (owner, kind, span, until) => editors({ owner, kind: kind.name, span, until }),
    lastCoverage: loader(loadLastCoverage),
    declared: loader(loadDeclared, nodeKey),
    async failures(owner) {
      const failed = sortedBy(
        [...(await outcomes(owner))].flatMap(([kind, { failure }]) => (failure ? { ...failure, kind } : [])),
        ({ kind }) => kind,
      );
      const ungranted = failed.length ? await ungrantedKinds(owner) : [];
      return failed.map((read) => ({ ...read, ungranted: ungranted.includes(read.kind) }));
    },
    allFailures: () => inTurn(loadFailedReads, db),
  };
}
