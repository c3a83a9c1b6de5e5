import { orgPolicyKind } from '@/lib/areas/orgpolicy/kinds/org-policy';
import { guardrailOf } from '@/lib/areas/orgpolicy/model/guardrails';
import { allowsNothing } from '@/lib/areas/orgpolicy/model/in-effect';
import { type OrgPolicy, parseOrgPolicy, policyPath } from '@/lib/areas/orgpolicy/model/policy';
import { orgPolicyModel } from '@/lib/areas/orgpolicy/model/policy-model';
import { onlyDeniesMore } from '@/lib/areas/orgpolicy/model/weakening';
import * as argument from '@/lib/core/arguments';
import { describeChange } from '@/lib/core/effects';
import { lastSegment } from '@/lib/core/names';
import { publicName } from '@/lib/core/node';
import type { PlannedResource } from '@/lib/core/planned-resource';
import { Undecided } from '@/lib/core/remarks';
import { type Editor, type Namer, resourceType } from '@/lib/core/resource-type';
import { holdsSymbol } from '@/lib/core/symbols';
import { putDocument, removeDocument } from '@/lib/terraform/documents';
import { ownerArguments, ownerIn, projectName } from '@/lib/terraform/names';

type Source = { source: Pick<PlannedResource, 'address' | 'type'> };

/** Whatever the ancestors say, the edit leaves no security constraint weaker. */
function isHarmless(
  before: OrgPolicy | undefined,
  after: OrgPolicy | undefined,
  overwrites: boolean,
): boolean {
  const constraint = (after ?? before)?.constraint ?? '';
  if (!holdsSymbol(constraint) && !guardrailOf(constraint)) return true;
  if (!after?.spec) return !before?.spec;
  if (allowsNothing(after.spec.rules)) return true;
  if (overwrites && !before) return false;
  return onlyDeniesMore(before?.spec ?? { inherits: true, rules: [] }, after.spec);
}

/** A harmless edit needs no live data, so it passes where the policies are unread or the constraint is unknown. */
async function apply(editor: Editor, parent: string, before?: OrgPolicy, after?: OrgPolicy): Promise<void> {
  const policy = after ?? before;
  if (!policy) return;
  const node = await editor.node(parent);
  const isNamed = !holdsSymbol(policy.constraint);
  // The first API's create overwrites a policy, where the second's fails.
  const overwrites = firstGeneration.matches.test(editor.source.type);
  if (isHarmless(before, after, overwrites) && !(isNamed && (await editor.isRead(node, orgPolicyKind)))) {
    return editor.tell({
      kind: orgPolicyKind.name,
      project: node.projectId,
      resource: `${publicName(node)}/${policyPath(policy)}`,
      label: orgPolicyModel.label(policy),
      effects: describeChange(orgPolicyModel, before, after)?.effects ?? [],
    });
  }
  if (!isNamed) throw new Undecided('unknown-value', 'its constraint is unknown until apply');
  if (!after) return removeDocument(editor, node, orgPolicyKind, policy);
  if (overwrites)
    return editor.edit(node, orgPolicyKind, policyPath(after), (live) => ({
      ...after,
      dryRun: live?.dryRun ?? null,
    }));
  return putDocument(editor, node, orgPolicyKind, after, before);
}

const listed = argument.texts({ ifUnknown: 'symbol' });

const spec = argument.block({
  inherit_from_parent: argument.flag(),
  reset: argument.flag(),
  rules: argument.blocks({
    enforce: argument.text(),
    allow_all: argument.text(),
    deny_all: argument.text(),
    parameters: argument.text(),
    values: argument.block({ allowed_values: listed, denied_values: listed }),
    condition: argument.block({ expression: argument.text({ ifUnknown: 'symbol' }), title: argument.note }),
  }),
});

const policyArguments = {
  name: argument.text({ ifUnknown: 'symbol' }),
  parent: argument.text({ names: 'node', inEach: true }),
  spec,
  dry_run_spec: spec,
};

type PolicyValues = argument.ValuesOf<typeof policyArguments>;

const isTrue = (flag: string): boolean => flag.toUpperCase() === 'TRUE';

function parametersIn(json: string): unknown {
  try {
    return json ? JSON.parse(json) : undefined;
  } catch {
    throw new Undecided('apply-fails', 'its parameters are not JSON, so the apply would fail');
  }
}

function specIn(given: PolicyValues['spec']): object | undefined {
  return (
    given && {
      inheritFromParent: given.inherit_from_parent,
      reset: given.reset,
      rules: given.rules.map(({ enforce, allow_all, deny_all, parameters, values, condition }) => ({
        condition,
        enforce: isTrue(enforce),
        allowAll: isTrue(allow_all),
        denyAll: isTrue(deny_all),
        values: { allowedValues: values?.allowed_values, deniedValues: values?.denied_values },
        parameters: parametersIn(parameters),
      })),
    }
  );
}

/** A name holds its parent's number, which a new folder lacks. Modules then have the constraint as the key of for_each. */
function constraintIn({ name }: PolicyValues, { source }: Source): string {
  const key = /\["(?:constraints\/)?([a-z]+(?:\.[a-zA-Z]\w*)+)"\]$/.exec(source.address)?.[1];
  return holdsSymbol(name) && key ? key : lastSegment(name);
}

function policyIn(values: PolicyValues, naming: Source): OrgPolicy {
  const name = constraintIn(values, naming);
  return parseOrgPolicy({ name, spec: specIn(values.spec), dryRunSpec: specIn(values.dry_run_spec) });
}

const secondName: Namer<typeof policyArguments> = (values, naming) =>
  `${values.parent}/policies/${constraintIn(values, naming)}`;

export const secondGeneration = resourceType({
  matches: /^google_org_policy_policy$/,
  arguments: policyArguments,
  identity: secondName,
  target: (values, naming) => ({ kind: orgPolicyKind.name, resource: secondName(values, naming) }),
  put: (editor, values, before) =>
    apply(editor, values.parent, before && policyIn(before, editor), policyIn(values, editor)),
  remove: (editor, values) => apply(editor, values.parent, policyIn(values, editor)),
});

const side = argument.block({ all: argument.flag(), values: listed });

const firstArguments = {
  ...ownerArguments,
  constraint: argument.text(),
  boolean_policy: argument.block({ enforced: argument.flag() }),
  list_policy: argument.block({
    allow: side,
    deny: side,
    inherit_from_parent: argument.flag(),
    suggested_value: argument.note,
  }),
  restore_policy: argument.block({ default: argument.flag() }),
};

type FirstValues = argument.ValuesOf<typeof firstArguments>;

function firstParentIn(values: FirstValues, { source: { type } }: Source): string {
  return type.startsWith('google_project_') ? projectName(values.project) : ownerIn(type, values);
}

function firstPolicyIn({ constraint, boolean_policy, list_policy, restore_policy }: FirstValues): OrgPolicy {
  return parseOrgPolicy({
    constraint,
    booleanPolicy: boolean_policy,
    restoreDefault: restore_policy?.default,
    listPolicy: list_policy && {
      allValues: list_policy.allow?.all ? 'ALLOW' : list_policy.deny?.all ? 'DENY' : undefined,
      allowedValues: list_policy.allow?.values,
      deniedValues: list_policy.deny?.values,
      inheritFromParent: list_policy.inherit_from_parent,
    },
  });
}

export const firstGeneration = resourceType({
  matches: /^google_(folder_|project_)?organization_policy$/,
  arguments: firstArguments,
  identity: (values, naming) => `${firstParentIn(values, naming)}/policies/${lastSegment(values.constraint)}`,
  isIdempotent: true,
  put: (editor, values, before): Promise<void> =>
    apply(editor, firstParentIn(values, editor), before && firstPolicyIn(before), firstPolicyIn(values)),
  remove: (editor, values): Promise<void> =>
    apply(editor, firstParentIn(values, editor), firstPolicyIn(values)),
});

/** What a resource of either generation declares in a state, and for which node. */
export function declaredPolicy(
  source: Source['source'],
  given: unknown,
): { owner: string; policy: OrgPolicy } {
  if (secondGeneration.matches.test(source.type)) {
    const values = argument.schemaOf(policyArguments).parse(given);
    return { owner: values.parent, policy: policyIn(values, { source }) };
  }
  const values = argument.schemaOf(firstArguments).parse(given);
  return { owner: firstParentIn(values, { source }), policy: firstPolicyIn(values) };
}
