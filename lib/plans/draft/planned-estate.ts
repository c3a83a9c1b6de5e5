import type { Document, Estate, History } from '@/lib/core/estate';
import type { DocumentKindRef } from '@/lib/core/kind-ref';
import { nodeTypeOf } from '@/lib/core/names';
import { referencesOf } from '@/lib/core/needs';
import { byEitherName, type HierarchyNode, type Placement, placementOf, publicName } from '@/lib/core/node';
import { nodeKinds } from '@/lib/core/walk-kinds';
import { once } from '@/lib/util/memoize';
import { same } from '@/lib/util/same';
import { groupBy } from '@/lib/util/sets';
import { documentsAfter, type Holding, holdingKey, type Patch } from './patch';

/** All that a plan does to an estate. */
export interface Edits {
  holdings: Map<string, Holding>;
  /** The nodes that it names, by name, where they are now. */
  nodes: Map<string, Placement>;
  /** The names of those that it makes. */
  made: Set<string>;
}

export interface PlannedEstate extends Estate {
  /** Where a node would be. Undefined for one that would not exist. */
  place(node: Placement): Placement | undefined;
}

/** Google allows ten levels of folders. */
const deepest = 16;

function withPlanned<Body>(
  { versions, gaps }: History<Body>,
  planned: Document<Body>[],
  now: number,
): History<Body> {
  const bodies = new Map(planned.map(({ resource, body }) => [resource, body]));
  const standing = versions.filter(
    ({ resource, body, to }) => to === null && same(body, bodies.get(resource)),
  );
  const kept = new Set(standing.map(({ resource }) => resource));
  return {
    gaps,
    versions: [
      ...planned
        .filter(({ resource }) => !kept.has(resource))
        .map((each) => ({ from: now, to: null, ...each })),
      ...versions.map((each) => (each.to === null && !kept.has(each.resource) ? { ...each, to: now } : each)),
    ],
  };
}

type Includes = (patch: Patch) => boolean;

interface Contents {
  held(holding: Holding): Document<unknown>[];
  /** Undefined where the plan leaves them as they are. */
  planned<Body>(owner: string, kind: DocumentKindRef<Body>): Document<Body>[] | undefined;
}

function contentsAfter({ holdings, made }: Edits, includes: Includes): Contents {
  const held = once((holding: Holding) => documentsAfter(holding.live, holding.patches.filter(includes)));
  return {
    held,
    planned<Body>(owner: string, kind: DocumentKindRef<Body>) {
      const holding = holdings.get(holdingKey(owner, kind));
      return holding ? (held(holding) as Document<Body>[]) : made.has(owner) ? [] : undefined;
    },
  };
}

function placing({ nodes, made }: Edits, planned: Contents['planned']): PlannedEstate['place'] {
  const detailsOf = (name: string): HierarchyNode | undefined =>
    planned(name, nodeKinds[nodeTypeOf(name)])?.[0]?.body;

  /** A node and its ancestors, with each move among them followed. */
  function lineage(names: string[], depth: number): string[] {
    const moved = names.findIndex(
      (name, index) => (detailsOf(name)?.parent ?? names[index + 1]) !== names[index + 1],
    );
    const parent = moved < 0 ? undefined : nodes.get(detailsOf(names[moved] ?? '')?.parent ?? '');
    if (!parent || depth > deepest) return names;
    return [...names.slice(0, moved + 1), ...lineage([parent.name, ...parent.ancestors], depth + 1)];
  }

  return once((node) => {
    const details = detailsOf(node.name);
    if (!details && made.has(node.name)) return undefined;
    const names = [node.name, ...node.ancestors];
    const found = lineage(names, 0);
    if (details) return placementOf(details, found.slice(1));
    return found === names ? node : { ...node, ancestors: found.slice(1) };
  });
}

/** The live estate as the included patches would leave it. Nothing is stored. */
export function plannedEstate(
  live: Estate,
  edits: Edits,
  now: number,
  includes: Includes = () => true,
): PlannedEstate {
  const { holdings, nodes, made } = edits;
  const { held, planned } = contentsAfter(edits, includes);
  const place = placing(edits, planned);
  const newNodes = [...made].flatMap((name) => nodes.get(name) ?? []);
  const named = byEitherName(newNodes);
  const placeAll = (all: Placement[]): Placement[] => all.flatMap((node) => place(node) ?? []);
  let everyNode: Promise<Placement[]> | undefined;
  const referring = once(() => {
    const links = [...holdings.values()].flatMap((holding) => {
      // The live estate answers for the documents that the plan leaves alone.
      const patched = new Set(holding.patches.map(({ resource }) => resource));
      const names = held(holding)
        .filter(({ resource }) => patched.has(resource))
        .flatMap(({ body }) => referencesOf(holding.kind.model, body));
      return [...new Set(names)].map((name) => ({ name, node: holding.node }));
    });
    return groupBy(links, ({ name }) => name);
  });

  return {
    ...live,
    place,
    async node(name) {
      const node = named.get(name) ?? (await live.node(name));
      return node && place(node);
    },
    allNodes: () => (everyNode ??= live.allNodes().then((stored) => placeAll([...stored, ...newNodes]))),
    async referrers(host) {
      const joining = referring(undefined).get(publicName(host)) ?? [];
      const all = [...(await live.referrers(host)), ...joining.map(({ node }) => node)];
      return placeAll([...new Map(all.map((node) => [node.name, node])).values()]);
    },
    outcome: (owner, kind) =>
      made.has(owner) || holdings.has(holdingKey(owner, kind))
        ? Promise.resolve({ state: 'ok' })
        : live.outcome(owner, kind),
    documents(owner, kind, only) {
      const documents = planned(owner, kind);
      return documents ? Promise.resolve(documents) : live.documents(owner, kind, only);
    },
    async history(owner, kind) {
      const [history, documents] = [await live.history(owner, kind), planned(owner, kind)];
      return documents ? withPlanned(history, documents, now) : history;
    },
  };
}
