import { instanceGroupCaller, watchedMethods } from '@/lib/core/activity/touch';
import type { Google } from '@/lib/core/google';
import type { Failure } from '@/lib/core/reads';
import { day } from '@/lib/util/time';
import { readPages } from './paging';

export const mostLogResources = 100;

/** Short, so that even a log that is slow to search gets further with each poll. */
const firstSlice = day;
/** After a slice that took one page. Logging allows 60 calls a minute, so a quiet month must take few. */
const sliceGrowth = 8;

interface ActivityRead {
  resourceNames: string[];
  from: number;
  now: number;
  onPage(entries: unknown[]): Promise<void>;
  /** All the entries before this instant have been handed on, and more are to come. */
  onProgress(readTo: number): Promise<void>;
}

/** Logging's index serves an exact name, and not a part of one. A view holds the logs of any resource. */
function logFilter(resourceNames: string[]): string {
  const logs = resourceNames.map((name) =>
    name.includes('/views/')
      ? 'log_id("cloudaudit.googleapis.com/activity")'
      : `logName="${name}/logs/cloudaudit.googleapis.com%2Factivity"`,
  );
  return `(${logs.join(' OR ')})`;
}

const byInstanceGroup = [
  `protoPayload.authenticationInfo.principalEmail:"${instanceGroupCaller.principal}"`,
  `protoPayload.requestMetadata.callerSuppliedUserAgent:"${instanceGroupCaller.userAgent}"`,
].join(' AND ');

/** Without `to`, it reads to the end of the log. */
async function readSlice(
  google: Google,
  { resourceNames, onPage }: ActivityRead,
  from: number,
  to: number | undefined,
): Promise<{ pages: number; failure?: Failure }> {
  const { entries } = await google.client('logging');
  const methods = watchedMethods().map((method) => `protoPayload.methodName:"${method}"`);
  const filter = [
    logFilter(resourceNames),
    `timestamp>="${new Date(from).toISOString()}"`,
    ...(to ? [`timestamp<"${new Date(to).toISOString()}"`] : []),
    `(${methods.join(' OR ')})`,
    `NOT (${byInstanceGroup})`,
  ].join(' AND ');
  let ownFault: unknown;
  let pages = 0;
  const { failure } = await readPages(async (pageToken) => {
    const { data } = await entries.list({
      requestBody: { resourceNames, filter, orderBy: 'timestamp asc', pageSize: 1000, pageToken },
    });
    pages++;
    if (data.entries && !Array.isArray(data.entries)) throw new Error('The entries are not a list');
    if (data.entries?.length) await onPage(data.entries).catch((error: unknown) => (ownFault = error));
    return { nextPageToken: ownFault ? undefined : data.nextPageToken };
  });
  google.signal.throwIfAborted();
  if (ownFault) throw ownFault;
  return { pages, failure };
}

/**
 * Hands on each page of Admin Activity entries, oldest first and a slice of time after another, and keeps
 * none. A failure of a callback is rethrown, since it says nothing about Google.
 */
export async function readActivity(google: Google, read: ActivityRead): Promise<Failure | undefined> {
  for (let [from, length] = [read.from, firstSlice]; ;) {
    const to = from + length < read.now ? from + length : undefined;
    const { pages, failure } = await readSlice(google, read, from, to);
    if (failure || !to) return failure;
    await read.onProgress(to);
    from = to;
    if (pages === 1) length *= sliceGrowth;
  }
}
