import { selectorKey, selectorOf } from '@/lib/core/remit';
import type { Queryable } from '@/lib/platform/db/client';
import { countFindings } from '@/lib/queries/finding-filter';
import { toTracking } from '@/lib/queries/fix-tracking';
import { fixesOf } from '@/lib/queries/fixes';
import { isSubset, type SubsetFilter } from '@/lib/queries/subset';
import type { ReportContents } from './contents';

/** A team may be done with its part of a fix that is still open for others. */
async function isOpenFor(db: Queryable, fix: string, remit: string[]): Promise<boolean> {
  for (const key of remit)
    if (await countFindings(db, { ...selectorOf(key), state: 'open', fix })) return true;
  return !remit.length;
}

/** A team may read the report on its own label or folder, so that one holds nobody else's tickets. */
export async function loadOverdue(
  db: Queryable,
  scope: SubsetFilter,
  at: Date,
): Promise<ReportContents['overdue']> {
  const key = selectorKey({ folder: scope.folder ?? undefined, label: scope.label ?? undefined });
  const late = await db.fixTracking.findMany({
    where: { dueAt: { lt: at }, remit: isSubset(scope) ? { has: key } : undefined },
    orderBy: { dueAt: 'asc' },
  });
  const fixes = new Map((late.length ? await fixesOf(db, scope) : []).map((fix) => [fix.id, fix]));
  const overdue: ReportContents['overdue'] = [];
  for (const row of late) {
    const [fix, { team, link, dueAt }] = [fixes.get(row.fixId), toTracking(row)];
    if (fix && dueAt && (await isOpenFor(db, fix.id, row.remit)))
      overdue.push({ id: fix.id, title: fix.title, severity: fix.severity, team, link, dueAt });
  }
  return overdue;
}
