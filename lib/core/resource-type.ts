import type { Argument, Arguments, ValuesOf } from './arguments';
import type { Check, Violation } from './check';
import type { Document, Estate } from './estate';
import type { Kind } from './kind';
import type { Effect } from './model';
import type { Placement } from './node';
import type { PlannedResource } from './planned-resource';
import type { RemarkCode } from './remarks';
import type { Rules } from './rules';
import type { Target } from './undecided-edits';

/** What a resource holds to be true of a part of something. Two that disagree on a part fight over it. */
export interface Claim {
  thing: string;
  /** The path to the part, in words. An empty one is the whole thing. */
  part: string[];
  /** All that the part holds, as whole paths. */
  contents: string[][];
}

/** What a type may use to name its resource. */
export interface Naming {
  source: PlannedResource;
  /** The spelling of one of its attributes that is unknown until apply. The empty one is its name. */
  symbol(attribute: string): string;
  /** A symbol, where the project is new or not watched. */
  projectNumber(project: string): string;
  /** The things of a sort that the unknown value at a path could name. */
  candidatesAt(path: string, sort: string): string[];
}

// As a method, so that a type with its own arguments is still a `ResourceType`.
export type Namer<Shape extends Arguments> = {
  name(values: ValuesOf<Shape>, naming: Naming): string;
}['name'];

/** Some of the provider's resource types, and what applying them does. */
export interface ResourceType<Shape extends Arguments = Arguments> {
  matches: RegExp;
  /** It takes only what no other type does. */
  isFallback?: boolean;
  /** Other types consult its resources, so they are kept even where no unknown value leads to them. */
  isConsulted?: boolean;
  /** No other part of a resource is read, or sent to a server. */
  arguments: Shape;
  /** Keeps its other arguments too, and treats each so. */
  others?: Argument;
  /** The thing that it stands for. Unless it has `claims`, it claims all of that. */
  identity?: Namer<Shape>;
  /** The names by which arguments of other resources refer to it, by the sort that they `name`. */
  offers?: Record<string, Namer<Shape>>;
  claims?(values: ValuesOf<Shape>, naming: Naming): Claim[];
  /** By which its apply is recognized if it is undecided. It is given just the values that are known. */
  target?(values: ValuesOf<Shape>, naming: Naming): Target;
  /** What a review calls the names of its that hold a symbol. */
  labels?(values: ValuesOf<Shape>, naming: Naming): Record<string, string>;
  /** Destroying it leaves the thing as it is. */
  outlives?(values: ValuesOf<Shape>): boolean;
  /** On a create or an update. `before` is given only on an update. */
  put?(editor: Editor, values: ValuesOf<Shape>, before?: ValuesOf<Shape>): Promise<void> | void;
  remove?(editor: Editor, values: ValuesOf<Shape>): Promise<void> | void;
  /** Google takes a second create of the same thing, so `create_before_destroy` ends with it gone. */
  isIdempotent?: boolean;
}

/** Infers the values of a type from its arguments. */
export function resourceType<Shape extends Arguments>(type: ResourceType<Shape>): ResourceType<Shape> {
  return type;
}

/** A resource with its type's values, in which each symbol is settled or spelled. */
export interface Bound<Shape extends Arguments = Arguments> {
  source: PlannedResource;
  naming: Naming;
  before?: ValuesOf<Shape>;
  /** Also undefined where an argument that it needs is unknown. */
  after?: ValuesOf<Shape>;
}

/** Every resource of a type in the plan, those that stay as they are included. */
export type Planned = <Shape extends Arguments>(type: ResourceType<Shape>) => Bound<Shape>[];

/** A document that a plan leaves other than it is. */
export interface Difference<Body = unknown> {
  node: Placement;
  kind: Kind<Body>;
  resource: string;
  before?: Body;
  after?: Body;
  /** The resources that alter it. */
  sources: PlannedResource[];
  /** Every resource that writes it, to any effect or none. */
  writers: PlannedResource[];
  implied: boolean;
}

/** A plan beside the estate before and after it. */
export interface Outlook {
  before: Estate;
  after: Estate;
  differences: Difference[];
  planned: Planned;
  isUndecided(source: PlannedResource): boolean;
  /** The plan destroys the resource of this name, even if it then makes it again. */
  isRemade(resource: string): boolean;
  rules: Rules;
}

/** A finding that only a plan can have. */
export interface PlanFinding {
  check: Check<unknown, unknown>;
  violation: Violation<unknown>;
  node: Placement;
  sources: PlannedResource[];
  /** Its evidence may hold a sensitive value, in any spelling. */
  isSensitive?: boolean;
}

/** A change to something that Plumbline does not store. */
export interface UnstoredChange {
  kind: string;
  project: string | null;
  resource: string;
  label: string;
  effects: Effect[];
  /** The grants that it makes with no condition, each from `grantName`. */
  gives?: string[];
  /** It blocks whatever its severity. */
  isHarm?: boolean;
}

export interface EditOptions {
  /** Google does this by itself, so it is judged but not listed as a change. */
  implied?: boolean;
  /** The plan says all that matters of the document, so it is made even where the kind was not read. */
  needsNoReading?: boolean;
  /** The resources that bring it about together, where that is not the editor's own alone. */
  sources?: PlannedResource[];
}

/** What one resource of a plan may see and do. Each question throws `Undecided` where live data cannot answer it. */
export interface Editor extends Naming {
  /** It is being destroyed, by itself or as half of a replacement. */
  isRemoving: boolean;
  planned: Planned;
  live: Estate;
  rules: Rules;
  /** The estate as the types before this one leave it. */
  drafted(): Estate;
  /** A watched node, or one that the plan makes, where the plan has put it so far. */
  node(name: string): Promise<Placement>;
  /** Adds a project or folder, with all that Google gives a new one. */
  make(node: Placement): Promise<void>;
  isNew(node: Placement): boolean;
  /** As the types before this one leave them. */
  held<Body>(node: Placement, kind: Kind<Body>): Promise<Document<Body>[]>;
  isRead(node: Placement, kind: Kind): Promise<boolean>;
  /** `path` is empty where the node has just one of the kind. Undefined is a document that does not exist. */
  edit<Body>(
    node: Placement,
    kind: Kind<Body>,
    path: string,
    apply: (body: Body | undefined) => Body | undefined,
    options?: EditOptions,
  ): Promise<void>;
  remark(code: RemarkCode, reason: string): void;
  report(finding: Omit<PlanFinding, 'sources'>): void;
  tell(change: UnstoredChange): void;
  /** For a remark or report that turns on the whole plan. */
  afterwards(judge: (outlook: Outlook) => Promise<void>): void;
}
