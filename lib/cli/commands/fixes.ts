import { exitCodes } from '@/lib/cli/support/exit-codes';
import { loadFreshness, tellGaps } from '@/lib/cli/support/freshness';
import { printJson, severityLine } from '@/lib/cli/support/output';
import { loadSettings } from '@/lib/cli/support/startup';
import { withDatabase } from '@/lib/cli/support/with-database';
import { closesWords, type FixItem } from '@/lib/api/fixes';
import { atLeast, type Severity } from '@/lib/core/severity';
import { endExpiredMutes } from '@/lib/evaluate/mutes';
import { requireKnownFilters } from '@/lib/queries/known-filters';
import { queryFix, queryFixes } from '@/lib/queries/fixes';
import { readAllPages } from '@/lib/queries/paging';
import { oneLine, plural } from '@/lib/util/words';

interface Options {
  project?: string;
  folder?: string;
  label?: string;
  json?: boolean;
  failOn?: Severity;
}

function stepLines({ fix: { summary, notes, steps } }: FixItem): string[] {
  return [
    ...[summary, ...notes].map(oneLine),
    ...steps.flatMap(({ title, code }) => ['', `# ${oneLine(title)}`, code]),
  ];
}

export function run(id: string | undefined, { json, failOn, ...filters }: Options): Promise<number> {
  const settings = loadSettings();
  return withDatabase(settings, async (db) => {
    const context = { settings, db };
    const freshness = await loadFreshness(context, filters);
    const { asOf, gaps } = freshness;
    await endExpiredMutes(context.db, new Date());
    await requireKnownFilters(context.db, filters);

    const items = id
      ? [await queryFix(context, { id, ...filters })]
      : await readAllPages((page) => queryFixes(context, { ...filters, ...page }));
    if (json) printJson({ items, nextCursor: null, asOf, gaps });
    else {
      for (const item of items)
        console.log(severityLine(item.severity, item.id, `${item.title} (${closesWords(item)})`));
      const count = `${plural(items.length, 'fix', 'fixes')}, as of ${asOf.toISOString()}.${items.length ? ' plumbline fixes ID prints the steps of one.' : ''}`;
      console.log(id ? items.flatMap(stepLines).join('\n') : count);
    }
    tellGaps(freshness, failOn);
    return failOn && items.some(({ severity }) => atLeast(failOn).includes(severity))
      ? exitCodes.report
      : exitCodes.quiet;
  });
}
