import { destroys } from '@/lib/areas/project/terraform/losses';
import { homeOf, loseDestination, owner } from '@/lib/areas/project/terraform/stores';
import * as argument from '@/lib/core/arguments';
import { datasetBindings } from '@/lib/core/iam/dataset-access';
import { type IamPolicy, parseIamPolicy } from '@/lib/core/iam/policy';
import { lastSegment } from '@/lib/core/names';
import { type Editor, resourceType } from '@/lib/core/resource-type';
import { projectName } from '@/lib/terraform/names';
import { same } from '@/lib/util/same';
import { without } from '@/lib/util/sets';
import { type OpenPolicy, withMembers } from './grants';
import { openResource } from './resource-policies';

const someone = argument.text({ ifUnknown: 'symbol' });
const entryArguments = {
  role: argument.text({ names: 'role' }),
  user_by_email: argument.text({ names: 'account', ifUnknown: 'symbol' }),
  group_by_email: someone,
  domain: someone,
  special_group: someone,
  iam_member: argument.text({ names: 'member', ifUnknown: 'symbol' }),
  condition: argument.block({ expression: someone, title: argument.note, description: argument.note }),
};
const dataset = { project: owner, dataset_id: argument.ownName };
type Dataset = argument.ValuesOf<typeof dataset>;

const datasetName = ({ project, dataset_id }: Dataset): string =>
  `${projectName(project)}/datasets/${dataset_id}`;

function policyOf({ project }: Dataset, entries: argument.ValuesOf<typeof entryArguments>[]): IamPolicy {
  const access = entries.map((entry) => ({
    ...entry,
    userByEmail: entry.user_by_email,
    groupByEmail: entry.group_by_email,
    specialGroup: entry.special_group,
    iamMember: entry.iam_member,
  }));
  return parseIamPolicy({ bindings: datasetBindings({ access }, lastSegment(project)) });
}

function open(editor: Editor, values: Dataset, shown: IamPolicy): Promise<OpenPolicy> {
  return openResource(editor, datasetName(values), lastSegment(values.project), shown);
}

const datasetArguments = {
  ...dataset,
  access: argument.blocks(entryArguments, { ifOmitted: 'computed', ifUnknown: 'ignored' }),
};

export const datasets = resourceType<typeof datasetArguments>({
  matches: /^google_bigquery_dataset$/,
  arguments: datasetArguments,
  identity: datasetName,
  offers: { dataset: datasetName, destination: (values) => `bigquery.googleapis.com/${datasetName(values)}` },
  // Its access blocks are the whole policy, where it has any.
  async put(editor, values, before) {
    if (!values.access.length || same(values.access, before?.access)) return;
    const target = await open(editor, values, policyOf(values, before?.access ?? []));
    await target.edit(() => policyOf(values, values.access));
  },
  async remove(editor, values): Promise<void> {
    const resource = datasetName(values);
    destroys(editor, await homeOf(editor, values.project), {
      resource,
      what: `dataset ${values.dataset_id}`,
      contents: ['its tables'],
    });
    await loseDestination(editor, datasets, values.project, resource, 'dataset');
  },
});

const accessArguments = { ...dataset, ...entryArguments };

async function editEntry(editor: Editor, values: argument.ValuesOf<typeof accessArguments>): Promise<void> {
  const entry = policyOf(values, [values]);
  const [binding] = entry.bindings;
  if (!binding) return;
  const change = (live: string[]): string[] =>
    editor.isRemoving ? without(live, binding.members) : [...live, ...binding.members];
  const target = await open(editor, values, editor.isRemoving ? entry : policyOf(values, []));
  await target.edit((policy) => withMembers(policy, binding, change));
}

export const datasetAccess = resourceType({
  matches: /^google_bigquery_dataset_access$/,
  arguments: accessArguments,
  put: editEntry,
  remove: editEntry,
});
