import { logSinkKind } from '@/lib/areas/logs/kinds/log-sink';
import { isBuiltIn, type Sink, sinkModel } from '@/lib/areas/logs/model/sink';
import * as argument from '@/lib/core/arguments';
import { lastSegment, nodeTypeOf } from '@/lib/core/names';
import { Undecided } from '@/lib/core/remarks';
import { type Editor, type Naming, resourceType } from '@/lib/core/resource-type';
import { isSymbol } from '@/lib/core/symbols';
import { ownerOf, putDocument, removeDocument } from '@/lib/terraform/documents';
import { type Owner, ownerArguments, ownerIn } from '@/lib/terraform/names';
import { sortedBy } from '@/lib/util/sets';
import { addNewBucket } from '@/lib/areas/iam/terraform/resource-policies';
import { writerNeedOf } from '@/lib/areas/logs/model/writer';

const exclusionArguments = { name: argument.ownName, filter: argument.text(), disabled: argument.flag() };

const selectionArguments = { ...exclusionArguments, filter: argument.text({ ifUnknown: 'symbol' }) };

const sinkArguments = {
  ...ownerArguments,
  ...selectionArguments,
  description: argument.note,
  destination: argument.text({ names: 'destination' }),
  include_children: argument.flag(),
  intercept_children: argument.flag(),
  exclusions: argument.blocks(selectionArguments),
  writer_identity: argument.note,
  unique_writer_identity: argument.flag({ ifUnknown: 'ignored' }),
  custom_writer_identity: argument.text({ names: 'member', ifUnknown: 'symbol' }),
};

type SinkValues = argument.ValuesOf<typeof sinkArguments>;

/** A new sink writes as the Logging agent of its project, folder or organization. */
function writerOf(values: SinkValues, { source, projectNumber }: Naming): string {
  const owner = ownerIn(source.type, values);
  const given = values.writer_identity || values.custom_writer_identity;
  if (given) return given;
  const agent = (id: string): string => `serviceAccount:service-${id}@gcp-sa-logging.iam.gserviceaccount.com`;
  if (nodeTypeOf(owner) !== 'project')
    return agent(`${nodeTypeOf(owner) === 'folder' ? 'folder' : 'org'}-${lastSegment(owner)}`);
  if (values.destination.startsWith(`logging.googleapis.com/${owner}/`)) return '';
  return values.unique_writer_identity === false
    ? 'serviceAccount:cloud-logs@system.gserviceaccount.com'
    : agent(projectNumber(owner));
}

function sinkIn(values: SinkValues, naming: Naming): Sink {
  return sinkModel.parse({
    ...values,
    includeChildren: values.include_children,
    interceptChildren: values.intercept_children,
    writerIdentity: writerOf(values, naming),
  });
}

async function putSink(editor: Editor, values: SinkValues, before?: SinkValues): Promise<void> {
  const node = await ownerOf(editor, values);
  const isTaken = (await editor.held(node, logSinkKind)).some(({ body }) => body.name === values.name);
  // Sinks decide independently, so a new one takes nothing from the others unless it intercepts.
  const onlyAdds = editor.source.action === 'create' && !isTaken && !values.intercept_children;
  if (!onlyAdds && [values, ...values.exclusions].some(({ filter }) => isSymbol(filter)))
    throw new Undecided('unknown-value', 'a filter is unknown until apply');
  // Only a project's sink is taken over by a create.
  if (isTaken && !before && !node.projectId)
    return editor.remark(
      'apply-may-fail',
      'a sink of its name exists already, so the apply will fail unless that is imported',
    );
  // The provider's update leaves intercept_children out of its mask.
  const intercept_children = (before ?? values).intercept_children;
  if (Boolean(intercept_children) !== Boolean(values.intercept_children))
    editor.remark(
      'apply-may-fail',
      'the provider does not send an edit of intercept_children, so replace the sink',
    );
  const writer_identity = values.writer_identity || (before?.writer_identity ?? '');
  const sink = sinkIn({ ...values, intercept_children, writer_identity }, editor);
  // Either way, the provider sends the exclusions and what it alters.
  const unset = before ? sinkIn(before, editor) : sinkModel.parse({ name: sink.name, destination: '-' });
  await addNewBucket(editor, writerNeedOf(sink.destination)?.on ?? '');
  await putDocument(editor, node, logSinkKind, sink, unset);
  await editor.edit(
    node,
    logSinkKind,
    `sinks/${sink.name}`,
    (live) => live && { ...live, exclusions: sink.exclusions },
  );
}

const sinkName = (values: Owner, { source }: Naming, name: string): string =>
  `${ownerIn(source.type, values)}/sinks/${name}`;

export const sinks = resourceType({
  matches: /^google_logging_(organization|folder|project)_sink$/,
  arguments: sinkArguments,
  identity: (values, naming) => sinkName(values, naming, values.name),
  target: (values, naming) => ({ kind: logSinkKind.name, resource: sinkName(values, naming, values.name) }),
  offers: { member: writerOf },
  outlives: ({ name }) => isBuiltIn(name),
  put: putSink,
  remove: async (editor, values) =>
    removeDocument(editor, await ownerOf(editor, values), logSinkKind, sinkIn(values, editor)),
});

const ownExclusion = { ...ownerArguments, ...exclusionArguments, description: argument.note };

/** These are the exclusions of the _Default sink, and of no other. */
async function setExclusion(editor: Editor, values: argument.ValuesOf<typeof ownExclusion>): Promise<void> {
  const node = await ownerOf(editor, values);
  if (!(await editor.held(node, logSinkKind)).some(({ body }) => body.name === '_Default'))
    throw new Undecided('not-live', 'the live data lacks the _Default sink that it belongs to');
  const given = editor.isRemoving ? [] : [values];
  const { exclusions } = sinkModel.parse({ name: '_Default', destination: '-', exclusions: given });
  await editor.edit(node, logSinkKind, 'sinks/_Default', (live) => {
    const others = live?.exclusions.filter(({ name }) => name !== values.name) ?? [];
    return live && { ...live, exclusions: sortedBy([...others, ...exclusions], ({ name }) => name) };
  });
}

export const exclusions = resourceType({
  matches: /^google_logging_(organization|folder|project)_exclusion$/,
  arguments: ownExclusion,
  identity: (values, { source }) => `${ownerIn(source.type, values)}/exclusions/${values.name}`,
  target: (values, naming) => ({
    kind: logSinkKind.name,
    resource: sinkName(values, naming, '_Default'),
    mentions: [values.name],
  }),
  put: setExclusion,
  remove: setExclusion,
});
