import { rolesAt } from '@/lib/areas/iam/checks/access';
import { settingsIn } from '@/lib/areas/iam/checks/settings';
import { grantEffects } from '@/lib/areas/iam/model/grant-effects';
import { faultsOf } from '@/lib/areas/iam/model/grant-faults';
import type { Setting } from '@/lib/areas/iam/model/grant-severity';
import { parseMember } from '@/lib/areas/iam/model/members';
import * as argument from '@/lib/core/arguments';
import { grantName } from '@/lib/core/check';
import { dependentsOf } from '@/lib/core/dependents';
import type { Estate } from '@/lib/core/estate';
import { type Grant, grantsOf, type IamPolicy } from '@/lib/core/iam/policy';
import { placeWords } from '@/lib/core/iam/resource-names';
import type { Effect } from '@/lib/core/model';
import { lastSegment } from '@/lib/core/names';
import type { Placement } from '@/lib/core/node';
import { ratedBy } from '@/lib/core/overrides';
import type { Values } from '@/lib/core/planned-resource';
import type { Editor, Naming } from '@/lib/core/resource-type';
import { atLeast } from '@/lib/core/severity';
import { textOf } from '@/lib/terraform/shape';
import { emptyPolicy } from './grant-values';
import { grantTypes, type OpenPolicy } from './grants';
import { isNarrowedPool } from './pool-providers';
import { accountGivenBy } from './reach';
import { policyShownBy } from './unseen-grants';

const notOfTarget = /^(id|etag|project|region|zone|location|role|members?|policy_data|deletion_\w+)$/;

/** Each family names its target by arguments of its own, such as `bucket` or `topic`. */
function targetOf(values: Values, { source, symbol }: Naming): string {
  const pending = Object.keys(source.symbols).filter(
    (name) => !name.includes('.') && !notOfTarget.test(name),
  );
  const given = Object.entries(values).filter(([name, value]) => !notOfTarget.test(name) && textOf(value));
  const names = [...given.map(([, value]) => lastSegment(textOf(value))), ...pending.map(symbol)];
  const place = values.project ? ` in ${lastSegment(textOf(values.project))}` : '';
  return `${source.type.replace(/^google_|_iam_\w+$/g, '').replaceAll('_', ' ')} ${names.join('/')}${place}`;
}

/** Who is an outsider, and what a role allows, is taken from the resource's project, or else from the organization. */
async function nodeFor(estate: Estate, project: string | undefined): Promise<Placement | undefined> {
  const own = project ? await estate.node(`projects/${project}`) : undefined;
  return own ?? (await estate.allNodes()).find(({ ancestors }) => !ancestors.length);
}

async function settingFor(editor: Editor, node: Placement, on: string, policy: IamPolicy): Promise<Setting> {
  const estate = editor.drafted();
  const grants = [...grantsOf(policy).values()];
  const { settingOf } = await settingsIn(estate, { node, rules: editor.rules }, grants);
  const names = grants.map(({ role }) => role);
  const roles = await rolesAt(estate, node, names);
  const setting = settingOf(on);
  const actsAsNarrowedPool = ({ role, member }: Grant): boolean =>
    Boolean(accountGivenBy({ on, role, permissions: roles.get(role) })) &&
    isNarrowedPool(editor.planned, member);
  return {
    ...setting,
    roles,
    isApproved: (grant) => setting.isApproved?.(grant) || actsAsNarrowedPool(grant),
  };
}

/** A new grant that the checks could not judge in a stored policy is undecided here too. */
function remarkOnDoubts(editor: Editor, node: Placement, grants: Grant[], setting: Setting): void {
  for (const { check, doubt } of grants.flatMap((grant) => faultsOf(grant, setting))) {
    const { severity } = ratedBy(editor.rules, node, { check, severity: 'medium' });
    if (doubt && atLeast('medium').includes(severity))
      editor.remark('not-judged', `${check} cannot be judged for ${placeWords(setting.on)}, since ${doubt}`);
  }
}

/** Sinks and clusters act as Google's agents, and no check can say what else an agent holds in a policy that is not read. */
function remarkOnTaken(editor: Editor, resource: string, taken: Grant[]): void {
  const lost = taken.find(({ member }) => parseMember(member).type === 'agent');
  if (!lost) return;
  editor.afterwards(async ({ after }) => {
    const [user] = await dependentsOf(after, resource);
    if (user)
      editor.remark(
        'not-read',
        `it takes ${lost.role} from ${lost.member}, which ${user.label} may need, and the IAM policy of ${placeWords(resource)} is not read`,
      );
  });
}

function onlyIn(policy: IamPolicy, other: IamPolicy): Grant[] {
  const held = grantsOf(other);
  return [...grantsOf(policy)].flatMap(([key, grant]) => (held.has(key) ? [] : grant));
}

/** Tells a change to a policy, with the grants that it leaves there, which may settle a need. */
export function tellPolicy(
  editor: Editor,
  resource: string,
  project: string | undefined,
  policy: IamPolicy,
  effects: Effect[],
): void {
  const label = `IAM policy of ${placeWords(resource)}`;
  const gives = [...grantsOf(policy).values()].flatMap(({ member, role, condition }) =>
    condition ? [] : grantName(member, role, resource),
  );
  editor.tell({ kind: 'iam-policy', project: project ?? null, resource, label, effects, gives });
}

/** A policy that was not read, of which the plan shows `shown`. */
export function openUnread(
  editor: Editor,
  resource: string,
  project: string | undefined,
  shown = policyShownBy(editor.source),
): OpenPolicy {
  const { source } = editor;
  if (!/_(member|access)$/.test(source.type))
    editor.remark('other-part', 'the live grants that it overwrites, since that policy is not read');
  return {
    policy: emptyPolicy,
    async edit(change) {
      // A replacement is told once, as what its second half leaves.
      if (editor.isRemoving && source.action === 'replace') return;
      const after = change(editor.isRemoving ? shown : emptyPolicy);
      const node = await nodeFor(editor.drafted(), project);
      const setting = node ? await settingFor(editor, node, resource, after) : { on: resource };
      if (node) remarkOnDoubts(editor, node, onlyIn(after, shown), setting);
      remarkOnTaken(editor, resource, onlyIn(shown, after));
      tellPolicy(editor, resource, project, after, grantEffects(shown, after, setting));
    },
  };
}

/** The policies of resources that Plumbline does not read are judged from the plan's own roles and members. */
export const otherGrants = grantTypes({
  family: String.raw`\w+`,
  isFallback: true,
  arguments: { project: argument.text({ names: 'project', ifOmitted: 'computed', ifUnknown: 'ignored' }) },
  others: argument.anything({ ifUnknown: 'ignored' }),
  identity: targetOf,
  open: (editor, values) =>
    openUnread(editor, targetOf(values, editor), lastSegment(textOf(values.project)) || undefined),
});
