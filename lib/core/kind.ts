import type { Asset } from './asset';
import type { Model } from './model';
import type { NodeType } from './names';
import type { Placement } from './node';
import type { Answer, FollowUp, ReaderInput } from './reader';
import type { Requirement } from './requirement';

/** Something that is read from a node. Its reads have outcomes, whether or not it has documents. */
export interface ReadKind {
  /** Stored, and public. */
  name: string;
  /** Fits "Cannot read …". */
  label: string;
  requires: Requirement;
  /** Left out where the walk or the log watch reads it. */
  reader?: Reader;
  followUp?: FollowUp<never>;
  /** Read only so that other kinds can be judged, and not listed on a project's page. */
  auxiliary?: boolean;
  /** Its failure leaves nothing unknown, or is told just where the answer would have stood. */
  hasFallback?: boolean;
  /** The other reads rest on it, so a node that refuses it is unreadable even if it never allowed it. */
  essential?: boolean;
  /** What its first read shows of other nodes was there all along too. */
  informsOthers?: boolean;
  /** It may be read before what was made for it in another node, so a fault found there lends its change no severity. */
  precedesDestinations?: boolean;
  /** A long pause between two reads hides nothing. */
  spansPauses?: boolean;
  /**
   * Parts of the names of all the methods that edit it, whatever their case. A scheduled poll may skip it in a project
   * whose Admin Activity log shows none of them. Without any, it is read every time.
   */
  provedBy?: string[];
  /** For how many milliseconds a reading is kept in place of another, while the kinds that it follows stay the same. */
  keptFor?: number;
}

/** A kind whose resources are stored as versions. */
export interface Kind<Body = unknown> extends ReadKind {
  model: Model<Body>;
  assets?: AssetSource<Body>;
  /** What an export implies where it holds none of this kind for a node, as Google's JSON. Undefined is nothing. */
  impliedByExport?(context: ExportContext): unknown[] | undefined;
  composed?: Composition<unknown>;
  logged?: LoggedEdits;
  /** Its changes also reach the projects that use its owner's networks. */
  ofNetwork?: boolean;
  /** The areas that a change concerns, where that is not just the kind's own. */
  areasOfChange?(subjects: string[]): string[];
}

/** Reads a kind when its node is visited. */
export interface Reader {
  /** Projects, if left out. */
  on?: NodeType[];
  /** For a kind whose API a project may have off: the kind that lists the enabled ones. */
  enabledBy?: Kind<{ enabled: string[] }>;
  /** When the log watch reads one of these again, it reads this kind too. */
  follows?: ReadKind[];
  read(input: ReaderInput): Promise<Answer>;
}

/** How Asset Inventory and its exports carry a kind. */
export interface AssetSource<Body> {
  types: string[];
  /** It is the asset's IAM policy, and not its resource. */
  isPolicy?: boolean;
  /** The milliseconds by which Google's page on asset types says that it may lag, where that is more than minutes. */
  lag?: number;
  /** Many to a project, so it is listed beside the others rather than with them. */
  numerous?: boolean;
  /** Every node has one, so a node without it is not in the inventory yet. */
  universal?: boolean;
  /** The field of a node's own asset in which an export may list the kind, in a form that says less. */
  olderForm?: 'orgPolicy';
  /** The asset as its own API would give it, or undefined to leave it out. */
  wire?(asset: Asset): unknown;
  /** For one document that is made of many assets: its wire form, from theirs. */
  join?(parts: unknown[]): unknown;
  /** Assets of other types in the same project, which tell what its own leave out. */
  companions?: Companions<Body>;
  /** Leaves out what a direct read would not have fetched, so that the sources agree. */
  keep?(body: Body, listed: <Other>(kind: Kind<Other>) => Other[]): boolean;
}

export interface Companions<Body> {
  types: string[];
  /** What matters of one. */
  valueOf(asset: Asset): string;
  complete(body: Body, values: Set<string>): Body;
}

/** How an export gives a kind whose documents are put together from assets of any of its nodes. */
export interface Composition<Part> {
  types: string[];
  /** The parts are the assets' IAM policies, given as their `data`. */
  isPolicy?: boolean;
  /** It is kept at the top of each hierarchy, so a file of these alone can be imported. */
  atTop?: boolean;
  /** What matters of one. Throws if it cannot be read. */
  partOf(asset: Asset, owner: string): Part;
  /** Where the parts are policies: what matters of the resource itself, if anything. */
  partOfResource?(asset: Asset): Part | undefined;
  /** Gives each node's documents as Google's JSON, or undefined where the files do not say. */
  compose(parts: Part[], files: Export): (node: Placement) => Composed | undefined;
}

export interface Composed {
  items: unknown[];
  /** The files may lack some of what goes into them. */
  partial?: boolean;
}

/** What a set of imported files holds. */
export interface Export {
  nodes: Placement[];
  holdsAny(kind: Kind): boolean;
  documents<Body>(node: Placement, kind: Kind<Body>): { resource: string; body: Body }[];
  coversOrganizationOf(node: Placement): boolean;
}

export interface ExportContext {
  type: string;
  /** The export holds this kind for an ancestor of the node. */
  heldAbove: boolean;
  /** The export covers the node's whole organization. */
  wholeOrganization: boolean;
}

/** The Admin Activity entries that edit a kind. */
export interface LoggedEdits {
  /** The ends of method names, in whole words and whatever their case. One that ends in a dot is a whole collection. */
  methods: string[];
  /** Whose methods they are, where that is not just the API that the kind is read from. */
  services?: string[];
  /** The resource's path below its project, from an entry's resource name. Left out for the project itself. */
  path?(resourceName: string): string | undefined;
  /** In place of `path`, where what is edited is a part of stored documents, which name it among their subjects. */
  subject?(resourceName: string, owner: string): string | undefined;
  /** What a logged request asks for, in canonical form, where asking twice in a row can change nothing. */
  asked?(method: string, request: Record<string, unknown>): unknown;
}

export function pathMatching(pattern: RegExp): LoggedEdits['path'] {
  return (resourceName) => pattern.exec(resourceName)?.[0];
}

export function hasDocuments(kind: ReadKind): kind is Kind {
  return 'model' in kind;
}
