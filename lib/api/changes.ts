import * as z from 'zod';
import { download, endpoint } from '@/lib/core/endpoint';
import { verdicts } from '@/lib/core/gate';
import { instant, kind, pageOf, paging, project, subsetFilters, serial, severity, text } from './fields';

const actorSchema = z.object({
  principal: z.string(),
  at: instant.describe("Google's own time"),
  chain: z.array(z.string()).describe('Who impersonated the principal, starting with the original caller'),
  tool: z.string().nullable(),
  method: z.string(),
  link: z.string().describe('To Logs Explorer'),
});
export type Actor = z.output<typeof actorSchema>;

export function actorWords({ principal, chain, tool }: Pick<Actor, 'principal' | 'chain' | 'tool'>): string {
  return `${[...chain, principal || 'an unnamed principal'].join(' as ')}${tool ? ` (${tool})` : ''}`;
}

/** Who made a change, in a few words. */
export function authorWords({ candidates: [first, ...others] }: { candidates: Actor[] }): string {
  return first
    ? `by ${actorWords(first)}${others.length ? ` or ${others.length} more` : ''}`
    : 'no log entry found';
}

export const changeSchema = z.object({
  id: z.string(),
  kind,
  project: z.string().nullable().describe("Null for a folder's or organization's change"),
  resource: z.string(),
  type: z.enum(['created', 'updated', 'deleted']),
  severity,
  summary: z.string(),
  observedAt: instant,
  previousReadAt: instant.describe('The change happened between this and observedAt'),
  undone: z
    .boolean()
    .describe('It and another write cancelled out between two reads, so only the log shows it'),
  actor: actorSchema.nullable().describe('The likeliest of the candidates'),
  candidates: z.array(actorSchema).describe('Every successful log entry that may have caused it'),
  review: z
    .object({
      id: z.string(),
      link: z.string(),
      verdict: z.enum(verdicts).describe('When the change was seen'),
    })
    .nullable()
    .describe('The recorded review that foretold it'),
});
export type Change = z.output<typeof changeSchema>;

export const listChanges = endpoint({
  method: 'GET',
  path: '/changes',
  summary: 'Changes, newest first',
  input: z.object({
    project: project.optional(),
    inherited: z
      .literal('true')
      .optional()
      .describe("With a project: also its ancestors' changes, and its Shared VPC hosts' network changes"),
    ...subsetFilters,
    kind: text.optional(),
    resource: text
      .optional()
      .describe('For a Cloud Armor policy, also the backends that it is or was attached to'),
    severity: severity.optional().describe('This severity or worse'),
    since: instant.optional(),
    until: instant.optional().describe('Only changes that may have happened by this instant'),
    poll: text.optional(),
    actor: text
      .optional()
      .describe('A principal among the candidates, or one who impersonated it. * matches any text'),
    manual: z
      .enum(['true', 'false'])
      .optional()
      .describe(
        "Only those by a known actor outside the configuration's automation, or by a person through it",
      ),
    unreviewed: z.enum(['true', 'false']).optional().describe('Only those that no recorded review foretold'),
    ...paging,
  }),
  output: pageOf(changeSchema),
});

export const exportChanges = endpoint({
  method: 'GET',
  path: '/changes/export',
  summary: "A period's changes, each with its author, review, verdict and approver",
  input: listChanges.input.pick({ project: true, folder: true, label: true, unreviewed: true }).extend({
    from: instant,
    to: instant.optional().describe('Now, if left out'),
    format: z.enum(['csv', 'json']).default('csv'),
  }),
  ...download('text/csv', 'application/json'),
});

export const effects = z.array(z.object({ severity, text: z.string(), example: z.string().optional() }));

export const getChange = endpoint({
  method: 'GET',
  path: '/changes/{id}',
  summary: 'A change, with all that it did and the resource before and after',
  input: z.object({ id: serial }),
  output: changeSchema.extend({
    effects,
    before: z.unknown(),
    after: z.unknown(),
  }),
});
