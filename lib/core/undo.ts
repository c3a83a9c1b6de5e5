import { groupBy } from '@/lib/util/sets';
import type { Undoable } from './area';
import type { Document, Estate } from './estate';
import type { Kind } from './kind';
import type { HierarchyNode, Placement } from './node';

/** The estate as it would be without these changes. */
export function undone(estate: Estate, changes: Undoable[]): Estate {
  const byHolding = groupBy(changes, ({ owner, kind }) => `${owner} ${kind}`);
  return {
    ...estate,
    async documents<Body>(owner: string, kind: Kind<Body>, only?: string): Promise<Document<Body>[]> {
      const held = await estate.documents(owner, kind, only);
      const own = byHolding.get(`${owner} ${kind.name}`);
      if (!own) return held;
      const changed = new Set(own.map(({ resource }) => resource));
      return [
        ...held.filter(({ resource }) => !changed.has(resource)),
        ...own.flatMap(({ resource, before }) => (before ? { resource, body: before as Body } : [])),
      ];
    },
  };
}

/** A node as it would sit if `owner`, which is that node or a folder above it, were in this state. */
export async function placedBy(
  estate: Estate,
  node: Placement,
  owner: string,
  state: HierarchyNode,
): Promise<Placement> {
  const parent = state.parent ? await estate.node(state.parent) : undefined;
  const beneath = node.ancestors.slice(0, node.ancestors.indexOf(owner) + 1);
  return {
    ...node,
    labels: node.name === owner ? state.labels : node.labels,
    ancestors: [...beneath, state.parent, ...(parent?.ancestors ?? [])].filter(Boolean),
  };
}
