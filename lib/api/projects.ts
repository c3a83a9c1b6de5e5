import * as z from 'zod';
import { causes, readStates } from '@/lib/core/reads';
import { endpoint } from '@/lib/core/endpoint';
import { at, instant, pageOf, paging, project, projectFilters } from './fields';

export const readSchema = z.object({
  state: z.enum(readStates),
  cause: z.enum(causes).nullable(),
  message: z.string().nullable(),
  notInFiles: z.boolean().describe('It was never tried: the imported files lack it'),
  readAt: instant,
  lastOkAt: instant.nullable(),
  confirmedUntil: instant
    .nullable()
    .describe('Where later reads were skipped: how far the Admin Activity log shows no edit'),
  readTo: instant.nullable().describe('How far a log or a metric has been read'),
});
export type Read = z.output<typeof readSchema>;

export const cellCountsSchema = z.object({ covered: z.number(), missing: z.number(), unknown: z.number() });
export type CellCounts = z.output<typeof cellCountsSchema>;

const nodeLabel = z.object({ name: z.string(), displayName: z.string() });

const projectSchema = z.object({
  id: z.string(),
  number: z.string().nullable().describe('Null until the project has been read once'),
  displayName: z.string(),
  state: z.string().describe('ACTIVE, DELETE_REQUESTED, OUT_OF_SCOPE, or UNKNOWN if it has never been read'),
  ancestors: z.array(nodeLabel).describe('Nearest first'),
  labels: z.record(z.string(), z.string()),
  reads: z.record(z.string(), readSchema),
  unreadAncestors: z
    .array(nodeLabel.extend({ kinds: z.array(z.string()) }))
    .describe('Those from which it inherits something that could not be read'),
  coverage: cellCountsSchema.extend({ complete: z.boolean() }).nullable(),
  openFindings: z.number(),
});
export type Project = z.output<typeof projectSchema>;

export const listProjects = endpoint({
  method: 'GET',
  path: '/projects',
  summary: 'Projects, by id',
  input: z.object({
    ...projectFilters,
    show: z
      .enum(['unreadable', 'out-of-scope'])
      .optional()
      .describe(
        'Only those with a failed read of their own or above them, or only those no longer in the scopes',
      ),
    ...paging,
  }),
  output: pageOf(projectSchema),
});

export const getProject = endpoint({
  method: 'GET',
  path: '/projects/{project}',
  summary: 'One project',
  input: z.object({ project, at: at.describe('Give the folder, labels, reads and counts of this instant') }),
  output: projectSchema,
});

export const getFacets = endpoint({
  method: 'GET',
  path: '/facets',
  summary: 'The folders and labels that projects can be filtered by',
  input: z.object({}),
  output: z.object({
    folders: z.array(z.object({ name: z.string(), displayName: z.string(), path: z.string() })),
    labels: z.array(z.string()),
  }),
});
