import { contentsOf } from '@/lib/core/estate';
import { billingPath } from '@/lib/core/needs';
import { isPolled, type Placement, publicName } from '@/lib/core/node';
import { documentKinds } from '@/lib/core/registry';
import type { Editor } from '@/lib/core/resource-type';
import { breaks, destroys, lowerFirst, refusedWhileInUse, takesAway, verbOf } from './losses';

async function valuablesIn({ live }: Editor, project: Placement): Promise<string[]> {
  const kinds = documentKinds().filter(({ model }) => model.holdsData);
  const found = kinds.map(async (kind) =>
    (await contentsOf(live, project.name, kind)).documents.flatMap(({ body }) =>
      kind.model.holdsData?.(body) ? lowerFirst(kind.model.label(body)) : [],
    ),
  );
  return (await Promise.all(found)).flat();
}

export async function shutDown(editor: Editor, project: Placement): Promise<void> {
  const resource = publicName(project);
  const what = `project ${project.projectId}`;
  destroys(editor, project, { resource, what, contents: await valuablesIn(editor, project) });
  takesAway(editor, project, {
    resource,
    act: `shuts down ${what}`,
    outcome:
      'Google stops all that is in it at once. It may refuse instead, for a lien or a locked log bucket.',
  });
}

export function unlinkBilling(editor: Editor, project: Placement): void {
  takesAway(editor, project, {
    resource: `${publicName(project)}/${billingPath}`,
    act: `unlinks the billing account of ${project.projectId}`,
    outcome: 'Every paid service of the project stops, and Google may later delete its resources.',
    advice: 'Set billing_account, or add it to ignore_changes.',
    isHarmAnyway: true,
    // The plan shuts the project down too, which is a harm of its own.
    isRestored: ({ isRemade }) => isRemade(publicName(project)),
  });
}

/** Google deletes only a folder that is empty. */
export function requireEmpty(editor: Editor, folder: Placement): void {
  editor.afterwards(async ({ after }) => {
    const held = (await after.allNodes()).filter(
      (node) => isPolled(node) && node.ancestors[0] === folder.name,
    );
    const needs = held.map((node) => `${publicName(node)} is in it`);
    const act = `${verbOf(editor)} ${folder.name}`;
    if (needs.length)
      breaks(editor, folder, { resource: folder.name, act, needs, outcome: refusedWhileInUse });
  });
}
