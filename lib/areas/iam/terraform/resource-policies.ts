import { projectOfBucket } from '@/lib/areas/iam/checks/access';
import { resourcePolicyKind } from '@/lib/areas/iam/kinds/resource-policy';
import { parseMember } from '@/lib/areas/iam/model/members';
import * as argument from '@/lib/core/arguments';
import type { Binding, IamPolicy } from '@/lib/core/iam/policy';
import { bucketName, nounOf, pathOf } from '@/lib/core/iam/resource-names';
import { lastSegment, projectOf, relativeName } from '@/lib/core/names';
import { isPolled, type Placement } from '@/lib/core/node';
import type { Editor, ResourceType } from '@/lib/core/resource-type';
import { isSymbol } from '@/lib/core/symbols';
import { emptyPolicy } from './grant-values';
import { grantTypes, type OpenPolicy } from './grants';
import { openNamed } from './named-policies';
import { openUnread } from './other-policies';
import { storageBuckets } from '@/lib/areas/project/terraform/stores';
import { plannedAs } from '@/lib/terraform/documents';
import { isWorthKeeping } from '@/lib/areas/iam/model/resource-policy';

/** Cloud Storage gives a new bucket to those who hold a basic role on its project. */
const defaultBindings = (project: string | null): Binding[] => [
  {
    role: 'roles/storage.legacyBucketOwner',
    members: [`projectEditor:${project}`, `projectOwner:${project}`],
  },
  { role: 'roles/storage.legacyBucketReader', members: [`projectViewer:${project}`] },
];

/** Gives a bucket that the plan makes its first policy, which also tells the checks what project it is in. */
export async function addNewBucket(editor: Editor, name: string): Promise<Placement | undefined> {
  const planned = plannedAs(editor, storageBuckets, name);
  const project = planned?.source.action === 'create' && planned.after.project;
  const found = project ? await editor.drafted().node(`projects/${lastSegment(project)}`) : undefined;
  if (!found || !isPolled(found) || !(await editor.isRead(found, resourcePolicyKind))) return undefined;
  const [node, path] = [await editor.node(found.name), pathOf(name)];
  const first = { path, bindings: defaultBindings(node.projectId) };
  await editor.edit(node, resourcePolicyKind, path, (live) => live ?? first, { implied: true });
  return node;
}

/** The watched project that a resource is in, as the plan has left things so far. */
async function projectHolding(editor: Editor, name: string): Promise<Placement | undefined> {
  const [estate, project] = [editor.drafted(), projectOf(name)];
  const node =
    project === '_'
      ? ((await addNewBucket(editor, name)) ?? (await projectOfBucket(estate, name)))
      : await estate.node(`projects/${project}`);
  return node && isPolled(node) ? node : undefined;
}

/** Undefined where the resource's policy is not among those that were read. */
async function openStored(editor: Editor, name: string): Promise<OpenPolicy | undefined> {
  const found = nounOf(name) && (await projectHolding(editor, name));
  if (!found || !(await editor.isRead(found, resourcePolicyKind))) return undefined;
  const node = await editor.node(found.name);
  const path = pathOf(name);
  const held = (await editor.held(node, resourcePolicyKind)).find(({ body }) => body.path === path);
  const asPolicy = (bindings: Binding[] = []): typeof emptyPolicy => ({ ...emptyPolicy, bindings });
  return {
    policy: asPolicy(held?.body.bindings),
    edit: (change) =>
      editor.edit(node, resourcePolicyKind, path, (live) => {
        const { bindings } = change(asPolicy(live?.bindings));
        const edited = { ...live, path, bindings };
        return isWorthKeeping(edited) ? edited : undefined;
      }),
  };
}

/** A resource's policy, however much of it is known. `shown` is what the plan shows of it. */
export async function openResource(
  editor: Editor,
  name: string,
  project: string | undefined,
  shown?: IamPolicy,
): Promise<OpenPolicy> {
  return (
    (await openStored(editor, name)) ??
    (await openNamed(editor, name, project, shown)) ??
    openUnread(editor, name, project, shown)
  );
}

/** The three types of one family, whose arguments give the resource's full name. */
function family<Shape extends argument.Arguments>(
  pattern: string,
  shape: Shape,
  nameOf: (values: argument.ValuesOf<Shape>) => string,
): ResourceType[] {
  return grantTypes({
    family: pattern,
    arguments: shape,
    identity: (values) => `the IAM policy of ${nameOf(values)}`,
    target: (values) => ({ kind: resourcePolicyKind.name, resource: nameOf(values) }),
    open(editor, values) {
      const name = nameOf(values);
      return openResource(editor, name, projectOf(name)?.replace(/^[_-]$/, '') || undefined);
    },
  });
}

/** One that is unknown until apply is new, and is judged from the plan alone. */
const target = (names?: string): argument.Argument<string> => argument.text({ names, ifUnknown: 'symbol' });
const project = argument.text({ ...argument.project, inEach: false, ifUnknown: 'symbol' });

/** The provider takes a resource's own name, or its full one. */
function fullName(given: string, owner: string, collection: string): string {
  const name = relativeName(given);
  return name.startsWith('projects/')
    ? name
    : `projects/${lastSegment(owner)}/${collection}/${lastSegment(name)}`;
}

/** Keys and key rings may also be written as [PROJECT/]LOCATION/RING[/KEY]. */
function kmsName(given: string, owner: string, collections: string[]): string {
  if (given.startsWith('projects/') || isSymbol(given)) return given;
  const parts = [owner, ...given.split('/')].slice(-collections.length - 1);
  return ['projects', ...collections].map((collection, index) => `${collection}/${parts[index]}`).join('/');
}

function fullAccountName(given: string): string {
  const email = lastSegment(given).toLowerCase();
  const named = projectOf(given);
  const owner = named && named !== '-' ? named : parseMember(`serviceAccount:${email}`).project;
  return `projects/${owner ?? '-'}/serviceAccounts/${email}`;
}

export const resourceGrants = [
  ...family('storage_bucket', { bucket: target('bucket') }, ({ bucket }) => bucketName(lastSegment(bucket))),
  ...family('pubsub_topic', { project, topic: target('topic') }, (values) =>
    fullName(values.topic, values.project, 'topics'),
  ),
  ...family('pubsub_subscription', { project, subscription: target() }, (values) =>
    fullName(values.subscription, values.project, 'subscriptions'),
  ),
  ...family('bigquery_dataset', { project, dataset_id: target('dataset') }, (values) =>
    fullName(values.dataset_id, values.project, 'datasets'),
  ),
  ...family('secret_manager_secret', { project, secret_id: target() }, (values) =>
    fullName(values.secret_id, values.project, 'secrets'),
  ),
  ...family('compute_subnetwork', { project, region: argument.region, subnetwork: target() }, (values) =>
    fullName(values.subnetwork, values.project, `regions/${lastSegment(values.region)}/subnetworks`),
  ),
  ...family('kms_key_ring', { project, key_ring_id: target() }, (values) =>
    kmsName(values.key_ring_id, values.project, ['locations', 'keyRings']),
  ),
  ...family('kms_crypto_key', { project, crypto_key_id: target() }, (values) =>
    kmsName(values.crypto_key_id, values.project, ['locations', 'keyRings', 'cryptoKeys']),
  ),
  ...family('service_account', { service_account_id: target('account') }, (values) =>
    fullAccountName(values.service_account_id),
  ),
];
