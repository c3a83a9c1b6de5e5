import * as z from 'zod';
import { endpoint } from '@/lib/core/endpoint';
import { fixSchema } from '@/lib/core/fix';
import { plural } from '@/lib/util/words';
import { instant, pageOf, paging, severity, text } from './fields';
import { listFindings } from './findings';

const trackingSchema = z.object({
  team: z.string().nullable().describe('The labels and folders of whoever wrote it, if they are limited'),
  link: z.string().nullable(),
  note: z.string().nullable(),
  dueAt: instant.nullable(),
  updatedBy: z.string(),
});
export type Tracking = z.output<typeof trackingSchema>;

export const fixItemSchema = z.object({
  id: z.string(),
  title: z.string(),
  severity: severity.describe('That of its worst finding'),
  target: z
    .string()
    .nullable()
    .describe('Where to make the edit, or null where it is the same in many places'),
  findings: z.number(),
  projects: z.number(),
  checks: z.array(z.string()),
  example: z
    .object({ id: z.string(), project: z.string().nullable(), title: z.string() })
    .describe('One of its worst findings'),
  fix: fixSchema,
  waitsOnOthers: z
    .boolean()
    .optional()
    .describe('For a limited caller: the edit is made outside its projects'),
  tracking: z
    .array(trackingSchema)
    .optional()
    .describe('Its ticket, note and due date, from each team that gave one'),
});
export type FixItem = z.output<typeof fixItemSchema>;

export function closesWords({ findings, projects }: Pick<FixItem, 'findings' | 'projects'>): string {
  return `closes ${plural(findings, 'finding')}${projects ? ` in ${plural(projects, 'project')}` : ''}`;
}

const filters = listFindings.input.pick({
  project: true,
  folder: true,
  label: true,
  check: true,
  severity: true,
  since: true,
});

export const listFixes = endpoint({
  method: 'GET',
  path: '/fixes',
  summary: 'The open findings, grouped by the edit that closes them, worst first',
  input: filters.extend(paging),
  output: pageOf(fixItemSchema),
});

export const getFix = endpoint({
  method: 'GET',
  path: '/fixes/{id}',
  summary: 'One fix, with steps for up to 1,000 places where the list has them for 5',
  input: filters.extend({ id: text }),
  output: fixItemSchema,
});

export const postFixTracking = endpoint({
  method: 'POST',
  path: '/fixes/{id}/tracking',
  summary: "Replace your team's ticket link, note and due date for a fix. With none of them, remove it",
  input: z.object({
    id: text,
    link: text.pipe(z.url({ protocol: /^https?$/, error: 'must be an http or https URL' })).nullish(),
    note: text.trim().min(1, 'must not be empty').nullish(),
    dueAt: instant.nullish(),
  }),
  output: z.object({}),
});
