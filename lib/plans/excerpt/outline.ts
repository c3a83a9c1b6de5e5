import type { PlannedResource } from '@/lib/core/planned-resource';
import { memoize, perObject } from '@/lib/util/memoize';

/** The names of some arguments, each with those inside it if it is a block. */
export interface Names {
  [name: string]: Names | null;
}

/** All that making an excerpt needs of a resource type. It is plain data, so the CI client can carry it. */
export interface Outline {
  /** A regular expression. */
  matches: string;
  isFallback: boolean;
  isConsulted: boolean;
  arguments: Names;
  keepsOthers: boolean;
  puts: boolean;
  removes: boolean;
}

/** Gives the one that takes a Terraform type, if any does. */
export const outlineFinder = perObject((outlines: Outline[]): ((type: string) => Outline | undefined) => {
  const ordered = outlines.toSorted((a, b) => Number(a.isFallback) - Number(b.isFallback));
  return memoize((type) => ordered.find(({ matches }) => new RegExp(matches).test(type)));
});

/** Some types judge only a destruction, and some only tell the names of their resources. */
export function isApplied(outline: Outline | undefined, { action }: PlannedResource): boolean {
  return Boolean(outline?.puts || ((action === 'delete' || action === 'replace') && outline?.removes));
}
