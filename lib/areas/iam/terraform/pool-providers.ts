import { parseMember, wholePoolOf } from '@/lib/areas/iam/model/members';
import { owner } from '@/lib/areas/project/terraform/stores';
import * as argument from '@/lib/core/arguments';
import { lastSegment } from '@/lib/core/names';
import { type Planned, resourceType } from '@/lib/core/resource-type';

export const poolProviders = resourceType({
  matches: /^google_iam_workload_identity_pool_provider$/,
  isConsulted: true,
  arguments: {
    project: owner,
    workload_identity_pool_id: argument.note,
    attribute_condition: argument.text({ ifUnknown: 'symbol' }),
  },
});

/** Whether a member is a whole pool, and each provider that the plan gives it admits only some identities. */
export function isNarrowedPool(planned: Planned, member: string): boolean {
  const pool = wholePoolOf(member);
  if (!pool) return false;
  const number = parseMember(member).project ?? '';
  const providers = planned(poolProviders).flatMap(({ after, naming }) => {
    if (!after || lastSegment(after.workload_identity_pool_id) !== pool) return [];
    const project = lastSegment(after.project);
    // Any project may have a pool of that id.
    return !project || [project, naming.projectNumber(project)].includes(number) ? after : [];
  });
  return providers.length > 0 && providers.every(({ attribute_condition }) => attribute_condition);
}
