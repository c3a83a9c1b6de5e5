import { iamPolicyKind } from '@/lib/areas/iam/kinds/iam-policy';
import * as argument from '@/lib/core/arguments';
import type { AuditConfig } from '@/lib/core/iam/audit-config';
import { canonicalMember } from '@/lib/core/iam/member';
import { type Editor, resourceType } from '@/lib/core/resource-type';
import { ownerOf } from '@/lib/terraform/documents';
import { type Owner, ownerArguments, ownerIn, projectName } from '@/lib/terraform/names';
import { sortedBy, without } from '@/lib/util/sets';
import {
  auditConfigArguments,
  auditConfigsIn,
  auditLogArguments,
  auditPart,
  bindingArguments,
  emptyPolicy,
  memberArguments,
  policyClaim,
  wireAuditConfig,
} from './grant-values';
import { grantTypes, type OpenPolicy } from './grants';

const family = 'organization|folder|project';

async function open(editor: Editor, values: Owner): Promise<OpenPolicy> {
  const node = await ownerOf(editor, values);
  const [held] = await editor.held(node, iamPolicyKind);
  return {
    policy: held?.body ?? emptyPolicy,
    edit: (change) => editor.edit(node, iamPolicyKind, '', (policy = emptyPolicy) => change(policy)),
  };
}

export const nodeGrants = grantTypes({
  family,
  arguments: ownerArguments,
  identity: (values, { source }) => ownerIn(source.type, values),
  target: (values, { source }) => ({ kind: iamPolicyKind.name, resource: ownerIn(source.type, values) }),
  open,
});

async function setEntry(
  editor: Editor,
  values: Owner & { service: string },
  entries: AuditConfig[],
): Promise<void> {
  await (
    await open(editor, values)
  ).edit((policy) => {
    const others = policy.auditConfigs.filter(({ service }) => service !== values.service);
    return { ...policy, auditConfigs: sortedBy([...others, ...entries], ({ service }) => service) };
  });
}

export const auditConfigs = resourceType({
  matches: new RegExp(`^google_(${family})_iam_audit_config$`),
  arguments: { ...ownerArguments, ...auditConfigArguments },
  isIdempotent: true,
  claims: (values, { source }) =>
    policyClaim(ownerIn(source.type, values), [auditPart(values.service)], {
      ...emptyPolicy,
      auditConfigs: auditConfigsIn(values),
    }),
  target: (values, { source }) => ({
    kind: iamPolicyKind.name,
    resource: ownerIn(source.type, values),
    mentions: [values.service],
  }),
  put: (editor, values) => setEntry(editor, values, auditConfigsIn(values)),
  remove: (editor, values) => setEntry(editor, values, []),
});

/** The provider takes the member out of every binding of the role, whatever its condition. */
export const memberRemovals = resourceType({
  matches: /^google_project_iam_member_remove$/,
  arguments: { project: argument.project, role: memberArguments.role, member: memberArguments.member },
  claims: ({ project, role, member }) =>
    policyClaim(projectName(project), [role, canonicalMember(member)], emptyPolicy),
  async put(editor, values) {
    const removed = [canonicalMember(values.member)];
    await (
      await open(editor, values)
    ).edit((policy) => ({
      ...policy,
      bindings: policy.bindings
        .map((each) =>
          each.role === values.role ? { ...each, members: without(each.members, removed) } : each,
        )
        .filter(({ members }) => members.length),
    }));
  },
});

/** One unknown member makes the whole of a `policy_data` unknown, though its data source shows the rest. */
export const policyDocuments = resourceType({
  matches: /^data\.google_iam_policy$/,
  arguments: {
    binding: argument.blocks({ ...bindingArguments, role: memberArguments.role }),
    audit_config: argument.blocks({
      service: argument.text(),
      audit_log_configs: argument.blocks(auditLogArguments),
    }),
  },
  offers: {
    policy: ({ binding, audit_config }) =>
      JSON.stringify({
        bindings: binding,
        auditConfigs: audit_config.map(({ service, audit_log_configs }) =>
          wireAuditConfig({ service, audit_log_config: audit_log_configs }),
        ),
      }),
  },
});
