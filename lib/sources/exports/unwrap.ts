import { respell } from '@/lib/sources/inventory/respell';
import { isRecord } from '@/lib/util/is-record';
import { parseEmbedded } from './formats/embedded-json';

export type Fields = Record<string, unknown>;

/** One thing in a file, as Google's REST APIs give it. `other` is of no use, and no fault. */
type Unwrapped = { asset: Fields } | { entry: Fields } | 'other';

export const fieldsOf = (value: unknown): Fields | undefined => (isRecord(value) ? value : undefined);

const embedded = (value: unknown): unknown =>
  typeof value === 'string' ? respell(parseEmbedded(value)) : value;

/** Tables hold numbers and flags as text. */
const numberOf = (value: unknown): unknown => (typeof value === 'string' ? Number(value) : value);
const flagOf = (value: unknown): unknown =>
  typeof value === 'string' && /^(true|false)$/i.test(value) ? value.toLowerCase() === 'true' : value;

/** BigQuery prints UTC as `2026-01-31 09:00:00`, alone or followed by `UTC` or `+00`. */
export const instantOf = (value: unknown): unknown =>
  typeof value === 'string'
    ? value.replace(/^([\d-]{10} [\d:.]+)(?: UTC|\+00)?$/, '$1Z').replace(' ', 'T')
    : value;

/** Takes an entry as it is, a row of a sink's table or of Log Analytics, or a row of CSV. */
function entryOf({ protopayloadAuditlog, protoPayload, ...record }: Fields): Unwrapped {
  const payload = fieldsOf(protopayloadAuditlog ?? fieldsOf(protoPayload)?.auditLog ?? protoPayload);
  const isActivity = /\/cloudaudit\.googleapis\.com(%2F|\/)activity$/i.test(String(record.logName));
  if (!isActivity || !payload?.methodName) return 'other';
  const { requestJson, responseJson, metadataJson, servicedataV1Iam, ...rest } = payload;
  const [operation, status] = [fieldsOf(record.operation), fieldsOf(payload.status)];
  return {
    entry: {
      ...record,
      timestamp: instantOf(record.timestamp),
      operation: operation && { ...operation, first: flagOf(operation.first), last: flagOf(operation.last) },
      protoPayload: {
        ...rest,
        status: status && { code: numberOf(status.code) },
        serviceData: embedded(servicedataV1Iam ?? payload.serviceData),
        request: embedded(requestJson ?? payload.request),
        response: embedded(responseJson ?? payload.response),
        metadata: embedded(metadataJson ?? payload.metadata),
      },
    },
  };
}

/** An export to BigQuery holds the resource as JSON text. */
function assetOf(record: Fields): Unwrapped {
  const resource = fieldsOf(record.resource);
  return {
    asset: {
      ...record,
      updateTime: instantOf(record.updateTime),
      resource: resource ? { ...resource, data: embedded(resource.data) } : record.resource,
    },
  };
}

/** A topic may also carry messages that are not from a log sink. */
function messageOf({ data }: Fields): Fields | undefined {
  const record = fieldsOf(embedded(Buffer.from(String(data), 'base64').toString()));
  return record && 'logName' in record ? record : undefined;
}

/** No export holds the predefined roles, so they are taken as `gcloud iam roles describe` prints them. */
function describedRole(data: Fields): Fields {
  if (!data.includedPermissions)
    throw new Error('it is a role without its permissions, which gcloud iam roles describe gives');
  return {
    name: `//iam.googleapis.com/${String(data.name)}`,
    assetType: 'iam.googleapis.com/Role',
    resource: { data },
  };
}

const pageLists = ['assets', 'entries', 'receivedMessages'];
const pageFields = [...pageLists, 'nextPageToken', 'readTime'];

function recordsInRespelled(value: unknown): (Fields | undefined)[] {
  const record = fieldsOf(value);
  if (record) {
    if ('assetType' in record || 'logName' in record) return [record];
    if (/^((projects|organizations)\/[^/]+\/)?roles\/[^/]+$/.test(String(record.name)))
      return [describedRole(record)];
    if ('terraformVersion' in record)
      throw new Error(
        'it is from Terraform. Give a plan to plumbline plan, and a state to plumbline baseline set',
      );
    const message = 'messageId' in record ? record : fieldsOf(record.message);
    if (message) return [messageOf(message)];
    // A saved reply of assets.list, entries.list or subscriptions.pull. An empty one leaves its list out.
    const page = pageLists.map((name) => record[name]).find(Array.isArray);
    if (page?.length) return page.flatMap(recordsInRespelled);
    if (page || Object.keys(record).every((name) => pageFields.includes(name))) return [undefined];
  }
  throw new Error('it is neither an asset nor a log entry');
}

/** The assets and log entries in a record, out of their pages and messages. Undefined is of no use, and no fault. */
export function recordsIn(record: unknown): (Fields | undefined)[] {
  return recordsInRespelled(respell(record));
}

export function unwrap(record: unknown): Unwrapped[] {
  return recordsIn(record).map((found) =>
    !found ? 'other' : 'assetType' in found ? assetOf(found) : entryOf(found),
  );
}
