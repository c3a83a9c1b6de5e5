import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { planReviewSchema } from '@/lib/api/plans';
import { planAsMarkdown } from '@/lib/plans/text/markdown';
import { lesserProblems } from '@/lib/plans/text/words';
import { once } from '@/lib/util/memoize';
import { reviewerOf } from '@/test/support/memory-live';
import { describeWithShared, sharedJson, sharedPath } from '@/test/support/shared';

const read = (path) => readFileSync(sharedPath(path));
const casesIn = (folder) =>
  existsSync(sharedPath(folder)) ? Object.entries(sharedJson(`${folder}/expected.json`)) : [];

const reviewerIn = once((world) =>
  reviewerOf(
    world
      ? [read(`incidents/${world}.jsonl`), read('modules/world/roles.jsonl')]
      : readdirSync(sharedPath('modules/world')).map((file) => read(`modules/world/${file}`)),
  ),
);

async function expectAnswer(plan, { world, harmful, names }) {
  const review = planReviewSchema.parse(await (await reviewerIn(world))(plan));
  const harms = review.blockers.filter(({ type }) => type !== 'undecided').map(({ title }) => title);
  if (harmful) for (const name of names) expect(harms.join('\n')).toContain(name);
  else expect(review.blockers).toEqual([]);
  const lesser = lesserProblems(review).map(({ title }) => title);
  expect(review.blockers.flatMap(({ points }) => points).filter((point) => lesser.includes(point))).toEqual(
    [],
  );
  expect(review.verdict).toBe(harmful ? 'block' : 'pass');
  expect(JSON.stringify(review) + planAsMarkdown(review)).not.toMatch(
    /unknown[0-9a-f]{12}|known after apply|-0{8}-node/,
  );
}

describeWithShared('plans that Terraform made from public modules', () => {
  it.for(casesIn('modules'))('%s gives its answer', ([name, expected]) =>
    expectAnswer(sharedJson(`modules/${name}/plan.json`), expected),
  );
});

describeWithShared('one harm', () => {
  it.for([
    'modules/policy-denies-hc/plan.json',
    'modules/armor-attached-denies-all/plan.json',
    'modules/gke-old-bug/plan.json',
    ...['association-swapped', 'account-readdressed', 'logs-project-destroyed'].map(
      (name) => `incidents/${name}.plan.json`,
    ),
  ])('is one blocker in %s', async (path) => {
    const { world } = sharedJson('incidents/expected.json')[/\/([^./]+)/.exec(path)[1]] ?? {};
    expect((await (await reviewerIn(world))(sharedJson(path))).blockers).toHaveLength(1);
  });
});

describeWithShared('plans modelled on incident reports', () => {
  it.for(casesIn('incidents'))('%s gives its answer', ([name, expected]) =>
    expectAnswer(sharedJson(`incidents/${name}.plan.json`), expected),
  );
});
