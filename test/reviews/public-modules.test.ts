import { expect, it } from 'vitest';
import { createCloud } from '@/lib/simulator/model/cloud';
import { groupBy } from '@/lib/util/sets';
import { importInto } from '@/test/support/imports';
import { reviewerOf } from '@/test/support/memory-live';
import { reviewOf } from '@/test/support/plans';
import { startPlumbline } from '@/test/support/plumbline';
import { expectAnswer, exportsOf, publicPlans } from '@/test/support/public-plans';
import { describeWithShared, sharedJson } from '@/test/support/shared';

const gist = ({ blockers, undecided, opens, closes }) => ({
  blockers: blockers.map(({ id }) => id),
  findings: [opens, closes].map((list) => list.map(({ check, resource }) => `${check} ${resource}`)),
  undecided,
});

describeWithShared('plans of public modules and of incident reports, against Postgres', () => {
  it('give their answers, as they do against the estate in memory', async () => {
    expect(publicPlans.length).toBeGreaterThan(50);
    for (const [world, plans] of groupBy(publicPlans, ({ world }) => world)) {
      const plumbline = await startPlumbline(createCloud(), { PLUMBLINE_SCOPES: '' });
      await importInto(plumbline, ...exportsOf(world));
      const inMemory = await reviewerOf(exportsOf(world));
      for (const plan of plans) {
        const review = await reviewOf(plumbline, sharedJson(plan.path));
        expectAnswer(review, plan);
        expect.soft(gist(review), plan.name).toEqual(gist(await inMemory(sharedJson(plan.path))));
      }
    }
  });
});
