import { breaks } from '@/lib/areas/project/terraform/losses';
import type { Arguments, ValuesOf } from '@/lib/core/arguments';
import { canonicalMember } from '@/lib/core/iam/member';
import type { Binding, IamPolicy } from '@/lib/core/iam/policy';
import { neverRead } from '@/lib/core/node';
import { Undecided } from '@/lib/core/remarks';
import type { Editor, Namer, ResourceType } from '@/lib/core/resource-type';
import { isSymbol } from '@/lib/core/symbols';
import { sortedBy, sortedSet, without } from '@/lib/util/sets';
import { listOf, plural } from '@/lib/util/words';
import {
  bindingArguments,
  bindingIn,
  emptyPolicy,
  type GrantValues,
  memberArguments,
  policyArguments,
  policyClaim,
  policyIn,
  rolePart,
} from './grant-values';

/** One policy, as a resource of a plan may edit it. */
export interface OpenPolicy {
  /** The policy, or why it is not known. */
  policy: IamPolicy | string;
  edit(change: (policy: IamPolicy) => IamPolicy): Promise<void> | void;
}

/** Something that has a policy, with the three types by which Terraform writes that. */
interface PolicyHolder<Shape extends Arguments> extends Pick<ResourceType, 'isFallback' | 'others'> {
  /** What stands between `google_` and `_iam_`, as a pattern. */
  family: string;
  /** Those that say whose policy it is. */
  arguments: Shape;
  identity: Namer<Shape>;
  /** Where the policy is stored, if it is. */
  target?: ResourceType<Shape>['target'];
  open(editor: Editor, values: ValuesOf<Shape>): Promise<OpenPolicy> | OpenPolicy;
}

/** The provider tells bindings apart by their role and the whole of their condition. */
function identityOf({ role, condition }: Binding): string {
  return JSON.stringify([role, condition?.expression, condition?.title, condition?.description]);
}

function bindingLike({ bindings }: IamPolicy, binding: Binding): Binding | undefined {
  return bindings.find((each) => each.role === binding.role && identityOf(each) === identityOf(binding));
}

export function withMembers(
  policy: IamPolicy,
  binding: Binding,
  change: (members: string[]) => string[],
): IamPolicy {
  const live = bindingLike(policy, binding);
  const members = sortedSet(change(live?.members ?? []));
  if (members.join() === (live?.members ?? []).join()) return policy;
  const edited = members.length ? [{ ...binding, members }] : [];
  const bindings = live
    ? policy.bindings.flatMap((each) => (each === live ? edited : each))
    : sortedBy([...policy.bindings, ...edited], identityOf);
  return { ...policy, bindings };
}

/** For a write that takes away whatever it does not name. */
function requireKnown({ policy }: OpenPolicy): IamPolicy {
  if (typeof policy !== 'string') return policy;
  throw new Undecided('not-read', `${policy}, so what it would remove is not known`);
}

function requireNobodyHidden(policy: IamPolicy, binding: Binding): void {
  if (!binding.members.some(isSymbol)) return;
  const unnamed = without(bindingLike(policy, binding)?.members ?? [], binding.members).length;
  if (unnamed) {
    const reason = `some of its members are unknown until apply, and it may remove ${plural(unnamed, 'live member')}`;
    throw new Undecided('unknown-value', reason);
  }
}

/** Those that any grant holds which the resource makes. */
function namesIn({ role = '', member, members = [] }: Partial<GrantValues>): string[] {
  const [first] = member ? [member] : role ? [] : members;
  return [role, ...(first ? [canonicalMember(first)] : [])];
}

/** The `_iam_policy`, `_iam_binding` and `_iam_member` types of a holder, in that order. */
export function grantTypes<Shape extends Arguments>(holder: PolicyHolder<Shape>): ResourceType[] {
  const { family, identity, target, open, isFallback, others } = holder;
  type With<More> = ValuesOf<Shape> & More;
  const common = (suffix: string, own: Arguments): ResourceType => ({
    matches: new RegExp(`^google_(${family})_iam_${suffix}$`),
    arguments: { ...holder.arguments, ...own },
    ...{ isFallback, others, isIdempotent: true },
    target:
      target &&
      ((values: With<Partial<GrantValues>>, naming) => ({
        ...target(values, naming),
        mentions: suffix === 'policy' ? undefined : namesIn(values),
      })),
  });

  /** Google takes no condition on a basic role. */
  function isRefused(
    editor: Editor,
    values: ValuesOf<Shape>,
    { role, condition, members }: Binding,
  ): boolean {
    if (editor.isRemoving || !condition || !/^roles\/(owner|editor|viewer)$/.test(role)) return false;
    const resource = identity(values, editor);
    const left =
      editor.source.action === 'replace'
        ? `The old grant is destroyed first, so ${listOf(members)} is left with none.`
        : 'The apply stops part-way.';
    breaks(editor, neverRead(resource), {
      resource,
      act: `puts a condition on ${role}, which Google refuses for a basic role`,
      needs: [],
      outcome: left,
      advice: 'Use a predefined or custom role, or leave the condition out.',
    });
    return true;
  }

  async function overwrite(editor: Editor, values: ValuesOf<Shape>, policy: IamPolicy): Promise<void> {
    const opened = await open(editor, values);
    requireKnown(opened);
    await opened.edit(() => policy);
  }

  async function setMembers(editor: Editor, values: ValuesOf<Shape>, binding: Binding): Promise<void> {
    if (isRefused(editor, values, binding)) return;
    const opened = await open(editor, values);
    requireNobodyHidden(requireKnown(opened), binding);
    await opened.edit((policy) => withMembers(policy, binding, () => binding.members));
  }

  async function editMember(editor: Editor, values: With<GrantValues>, isHeld: boolean): Promise<void> {
    const binding = bindingIn(values);
    if (isRefused(editor, values, binding)) return;
    const change = (live: string[]): string[] =>
      isHeld ? [...live, ...binding.members] : without(live, binding.members);
    await (await open(editor, values)).edit((policy) => withMembers(policy, binding, change));
  }

  type PolicyValues = With<ValuesOf<typeof policyArguments>>;
  const policies: ResourceType = {
    ...common('policy', policyArguments),
    claims: (values: PolicyValues, naming) =>
      policyClaim(identity(values, naming), [], policyIn(naming.source.address, values)),
    put: (editor, values: PolicyValues) => overwrite(editor, values, policyIn(editor.source.address, values)),
    remove: (editor, values: PolicyValues) => overwrite(editor, values, emptyPolicy),
  };
  const bindings: ResourceType = {
    ...common('binding', bindingArguments),
    claims(values: With<GrantValues>, naming) {
      const binding = bindingIn(values);
      return policyClaim(identity(values, naming), [rolePart(binding)], {
        ...emptyPolicy,
        bindings: [binding],
      });
    },
    put: (editor, values: With<GrantValues>) => setMembers(editor, values, bindingIn(values)),
    remove: (editor, values: With<GrantValues>) =>
      setMembers(editor, values, { ...bindingIn(values), members: [] }),
  };
  const members: ResourceType = {
    ...common('member', memberArguments),
    claims(values: With<GrantValues>, naming) {
      const binding = bindingIn(values);
      const part = [rolePart(binding), ...binding.members];
      return policyClaim(identity(values, naming), part, { ...emptyPolicy, bindings: [binding] });
    },
    put: (editor, values: With<GrantValues>) => editMember(editor, values, true),
    remove: (editor, values: With<GrantValues>) => editMember(editor, values, false),
  };
  return [policies, bindings, members];
}
