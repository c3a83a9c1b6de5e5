import * as z from 'zod';
import { endpoint } from '@/lib/core/endpoint';
import { outcomes } from '@/lib/core/review-life';
import { instant, optionalPaging, pageOf, paging, project, subsetFilters, text } from './fields';
import { approvalSchema, planReviewSchema, verdict } from './plans';

/** How many days an approval lasts. */
export const approvalDays = { usual: 7, most: 90 };

export const reviewSchema = z.object({
  id: z.string(),
  link: z.string().describe('The pull request'),
  commit: z.string().nullable(),
  verdict,
  outcome: z.enum(outcomes),
  recordedBy: z.string(),
  recordedAt: instant,
  expiresAt: instant.describe('No later change is matched with it'),
  configVersion: z.number().nullable().describe('The version of the configuration that judged it'),
  projects: z.array(z.string()).describe('The projects that the plan edits or harms'),
  containers: z.array(z.string()).describe('Likewise the folders and organizations'),
  blockerCount: z.number(),
  approvals: z.array(approvalSchema).describe('Those of its blockers'),
});
export type Review = z.output<typeof reviewSchema>;

const reviewDetail = planReviewSchema.extend({
  ...reviewSchema.shape,
  expected: z
    .array(
      z.object({
        kind: z.string(),
        planned: z.string(),
        addresses: z.array(z.string()),
        state: z.enum(outcomes).exclude(['expired']),
        seen: z.string().nullable().describe('Where it differs, what happened instead'),
        changeId: z.string().nullable(),
      }),
    )
    .describe('Each edit that a poll should show, those that differ first'),
});
export type ReviewDetail = z.output<typeof reviewDetail>;

const filters = {
  project: project.optional(),
  ...subsetFilters,
  since: instant.optional(),
};

export const listReviews = endpoint({
  method: 'GET',
  path: '/reviews',
  summary: 'Recorded plan reviews, newest first',
  input: z.object({
    ...filters,
    link: text.optional(),
    verdict: verdict.optional(),
    outcome: z.enum(outcomes).optional(),
    check: text.optional().describe('Only those with a blocker of this check, as /review-checks names it'),
    ...paging,
  }),
  output: pageOf(reviewSchema),
});

export const getReview = endpoint({
  method: 'GET',
  path: '/reviews/{id}',
  summary: 'A recorded review, with its approvals and what became of the plan',
  input: z.object({ id: text }),
  output: reviewDetail,
});

export const postApproval = endpoint({
  method: 'POST',
  path: '/reviews/{id}/approval',
  summary: "Approve a review's blockers, for every review with its link",
  input: z.object({
    id: text,
    reason: text.trim().min(1, 'must say why'),
    expiresAt: instant
      .optional()
      .describe(`In ${approvalDays.usual} days unless given, and in ${approvalDays.most} at the latest`),
  }),
  output: approvalSchema,
  status: 201,
});

export const removeApproval = endpoint({
  method: 'DELETE',
  path: '/reviews/{id}/approval',
  summary: "End the approvals of a review's blockers now",
  input: z.object({ id: text }),
  output: z.object({}),
});

const checkTally = z.object({
  check: z.string().describe('A check, or undecided, or for a harmful change the word change and its kind'),
  blocked: z.number().describe('Pull requests that it blocked, those approved since included'),
  approved: z.number().describe('Those of them in which it was approved'),
  warned: z.number().describe('Pull requests in which it only warned'),
});
export type CheckTally = z.output<typeof checkTally>;

export const listReviewChecks = endpoint({
  method: 'GET',
  path: '/review-checks',
  summary: 'How often each check blocked a pull request, and how often that was approved',
  input: z.object({ ...filters, ...optionalPaging }),
  output: pageOf(checkTally),
});

/** A pull request's URL in short, as in `acme/infra#12`. */
export function linkWords(link: string): string {
  const [, repository, number] =
    /^\w+:\/\/[^/]+\/(.+?)(?:\/-)?\/(?:pull|pull-requests|merge_requests)\/(\d+)/.exec(link) ?? [];
  return number ? `${repository}#${number}` : link.replace(/^\w+:\/\//, '');
}
