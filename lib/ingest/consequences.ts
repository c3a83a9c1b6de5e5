import type { Undoable } from '@/lib/core/area';
import type { Estate } from '@/lib/core/estate';
import type { Facts, Subject } from '@/lib/core/facts';
import { type Harm, harmsOf } from '@/lib/core/harms';
import type { Effect } from '@/lib/core/model';
import { isPolled, type Placement } from '@/lib/core/node';
import { overlay } from '@/lib/core/overlay';
import { checksOf, kindNamed, registry } from '@/lib/core/registry';
import type { Rules } from '@/lib/core/rules';
import { staleMarks } from '@/lib/core/stale';
import type { Queryable } from '@/lib/platform/db/client';
import { storedEstate } from '@/lib/store/estate';
import { loadNodes } from '@/lib/store/nodes';
import { storedRelations } from '@/lib/store/relations';
import { groupBy } from '@/lib/util/sets';
import type { Accepted } from './accepted';

export interface StoredChange extends Undoable {
  node: Placement;
  at: number;
  subjects: string[];
}

/** What a change does beyond its own resource. */
export interface Aftermath {
  effects: Effect[];
  harms: Harm[];
}

/** The nodes whose facts a change makes stale. */
type Reach = (change: StoredChange, facts: Facts<unknown>) => Subject[];

/** An organization's edit reaches every project, and evaluating judges those anyway. A few show what it does. */
const mostJudged = 20;

async function loadReach(
  tx: Queryable,
  changes: StoredChange[],
  everyFacts: Facts<unknown>[],
  rules: Rules,
): Promise<Reach> {
  const holdingOf = ({ owner, kind }: StoredChange): string => `${owner} ${kind}`;
  const holdings = [...groupBy(changes, holdingOf).values()].map(([first]) => first);
  const marks = await staleMarks(
    storedRelations(tx),
    holdings.map(({ node, kind }) => ({ node, topics: [kind] })),
    everyFacts,
  );
  const stored = await loadNodes(tx, [...new Set(marks.flat().map(({ owner }) => owner))]);
  const nodes = new Map(stored.filter(isPolled).map((node) => [node.name, node]));
  const reached = new Map<string, Subject[]>();
  for (const [index, change] of holdings.entries())
    for (const [facts, own] of groupBy(marks[index] ?? [], (mark) => mark.facts))
      reached.set(
        `${holdingOf(change)} ${facts}`,
        [...new Set(own.map(({ owner }) => owner))]
          .flatMap((owner) => nodes.get(owner) ?? [])
          .map((node) => ({ node, rules, now: change.at })),
      );
  return (change, facts) => reached.get(`${holdingOf(change)} ${facts.name}`) ?? [];
}

async function effectsOf(
  estate: Estate,
  changes: StoredChange[],
  reach: Reach,
): Promise<{ change: StoredChange; effects: Effect[] }[]> {
  const weighed = registry()
    .areas.flatMap((area) => area.consequences ?? [])
    .flatMap(({ kinds, facts, effects }) => {
      const own = changes.filter(({ kind }) => kinds.some(({ name }) => name === kind));
      return own.map(async (change) => ({
        change,
        effects: await effects(estate, change, reach(change, facts), own),
      }));
    });
  return Promise.all(weighed);
}

function mayHarm({ kind, subjects }: StoredChange, facts: Facts<unknown>): boolean {
  const matters = facts.heeds?.[kind];
  const isUnsettled = facts.reads.destinations && kindNamed(kind).precedesDestinations;
  return !isUnsettled && (!matters || !subjects.length || subjects.some(matters));
}

/** Its own node comes first, and then the few folders and organizations. */
function nearness({ owner }: StoredChange, { node }: Subject): number {
  return node.name === owner ? -1 : Number(Boolean(node.projectId));
}

async function harmsIn(
  estate: Estate,
  facts: Facts<unknown>,
  changes: StoredChange[],
  reach: Reach,
): Promise<{ change: StoredChange; harm: Harm }[]> {
  const pairs = changes
    .filter((change) => mayHarm(change, facts))
    .flatMap((change) =>
      reach(change, facts)
        .toSorted((a, b) => nearness(change, a) - nearness(change, b))
        .slice(0, mostJudged)
        .map((subject) => ({ change, subject })),
    );
  const perNode = [...groupBy(pairs, ({ subject }) => subject.node.name).values()].map((own) =>
    harmsOf(
      estate,
      facts,
      own[0].subject,
      own.map(({ change }) => change),
    ),
  );
  return (await Promise.all(perNode)).flat();
}

/** The versions of these changes are stored already. */
export async function aftermathOf(
  tx: Queryable,
  changes: StoredChange[],
  readings: Accepted[],
  rules: Rules,
): Promise<(change: StoredChange) => Aftermath> {
  const judged = [...registry().facts.values()].filter(
    (facts) => facts.about !== 'estate' && checksOf(facts, rules).length,
  );
  const weighing = registry().areas.flatMap(({ consequences }) => consequences?.facts ?? []);
  const reach = await loadReach(tx, changes, [...new Set([...judged, ...weighing])], rules);
  // The outcomes of these readings are not stored yet.
  const turned = readings.filter(({ before, reading }) => before?.state !== reading.state);
  const estate = overlay(
    storedEstate(tx),
    turned.map(({ node, reading }) => ({ name: node.name, readings: [reading] })),
  );
  const effects = groupBy(await effectsOf(estate, changes, reach), ({ change }) => change);
  const found = await Promise.all(judged.map((facts) => harmsIn(estate, facts, changes, reach)));
  const harms = groupBy(found.flat(), ({ change }) => change);
  return (change) => ({
    effects: effects.get(change)?.flatMap((each) => each.effects) ?? [],
    harms: harms.get(change)?.map(({ harm }) => harm) ?? [],
  });
}
