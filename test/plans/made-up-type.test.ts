import { expect, it } from 'vitest';
import { registerRoutes } from '@/test/support/made-up-area';
import { reviewerOfCloud } from '@/test/support/memory-live';
import { plannedCloud } from '@/test/support/planned-cloud';
import { create, planOf } from '@/test/support/plans';

it('reviews a resource type that is only registered', async () => {
  registerRoutes();
  const live = {
    name: '//compute.googleapis.com/projects/app/global/routes/office',
    assetType: 'compute.googleapis.com/Route',
    resource: {
      parent: '//cloudresourcemanager.googleapis.com/projects/420000000002',
      data: { name: 'office', destRange: '10.0.0.0/8' },
    },
  };
  const review = await reviewerOfCloud(plannedCloud(), { more: [JSON.stringify(live)] });
  const route = (address, dest_range) =>
    create(`google_compute_route.${address}`, { project: 'app', name: 'out', dest_range });

  expect(await review(planOf(route('a', '192.168.0.0/16')))).toMatchObject({
    verdict: 'pass',
    reviewed: ['google_compute_route.a'],
  });
  expect((await review(planOf(route('a', '0.0.0.0/0')))).blockers).toMatchObject([
    {
      checks: ['routes.default'],
      resource: 'projects/app/global/routes/out',
      addresses: ['google_compute_route.a'],
    },
  ]);
  expect((await review(planOf(route('a', '10.1.0.0/16'), route('b', '10.2.0.0/16')))).blockers).toMatchObject(
    [{ checks: ['plan.conflict'] }],
  );
});
