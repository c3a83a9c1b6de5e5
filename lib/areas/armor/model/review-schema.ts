import * as z from 'zod';
import { fixSchema } from '@/lib/core/fix';
import { severities } from '@/lib/core/severity';
import { policyChangeSchema } from './change';

const notReviewedSchema = z.object({ address: z.string(), reason: z.string() });
export type NotReviewed = z.output<typeof notReviewedSchema>;

export const reviewSchema = z.object({
  realChange: z.boolean().describe('Some request could be treated differently'),
  policies: z.array(
    z.object({
      resource: z.string(),
      address: z.string(),
      status: z
        .enum(['changed', 'noise', 'unchanged'])
        .describe('noise: it differs, but no request is treated differently'),
      summary: z.string(),
      unchanged: z.number(),
      changes: z.array(policyChangeSchema),
      notes: z.array(z.string()),
    }),
  ),
  findings: z.array(
    z.object({
      check: z.string(),
      severity: z.enum(severities),
      resource: z.string(),
      title: z.string(),
      explanation: z.array(z.string()),
      fix: fixSchema,
    }),
  ),
  notReviewed: z
    .array(notReviewedSchema)
    .describe('What the file holds or refers to that the verdict does not cover'),
});

/** The verdict on a plan, or on two files. */
export type Review = z.output<typeof reviewSchema>;
