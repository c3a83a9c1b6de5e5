import { registerAreas } from '@/lib/areas';
import type { PlanOptions } from '@/lib/cli/support/plan-options';
import { type Reviewer, reviewerAt, reviewFiles } from '@/lib/cli/support/review-files';
import { registeredOutlines } from '@/lib/plans/excerpt/types';
import { readDocument } from '@/lib/terraform/read-document';

const reviewHere: Reviewer = async (excerpt, request) => {
  const [{ commandActor, loadSettings }, { withDatabase }, { reviewAndRecord }] = await Promise.all([
    import('@/lib/cli/support/startup'),
    import('@/lib/cli/support/with-database'),
    import('@/lib/reviews/record'),
  ]);
  const settings = loadSettings();
  return withDatabase(settings, (db) =>
    reviewAndRecord({ db, settings, actor: commandActor }, excerpt, request),
  );
};

export function run(paths: string[], options: PlanOptions): Promise<number> {
  registerAreas();
  const reviewer = options.server === undefined ? reviewHere : reviewerAt(options.server, options);
  return reviewFiles(paths, options, { outlines: registeredOutlines(), parse: readDocument, reviewer });
}
