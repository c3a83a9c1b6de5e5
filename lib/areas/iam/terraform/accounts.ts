import { takesAway, verbOf } from '@/lib/areas/project/terraform/losses';
import * as argument from '@/lib/core/arguments';
import { lastSegment } from '@/lib/core/names';
import { type Editor, resourceType } from '@/lib/core/resource-type';
import { ownerOf } from '@/lib/terraform/documents';
import { projectName } from '@/lib/terraform/names';

const accountArguments = {
  project: argument.project,
  account_id: argument.ownName,
  display_name: argument.note,
  description: argument.note,
  disabled: argument.flag(),
};

type Account = argument.ValuesOf<typeof accountArguments>;

function emailOf({ project, account_id }: Account): string {
  if (account_id.includes('@')) return lastSegment(account_id);
  // The project example.com:shop has accounts at shop.example.com.
  const domain = lastSegment(projectName(project)).split(':').toReversed().join('.');
  return `${account_id}@${domain}.iam.gserviceaccount.com`;
}

const declaredName = (values: Account): string =>
  `${projectName(values.project)}/serviceAccounts/${emailOf(values)}`;

function tell(editor: Editor, values: Account, text: string): void {
  editor.tell({
    kind: 'service-account',
    project: lastSegment(values.project),
    resource: declaredName(values),
    label: `Service account ${emailOf(values)}`,
    effects: [{ severity: 'info', text }],
  });
}

async function lose(editor: Editor, values: Account, verb: string, outcome: string): Promise<void> {
  takesAway(editor, await ownerOf(editor, values), {
    resource: declaredName(values),
    act: `${verb} service account ${emailOf(values)}`,
    outcome,
    // To disable an account that only holds grants is the safe way to retire it.
    concerns: ({ how }) => editor.isRemoving || !how.startsWith('grants'),
  });
}

export const accounts = resourceType({
  matches: /^(data\.)?google_service_account$/,
  arguments: accountArguments,
  identity: declaredName,
  offers: { account: emailOf, member: (values) => `serviceAccount:${emailOf(values)}` },
  labels: (values, { source }) => (values.project ? { [emailOf(values)]: source.address } : {}),
  async put(editor, values, before) {
    if (!before) return tell(editor, values, 'created');
    if (!values.disabled || before.disabled) return;
    tell(editor, values, 'disabled');
    await lose(editor, values, 'disables', 'What runs as it can no longer get tokens.');
  },
  async remove(editor, values) {
    tell(editor, values, 'deleted');
    const outcome =
      'Its grants die with it. A new account with the same address has another id, and does not get them.';
    await lose(editor, values, verbOf(editor), outcome);
  },
});
