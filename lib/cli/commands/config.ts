import { type ConfigOutcome, configJsonSchema } from '@/lib/api/config';
import { exitCodes } from '@/lib/cli/support/exit-codes';
import { printJson, severityLine } from '@/lib/cli/support/output';
import { namingFile, readBytes } from '@/lib/cli/support/read-file';
import { commandActor, loadSettings } from '@/lib/cli/support/startup';
import { withDatabase } from '@/lib/cli/support/with-database';
import { applyConfig } from '@/lib/config/apply';
import { largestConfig, parseConfig } from '@/lib/config/parse';
import { oneLine, plural } from '@/lib/util/words';

const mostListed = 50;

function listed(verb: string, count: number, findings: ConfigOutcome['opens']): string[] {
  const lines = findings
    .slice(0, mostListed)
    .map(
      ({ severity, check, project, resource, title }) =>
        `  ${severityLine(severity, check, project ?? resource, title)}`,
    );
  return [
    `${verb} ${plural(count, 'finding')}${count ? ':' : '.'}`,
    ...lines,
    ...(count > mostListed ? [`  and ${count - mostListed} more.`] : []),
  ];
}

function removals({ removedWebhooks, endedMutes }: ConfigOutcome, dryRun: boolean): string[] {
  const section = (verb: string, noun: string, lines: string[]): string[] =>
    lines.length
      ? [`${verb} ${plural(lines.length, noun)}:`, ...lines.map((line) => `  ${oneLine(line)}`)]
      : [];
  const webhooks = removedWebhooks.map(
    ({ name, destination, queued }) =>
      `${name} (${destination})${queued ? `, with ${plural(queued, 'unsent message')}` : ''}`,
  );
  const mutes = endedMutes.map(({ scope, reason }) => `${scope}: ${reason}`);
  return [
    ...section(dryRun ? 'It would remove' : 'It removed', 'webhook', webhooks),
    ...section(dryRun ? 'It would end' : 'It ended', 'mute', mutes),
  ];
}

function describe(outcome: ConfigOutcome, dryRun: boolean): string[] {
  const { changed, version, opens, openCount, closes, closeCount } = outcome;
  if (!changed) return ['This configuration is in force already.'];
  return [
    ...listed(dryRun ? 'It would open' : 'It opened', openCount, opens),
    ...listed(dryRun ? 'It would close' : 'It closed', closeCount, closes),
    ...removals(outcome, dryRun),
    dryRun ? 'Nothing was applied.' : `Version ${version} is in force.`,
  ];
}

export async function apply(
  path: string,
  { dryRun = false, json }: { dryRun?: boolean; json?: boolean },
): Promise<number> {
  const settings = loadSettings();
  const file = await namingFile(path, async () => parseConfig(await readBytes(path, largestConfig)));
  return withDatabase(settings, async (db) => {
    const outcome = await namingFile(path, () =>
      applyConfig({ db, settings, actor: commandActor }, file, { dryRun }),
    );
    for (const warning of outcome.warnings) console.error(`Warning: ${warning}`);
    if (json) printJson(outcome);
    else console.log(describe(outcome, dryRun).join('\n'));
    return exitCodes.quiet;
  });
}

export function schema(): Promise<number> {
  printJson(configJsonSchema());
  return Promise.resolve(exitCodes.quiet);
}
