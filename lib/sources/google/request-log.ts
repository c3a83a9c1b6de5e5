import type { Google } from '@/lib/core/google';
import type { Failure } from '@/lib/core/reads';
import { objectsIn, readPages } from './paging';

interface RequestQuery {
  /** A project, or a log view. */
  from: string;
  project: string;
  /** Empty for global load balancers. */
  region: string;
  policy: string;
  isEdge: boolean;
  /** Whose requests to take too, whatever guards them. */
  backends: string[];
  /** Epoch milliseconds. */
  since: number;
  until: number;
}

const mostRequests = 10_000;
const pageSize = 1000;
/** Logging may give short or empty pages, and allows 60 calls a minute. */
const mostCalls = 20;

function filterFor({ project, region, policy, isEdge, backends, since, until }: RequestQuery): string {
  const is = (field: string, value: string): string => `${field}=${JSON.stringify(value)}`;
  const anyOf = (tests: string[]): string => `(${tests.join(' OR ')})`;
  const types = region ? ['http_external_regional_lb_rule', 'internal_http_lb_rule'] : ['http_load_balancer'];
  return [
    anyOf(types.map((type) => is('resource.type', type))),
    is('resource.labels.project_id', project),
    ...(region ? [is('resource.labels.region', region)] : []),
    `timestamp>="${new Date(since).toISOString()}"`,
    `timestamp<"${new Date(until).toISOString()}"`,
    anyOf([
      is(`jsonPayload.enforced${isEdge ? 'Edge' : ''}SecurityPolicy.name`, policy),
      ...backends.map((name) => is(`resource.labels.backend_${region ? 'target' : 'service'}_name`, name)),
    ]),
  ].join(' AND ');
}

export interface RequestRead {
  entries: number;
  /** It ran out of calls before it had either the most requests or all of them. */
  cutShort: boolean;
  failure?: Failure;
}

/** Hands on a policy's latest requests, newest first, one call at a time so that other readers get their turns. */
export async function readRequests(
  google: Google,
  query: RequestQuery,
  onEntry: (entry: Record<string, unknown>) => void,
): Promise<RequestRead> {
  const client = await google.client('logging');
  const request = {
    resourceNames: [query.from],
    filter: filterFor(query),
    orderBy: 'timestamp desc',
    pageSize,
  };
  let [entries, calls, cutShort] = [0, 0, false];
  const { failure } = await readPages(async (pageToken) => {
    const { data } = await client.entries.list({ requestBody: { ...request, pageToken } });
    const page = objectsIn(data.entries).slice(0, mostRequests - entries);
    for (const entry of page) onEntry(entry as Record<string, unknown>);
    entries += page.length;
    const nextPageToken = entries < mostRequests ? data.nextPageToken : undefined;
    cutShort = Boolean(nextPageToken) && ++calls >= mostCalls;
    return { nextPageToken: cutShort ? undefined : nextPageToken };
  });
  return { entries, cutShort, failure };
}
