import { exitCodes } from '@/lib/cli/support/exit-codes';
import { printJson } from '@/lib/cli/support/output';
import { interpretFile } from '@/lib/cli/support/interpret-file';
import type { Review } from '@/lib/areas/armor/model/review-schema';
import { reviewAsMarkdown, reviewAsText } from '@/lib/areas/armor/model/review-text';
import { simulate } from '@/lib/areas/armor/model/simulate';
import { requestSchema } from '@/lib/areas/armor/model/simulation-schema';
import { atLeast, type Severity } from '@/lib/core/severity';
import { type PolicyFile, readPolicyFile } from '@/lib/areas/armor/terraform/policy-file';
import { reviewFiles, reviewPlan } from '@/lib/areas/armor/terraform/review';
import { UserError } from '@/lib/util/user-error';
import { listOf, oneLine } from '@/lib/util/words';

interface Options {
  json?: boolean;
  markdown?: boolean;
  failOn?: Severity;
  policy?: string;
}

function report(review: Review, { json, markdown, failOn }: Options): number {
  if (json) printJson(review);
  else console.log(markdown ? reviewAsMarkdown(review) : reviewAsText(review));
  const failing = failOn && review.findings.some(({ severity }) => atLeast(failOn).includes(severity));
  return review.realChange || failing ? exitCodes.report : exitCodes.quiet;
}

function readPolicies(file: string, name: string | undefined): Promise<PolicyFile> {
  return interpretFile(file, (document) => {
    const { policies: all, others } = readPolicyFile(document);
    const chosen = all.filter(({ policy }) => !name || policy.name === name);
    if (!chosen.length)
      throw new UserError(
        `It has no policy ${name}, only ${listOf(
          all.map(({ policy }) => policy.name),
          10,
        )}.`,
      );
    return { policies: chosen, others };
  });
}

export async function plan(file: string, options: Options): Promise<number> {
  return report(await interpretFile(file, reviewPlan), options);
}

export async function diff(before: string, after: string, options: Options): Promise<number> {
  if (before === '-' && after === '-')
    throw new UserError('Only one of the two files can be standard input.');
  const [from, to] = [await readPolicies(before, options.policy), await readPolicies(after, options.policy)];
  return report(reviewFiles(from.policies, to.policies, [...from.others, ...to.others]), options);
}

export async function simulateRequest(
  file: string,
  options: Options & { header?: string[] },
): Promise<number> {
  const { data: request, error } = requestSchema.safeParse({ ...options, headers: options.header });
  if (error)
    throw new UserError(
      error.issues
        .map(({ path, message }) => `--${String(path[0]).replace(/s$/, '')} ${message}.`)
        .join('\n'),
    );
  const [chosen, ...others] = (await readPolicies(file, options.policy)).policies;
  if (!chosen || others.length)
    throw new UserError(`${file} holds ${others.length + 1} policies. Choose one with --policy.`);

  const simulation = simulate(chosen.policy, request);
  if (chosen.sensitive)
    throw new UserError(
      `Terraform marks values of ${chosen.address} sensitive. Simulate the live policy instead.`,
    );
  if (options.json) printJson(simulation);
  else {
    console.log(oneLine(simulation.summary));
    for (const { priority, dependsOn } of simulation.dependsOn)
      console.log(oneLine(`Rule ${priority} cannot be evaluated here: ${dependsOn}`));
    for (const { priority, outcome, dependsOn } of simulation.previews) {
      console.log(
        oneLine(
          `In preview, rule ${priority} ${dependsOn ? 'might' : 'would'} match, and have it ${outcome}.`,
        ),
      );
    }
    if (simulation.notReviewed.length)
      console.log(oneLine(`Not understood: ${simulation.notReviewed.join('; ')}.`));
  }
  return exitCodes.quiet;
}
