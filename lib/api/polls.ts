import * as z from 'zod';
import { endpoint } from '@/lib/core/endpoint';
import { instant, text } from './fields';

const pollSchema = z.object({
  id: z.string(),
  state: z.enum(['queued', 'running', 'done', 'failed']),
  trigger: z.string(),
  done: z.number(),
  total: z.number().describe('Projects found so far'),
  leftOut: z.number().describe('Apps Script projects that were left out'),
  requestedAt: instant,
  startedAt: instant.nullable(),
  finishedAt: instant.nullable(),
  error: z.string().nullable().describe('Why it failed, or that it is done and could read nothing'),
});
export type Poll = z.output<typeof pollSchema>;

export const createPoll = endpoint({
  method: 'POST',
  path: '/polls',
  summary: 'Start a poll, or join one that has yet to start',
  input: z.object({}),
  output: z.object({ id: z.string() }),
  status: 202,
});

export const getPoll = endpoint({
  method: 'GET',
  path: '/polls/{id}',
  summary: "A poll's progress",
  input: z.object({ id: text }),
  output: pollSchema,
});

export const getStatus = endpoint({
  method: 'GET',
  path: '/status',
  summary: 'What is being polled, and how that is going',
  input: z.object({}),
  output: z.object({
    scopes: z.array(z.string()),
    notice: z.string().nullable(),
    warnings: z
      .array(z.string())
      .describe('About variables that look like settings and are none, and about the scopes and exclusions'),
    hasSamplePlan: z.boolean().describe('This is a demo, which has sample plans'),
    demo: z.enum(['small', 'large']).nullable(),
    activePoll: pollSchema.nullable(),
    lastPoll: pollSchema.nullable().describe('The last to end, however it did'),
    lastDoneAt: instant.nullable(),
    lastReadAt: instant
      .nullable()
      .describe(
        'The end of the last poll that read anything. After an import, when the oldest project was read',
      ),
    overdue: z
      .boolean()
      .describe('No poll has read anything for three intervals, or for a day if polls run on request'),
  }),
});
