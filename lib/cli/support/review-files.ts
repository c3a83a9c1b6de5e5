import {
  lacksLink,
  type PlanReview,
  planReviewSchema,
  postPlan,
  type ReviewRequest,
  reviewRequest,
} from '@/lib/api/plans';
import type { PlanOptions } from './plan-options';
import { type Excerpt, excerptOfFiles } from '@/lib/plans/excerpt/excerpt';
import type { Outline } from '@/lib/plans/excerpt/outline';
import { planAsMarkdown } from '@/lib/plans/text/markdown';
import { planAsText } from '@/lib/plans/text/plain';
import { largestFile } from '@/lib/util/read-limited';
import { UserError } from '@/lib/util/user-error';
import { exitCodes } from './exit-codes';
import { printJson, showActivity } from './output';
import { fileLabel, namingFile, readBytes } from './read-file';
import { askServer } from './server';
import { writeAnnotations } from './write-annotations';

export type Reviewer = (excerpt: Excerpt, request: ReviewRequest) => Promise<PlanReview>;

export function reviewerAt(server: string, { token, retryFor }: PlanOptions): Reviewer {
  return (excerpt, request) =>
    askServer(
      { server, token, retryFor },
      `${postPlan.path}?${new URLSearchParams(request)}`,
      excerpt,
      planReviewSchema,
    );
}

function requestOf({ record, link, commit }: PlanOptions): ReviewRequest {
  const { data, error } = reviewRequest.safeParse({
    ...(record && { record: 'true' }),
    ...(link !== undefined && { link }),
    ...(commit && { commit }),
  });
  if (error) throw new UserError(`--${String(error.issues[0]?.path[0])} ${error.issues[0]?.message}.`);
  if (lacksLink(data)) throw new UserError("--record needs --link, the pull request's URL.");
  return data;
}

/** What the command and the CI client each bring of their own. */
interface Means {
  outlines: Outline[];
  parse(bytes: Uint8Array): unknown;
  reviewer: Reviewer;
}

/** Prints the review of some plan files, and gives the exit code. */
export async function reviewFiles(
  paths: string[],
  options: PlanOptions,
  { outlines, parse, reviewer }: Means,
): Promise<number> {
  const { json, markdown, project, region } = options;
  const request = requestOf(options);
  const files = paths.map(async (path) => {
    const bytes = await namingFile(path, () => readBytes(path, largestFile));
    return { name: fileLabel(path), read: () => parse(bytes) };
  });
  const excerpt = excerptOfFiles(await Promise.all(files), { project, region }, outlines);
  showActivity('Comparing with what is live');
  const review = await reviewer(excerpt, request);
  await writeAnnotations(review, paths, options);
  if (json) printJson(review);
  else console.log(markdown ? planAsMarkdown(review) : planAsText(review));
  return review.risky ? exitCodes.report : exitCodes.quiet;
}
