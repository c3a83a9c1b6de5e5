import type { View } from '@/lib/areas/own/kinds/view-of';
import { projectFields, projectView, viewNamed, views } from '@/lib/areas/own/kinds/views';
import type { Bindings } from '@/lib/areas/own/model/expression';
import { holdsUnknown, unknownValue, valuesOf } from '@/lib/areas/own/model/view';
import type { Estate } from '@/lib/core/estate';
import { type Facts, records } from '@/lib/core/facts';
import { type Placement, publicName } from '@/lib/core/node';
import { type Selector, selects } from '@/lib/core/rules';

export interface Viewed extends Bindings {
  resource: string;
  label: string;
}

/** One kind in one project, as expressions read it. */
export type Viewing = Viewed[] | 'unread';

export async function viewingOf(estate: Estate, node: Placement, view: View): Promise<Viewing> {
  const { kind, fields, added = [] } = view;
  const outcome = await estate.outcome(node.name, kind);
  if (outcome?.state === 'off') return [];
  if (outcome?.state !== 'ok') return 'unread';
  const project = valuesOf(projectFields, node);
  const isInDoubt = holdsUnknown(project);
  if (view === projectView) {
    const values = { resource: project, project };
    return [
      { resource: publicName(node), label: `Project ${node.projectId}`, values, hasUnknowns: isInDoubt },
    ];
  }
  const lacking = (outcome.additions ?? Infinity) < (kind.model.additions?.length ?? 0) ? added : [];
  return (await estate.documents(node.name, kind)).map(({ resource, body }) => {
    const own = valuesOf(fields, body);
    for (const name of lacking) own.set(name, unknownValue);
    const hasUnknowns = isInDoubt || holdsUnknown(own);
    return { resource, label: kind.model.label(body), values: { resource: own, project }, hasUnknowns };
  });
}

/** A project that was never read may have any label, and lie in any folder. */
export function selectionOf(selector: Selector, node: Placement): 'inside' | 'outside' | 'unknown' {
  if (selects(selector, node)) return 'inside';
  return node.state === 'UNKNOWN' && selects({ project: selector.project }, node) ? 'unknown' : 'outside';
}

export interface OwnFacts {
  node: Placement;
  /** Of the kinds that the checks for this project are about. */
  viewings: Map<string, Viewing>;
}

export const ownFacts: Facts<OwnFacts> = {
  name: 'own-checks',
  about: 'project',
  reads: { node: [records.rules, ...views.map(({ kind }) => kind)] },
  async gather(estate, { node, rules: { checks = [] } }) {
    const kinds = new Set(checks.filter((check) => selects(check, node)).map(({ kind }) => kind));
    const viewings = [...kinds].map(
      async (kind) => [kind, await viewingOf(estate, node, viewNamed(kind))] as const,
    );
    return { node, viewings: new Map(await Promise.all(viewings)) };
  },
};
