export type Values = Record<string, unknown>;

/** A value that is unknown until apply. A plan names what an expression refers to, but not what it does with it. */
export interface PlanSymbol {
  /**
   * The resources that it may come from, in tiers: those that its expression names, and then ever less direct ones.
   * Each is an id, or the start of some ids followed by `*`.
   */
  origins: string[][];
  /** The changed resources of which it uses only what is known, such as a network's name within a link. In the same form. */
  named: string[];
  /** Its expression refers to something unknown. Otherwise it may be a null that the provider fills in. */
  isCertain: boolean;
  /** It is an expression in the configuration, and not merely inside a `dynamic` block. */
  isWritten: boolean;
}

export const providerSettings = ['project', 'region', 'zone'] as const;
export type ProviderSettings = Partial<Record<(typeof providerSettings)[number], string>>;

/** One resource of a plan. Paths are dotted, and hold the indexes of lists: `allow.0.ports`. */
export interface PlannedResource {
  address: string;
  /** Its address, behind the number of its plan among those that are reviewed together. */
  id: string;
  /** A data source's begins with `data.`. */
  type: string;
  action: 'no-op' | 'create' | 'update' | 'delete' | 'replace' | 'read';
  /** A replacement that makes the new one before it destroys the old. */
  createsFirst?: boolean;
  /** The arguments whose edit forces the replacement. */
  replacedFor: string[];
  before: Values | null;
  /** Its known values. */
  after: Values | null;
  /** The paths that the configuration leaves out, and the provider fills in during the apply. */
  omitted: string[];
  /** By path. */
  symbols: Record<string, PlanSymbol>;
  /** The paths of its sensitive values, without indexes. */
  sensitive: string[];
  provider: ProviderSettings;
}

export function withoutIndexes(path: string): string {
  return path.replace(/\.\d+(?=\.|$)/g, '');
}

/** Terraform would create, update or destroy it. */
export function isChanged({ action }: PlannedResource): boolean {
  return action !== 'no-op' && action !== 'read';
}

export function isMade({ action }: PlannedResource): boolean {
  return action === 'create' || action === 'replace';
}

/** The paths that hold a symbol, without indexes. */
export function pendingPaths({ symbols }: PlannedResource): string[] {
  return [...new Set(Object.keys(symbols).map(withoutIndexes))];
}

/** Whether the expression of an argument that is unknown until apply names this resource. */
export function refersTo(
  { symbols }: PlannedResource,
  path: string,
  { id }: Pick<PlannedResource, 'id'>,
): boolean {
  const [direct = []] = symbols[path]?.origins ?? [];
  return direct.includes(id);
}
