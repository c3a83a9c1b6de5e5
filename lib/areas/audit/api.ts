import * as z from 'zod';
import { cellStates, logTypes } from '@/lib/core/log-types';
import { download, endpoint } from '@/lib/core/endpoint';
import { at, instant, notice, pageOf, paging, project, projectFilters, text } from '@/lib/api/fields';
import { cellCountsSchema } from '@/lib/api/projects';

const cells = z.record(
  z.enum(logTypes),
  z.object({
    state: z.enum(cellStates),
    from: z.array(z.string()).describe('The policies that turn this log on'),
    lastKnownFrom: z.array(z.string()).describe('Policies that did when they could last be read'),
    exemptedMembers: z.array(z.string()),
    exemptions: z.array(z.object({ member: z.string(), from: z.string(), entry: z.string() })),
  }),
);

export const getAuditCoverage = endpoint({
  method: 'GET',
  path: '/projects/{project}/audit-coverage',
  summary: "A project's enabled APIs against its Data Access audit logs",
  input: z.object({ project, at }),
  output: z.object({
    services: z.array(
      z.object({
        service: z.string(),
        enabledApis: z.array(z.string()),
        alwaysOn: z.boolean(),
        requiredLogTypes: z.array(z.enum(logTypes)),
        logTypes: cells,
      }),
    ),
    notAuditable: z.array(z.string()),
    allServices: cells.describe('What the next API to be enabled would get'),
    auditableSource: z.enum(['google', 'bundled']),
    complete: z
      .boolean()
      .describe('False when the enabled APIs were not read in full, so services may be missing'),
    requiredLogTypes: z.array(z.enum(logTypes)).describe('What the rules ask of every service here'),
    policies: z.array(
      z.object({
        name: z.string(),
        displayName: z.string(),
        fresh: z.boolean(),
        lastOkAt: instant.nullable(),
        confirmedUntil: instant.nullable(),
      }),
    ),
  }),
});

const coverageRow = cellCountsSchema.extend({
  project: z.string(),
  complete: z.boolean(),
  required: z
    .record(z.string(), z.array(z.enum(logTypes)))
    .describe('The log types that count, for allServices and for each service that differs'),
  cells: z
    .record(z.string(), z.string())
    .describe(
      'For each service, a letter for ADMIN_READ, DATA_READ and DATA_WRITE: c covered, x covered with an exemption, m missing, u unknown',
    ),
});
export type CoverageRow = z.output<typeof coverageRow>;

const show = z.enum(['gaps']).optional();
const count = z
  .enum(['kept'])
  .optional()
  .describe('Count a log as covered only if a log bucket also gets all of it');

const foldedRow = coverageRow.extend({
  answer: z.string(),
  projects: z
    .number()
    .describe('How many have this answer. Their cells and counts are joined, and `project` is the first'),
});
export type FoldedRow = z.output<typeof foldedRow>;

export const getCoverageSummary = endpoint({
  method: 'GET',
  path: '/coverage/summary',
  summary:
    'Coverage by the folders directly inside one, and its projects with like answers folded, worst first',
  input: z.object({ ...projectFilters, show, count, at }),
  output: z.object({
    folders: z.array(
      cellCountsSchema.extend({
        name: z.string(),
        displayName: z.string(),
        projects: z.number(),
        complete: z.boolean(),
      }),
    ),
    rows: z.array(foldedRow),
    omittedRows: z.number(),
    requiredLogTypes: z.array(z.enum(logTypes)),
    notice,
  }),
});

export const listCoverage = endpoint({
  method: 'GET',
  path: '/coverage',
  summary: 'The heat map, a project to a row',
  input: z.object({
    ...projectFilters,
    show,
    count,
    answer: text.optional().describe('Only the projects of one row of the summary'),
    at,
    ...paging,
  }),
  output: pageOf(coverageRow).extend({ requiredLogTypes: z.array(z.enum(logTypes)) }),
});

export const exportEvidence = endpoint({
  method: 'GET',
  path: '/evidence',
  summary:
    'The periods in which each project, service and log type was covered, missing or not observed, and where it was kept',
  input: z.object({
    from: instant,
    to: instant.optional().describe('Now, if left out'),
    project: project.optional(),
    ...projectFilters,
    by: z
      .enum(['control'])
      .optional()
      .describe('Only the summary by control, which the JSON form has anyway'),
    format: z.enum(['csv', 'json']).default('csv'),
  }),
  ...download('text/csv', 'application/json'),
});
