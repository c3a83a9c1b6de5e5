import * as z from 'zod';
import { auditLine, grantLine, isGrantLine, policyLines } from '@/lib/core/iam/policy-lines';
import { parseIamPolicy } from '@/lib/core/iam/policy';
import { memoize } from '@/lib/util/memoize';
import { sortedSet } from '@/lib/util/sets';
import * as wire from '@/lib/core/wire';
import { acceptOwnership, askedFor, instanceGroupCaller, isPolicyWrite, touchOf } from './touch';

export const outcomes = ['changed', 'no-op', 'failed', 'unknown'] as const;
export type Outcome = (typeof outcomes)[number];

const loose = z.record(z.string(), z.unknown()).nullish();
const delta = z.object({
  bindingDeltas: z
    .array(
      z.object({
        action: wire.text,
        role: wire.text,
        member: wire.text,
        condition: z.object({ expression: wire.text }).nullish(),
      }),
    )
    .nullish(),
  auditConfigDeltas: z
    .array(z.object({ action: wire.text, service: wire.text, logType: wire.text, exemptedMember: wire.text }))
    .nullish(),
});
const principal = z.object({ principalEmail: z.string().nullish(), principalSubject: z.string().nullish() });

const wireEntry = z.object({
  insertId: wire.name,
  logName: wire.name,
  timestamp: z.iso.datetime({ offset: true }),
  operation: z.object({ id: wire.text, producer: wire.text, first: wire.flag, last: wire.flag }).nullish(),
  split: z.object({ uid: wire.name, index: wire.integer }).nullish(),
  protoPayload: z.object({
    methodName: wire.name,
    serviceName: wire.text,
    resourceName: wire.text,
    status: z.object({ code: z.number().nullish() }).nullish(),
    authenticationInfo: principal
      .extend({
        serviceAccountDelegationInfo: z
          .array(principal.extend({ firstPartyPrincipal: principal.nullish() }))
          .nullish(),
      })
      .nullish(),
    requestMetadata: z.object({ callerSuppliedUserAgent: z.string().nullish() }).nullish(),
    serviceData: z.object({ policyDelta: delta.nullish() }).nullish(),
    metadata: z
      .object({
        datasetChange: delta
          .extend({ dataset: z.object({ acl: z.object({ policy: loose }).nullish() }).nullish() })
          .nullish(),
      })
      .nullish(),
    request: loose,
    response: loose,
  }),
});
type Payload = z.output<typeof wireEntry>['protoPayload'];

/** What is kept of an Admin Activity entry. */
export interface LogEvent {
  owner: string;
  /** Equal for duplicates, for the two entries of a long operation, and for the pieces of a split entry. */
  key: string;
  /** Bits: 1 for an operation's first entry and 2 for its last, or one for each piece. */
  parts: number;
  insertId: string;
  at: Date;
  kind: string | null;
  resource: string;
  service: string;
  method: string;
  principal: string;
  /** Who impersonated the principal, starting with the original caller. */
  chain: string[];
  tool: string | null;
  failed: boolean;
  /** Null unless it is a policy write. */
  outcome: Outcome | null;
  /** Null where no policy was logged with the request. */
  blind: boolean | null;
  /** A write's delta, or the APIs that were switched. */
  subjects: string[];
  hasDelta: boolean;
  /** The policy in the response. State never comes from a request. */
  policy?: string[];
  grantsAfter?: number;
  /** Equal for edits that ask for the same thing. Only its hash is stored. */
  asked?: unknown;
}

/** In this order, since Config Connector and Pulumi also mention Terraform. */
const tools: [RegExp, string][] = [
  [/kcc\//, 'Config Connector'],
  [/pulumi/i, 'Pulumi'],
  [/Terraform\/|terraform-provider-google/, 'Terraform'],
  [/gcloud\/|google-cloud-sdk/, 'gcloud'],
  [/Mozilla\//, 'console'],
];

function loggedDelta({ serviceData, metadata }: Payload): string[] | undefined {
  const logged =
    serviceData?.policyDelta ?? (metadata?.datasetChange?.bindingDeltas && metadata.datasetChange);
  if (!logged) return undefined;
  const sign = (action: string): string => (action === 'REMOVE' ? '-' : '+');
  return sortedSet([
    ...(logged.bindingDeltas ?? []).map(
      ({ action, role, member, condition }) => sign(action) + grantLine(role, member, condition?.expression),
    ),
    ...(logged.auditConfigDeltas ?? []).map(
      ({ action, service, logType, exemptedMember }) =>
        sign(action) + auditLine(service, logType, exemptedMember),
    ),
  ]);
}

function impliedDelta({ methodName, authenticationInfo }: Payload): string[] | undefined {
  const owner = methodName.endsWith(acceptOwnership) && authenticationInfo?.principalEmail;
  return owner ? [`+${grantLine('roles/owner', `user:${owner}`)}`] : undefined;
}

function isByInstanceGroup({ authenticationInfo, requestMetadata }: Payload): boolean {
  return Boolean(
    authenticationInfo?.principalEmail?.endsWith(instanceGroupCaller.principal) &&
    requestMetadata?.callerSuppliedUserAgent?.includes(instanceGroupCaller.userAgent),
  );
}

const requestWithPolicy = z.object({ policy: loose, iamRequest: z.object({ policy: loose }).nullish() });

/** Most writes leave a policy as it was. A policy can be large, so few are remembered. */
const linesOf = memoize((policy) => policyLines(parseIamPolicy(JSON.parse(policy))), 200);

function writeFields(
  payload: Payload,
  failed: boolean,
  isPiece: boolean,
): Pick<LogEvent, 'outcome' | 'blind' | 'subjects' | 'hasDelta' | 'policy' | 'grantsAfter'> {
  const request = requestWithPolicy.safeParse(payload.request).data;
  const sent = request?.policy ?? request?.iamRequest?.policy;
  // A piece holds only part of the request and the response.
  const blind = sent && (sent.etag || !isPiece) ? !sent.etag : null;
  if (failed) return { outcome: 'failed', blind, subjects: [], hasDelta: false };
  const subjects = loggedDelta(payload) ?? impliedDelta(payload);
  const returned = payload.metadata?.datasetChange?.dataset?.acl?.policy ?? payload.response;
  const policy =
    !isPiece && returned && (returned.bindings || returned.etag)
      ? linesOf(JSON.stringify({ bindings: returned.bindings, auditConfigs: returned.auditConfigs }))
      : undefined;
  const outcome = !subjects ? 'unknown' : subjects.length ? 'changed' : 'no-op';
  return {
    outcome,
    blind,
    subjects: subjects ?? [],
    hasDelta: Boolean(subjects),
    policy,
    grantsAfter: policy?.filter(isGrantLine).length,
  };
}

const mostPieces = 30;

function identityOf(
  { insertId, operation, split }: Pick<z.output<typeof wireEntry>, 'insertId' | 'operation' | 'split'>,
  at: Date,
): Pick<LogEvent, 'key' | 'parts'> {
  if (operation?.id && operation.first !== operation.last)
    return { key: `${operation.producer} ${operation.id}`, parts: operation.first ? 1 : 2 };
  if (split) return { key: `split ${split.uid}`, parts: 2 ** (Math.abs(split.index) % mostPieces) };
  return { key: `${at.getTime()} ${insertId}`, parts: 3 };
}

const apiNames = z.array(z.string());

function switchedApis({ resourceName, request }: Payload): string[] {
  const batch = apiNames.safeParse(request?.serviceIds ?? request?.serviceNames).data;
  return batch ?? /services\/\[?([^/\]]+)/.exec(resourceName)?.[1]?.split(/,\s*/) ?? [];
}

/**
 * Undefined for an entry that is of no interest; throws for one that is malformed.
 * `ownerOf` gives the node, by key and by public name, for the container in a log's name.
 */
export function parseEntry(
  entry: unknown,
  ownerOf: (container: string) => { name: string; publicName: string } | undefined,
): LogEvent | undefined {
  const { insertId, logName, timestamp, operation, split, protoPayload: payload } = wireEntry.parse(entry);
  const { methodName: method, serviceName: service, authenticationInfo: caller } = payload;
  const owner = ownerOf(containerOf(logName));
  const touch = owner && touchOf(method, service, payload.resourceName, owner.publicName);
  if (!touch || isByInstanceGroup(payload)) return undefined;
  const at = new Date(timestamp);
  if (at.getUTCFullYear() < 1970) throw new Error('The entry has no real timestamp');
  const failed = Boolean(payload.status?.code);
  const nameOf = (who?: z.output<typeof principal> | null): string =>
    who?.principalEmail || who?.principalSubject || '';
  return {
    owner: owner.name,
    insertId,
    at,
    service,
    method,
    failed,
    principal: nameOf(caller),
    chain: (caller?.serviceAccountDelegationInfo ?? []).map(
      (step) => nameOf(step.firstPartyPrincipal) || nameOf(step) || 'a third-party identity',
    ),
    tool:
      tools.find(([pattern]) => pattern.test(payload.requestMetadata?.callerSuppliedUserAgent ?? ''))?.[1] ??
      null,
    ...touch,
    ...identityOf({ insertId, operation, split }, at),
    ...(isPolicyWrite(method)
      ? writeFields(payload, failed, Boolean(split))
      : {
          outcome: null,
          blind: null,
          hasDelta: false,
          subjects: touch.kind === 'services' ? switchedApis(payload) : [],
          asked: askedFor(touch.kind, method, payload.request),
        }),
  };
}

export function logsExplorerLink(owner: string, insertId: string, at: Date): string {
  const [type = '', id = ''] = owner.split('/');
  const parameter = { projects: 'project', folders: 'folder', organizations: 'organizationId' }[type];
  const [from, to] = [-1, 1].map((side) => new Date(at.getTime() + side * 3_600_000).toISOString());
  const query = encodeURIComponent(`insertId=${JSON.stringify(insertId)}`);
  return `https://console.cloud.google.com/logs/query;query=${query};startTime=${from};endTime=${to}?${parameter}=${encodeURIComponent(id)}`;
}

function containerOf(logName: string): string {
  return decodeURIComponent(logName.split('/logs/')[0] ?? '');
}

/** The project, folder or organization whose log holds an entry. Throws on a malformed one. */
export function containerOfEntry(entry: unknown): string | undefined {
  const container = containerOf(wireEntry.parse(entry).logName);
  return /^(projects|folders|organizations)\/[^/]+$/.test(container) ? container : undefined;
}
