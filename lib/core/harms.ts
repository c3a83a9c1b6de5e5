import { groupBy, without } from '@/lib/util/sets';
import type { Undoable } from './area';
import type { Judgement, Violation } from './check';
import type { ChangeDescription } from './effects';
import type { Estate } from './estate';
import type { Facts, Subject } from './facts';
import { judgementsOf } from './judgements';
import type { Effect } from './model';
import type { HierarchyNode } from './node';
import { atLeast, rankOf, type Severity, worstFirst } from './severity';
import { placedBy, undone } from './undo';
import { nodeKinds } from './walk-kinds';

// One harm has one severity: a change is rated by the findings that it causes.

/** A finding that a change opens, makes worse or spreads. */
export interface Harm {
  check: string;
  severity: Severity;
  resource: string;
  title: string;
  /** It was as severe before, and what it now reaches too is no such harm by itself. */
  onlySpreads: boolean;
}

/** Of one node's facts, for one batch of changes. Changes that are not traced by then keep their own severity. */
const mostTrials = 40;

const keyOf = ({ key, resource }: Violation<unknown>): string => key ?? resource;

function harmsBetween(before: Judgement[], after: Judgement[]): Harm[] {
  return after.flatMap(({ check, violations }, index) => {
    const { violations: earlier = [], unknown = [] } = before[index] ?? {};
    if (check.restatesChanges || unknown === 'all') return [];
    const standing = new Map(earlier.map((violation) => [keyOf(violation), violation]));
    return violations.flatMap((violation) => {
      const { resource, title, severity = check.severity, affects = [] } = violation;
      const was = standing.get(keyOf(violation));
      const isWorse = was
        ? rankOf(severity) < rankOf(was.severity ?? check.severity) && !violation.isCautious
        : !unknown.includes(keyOf(violation));
      const added = was ? without(affects, was.affects ?? []) : [];
      const onlySpreads = !isWorse && !check.spreadsHarm?.(added);
      return isWorse || added.length ? { check: check.id, severity, resource, title, onlySpreads } : [];
    });
  });
}

async function judgedWithout(
  estate: Estate,
  facts: Facts<unknown>,
  subject: Subject,
  changes: Undoable[],
): Promise<Judgement[]> {
  let { node } = subject;
  for (const { owner, kind, before } of changes)
    if (before && kind in nodeKinds && [node.name, ...node.ancestors].includes(owner))
      node = await placedBy(estate, node, owner, before as HierarchyNode);
  const former = { ...subject, node };
  return judgementsOf(facts, await facts.gather(undone(estate, changes), former), former);
}

/** What each of these stored changes does to one node's findings. Halving them finds the few that do anything. */
export async function harmsOf<Change extends Undoable>(
  estate: Estate,
  facts: Facts<unknown>,
  subject: Subject,
  changes: Change[],
): Promise<{ change: Change; harm: Harm }[]> {
  const after = judgementsOf(facts, await facts.gather(estate, subject), subject);
  let trials = 0;
  async function trace(some: Change[]): Promise<{ change: Change; harm: Harm }[]> {
    const [change] = some;
    if (!change || ++trials > mostTrials) return [];
    const harms = harmsBetween(await judgedWithout(estate, facts, subject, some), after);
    if (some.length === 1 || !harms.length) return harms.map((harm) => ({ change, harm }));
    const half = Math.ceil(some.length / 2);
    return [...(await trace(some.slice(0, half))), ...(await trace(some.slice(half)))];
  }
  return after.some(({ violations }) => violations.length) ? trace(changes) : [];
}

/** Effects that name a check take its finding's severity. A finding that is worse than all of them is added. */
export function ratedByHarms<Change extends Pick<ChangeDescription, 'severity' | 'effects'>>(
  change: Change,
  harms: Harm[],
): Change {
  let rated = worstFirst(change.effects);
  for (const [check, found] of groupBy(worstFirst(harms), (harm) => harm.check)) {
    const [{ severity, resource }] = found;
    const worst = rated.find((effect) => effect.check === check);
    const opened = found.find(({ onlySpreads }) => !onlySpreads);
    const isWorse = (than: Effect | undefined, harm: Severity): boolean =>
      !than || rankOf(harm) < rankOf(than.severity);
    if (worst)
      rated = rated.map((effect) =>
        effect === worst || (effect.check === check && rankOf(effect.severity) < rankOf(severity))
          ? { ...effect, severity, weighedBy: effect.weighedBy ?? resource }
          : effect,
      );
    else if (opened && atLeast('medium').includes(opened.severity) && isWorse(rated[0], opened.severity))
      rated.push({
        severity: opened.severity,
        text: `causes a finding: ${opened.title}`,
        check,
        weighedBy: opened.resource,
      });
    rated = worstFirst(rated);
  }
  return { ...change, severity: rated[0]?.severity ?? change.severity, effects: rated };
}
