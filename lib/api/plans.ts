import * as z from 'zod';
import { endpoint } from '@/lib/core/endpoint';
import { fixSchema } from '@/lib/core/fix';
import { gateModes, verdicts } from '@/lib/core/gate';
import { remarkCodes } from '@/lib/core/remarks';
import { severity, text } from './fields';

const addresses = z.array(z.string()).describe('The Terraform resources that bring it about');

const finding = z.object({
  check: z.string(),
  severity,
  project: z.string().nullable(),
  resource: z.string(),
  title: z.string(),
  addresses,
  was: severity.optional().describe('It is open already, and the plan makes it worse'),
  spreadsTo: z.array(z.string()).optional().describe('It is open already, and would newly reach these'),
});

const problem = z.object({
  title: z.string().describe('That of one of its worst findings'),
  severity,
  checks: z.array(z.string()),
  findings: z.number(),
  projects: z.array(z.string()),
  addresses,
  explanation: z.array(z.string()),
  fix: fixSchema.nullable().describe('Null where it could show a sensitive value'),
});

const change = z.object({
  kind: z.string(),
  project: z.string().nullable(),
  resource: z.string(),
  type: z.enum(['created', 'updated', 'deleted']),
  severity,
  summary: z.string(),
  effects: z.array(z.object({ severity, text: z.string(), example: z.string().optional() })),
  addresses,
});

/** Drops what the engine keeps for itself. */
export const toPlannedChange = (given: PlannedChange): PlannedChange => change.parse(given);

export const verdict = z.enum(verdicts);

export const approvalSchema = z.object({
  id: z.string(),
  reason: z.string(),
  approvedBy: z.string(),
  approvedAt: z.iso.datetime(),
  expiresAt: z.iso.datetime(),
});

const blocker = z.object({
  id: z.string().describe('The same whenever the same harm is planned'),
  type: z.enum(['finding', 'change', 'undecided']),
  severity,
  title: z.string(),
  points: z.array(z.string()).describe('The harm in short statements, the main one first'),
  project: z.string().nullable(),
  resource: z.string(),
  addresses,
  fix: fixSchema,
  ...problem.pick({ checks: true, projects: true, findings: true, explanation: true }).shape,
  containers: z.array(z.string()).optional().describe('The folders and organizations that it touches'),
  mode: z.enum(gateModes).optional().describe("What the configuration's gate makes of it"),
  approval: approvalSchema.optional(),
});

const remarks = z.array(
  z.object({
    address: z.string(),
    code: z.enum(remarkCodes),
    reason: z.string(),
    dependsOn: z.string().optional().describe('The undecided resource that it waits on'),
  }),
);

export const planReviewSchema = z.object({
  id: z.string().optional().describe('Only a recorded review has this, link and url'),
  link: z.string().optional(),
  url: z.string().optional().describe('Its page'),
  verdict,
  risky: z.boolean().describe('The verdict is block'),
  blockers: z.array(blocker).describe('The whole reason for a block: one for each harm, worst first'),
  opens: z.array(finding),
  closes: z.array(finding),
  muted: z.array(finding).describe('Findings that it opens, and that a mute covers'),
  problems: z.array(problem).describe('What it opens, grouped by the edit that would close it, worst first'),
  changes: z.array(change).describe('What it changes in meaning, worst first'),
  armor: z
    .object({
      realChange: z.boolean().describe('Some request to a live backend could be treated differently'),
      verdict: z.string(),
      policies: z.array(
        z.object({ address: z.string(), resource: z.string(), real: z.boolean(), summary: z.string() }),
      ),
    })
    .describe('The Cloud Armor resources that it touches, judged against live'),
  undecided: remarks.describe('Resources of a reviewed type whose effect could not be worked out'),
  notReviewed: remarks.describe(
    'Changed resources of other types, and parts that the verdict does not cover',
  ),
  warnings: remarks.describe('Why the apply may fail, or not do as planned'),
  reviewed: z.array(z.string()).describe('The addresses of the changed resources that were reviewed'),
  otherProjects: z
    .number()
    .optional()
    .describe("For a limited caller, how many of other teams' projects the plan affects"),
  liveAt: z.iso
    .datetime()
    .describe('When the oldest of the live data that the plan edits was read or imported'),
  confirmedUntil: z.iso
    .datetime()
    .optional()
    .describe('Where polls have skipped that data since: how far the Admin Activity log shows no edit of it'),
  reviewedAt: z.iso.datetime(),
});

export type PlanReview = z.output<typeof planReviewSchema>;
export type Blocker = z.output<typeof blocker>;
export type PlannedFinding = z.output<typeof finding>;
export type PlannedProblem = z.output<typeof problem>;
export type PlannedChange = z.output<typeof change>;
export type Remarks = Pick<PlanReview, 'undecided' | 'notReviewed' | 'warnings'>;

export const reviewRequest = z.object({
  record: z.enum(['true', 'false']).optional().describe('Store the review. This needs a link'),
  link: text
    .refine(
      (given) => /^https?:\/\/[^\s/@]+(\/\S*)?$/.test(given) && URL.canParse(given),
      "must be the pull request's URL, with no user or password",
    )
    .optional()
    .describe('The pull request, whose approvals count'),
  commit: text.regex(/^[\w./+-]{1,100}$/, 'must be a commit, such as its hash').optional(),
});
export type ReviewRequest = z.output<typeof reviewRequest>;

export const lacksLink = ({ record, link }: ReviewRequest): boolean => record === 'true' && !link;

export const postPlan = endpoint({
  method: 'POST',
  path: '/plans',
  summary:
    'Review the output of terraform show -json PLANFILE against the stored estate: one file as the body, or several as a multipart form. Nothing is stored without record=true',
  input: z.object({
    project: z
      .string()
      .max(100)
      .optional()
      .describe("The provider's project, where it comes from the environment"),
    region: z.string().max(100).optional().describe("The provider's region, likewise"),
    ...reviewRequest.shape,
  }),
  upload: true,
  forViewers: true,
  output: planReviewSchema,
});
