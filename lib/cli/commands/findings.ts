import type { Finding } from '@/lib/api/findings';
import { exitCodes } from '@/lib/cli/support/exit-codes';
import { loadFreshness, tellGaps } from '@/lib/cli/support/freshness';
import { printJsonLines } from '@/lib/cli/support/json-lines';
import { printJson, severityLine } from '@/lib/cli/support/output';
import { loadSettings } from '@/lib/cli/support/startup';
import { withDatabase } from '@/lib/cli/support/with-database';
import { requireKnownFilters } from '@/lib/queries/known-filters';
import { atLeast, type Severity } from '@/lib/core/severity';
import { queryFindings } from '@/lib/queries/findings';
import { ocsfFinding } from '@/lib/queries/ocsf';
import { readAllPages } from '@/lib/queries/paging';
import { endExpiredMutes } from '@/lib/evaluate/mutes';
import { plural } from '@/lib/util/words';

interface Options {
  project?: string;
  folder?: string;
  label?: string;
  check?: string;
  state: Finding['state'];
  json?: boolean;
  format?: 'ocsf';
  failOn?: Severity;
}

export function run({ json, format, failOn, ...filters }: Options): Promise<number> {
  const settings = loadSettings();
  return withDatabase(settings, async (db) => {
    const context = { settings, db };
    const freshness = await loadFreshness(context, filters);
    await endExpiredMutes(context.db, new Date());
    await requireKnownFilters(context.db, filters);

    const items = await readAllPages((page) => queryFindings(context, { ...filters, ...page }));
    if (json) printJson({ items, nextCursor: null, asOf: freshness.asOf, gaps: freshness.gaps });
    else if (format) await printJsonLines(items.map((item) => ocsfFinding(settings.publicUrl, item)));
    else {
      for (const item of items) {
        console.log(
          severityLine(
            item.severity,
            item.check,
            item.project ?? item.resource,
            item.title + (item.stale ? ' (stale)' : ''),
          ),
        );
      }
      console.log(
        `${plural(items.length, `${filters.state} finding`)}, as of ${freshness.asOf.toISOString()}.`,
      );
    }
    tellGaps(freshness, failOn);
    return failOn && items.some(({ severity }) => atLeast(failOn).includes(severity))
      ? exitCodes.report
      : exitCodes.quiet;
  });
}
