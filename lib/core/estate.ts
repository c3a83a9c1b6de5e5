import type { DocumentKindRef, KindRef } from './kind-ref';
import type { Placement } from './node';
import type { FailedRead, LocatedFailure, ReadState, StoredRead } from './reads';

export interface Document<Body> {
  resource: string;
  body: Body;
}

export type Outcome = Pick<StoredRead, 'state'> &
  Partial<
    Pick<
      StoredRead,
      'cursor' | 'coveredFrom' | 'readAt' | 'confirmedUntil' | 'failure' | 'basis' | 'additions'
    >
  >;

/** Times are epoch milliseconds. */
export interface Period {
  from: number;
  to: number | null;
}

export interface History<Body> {
  /** Newest first. */
  versions: (Document<Body> & Period)[];
  /** The stretches, now ended, in which the kind was not being read. */
  gaps: (Period & { state: string })[];
}

/** When a resource was last edited, going by the log and by what polls saw. */
export interface LastEdit {
  resource: string;
  loggedAt: number | null;
  observedAt: number | null;
}

export interface CountedDays {
  /** The first and last days with a count, however long ago. */
  first: number | null;
  last: number | null;
  /** One of the last 30 UTC days has a count. */
  isRecent: boolean;
}

/** One principal's successful writes to one policy with one tool. */
export interface Writer {
  resource: string;
  principal: string;
  tool: string | null;
  noOps: number;
  blind: number;
  firstAt: number;
}

export interface ChangedWrite extends Pick<Writer, 'resource' | 'principal' | 'tool'> {
  at: number;
  subjects: string[];
  grantsAfter: number | null;
}

export interface PolicyWrites {
  writers: Writer[];
  /** Oldest first. */
  changes: ChangedWrite[];
}

/** One principal's successful edits of one resource with one tool. */
export interface Editor extends Pick<Writer, 'resource' | 'principal' | 'tool' | 'firstAt'> {
  /** Those that repeat the edit before them, or after which a read found the same meaning. */
  noOps: number;
  /** Those after which the resource has not been read yet. */
  unread: number;
}

/** One resource of an uploaded Terraform state, as it was stored. */
export interface DeclaredRow {
  baseline: string;
  owner: string;
  kind: string;
  path: string;
  service: string;
  address: string;
  body: unknown;
  format: number;
  /** How many of its model's `additions` it kept. */
  additions: number;
  sensitive: boolean;
}

export type LastCoverage = Record<'cells' | 'lost', Record<string, string>>;

/** A read-only view of nodes and what they hold. Checks get their facts from nowhere else. */
export interface Estate {
  /** By its name, or a project also as projects/ID. */
  node(name: string): Promise<Placement | undefined>;
  /** Every one that is in scope. */
  allNodes(): Promise<Placement[]>;
  /** The projects that hold something which refers to this one. */
  referrers(node: Pick<Placement, 'name' | 'projectId'>): Promise<Placement[]>;
  /** Up to when every project of an organization is known. Undefined where some part of it was not listed. */
  listedUntil(organization: string): Promise<number | undefined>;
  outcome(owner: string, kind: KindRef): Promise<Outcome | undefined>;
  /** The last that were seen, by name, whatever the latest outcome. With `only`, all but that resource may be left out. */
  documents<Body>(owner: string, kind: DocumentKindRef<Body>, only?: string): Promise<Document<Body>[]>;
  history<Body>(owner: string, kind: DocumentKindRef<Body>): Promise<History<Body>>;
  lastEdits(owner: string, kind: DocumentKindRef): Promise<LastEdit[]>;
  /** Those of a key, or without one those of any. */
  countedDays(owner: string, kind: KindRef, now: number): Promise<(key?: string) => CountedDays>;
  /** A key's total over the last 30 UTC days. It costs more than `countedDays`. */
  counts(owner: string, kind: KindRef, now: number): Promise<(key: string) => number>;
  /** Those of the `span` milliseconds before `until`, or before the log's last entry. */
  policyWrites(owner: string, span: number, until?: number): Promise<PolicyWrites>;
  /** Within the same span as `policyWrites`. */
  editors(owner: string, kind: DocumentKindRef, span: number, until?: number): Promise<Editor[]>;
  /** Each service's cells as they were last judged, and its best ones where those were better. */
  lastCoverage(owner: string): Promise<LastCoverage | undefined>;
  declared(node: Placement): Promise<DeclaredRow[]>;
  failures(owner: string): Promise<FailedRead[]>;
  /** Of every node that is polled. */
  allFailures(): Promise<LocatedFailure[]>;
}

/** A kind that was never tried is as unknown as one that failed. */
const stateIn = (outcome: Outcome | undefined): ReadState => outcome?.state ?? 'unreadable';

export function stateOf(estate: Estate, owner: string, kind: KindRef): Promise<ReadState> {
  return estate.outcome(owner, kind).then(stateIn);
}

/** A kind's documents with their outcome. Where its API is off, there are none. */
export async function contentsOf<Body>(
  estate: Estate,
  owner: string,
  kind: DocumentKindRef<Body>,
): Promise<{ state: ReadState; documents: Document<Body>[] }> {
  const state = await stateOf(estate, owner, kind);
  return { state, documents: state === 'off' ? [] : await estate.documents(owner, kind) };
}

/** The nodes that hold a document which refers to this name. */
export function referrersTo(estate: Estate, name: string): Promise<Placement[]> {
  return estate.referrers({ name, projectId: null });
}
