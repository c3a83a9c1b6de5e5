import type { Places } from '@/lib/core/edits';
import type { Estate } from '@/lib/core/estate';
import type { Facts } from '@/lib/core/facts';
import type { Kind } from '@/lib/core/kind';
import type { Mutable } from '@/lib/core/mutes';
import { type Placement, publicName } from '@/lib/core/node';
import type { Rules } from '@/lib/core/rules';
import { notImported } from '@/lib/core/secondary-failure';
import type { Relations } from '@/lib/core/stale';
import { day } from '@/lib/util/time';
import { plural } from '@/lib/util/words';

/** All that a plan is reviewed against. */
export interface Live {
  estate: Estate;
  relations: Relations;
  rules: Rules;
  isMuted(finding: Mutable, node: Placement): boolean;
  /** Gives a function that is false for a check of these facts which is known to find nothing in the node now. */
  mayFindIn(node: Placement, facts: Facts<unknown>): Promise<(check: string) => boolean>;
  /** Gives a function that puts the names of folders into a sentence. */
  namer(): Promise<(text: string) => string>;
  /** Where a fix may be proposed. */
  places(): Promise<Places>;
  /** For a limited caller: the nodes that its plan may edit, and those that it may also build on. */
  remit?: { edits(node: Placement): boolean; sees(node: Placement): boolean };
  now: number;
  /** When the last poll or import ended. */
  polledAt: number;
  /** How long a reading vouches for what it saw. */
  lifetime: number;
}

/** Why a kind in a node cannot be relied on, if so. */
export async function whyUnread(
  { estate, now, lifetime }: Live,
  owner: Placement,
  kind: Kind,
): Promise<string | undefined> {
  const outcome = await estate.outcome(owner.name, kind);
  const what = `the ${kind.label} of ${publicName(owner)}`;
  if (outcome?.failure?.reason === notImported) return `the imported files lack ${what}`;
  if (!outcome) return `no poll has read ${what}`;
  if (outcome.state === 'unreadable')
    return `the last poll could not read ${what} (${outcome.failure?.cause})`;
  const age = now - (outcome.readAt ?? now);
  return age > lifetime && !kind.spansPauses
    ? `the last reading of ${what} is ${plural(Math.floor(age / day), 'day')} old`
    : undefined;
}
