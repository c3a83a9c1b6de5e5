import * as argument from '@/lib/core/arguments';
import { lastSegment } from '@/lib/core/names';
import { type HierarchyNode, placementOf } from '@/lib/core/node';
import { nodeModel } from '@/lib/core/node-model';
import { Undecided } from '@/lib/core/remarks';
import { type Editor, type Naming, resourceType } from '@/lib/core/resource-type';
import { nodeKinds } from '@/lib/core/walk-kinds';
import { patched } from '@/lib/terraform/documents';
import { pendingLabels, remarkOnPendingLabels } from './labels';
import { requireEmpty, shutDown, unlinkBilling } from './project-losses';

async function putNode(editor: Editor, after: HierarchyNode, before?: HierarchyNode): Promise<void> {
  const kind = after.projectId ? nodeKinds.project : nodeKinds.folder;
  if (after.parent !== before?.parent) {
    if (!after.parent)
      throw new Undecided(
        'unknown-value',
        'it names no folder or organization, so what it inherits is not known',
      );
    const parent = await editor.node(after.parent);
    if ([parent.name, ...parent.ancestors].includes(after.name))
      throw new Undecided('apply-fails', 'it would lie within itself');
  }
  if (before)
    return editor.edit(
      await editor.node(after.name),
      kind,
      '',
      (live) => live && patched(live, before, after),
    );
  if ((await editor.live.node(after.name))?.state === 'ACTIVE')
    throw new Undecided('apply-fails', `${after.name} exists already, so the apply would fail`);
  const node = placementOf(after, []);
  await editor.make(node);
  await editor.edit(node, kind, '', () => after);
}

async function removeNode(editor: Editor, name: string): Promise<void> {
  const node = await editor.node(name);
  const kind = node.projectId ? nodeKinds.project : nodeKinds.folder;
  if (node.projectId) await shutDown(editor, node);
  else requireEmpty(editor, node);
  await editor.edit(node, kind, '', (live) => live && { ...live, state: 'DELETE_REQUESTED' as const });
}

const folderArguments = {
  name: argument.note,
  display_name: argument.ownName,
  parent: argument.text({ names: 'folder' }),
};

type Folder = argument.ValuesOf<typeof folderArguments>;

/** Google numbers a folder only when it is made. */
function folderName({ name }: Folder, { symbol }: Naming): string {
  return name || `folders/${symbol('')}`;
}

function folderIn(values: Folder, naming: Naming): HierarchyNode {
  const { display_name: displayName, parent } = values;
  return nodeModel.parse({ name: folderName(values, naming), displayName, parent });
}

export const folders = resourceType({
  matches: /^google_folder$/,
  arguments: folderArguments,
  offers: { folder: folderName, attachment: folderName, node: folderName },
  labels: ({ display_name }, { symbol }) => ({ [symbol('')]: display_name }),
  put: (editor, values, before) =>
    putNode(
      editor,
      folderIn({ ...values, name: before?.name ?? '' }, editor),
      before && folderIn(before, editor),
    ),
  remove: (editor, { name }) => removeNode(editor, name),
});

const projectArguments = {
  project_id: argument.ownName,
  name: argument.note,
  folder_id: argument.text({ names: 'folder' }),
  org_id: argument.text({ ifUnknown: 'ignored' }),
  labels: argument.labels({ ifUnknown: 'ignored' }),
  effective_labels: argument.labels({ ifUnknown: 'ignored' }),
  auto_create_network: argument.flag(),
  billing_account: argument.text({ ifUnknown: 'symbol' }),
};

function projectIn(values: argument.ValuesOf<typeof projectArguments>, pending = {}): HierarchyNode {
  const { project_id, name, folder_id, org_id, labels, effective_labels } = values;
  return nodeModel.parse({
    name: `projects/${project_id}`,
    projectId: project_id,
    displayName: name,
    parent: folder_id
      ? `folders/${lastSegment(folder_id)}`
      : org_id && `organizations/${lastSegment(org_id)}`,
    labels: { ...effective_labels, ...labels, ...pending },
  });
}

/** A member that is made from a project's number or id is one of that project's own accounts, or one of its agents. */
function accountOf({ project_id }: { project_id: string }, { symbol }: Naming): string {
  return `serviceAccount:${symbol('an account')}@${project_id}.iam.gserviceaccount.com`;
}

export const projects = resourceType({
  matches: /^google_project$/,
  arguments: projectArguments,
  offers: {
    project: ({ project_id }) => project_id,
    node: ({ project_id }) => `projects/${project_id}`,
    member: accountOf,
  },
  labels: (values, naming) => ({
    [values.project_id]: values.name,
    [accountOf(values, naming).replace(/^\w+:/, '')]: `an account of ${values.name || naming.source.address}`,
  }),
  async put(editor, values, before) {
    await putNode(editor, projectIn(values, pendingLabels(editor)), before && projectIn(before));
    remarkOnPendingLabels(editor, `projects/${values.project_id}`);
    if (!before) editor.remark('other-part', 'the APIs that Google enables in every new project');
    else if (before.billing_account && !values.billing_account)
      await unlinkBillingOf(editor, values.project_id);
  },
  remove: (editor, { project_id }) => removeNode(editor, `projects/${project_id}`),
});

async function unlinkBillingOf(editor: Editor, project: string): Promise<void> {
  unlinkBilling(editor, await editor.node(`projects/${lastSegment(project)}`));
}

export const billingLinks = resourceType({
  matches: /^google_billing_project_info$/,
  arguments: { project: argument.project, billing_account: projectArguments.billing_account },
  async put(editor, { project, billing_account }, before) {
    if (before?.billing_account && !billing_account) await unlinkBillingOf(editor, project);
  },
  remove: (editor, { project }) => unlinkBillingOf(editor, project),
});

/** Modules look a project up to learn its number, and that waits for the apply if anything before it does. */
export const projectLookups = resourceType({
  matches: /^data\.google_project$/,
  arguments: { project_id: argument.project },
  offers: { project: ({ project_id }) => lastSegment(project_id) },
});
