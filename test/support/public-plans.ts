import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect } from 'vitest';
import { planReviewSchema } from '@/lib/api/plans';
import { planAsMarkdown } from '@/lib/plans/text/markdown';
import { lesserProblems } from '@/lib/plans/text/words';
import { sharedJson, sharedPath } from './shared';

const read = (path) => readFileSync(sharedPath(path));

function casesIn(folder, pathOf) {
  const expected = existsSync(sharedPath(folder)) ? sharedJson(`${folder}/expected.json`) : {};
  return Object.entries(expected).map(([name, answer]) => ({ ...answer, name, path: pathOf(name) }));
}

/** The plans that Terraform made from public modules, and those modelled on incident reports. */
export const publicPlans = [
  ...casesIn('modules', (name) => `modules/${name}/plan.json`),
  ...casesIn('incidents', (name) => `incidents/${name}.plan.json`),
];

/** The exports that a plan starts from. The modules' world has no name. */
export const exportsOf = (world) =>
  world
    ? [read(`incidents/${world}.jsonl`), read('modules/world/roles.jsonl')]
    : readdirSync(sharedPath('modules/world')).map((file) => read(`modules/world/${file}`));

export function expectAnswer(given, { name, harmful, names }) {
  const review = planReviewSchema.parse(given);
  const harms = review.blockers.filter(({ type }) => type !== 'undecided').map(({ title }) => title);
  if (harmful) for (const each of names) expect(harms.join('\n'), name).toContain(each);
  else expect(review.blockers, name).toEqual([]);
  const lesser = lesserProblems(review).map(({ title }) => title);
  const points = review.blockers.flatMap(({ points }) => points);
  expect(points.filter((point) => lesser.includes(point))).toEqual([]);
  expect(review.verdict, name).toBe(harmful ? 'block' : 'pass');
  expect(JSON.stringify(review) + planAsMarkdown(review)).not.toMatch(
    /unknown[0-9a-f]{12}|known after apply|-0{8}-node/,
  );
}
