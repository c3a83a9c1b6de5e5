import type { Arguments } from '@/lib/core/arguments';
import type { Document } from '@/lib/core/estate';
import type { Kind } from '@/lib/core/kind';
import { resourceName } from '@/lib/core/model';
import { type Placement, publicName } from '@/lib/core/node';
import type { Bound, Editor, ResourceType } from '@/lib/core/resource-type';
import { isRecord } from '@/lib/util/is-record';
import { unlessUndecided } from './failures';
import { type Owner, ownerIn } from './names';
import { same } from '@/lib/util/same';

export function ownerOf(editor: Editor, values: Owner): Promise<Placement> {
  return editor.node(ownerIn(editor.source.type, values));
}

/** Live, with just those fields replaced that the plan alters. */
export function patched<Body>(live: Body, before: Body, after: Body): Body {
  if (same(before, after)) return live;
  if (!isRecord(live) || !isRecord(before) || !isRecord(after)) return after;
  const fields = Object.keys({ ...live, ...after });
  return Object.fromEntries(
    fields.map((field) => [field, patched(live[field], before[field], after[field])]),
  ) as Body;
}

function holds<Body>(documents: Document<Body>[], node: Placement, kind: Kind<Body>, body: Body): boolean {
  const wanted = resourceName(kind.model, publicName(node), body);
  return documents.some(({ resource }) => resource === wanted);
}

async function isLive<Body>(
  { live }: Editor,
  node: Placement,
  kind: Kind<Body>,
  body: Body,
): Promise<boolean> {
  return holds(await live.documents(node.name, kind), node, kind, body);
}

/** Terraform has just seen the resource, so live data that lacks it is behind. */
async function expectLive<Body>(
  editor: Editor,
  node: Placement,
  kind: Kind<Body>,
  body: Body,
): Promise<void> {
  if (!(await isLive(editor, node, kind, body)))
    editor.remark('not-live', 'it is not in the live data, which may be behind the plan');
}

/** With `before`, it is an update, which leaves alone what it does not alter. */
export async function putDocument<Body>(
  editor: Editor,
  node: Placement,
  kind: Kind<Body>,
  after: Body,
  before?: Body,
): Promise<void> {
  await editor.edit(node, kind, kind.model.path?.(after) ?? '', (live) =>
    live && before ? patched(live, before, after) : after,
  );
  if (editor.source.action === 'update') return expectLive(editor, node, kind, after);
  if (
    !before &&
    (await isLive(editor, node, kind, after)) &&
    holds(await editor.held(node, kind), node, kind, after)
  )
    editor.remark(
      'apply-may-fail',
      'one of its name exists already, so the apply will fail unless that is imported',
    );
}

export async function removeDocument<Body>(
  editor: Editor,
  node: Placement,
  kind: Kind<Body>,
  body: Body,
): Promise<void> {
  await editor.edit(node, kind, kind.model.path?.(body) ?? '', () => undefined);
  await expectLive(editor, node, kind, body);
}

const indexes = new WeakMap<object, Map<string, unknown>>();

/** The resource of the plan that stands for this thing after the apply. */
export function plannedAs<Shape extends Arguments>(
  { planned }: Pick<Editor, 'planned'>,
  type: ResourceType<Shape>,
  name: string,
): Required<Omit<Bound<Shape>, 'before'>> | undefined {
  const all = planned(type);
  const named = ({ after, naming }: Bound<Shape>): string =>
    (after && unlessUndecided(() => type.identity?.(after, naming))) ?? '';
  if (!indexes.has(all)) indexes.set(all, new Map(all.map((each) => [named(each), each])));
  return name ? (indexes.get(all)?.get(name) as Required<Bound<Shape>> | undefined) : undefined;
}
