import * as z from 'zod';
import { download, endpoint } from '@/lib/core/endpoint';
import { instant, pageOf, paging, projectFilters, text } from './fields';

export const reportTypes = {
  json: 'application/json',
  csv: 'text/csv',
  html: 'text/html',
  md: 'text/markdown',
};
export type ReportFormat = keyof typeof reportTypes;
const reportFormats = ['html', 'md', 'csv', 'json'] as const;

const reportSchema = z.object({
  id: z.string(),
  trigger: z.string(),
  folder: z.string().nullable(),
  label: z.string().nullable(),
  from: instant,
  to: instant,
  headline: z.string(),
  mailOutcome: z.string().nullable(),
  mailDueAt: instant.nullable().describe('Null once it has been mailed or given up, or was not to be mailed'),
});
export type ReportEntry = z.output<typeof reportSchema>;

export const listReports = endpoint({
  method: 'GET',
  path: '/reports',
  summary: 'Stored reports, newest first',
  input: z.object(paging),
  output: pageOf(reportSchema).extend({
    nextAt: instant.nullable().describe('When the schedule makes the next one'),
    recipients: z.array(z.string()),
  }),
});

export const postReport = endpoint({
  method: 'POST',
  path: '/reports',
  summary: 'Make and store a report on the seven days up to now',
  input: z.object({
    folder: projectFilters.folder,
    label: projectFilters.label,
    send: z
      .boolean()
      .default(false)
      .describe(
        'Also mail it, and send it to the webhooks that ask for reports of this scope. Refused if nobody would get it',
      ),
  }),
  output: z.object({ id: z.string() }),
  status: 201,
});

export const getReport = endpoint({
  method: 'GET',
  path: '/reports/{id}',
  summary: 'A report, as it was stored',
  input: z.object({ id: text, format: z.enum(reportFormats).default('json') }),
  ...download(...Object.values(reportTypes)),
});
