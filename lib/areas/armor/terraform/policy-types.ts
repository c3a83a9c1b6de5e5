import { armorPolicyKind } from '@/lib/areas/armor/kinds/armor-policy';
import { type ArmorPolicy, defaultRulePriority, orderedRules } from '@/lib/areas/armor/model/policy';
import { armorPolicyPath } from '@/lib/areas/armor/model/policy-model';
import * as argument from '@/lib/core/arguments';
import { projectOf } from '@/lib/core/names';
import type { Values } from '@/lib/core/planned-resource';
import { Undecided } from '@/lib/core/remarks';
import { type Editor, type Planned, resourceType } from '@/lib/core/resource-type';
import { putDocument, removeDocument } from '@/lib/terraform/documents';
import { projectName } from '@/lib/terraform/names';
import { groupBy } from '@/lib/util/sets';
import { plannedPolicies, type PlannedPolicy } from './planned-policies';
import { applyWarnings, notReviewedOf } from './review-policy';
import { policyNameOf, policyType, ruleType } from './values';

interface Policies {
  all: PlannedPolicy[];
  /** By the id of the first resource that touches each. */
  ledBy: Map<string | undefined, PlannedPolicy[]>;
}

const policiesByPlan = new WeakMap<Planned, Policies>();

/** A refresh copies separate rules into their policy, so a policy and its rules are worked out together. */
export function policiesOfPlan(planned: Planned): Policies {
  const known = policiesByPlan.get(planned);
  if (known) return known;
  const resources = [...planned(policies), ...planned(separateRules)].flatMap(({ source, before, after }) =>
    source.after && !after ? [] : { ...source, before: before ?? null, after: after ?? null },
  );
  const all = plannedPolicies(resources);
  const found = { all, ledBy: groupBy(all, ({ sources }) => sources?.[0]?.id) };
  policiesByPlan.set(planned, found);
  return found;
}

/** Rules whose policy is not in the plan take the places of the live policy's. Its default rule cannot be deleted. */
function withRules(live: ArmorPolicy, before: ArmorPolicy | undefined, after: ArmorPolicy): ArmorPolicy {
  const gone = (before?.rules ?? []).filter(({ priority }) => priority !== defaultRulePriority);
  const replaced = new Set([...gone, ...after.rules].map(({ priority }) => priority));
  return {
    ...live,
    rules: orderedRules([...live.rules.filter(({ priority }) => !replaced.has(priority)), ...after.rules]),
  };
}

async function applyPolicy(leader: Editor, policy: PlannedPolicy): Promise<void> {
  const { resource, before, after, sources = [] } = policy;
  const sensitive = policy.sensitive ? [''] : [];
  const together = { sources: sources.map((source) => ({ ...source, sensitive })) };
  const editor: Editor = {
    ...leader,
    edit: (node, kind, path, apply) => leader.edit(node, kind, path, apply, together),
  };
  const node = await editor.node(projectName(projectOf(resource)));
  for (const warning of applyWarnings(policy)) editor.remark('apply-may-fail', warning);
  for (const { address, reason } of notReviewedOf(policy, new Set()))
    if (address !== resource)
      editor.remark('other-part', `${address.slice(policy.address.length + 2, -1)}: ${reason}`);
  if (after?.partial) {
    const path = armorPolicyPath(after);
    if (!(await editor.held(node, armorPolicyKind)).some(({ body }) => armorPolicyPath(body) === path))
      throw new Undecided(
        'not-live',
        `its policy, ${resource}, is neither in the live data nor in the plan`,
        resource,
      );
    return editor.edit(node, armorPolicyKind, path, (live) => live && withRules(live, before, after));
  }
  const isRenamed = before && after && armorPolicyPath(before) !== armorPolicyPath(after);
  if (before && (!after || isRenamed)) await removeDocument(editor, node, armorPolicyKind, before);
  if (after && before && !isRenamed)
    await editor.edit(node, armorPolicyKind, armorPolicyPath(after), () => after);
  else if (after) await putDocument(editor, node, armorPolicyKind, after);
}

async function apply(editor: Editor): Promise<void> {
  // A replacement is applied once, with its second half.
  if (editor.isRemoving && editor.source.after) return;
  for (const policy of policiesOfPlan(editor.planned).ledBy.get(editor.source.id) ?? [])
    await applyPolicy(editor, policy);
}

const place = { project: argument.text({ ...argument.project, inEach: false }), region: argument.region };
/** The model knows which of a rule's unknown values matter. */
const others = argument.anything({ ifUnknown: 'ignored' });
const nameOf = (values: Values): string => policyNameOf(values) ?? '';

export const policyLink = argument.text({ names: 'security-policy' });

export const policies = resourceType({
  matches: policyType,
  arguments: { ...place, name: argument.ownName },
  others,
  identity: nameOf,
  target: (values) => ({ kind: armorPolicyKind.name, resource: nameOf(values) }),
  offers: { 'security-policy': nameOf },
  put: apply,
  remove: apply,
});

export const separateRules = resourceType({
  matches: ruleType,
  arguments: { ...place, security_policy: policyLink, priority: argument.number({ ifUnknown: 'ignored' }) },
  others,
  // The default rule is only ever patched.
  identity: (values) =>
    (values.priority ?? defaultRulePriority) === defaultRulePriority
      ? ''
      : `${nameOf(values)}/rules/${values.priority}`,
  put: apply,
  remove: apply,
});
