import { stringify } from 'safe-stable-stringify';
import { textHash } from '@/lib/util/hash';
import { type Model, resourceName } from './model';
import type { Placement } from './node';
import type { Failure, ReadState } from './reads';

/** One resource's canonical form. As text, it hashes and travels without being parsed. */
export interface CanonicalDocument {
  resource: string;
  json: string;
}

/** Every count from the UTC midnight `from` on. A key and day may come more than once. */
export interface DailyCounts {
  from: number;
  items: { key: string; day: number; count: number }[];
}

/** When a read began. Only the sequence orders readings: it comes from the database, before any call is made. */
export interface Start {
  sequence: number;
  /** In epoch milliseconds. */
  startedAt: number;
}

/** One attempt to read one kind from one node. An unreadable one may still hold what it saw. */
export interface Reading extends Start {
  kind: string;
  state: ReadState;
  failure?: Failure;
  /** Made on demand, since most readings repeat what is stored. */
  documents(): CanonicalDocument[];
  /** Of the documents, where they are all that there is. */
  digest?: string;
  fingerprint?: string;
  basis?: string;
  /** When a listing showed that the node was not there. Its first reading is then news. */
  absentAt?: number;
  counts?: DailyCounts;
  /** It may lack what happened after `caughtUpTo`. Without a bound, as for a file, it may be of any age. */
  lag?: { caughtUpTo: number; bounded: boolean };
  /** It is the stored reading over again, which the log shows to have held until then. */
  confirmedUntil?: number;
  /** It cannot be taken again. */
  final?: boolean;
}

/** What was read from one node. Without a placement, the node stays where it is. */
export interface NodeReadings {
  name: string;
  placement?: Placement;
  readings: Reading[];
}

/** `owner` is the node's public name. */
export function documentOf(model: Model<unknown>, owner: string, body: unknown): CanonicalDocument {
  return { resource: resourceName(model, owner, body), json: stringify(body) ?? '' };
}

/** A listing may name a resource twice when pages overlap; the later one stands. */
export function digestOf(documents: CanonicalDocument[]): string {
  const latest = new Map(documents.map(({ resource, json }) => [resource, json]));
  const pairs = [...latest.keys()].sort().map((name) => `[${JSON.stringify(name)},${latest.get(name)}]`);
  return textHash(`[${pairs.join()}]`);
}

export const emptyDigest = digestOf([]);

/** A reading that has an outcome and no documents. */
export function outcomeReading(kind: string, { sequence, startedAt }: Start, failure?: Failure): Reading {
  return { kind, state: failure ? 'unreadable' : 'ok', failure, sequence, startedAt, documents: () => [] };
}

export function offReading(kind: string, start: Start): Reading {
  return { ...outcomeReading(kind, start), state: 'off' };
}

export function readingOf(
  kind: string,
  start: Start,
  documents: CanonicalDocument[],
  failure?: Failure,
): Reading {
  return {
    digest: failure ? undefined : documents.length ? digestOf(documents) : emptyDigest,
    ...outcomeReading(kind, start, failure),
    documents: () => documents,
  };
}

export function bodiesIn<Body>(reading: Reading | undefined): Body[] {
  return reading?.documents().map(({ json }) => JSON.parse(json) as Body) ?? [];
}
