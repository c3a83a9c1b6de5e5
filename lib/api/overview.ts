import * as z from 'zod';
import { changeSchema } from './changes';
import { endpoint } from '@/lib/core/endpoint';
import { instant, severity } from './fields';
import { findingSchema } from './findings';
import { fixItemSchema } from './fixes';
import { pollTimeSchema } from './poll-time';
import { cellCountsSchema } from './projects';

const ownerSchema = cellCountsSchema.extend({
  name: z.string(),
  filter: z.enum(['label', 'folder']),
  value: z.string().describe('What to give that filter for their lists'),
  projects: z.number(),
  unreadable: z.number(),
  complete: z.boolean(),
  openFindings: z.record(severity, z.number()),
});
export type OwnerRow = z.output<typeof ownerSchema>;

export const getOverview = endpoint({
  method: 'GET',
  path: '/overview',
  summary: 'What got worse, the top fixes, how much is fresh, each owner, and coverage over time',
  input: z.object({
    days: z.coerce.number<number>().int().min(1).max(90).default(1).describe('How far back "worse" looks'),
  }),
  output: z.object({
    projects: z.object({
      total: z.number(),
      fresh: z.number(),
      unreadable: z.number(),
      ancestorUnreadable: z.number().describe('Read in full, below a folder or organization that was not'),
      notInFiles: z.number().describe('Known from an import that lacks some of what a poll reads'),
      incomplete: z.number(),
    }),
    coverage: cellCountsSchema,
    coverageHistory: z
      .array(cellCountsSchema.extend({ at: instant }))
      .describe("Each day's last poll, for 90 days"),
    openFindings: z.record(severity, z.number()),
    fixes: z.array(fixItemSchema).describe('The worst few, and the one that closes most'),
    fixCount: z.number(),
    pollTime: pollTimeSchema.nullable(),
    waitingCount: z
      .number()
      .optional()
      .describe('For a limited caller, how many of the fixes wait on others'),
    owners: z.array(ownerSchema).describe('By the owner label, or else by top folder'),
    lockedWebhooks: z
      .array(z.string())
      .describe('The names of those that the secret key does not open, which get no alerts'),
    worse: z.object({
      since: instant,
      findings: z.array(findingSchema),
      findingCount: z.number(),
      changes: z.array(changeSchema).describe('Of medium severity or worse'),
      changeCount: z.number(),
      fixedCount: z.number(),
    }),
  }),
});
