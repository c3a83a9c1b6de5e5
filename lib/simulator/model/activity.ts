import { canonicalMember } from '@/lib/core/iam/member';
import type { Cloud, Container, Entry, Project, WirePolicy } from './cloud';
import { loggingName } from './log-routing';

export interface Caller {
  principal: string;
  userAgent?: string;
  /** Who impersonated the principal. */
  via?: string;
}

export const userAgents = {
  terraform: 'Terraform/1.15.5 (+https://www.terraform.io) terraform-provider-google/7.33.0,gzip(gfe)',
  gcloud: 'google-cloud-sdk gcloud/528.0.0 command/gcloud.projects.set-iam-policy,gzip(gfe)',
  console: 'Mozilla/5.0 (X11; Linux x86_64),gzip(gfe)',
  configConnector: 'kcc/1.130.0 Terraform/1.5 terraform-provider-google-beta,gzip(gfe)',
};

/** Adds an Admin Activity entry. `payload` holds at least its methodName. */
export function logEntry(
  cloud: Cloud,
  node: Container | Project,
  caller: Caller,
  payload: Record<string, unknown>,
  at = cloud.now(),
): Entry {
  const entry = {
    insertId: `entry-${cloud.entries.length}`,
    logName: `${loggingName(node)}/logs/cloudaudit.googleapis.com%2Factivity`,
    timestamp: at.toISOString(),
    protoPayload: {
      '@type': 'type.googleapis.com/google.cloud.audit.AuditLog',
      resourceName: loggingName(node),
      authenticationInfo: {
        principalEmail: caller.principal,
        serviceAccountDelegationInfo: caller.via && [{ firstPartyPrincipal: { principalEmail: caller.via } }],
      },
      requestMetadata: { callerSuppliedUserAgent: caller.userAgent },
      ...payload,
    },
  };
  cloud.entries.push(entry);
  return entry;
}

/** Logs an edit of the resource at `path` below a project. */
export function logEdit(
  cloud: Cloud,
  project: Project,
  caller: Caller,
  methodName: string,
  path: string,
  at?: Date,
): Entry {
  return logEntry(cloud, project, caller, { methodName, resourceName: `projects/${project.id}/${path}` }, at);
}

export function policyDelta(before: WirePolicy, after: WirePolicy): object {
  const grants = ({ bindings = [] }: WirePolicy): object[] =>
    bindings.flatMap(({ role, members }) =>
      members.map((member) => ({ role, member: canonicalMember(member) })),
    );
  const logs = ({ auditConfigs = [] }: WirePolicy): object[] =>
    auditConfigs.flatMap(({ service, auditLogConfigs }) =>
      auditLogConfigs.flatMap(({ logType, exemptedMembers = [] }) =>
        [undefined, ...exemptedMembers].map((exemptedMember) => ({ service, logType, exemptedMember })),
      ),
    );
  const between = (list: typeof grants): object[] => {
    const only = (these: WirePolicy, those: WirePolicy): object[] =>
      list(these).filter((item) => !JSON.stringify(list(those)).includes(JSON.stringify(item)));
    return [
      ...only(after, before).map((item) => ({ action: 'ADD', ...item })),
      ...only(before, after).map((item) => ({ action: 'REMOVE', ...item })),
    ];
  };
  return Object.fromEntries(
    Object.entries({ bindingDeltas: between(grants), auditConfigDeltas: between(logs) }).filter(
      ([, list]) => list.length,
    ),
  );
}

/** Edits a node's policy, and logs the write as Resource Manager would. */
export function writePolicy(
  cloud: Cloud,
  node: Container | Project,
  caller: Caller,
  edit: (policy: WirePolicy) => unknown = () => undefined,
  { blind = false, at = cloud.now() } = {},
): Entry {
  const before = node.policy;
  node.policy = structuredClone(before);
  edit(node.policy);
  const response = { ...structuredClone(node.policy), etag: 'BwYAAAAAAAA=' };
  const payload = {
    request: { policy: blind ? { ...response, etag: undefined } : response },
    response,
    serviceData: { policyDelta: policyDelta(before, node.policy) },
  };
  return logEntry(
    cloud,
    node,
    caller,
    { serviceName: 'cloudresourcemanager.googleapis.com', methodName: 'SetIamPolicy', ...payload },
    at,
  );
}

export function grant(role: string, member: string): (policy: WirePolicy) => void {
  return (policy) => void (policy.bindings ??= []).push({ role, members: [member] });
}

export function revoke(role: string, member: string): (policy: WirePolicy) => void {
  return ({ bindings = [] }) => {
    for (const binding of bindings.filter((candidate) => candidate.role === role))
      binding.members = binding.members.filter((other) => other !== member);
  };
}
