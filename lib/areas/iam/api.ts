import * as z from 'zod';
import { outcomes } from '@/lib/core/activity/entry';
import { endpoint } from '@/lib/core/endpoint';
import { instant, notice, pageOf, paging, project, subsetFilters, text } from '@/lib/api/fields';

const writeSchema = z.object({
  insertId: z.string(),
  project: z.string().nullable(),
  resource: z.string(),
  service: z.string(),
  principal: z.string(),
  chain: z.array(z.string()),
  tool: z.string().nullable(),
  at: instant,
  outcome: z.enum(outcomes),
  blind: z.boolean().describe('Known to have been sent without an etag'),
  etagKnown: z.boolean().describe('False where no policy was logged with the request'),
  delta: z.array(z.string()).describe('Grants behind + or -'),
  link: z.string(),
});
export type IamWrite = z.output<typeof writeSchema>;

export const listIamWrites = endpoint({
  method: 'GET',
  path: '/iam-writes',
  summary: 'Writes of IAM policies, of any service, newest first',
  input: z.object({
    project: project.optional(),
    ...subsetFilters,
    q: text
      .optional()
      .describe('Words that one granted or revoked line must all hold, such as a member and a role'),
    principal: text.optional(),
    resource: text.optional(),
    hide: z.enum(['no-op']).optional(),
    days: z.coerce.number<number>().int().min(1).max(3650).optional(),
    ...paging,
  }),
  output: pageOf(writeSchema),
});

const counts = z.object({ changed: z.number(), noOp: z.number(), failed: z.number(), unknown: z.number() });
export type OutcomeCounts = z.output<typeof counts>;
const ranked = z.array(counts.extend({ name: z.string() }));

export const getChurn = endpoint({
  method: 'GET',
  path: '/iam-churn',
  summary: 'Policy writes by day, writer and resource, and how far the logs have been read',
  input: z.object({
    project: project.optional(),
    ...subsetFilters,
    principal: text.optional(),
    resource: text.optional(),
    days: z.coerce.number<number>().int().min(1).max(400).default(30),
  }),
  output: z.object({
    days: z.array(counts.extend({ at: instant })),
    writers: ranked,
    resources: ranked,
    rewrites: z
      .array(z.object({ resource: z.string(), principal: z.string(), count: z.number() }))
      .describe('Edits of firewall rules and Cloud Armor policies that left no difference'),
    log: z.object({
      readTo: instant.nullable().describe('How far the log that is furthest behind has been read'),
      unreadable: z.number(),
      skippedEntries: z.number(),
      watchInterval: z.number().nullable().describe('The real one, in milliseconds'),
    }),
    notice,
  }),
});
