import { wholePoolOf } from '@/lib/areas/iam/model/members';
import * as argument from '@/lib/core/arguments';
import { lastSegment } from '@/lib/core/names';
import { type Planned, resourceType } from '@/lib/core/resource-type';

export const poolProviders = resourceType({
  matches: /^google_iam_workload_identity_pool_provider$/,
  isConsulted: true,
  arguments: {
    workload_identity_pool_id: argument.note,
    attribute_condition: argument.text({ ifUnknown: 'symbol' }),
  },
});

/** Whether a member is a whole pool, and each provider that the plan gives it admits only some identities. */
export function isNarrowedPool(planned: Planned, member: string): boolean {
  const pool = wholePoolOf(member);
  if (!pool) return false;
  const providers = planned(poolProviders).flatMap(({ after }) =>
    after && lastSegment(after.workload_identity_pool_id) === pool ? after : [],
  );
  return providers.length > 0 && providers.every(({ attribute_condition }) => attribute_condition);
}
