import type { Page } from '@/lib/api/fields';
import { documentKinds, noSuchCheck } from '@/lib/core/registry';
import type { Queryable } from '@/lib/platform/db/client';
import { loadRules } from '@/lib/store/config';
import { findProject, noSuchProject } from '@/lib/store/nodes';
import { didYouMean } from '@/lib/util/did-you-mean';
import type { QueryContext } from './context';
import { placedSql, type SubsetFilter } from './subset';

type Filters = SubsetFilter & { project?: string; check?: string; kind?: string };

/** A check that has left the configuration still has its findings. */
async function checkNotice(db: Queryable, check: string): Promise<string | undefined> {
  const notice = noSuchCheck(check, await loadRules(db, { requiredLogTypes: [] }));
  return notice && !(await db.finding.findFirst({ where: { check }, select: { id: true } }))
    ? notice
    : undefined;
}

/** Why no item could match, where a filter names something that was never seen. */
export async function filterNotice(
  db: Queryable,
  { project, folder, label, check, kind }: Filters,
): Promise<string | undefined> {
  if (project && !(await findProject(db, project))) return noSuchProject(db, project);
  const isKnown = async (filter: SubsetFilter): Promise<boolean> =>
    (await db.$queryRaw<unknown[]>`SELECT 1 FROM "NodePeriod" WHERE ${placedSql(filter)} LIMIT 1`).length > 0;
  if (folder && !(await isKnown({ folder }))) return `No poll has seen a folder or organization ${folder}.`;
  if (label && !(await isKnown({ label }))) return `No project has had the label ${label}.`;
  const kinds = documentKinds().map(({ name }) => name);
  if (kind && !kinds.includes(kind)) return `There is no kind ${kind}.${didYouMean(kind, kinds)}`;
  return check ? checkNotice(db, check) : undefined;
}

/** A mistyped filter must not pass for a clean result. */
export function withFilterNotice<Input extends Filters, Output extends Partial<Page<unknown>>>(
  query: (context: QueryContext, input: Input) => Promise<Output>,
): typeof query {
  return async (context, input) => {
    const answer = await query(context, input);
    return answer.items?.length ? answer : { ...answer, notice: await filterNotice(context.db, input) };
  };
}
