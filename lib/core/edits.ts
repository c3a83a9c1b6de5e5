import type { Estate } from './estate';
import type { Fix } from './fix';
import type { Placement } from './node';

/** The open findings that share a check, a severity and a cause. The evidence is that of one of them. */
export interface Cause<Evidence> {
  /** Tells it from the others. A team's copy has the same key, and evidence of its own. */
  key: string;
  check: string;
  evidence: Evidence;
}

/** The findings that an edit is being described for, which a filter may have narrowed. */
export interface Members<Evidence> {
  causes: Cause<Evidence>[];
  count: number;
  projects: string[];
  /** Of the first few. */
  samples: { project: string | null; resource: string; evidence: Evidence }[];
  /** For how many places to write steps out. */
  mostSteps: number;
}

/** The note for steps that are written out for the samples alone, if there are other findings. */
export function partialStepsNote({ count, samples }: Pick<Members<unknown>, 'count' | 'samples'>): string[] {
  return count > samples.length
    ? [`These steps are for the first ${samples.length} of ${count} findings.`]
    : [];
}

export interface Description {
  title: string;
  /** Where to make the edit, or null where it is the same in many places. */
  target: string | null;
  fix: Fix;
}

/** One thing to do, with the causes whose findings it closes. */
export interface Edit<Evidence> {
  /** Stays the same for as long as the edit does. */
  key: string;
  causes: Cause<Evidence>[];
  describe(members: Members<Evidence>, estate: Estate): Description | Promise<Description>;
}

/**
 * The folders and organizations within the scopes, where an edit may be proposed. The labels of each are
 * those that every project beneath it is known to have.
 */
export type Places = Map<string, Placement>;

/** Puts each cause in at most one edit; the others stand alone. Checks that share a grouping are grouped together. */
export type Grouping<Evidence> = (causes: Cause<Evidence>[], places: Places) => Edit<Evidence>[];
