import { expect, it } from 'vitest';
import { once } from '@/lib/util/memoize';
import { reviewerOf } from '@/test/support/memory-live';
import { expectAnswer, exportsOf, publicPlans } from '@/test/support/public-plans';
import { describeWithShared, sharedJson } from '@/test/support/shared';

const reviewerIn = once((world) => reviewerOf(exportsOf(world)));
const reviewOf = async ({ world, path }) => (await reviewerIn(world))(sharedJson(path));

describeWithShared('plans of public modules and of incident reports', () => {
  it.for(publicPlans)('$name gives its answer', async (plan) => expectAnswer(await reviewOf(plan), plan));

  it.for([
    ...['policy-denies-hc', 'armor-attached-denies-all', 'gke-old-bug'],
    ...['association-swapped', 'account-readdressed', 'logs-project-destroyed'],
  ])('%s has one blocker for its one harm', async (wanted) => {
    const { blockers } = await reviewOf(publicPlans.find(({ name }) => name === wanted));
    expect(blockers).toHaveLength(1);
  });
});
