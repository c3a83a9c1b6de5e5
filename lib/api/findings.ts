import * as z from 'zod';
import { fixSchema } from '@/lib/core/fix';
import { download, endpoint } from '@/lib/core/endpoint';
import { resolutions } from '@/lib/core/lifecycle';
import { muteSchema } from './mutes';
import {
  at,
  instant,
  optionalPaging,
  pageOf,
  paging,
  project,
  subsetFilters,
  severity,
  text,
} from './fields';
import { approvalSchema } from './plans';
import { readSchema } from './projects';

const state = z.enum(['open', 'muted', 'resolved']);

const controls = z
  .array(z.object({ framework: z.string(), control: z.string() }))
  .describe('Those that the check bears on. This is relevance, not compliance');

export const findingSchema = z.object({
  id: z.string(),
  check: z.string(),
  severity,
  state,
  resolution: z
    .enum(resolutions)
    .nullable()
    .describe(
      'fixed: the fault is gone. gone: what it was about can no longer be seen or judged. rules: it is no longer required. superseded: another fault, or a doubt, took its place',
    ),
  project: z.string().nullable(),
  resource: z.string(),
  title: z.string(),
  evidence: z.unknown(),
  explanation: z.array(z.string()),
  fix: fixSchema,
  stale: z.boolean().describe('The latest poll could not confirm it'),
  baseline: z.boolean().describe('Already there at the first reading'),
  openedAt: instant,
  resolvedAt: instant.nullable(),
  approval: approvalSchema
    .extend({ review: z.object({ id: z.string(), link: z.string() }) })
    .nullable()
    .describe('That of the plan which opened it'),
});
export type Finding = z.output<typeof findingSchema>;

const filters = {
  project: project.optional(),
  ...subsetFilters,
  state: state.default('open'),
  severity: severity.optional().describe('This severity or worse'),
  since: instant.optional().describe('Only those that opened or got worse after this, first readings aside'),
  fixedSince: instant.optional().describe('With state=resolved: only those that were fixed after this'),
  at,
};

export const listFindings = endpoint({
  method: 'GET',
  path: '/findings',
  summary: 'Findings, worst first',
  input: z.object({
    ...filters,
    check: text.optional(),
    resource: text.optional(),
    fix: text.optional().describe('The id of the fix that closes them'),
    ...paging,
  }),
  output: pageOf(findingSchema),
});

export const exportFindings = endpoint({
  method: 'GET',
  path: '/findings/export',
  summary: 'Findings as CSV or JSON, or as OCSF Compliance Findings',
  input: listFindings.input
    .omit({ limit: true, cursor: true })
    .extend({ format: z.enum(['csv', 'json', 'ocsf']).default('csv') }),
  ...download('text/csv', 'application/json'),
});

export const getFinding = endpoint({
  method: 'GET',
  path: '/findings/{id}',
  summary: 'A finding, the reads that it rests on, and its past',
  input: z.object({ id: text, at }),
  output: findingSchema.extend({
    mute: muteSchema.nullable(),
    risk: z.string(),
    controls,
    fixId: z.string().nullable().describe('The fix that closes it, and maybe others, while it is open'),
    sources: z.array(readSchema.extend({ resource: z.string(), kind: z.string() })),
    periods: z.array(z.object({ state, stale: z.boolean(), title: z.string(), from: instant })),
  }),
});

export const listChecks = endpoint({
  method: 'GET',
  path: '/checks',
  summary: 'Every check, with a count of its findings',
  input: z.object({ ...filters, ...optionalPaging }),
  output: pageOf(z.object({ id: z.string(), expects: z.string(), controls, severity, findings: z.number() })),
});

const facet = z.array(z.object({ value: z.string(), text: z.string(), findings: z.number() }));

export const getFindingFacets = endpoint({
  method: 'GET',
  path: '/findings/facets',
  summary: 'How many findings each value of a filter would give, under the other filters',
  input: z.object({ ...filters, check: text.optional() }),
  output: z.object({ severity: facet, check: facet, label: facet, folder: facet }),
});
