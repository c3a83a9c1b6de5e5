import { once, perObject } from '@/lib/util/memoize';
import type { Estate } from './estate';
import type { Placement } from './node';
import type { Rules } from './rules';

/**
 * Whose data is read: the node's own, also its ancestors', also that of the projects on its networks,
 * also that of the nodes which it and its ancestors send to, directly or through one other,
 * or, for facts about the whole estate, anyone's.
 */
export const reaches = ['node', 'ancestors', 'network', 'destinations', 'everything'] as const;
export type Reach = (typeof reaches)[number];

/** A kind, or one of the records below. */
export interface Topic {
  name: string;
}

/** What an estate holds beside the kinds. */
export const records = {
  failures: { name: 'failures' },
  policyWrites: { name: 'policy-writes' },
  edits: { name: 'edits' },
  declared: { name: 'declared' },
  /** Written when the facts are judged, so it is never news. */
  lastCoverage: { name: 'last-coverage' },
  /** Given with the subject. */
  rules: { name: 'rules' },
} satisfies Record<string, Topic>;

export interface Subject {
  node: Placement;
  now: number;
  rules: Rules;
}

/** The subject of facts that are about the whole estate. Stored as their findings' owner. */
export const wholeEstate = 'plumbline';

export const estateItself: Placement = {
  name: wholeEstate,
  projectId: null,
  displayName: '',
  state: 'ACTIVE',
  labels: {},
  ancestors: [],
  inScope: true,
};

/** What a group of checks is given. `reads` is binding: marks follow from it, and any other read throws. */
export interface Facts<Value> {
  name: string;
  about: 'project' | 'node' | 'estate';
  reads: Partial<Record<Reach, Topic[]>>;
  gather(estate: Estate, subject: Subject): Promise<Value>;
  /** Asks for what `gather` would wait for beside documents, so that it can load for many nodes at once. */
  preload?(estate: Estate, subject: Subject): Promise<unknown>;
  /** For a kind of which only a part matters here: whether one of a change's subjects is in that part. */
  heeds?: Record<string, (subject: string) => boolean>;
}

const reachesByTopic = perObject(({ reads }: Facts<unknown>) =>
  once((topic: string) => reaches.filter((reach) => reads[reach]?.some(({ name }) => name === topic))),
);

export function readsAny(
  facts: Facts<unknown>,
  topics: string[],
  among: readonly Reach[] = reaches,
): boolean {
  const reachesOf = reachesByTopic(facts);
  for (const topic of topics) for (const reach of reachesOf(topic)) if (among.includes(reach)) return true;
  return false;
}
