import type { listAccessProblems } from './api';
import type { OutputOf } from '@/lib/core/endpoint';
import { loadFailedReads } from '@/lib/store/failures';
import { groupProblems } from '@/lib/areas/setup/model/problems';
import type { QueryContext } from '@/lib/queries/context';
import { isSubset, nodesInOrAbove, type SubsetFilter } from '@/lib/queries/subset';

export async function queryAccessProblems(
  { db }: QueryContext,
  subset: SubsetFilter = {},
): Promise<OutputOf<typeof listAccessProblems>> {
  const owners = isSubset(subset) ? await nodesInOrAbove(db, subset) : undefined;
  return { items: groupProblems(await loadFailedReads(db, owners)), nextCursor: null };
}
