import * as z from 'zod';
import { lastSegment, nodeTypeOf } from './names';
import * as wire from './wire';

export const wireNode = z.object({
  name: z.string().regex(/^(organizations|folders|projects)\/[^/]+$/),
  projectId: wire.text,
  displayName: wire.text,
  parent: wire.text,
  state: wire.text.transform((state) => (state === 'DELETE_REQUESTED' ? state : 'ACTIVE')),
  labels: wire.labels,
});

/** An organization, folder or project. `parent` is empty at the top. */
export type HierarchyNode = z.output<typeof wireNode>;

/** The name that people use: a project's holds its id. */
export function publicName(node: { name: string; projectId: string | null }): string {
  return node.projectId ? `projects/${node.projectId}` : node.name;
}

/** Who a node is and where it sits, as just read or else as last known. */
export interface Placement {
  /** A project's holds its number, once that is known. */
  name: string;
  projectId: string | null;
  displayName: string;
  /** ACTIVE, DELETE_REQUESTED, or UNKNOWN if it has never been read. */
  state: string;
  labels: Record<string, string>;
  /** Nearest first. */
  ancestors: string[];
  inScope: boolean;
}

export function neverRead(name: string): Placement {
  const projectId = nodeTypeOf(name) === 'project' ? lastSegment(name) : null;
  return { name, projectId, displayName: '', state: 'UNKNOWN', labels: {}, ancestors: [], inScope: true };
}

export function placementOf(
  { name, projectId, displayName, state, labels }: HierarchyNode | Placement,
  ancestors: string[],
): Placement {
  return { name, projectId: projectId || null, displayName, state, labels, ancestors, inScope: true };
}

export function isPolled(node: Pick<Placement, 'inScope' | 'state'>): boolean {
  return node.inScope && node.state !== 'DELETE_REQUESTED';
}

/** Finds nodes by either name. One that was never read does not hide the real project with its id. */
export function byEitherName(nodes: Placement[]): Map<string, Placement> {
  return new Map(
    nodes
      .toSorted((a, b) => Number(b.state === 'UNKNOWN') - Number(a.state === 'UNKNOWN'))
      .flatMap((node) => [node.name, publicName(node)].map((name) => [name, node] as const)),
  );
}
