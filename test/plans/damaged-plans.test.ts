import { expect, it } from 'vitest';
import { planReviewSchema } from '@/lib/api/plans';
import { planAsMarkdown } from '@/lib/plans/text/markdown';
import { planAsText } from '@/lib/plans/text/plain';
import { createCompany, organization } from '@/lib/simulator/demo/company';
import samplePlan from '@/lib/simulator/demo/sample-plan.json';
import { UserError } from '@/lib/util/user-error';
import { damaged, sampleOf } from '@/test/support/fuzz';
import { reviewerOfCloud } from '@/test/support/memory-live';
import { plannedCloud } from '@/test/support/planned-cloud';
import { fixture } from '@/test/support/terraform';

const rounds = 100;

it.each([
  ['the sample', samplePlan, 'resource_changes', createCompany, organization],
  ['firewall policies', fixture('firewall-policies/plan'), 'resource_changes', plannedCloud],
  ['a project factory', fixture('project-factory/plan'), 'configuration', createCompany, organization],
])('answers a damaged plan of %s with a review or a refusal', async (_, plan, part, cloud, scope) => {
  const reviewPlan = await reviewerOfCloud(cloud(), { scope });
  const failures = [];
  let judged = 0;
  for (const damage of sampleOf(damaged(plan[part]), rounds)) {
    try {
      const review = planReviewSchema.parse(await reviewPlan({ ...plan, [part]: damage }));
      expect(planAsText(review) + planAsMarkdown(review)).not.toMatch(/\[object Object\]/);
      if (review.reviewed.length) judged++;
    } catch (error) {
      if (!(error instanceof UserError)) failures.push(error.stack.slice(0, 900));
    }
  }
  expect([...new Set(failures)]).toEqual([]);
  // Much damage spares most of a plan, so an engine that refused everything would fail here.
  expect(judged).toBeGreaterThan(rounds / 4);
});
