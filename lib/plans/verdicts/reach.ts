import { estateItself, type Facts, readsAny, records, wholeEstate } from '@/lib/core/facts';
import { nodeTypeOf } from '@/lib/core/names';
import type { Placement } from '@/lib/core/node';
import { checksOf, registry } from '@/lib/core/registry';
import type { Difference } from '@/lib/core/resource-type';
import type { Rules } from '@/lib/core/rules';
import { type News, staleMarks } from '@/lib/core/stale';
import type { Live } from '@/lib/plans/draft/live';
import type { Edits } from '@/lib/plans/draft/planned-estate';
import { holdingKey } from '@/lib/plans/draft/patch';
import { once, perObject } from '@/lib/util/memoize';
import { groupBy } from '@/lib/util/sets';

/** Some facts about one node, and the differences that could alter them. */
export interface Reached {
  node: Placement;
  facts: Facts<unknown>;
  differences: Difference[];
}

export function isOfPlacement({ node, kind }: Difference): boolean {
  return kind.name === nodeTypeOf(node.name);
}

/** Which of Plumbline's reads fail is nothing that a plan decides. */
function isOfReads({ reads }: Facts<unknown>): boolean {
  return Object.values(reads).every((topics) => topics.every((topic) => topic === records.failures));
}

/** An uploaded state is compared with live, and the apply rewrites both. */
function reviewedFacts(rules: Rules): Facts<unknown>[] {
  return [...registry().facts.values()].filter(
    (facts) =>
      checksOf(facts, rules).length && !isOfReads(facts) && !readsAny(facts, [records.declared.name]),
  );
}

/** Undefined where a document comes or goes, or its model names no subjects. */
const subjectsOf = perObject(({ kind, before, after }: Difference) =>
  before && after ? kind.model.subjects?.(before, after) : undefined,
);

function isHeeded({ heeds }: Facts<unknown>, difference: Difference): boolean {
  const matters = heeds?.[difference.kind.name];
  return !matters || (subjectsOf(difference)?.some(matters) ?? true);
}

function newsOf(differences: [Difference, ...Difference[]]): News {
  const [{ node, kind }] = differences;
  return {
    node,
    topics: isOfPlacement(differences[0]) ? 'placement' : [kind.name],
    // What is stored knows nothing of the links that the plan adds.
    formerRefs: differences.flatMap(
      ({ after }) => (after && kind.model.references?.(after)) || [],
    ) as string[],
  };
}

/** What a poll would judge again after the apply, by the same marks. */
export async function reachOf(
  { estate, relations, rules }: Live,
  { nodes }: Edits,
  differences: Difference[],
): Promise<Reached[]> {
  const holdings = [...groupBy(differences, ({ node, kind }) => holdingKey(node.name, kind)).values()];
  const everyFacts = reviewedFacts(rules);
  const marks = await staleMarks(relations, holdings.map(newsOf), everyFacts);
  const reached = new Map<string, { owner: string; facts: Facts<unknown>; groups: Set<Difference[]> }>();
  for (const [index, holding] of holdings.entries()) {
    const heeded = once((facts: Facts<unknown>) => holding.filter((each) => isHeeded(facts, each)));
    for (const { owner, facts: name } of marks[index] ?? []) {
      const facts = registry().facts.get(name);
      const own = facts && heeded(facts);
      if (!facts || !own?.length) continue;
      const key = holdingKey(owner, facts);
      const entry = reached.get(key) ?? { owner, facts, groups: new Set<Difference[]>() };
      entry.groups.add(own);
      reached.set(key, entry);
    }
  }
  const placed = [...reached.values()].map(async ({ owner, facts, groups }) => {
    const node = owner === wholeEstate ? estateItself : (nodes.get(owner) ?? (await estate.node(owner)));
    return node ? { node, facts, differences: [...groups].flat() } : [];
  });
  return (await Promise.all(placed)).flat();
}
