import * as z from 'zod';
import { listOf, plural } from '@/lib/util/words';
import { endpoint } from '@/lib/core/endpoint';
import { kind } from './fields';

const summary = z.object({
  pollId: z.string(),
  projects: z.number(),
  assets: z.number(),
  entries: z.number(),
  ignored: z.number().describe('Assets of other types, entries of other logs, and empty pages'),
  outdated: z.number().describe('Readings left out because a direct read may be newer'),
  lacking: z.array(kind).describe('Kinds that the files do not hold'),
  changes: z.number(),
  openFindings: z.number(),
});
export type ImportSummary = z.output<typeof summary>;

/** Ends each refusal that can be overruled. The Import page puts a button in its place. */
export const howToForce =
  'If the files are right, use plumbline import --force, or force=true in the request.';

export const postImport = endpoint({
  method: 'POST',
  path: '/imports',
  summary:
    'Import Asset Inventory exports and log entries: one file as the body, or several as a multipart form',
  input: z.object({
    force: z
      .enum(['true', 'false'])
      .optional()
      .describe('Import files that seem older than the last, or that would delete most of a kind'),
  }),
  upload: true,
  output: summary,
  status: 201,
});

export function describeImport(
  { projects, assets, entries, ignored, outdated, lacking, changes, openFindings }: ImportSummary,
  labelOf: (kind: string) => string,
): string[] {
  return [
    `Imported ${plural(assets, 'asset')} and ${entries} log ${entries === 1 ? 'entry' : 'entries'} in ${plural(projects, 'project')}.`,
    `${plural(changes, 'change')} and ${plural(openFindings, 'open finding')}.`,
    lacking.length > 0 &&
      `Not in the files, and unknown unless read before: ${listOf(lacking.map(labelOf), Infinity)}.`,
    ignored > 0 && `${plural(ignored, 'record')} of other types left out.`,
    outdated > 0 &&
      `${plural(outdated, 'reading')} left out, since what was read from Google Cloud may be newer.`,
  ].filter((line) => line !== false);
}
