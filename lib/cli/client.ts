import './support/uncompiled-schemas';
import { Command } from 'commander';
import type { Outline } from '@/lib/plans/excerpt/outline';
import { readJson } from '@/lib/terraform/read-json';
import { version } from '@/lib/version';
import { server } from '@/lib/cli/support/options';
import { type PlanOptions, withPlanOptions } from '@/lib/cli/support/plan-options';
import { reviewFiles, reviewerAt } from './support/review-files';
import { runProgram } from './support/run-program';

// The entry of plumbline-plan.mjs: `plumbline plan --server`, with none of the server in it.
// Terraform writes no YAML, and that parser would be a third of the file.

/** The build puts in those of every area, so that the areas themselves stay out. */
declare const builtOutlines: Outline[];

const restartSeconds = 30;

const program = withPlanOptions(new Command('plumbline-plan.mjs'), restartSeconds)
  .addOption(server().makeOptionMandatory())
  .version(version)
  .action(async (paths: string[], options: PlanOptions & { server: string }) => {
    const reviewer = reviewerAt(options.server, options);
    process.exitCode = await reviewFiles(paths, options, {
      outlines: builtOutlines,
      parse: readJson,
      reviewer,
    });
  });

void runProgram(program, process.argv);
