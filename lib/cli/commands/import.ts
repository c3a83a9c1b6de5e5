import { describeImport } from '@/lib/api/imports';
import { exitCodes } from '@/lib/cli/support/exit-codes';
import { loadFreshness, tellGaps } from '@/lib/cli/support/freshness';
import { printJson, showActivity } from '@/lib/cli/support/output';
import { fileLabel, readBytes } from '@/lib/cli/support/read-file';
import { commandActor, loadSettings } from '@/lib/cli/support/startup';
import { withDatabase } from '@/lib/cli/support/with-database';
import { applyImport } from '@/lib/imports/apply';
import { readContents } from '@/lib/sources/exports/contents';
import { kindLabel } from '@/lib/core/registry';
import { rankOf, type Severity } from '@/lib/core/severity';
import { largestExport } from '@/lib/util/read-limited';

export async function run(
  paths: string[],
  { json, failOn, force }: { json?: boolean; force?: boolean; failOn?: Severity },
): Promise<number> {
  const settings = loadSettings();
  const contents = await readContents(
    paths.map((path) => ({
      name: fileLabel(path),
      read: () => {
        showActivity(`Reading ${fileLabel(path)}`);
        return readBytes(path, largestExport);
      },
    })),
  );
  showActivity('Storing and checking what was read');
  return withDatabase(settings, async (db) => {
    const summary = await applyImport({ db, settings, actor: commandActor }, contents, { force });
    if (json) printJson(summary);
    else console.log(describeImport(summary, kindLabel).join('\n'));
    const failing =
      failOn &&
      (await db.finding.count({ where: { validTo: null, state: 'open', rank: { lte: rankOf(failOn) } } }));
    if (summary.changes || failing) return exitCodes.report;
    if (failOn) tellGaps(await loadFreshness({ db, settings }), failOn);
    return exitCodes.quiet;
  });
}
