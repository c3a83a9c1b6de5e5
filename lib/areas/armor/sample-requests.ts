import { HttpError } from '@/lib/api/problem';
import type { ArmorPolicy } from '@/lib/areas/armor/model/policy';
import { requireRequestLogs } from '@/lib/areas/armor/model/replay';
import type { Google } from '@/lib/core/google';
import { projectOf } from '@/lib/core/names';
import { isRefusal } from '@/lib/core/reads';
import { type Acting, recordAction } from '@/lib/platform/db/admin-actions';
import type { QueryContext } from '@/lib/queries/context';
import { readRequests, type RequestRead } from '@/lib/sources/google/request-log';
import { findProject } from '@/lib/store/nodes';
import { day } from '@/lib/util/time';
import { plural } from '@/lib/util/words';

export type TrafficContext = Acting & QueryContext & { google: Google };

interface Wanted {
  resource: string;
  policy: ArmorPolicy;
  /** Whose requests to take too, whatever guards them. */
  backends?: string[];
  since?: number;
  until: number;
}

interface Sampled {
  /** Why no request could be read. */
  failure: string | null;
  notes: string[];
}

const daysSampled = 7;

function notesOn({ entries, cutShort, failure }: RequestRead, project: string): string[] {
  if (failure) return entries ? [`The sample ends early. ${failure.message}`] : [];
  if (cutShort) return ['The sample ends early, to leave Logging quota for the watch.'];
  return entries
    ? []
    : [
        `The log of ${project} has no such request. Its backends may not log, a sink may exclude the entries, ` +
          'they may have expired, or the load balancer may be in another project, which then gets them.',
      ];
}

/** Hands on the latest requests to a policy, and keeps none. */
export async function sampleRequests(
  { db, settings, google, actor }: TrafficContext,
  { resource, policy, backends = [], since = 0, until }: Wanted,
  onEntry: (entry: Record<string, unknown>) => void,
): Promise<Sampled> {
  requireRequestLogs(policy);
  const node = await findProject(db, projectOf(resource) ?? '');
  // An installation that only imports files has no business with Google.
  if (!settings.scopes.length || !node?.inScope || !node.projectId)
    throw new HttpError(
      409,
      `Plumbline does not poll the project of ${resource}. Export its request log, and use plumbline armor replay.`,
    );
  const query = {
    ...{ project: node.projectId, region: policy.region, policy: policy.name, backends, until },
    isEdge: policy.type === 'CLOUD_ARMOR_EDGE',
    since: Math.max(since, until - daysSampled * day),
  };
  let read = await readRequests(google, { ...query, from: `projects/${node.projectId}` }, onEntry);
  // A view is often of audit logs alone, so it is not asked first.
  if (settings.logView && isRefusal(read.failure))
    read = await readRequests(google, { ...query, from: settings.logView }, onEntry);
  if (read.entries)
    await recordAction(db, actor, 'requests.sampled', `${plural(read.entries, 'request')} to ${resource}`);
  return {
    failure:
      read.failure && !read.entries
        ? `The request log of ${node.projectId} cannot be read: ${read.failure.message}`
        : null,
    notes: notesOn(read, node.projectId),
  };
}
