import fc from 'fast-check';
import { expect, it } from 'vitest';
import { configure } from '@/test/support/config';
import { dependencyEdit, dependentCloud } from '@/test/support/dependency-edits';
import { everydayEdit, planWith } from '@/test/support/generated-edits';
import { plannedCloud } from '@/test/support/planned-cloud';
import { foretold, observed, reviewOf } from '@/test/support/plans';
import { polled } from '@/test/support/plumbline';

// PLAN_ROUNDS=500 makes the long run.
const numRuns = Number(process.env.PLAN_ROUNDS ?? 30);
const timeout = numRuns * 6000;

function expectBlockers({ opens, blockers }, message) {
  const isBlocked = ({ check, addresses }) =>
    blockers.some(
      (each) => each.checks.includes(check) && addresses.every((at) => each.addresses.includes(at)),
    );
  const grave = opens.filter(({ severity }) => ['critical', 'high', 'medium'].includes(severity));
  expect(
    grave.filter((finding) => !isBlocked(finding)),
    message,
  ).toEqual([]);
}

/**
 * Reviews, applies and polls one plan after another. Gives the checks that the plans opened and closed, and the
 * resources of those that could be decided.
 */
async function predictThenPoll(cloud, edit) {
  const plumbline = await polled(cloud);
  await configure(plumbline, { retention: [{ days: 365 }] });
  const plans = fc.noBias(fc.array(edit, { minLength: 2, maxLength: 7 }));
  const [opened, closed] = [new Set(), new Set()];
  const reviewed = new Set();
  let decided = 0;
  for (const [round, makers] of fc.sample(plans, { seed: 15, numRuns }).entries()) {
    const edits = [...new Map(makers.map((make) => make(cloud)).map((each) => [each.key, each])).values()];
    const plan = planWith(
      edits.flatMap(({ change }, index) =>
        Array.isArray(change) ? change : { ...change, address: `${change.address}[${index}]` },
      ),
    );
    const [before, review] = [await plumbline.findings(), await reviewOf(plumbline, plan)];
    for (const { send } of edits) send(cloud);
    await plumbline.poll();
    // An apply may grant the agent a role whose definition no poll had needed.
    if (review.undecided.length) {
      for (const { reason } of review.undecided)
        expect(reason).toContain('the definition of roles/compute.instanceAdmin.v1');
      continue;
    }
    decided++;
    expect(observed(before, await plumbline.findings()), `round ${round}: ${JSON.stringify(plan)}`).toEqual(
      foretold(review),
    );
    expectBlockers(review, `round ${round}: ${JSON.stringify(plan)}`);
    for (const address of review.reviewed) reviewed.add(address);
    for (const { check } of review.opens) opened.add(check);
    for (const { check } of review.closes) closed.add(check);
  }
  expect(decided).toBeGreaterThan(numRuns * 0.8);
  return { opened: [...opened], closed: [...closed], reviewed: [...reviewed] };
}

it('foretells the findings that follow generated plans, applied one after another', { timeout }, async () => {
  const { opened, reviewed } = await predictThenPoll(plannedCloud(), everydayEdit);
  expect(opened.length).toBeGreaterThanOrEqual(10);
  expect(reviewed).toEqual(
    expect.arrayContaining([
      'module.made.google_project.this',
      'google_folder_iam_member.robot',
      'google_compute_firewall.robot',
    ]),
  );
});

it('foretells what breaks and mends as plans take and give what live things need', { timeout }, async () => {
  const edit = fc.oneof({ arbitrary: dependencyEdit, weight: 4 }, { arbitrary: everydayEdit, weight: 1 });
  const checks = expect.arrayContaining([
    'logs.writer-unauthorized',
    'logs.partly-kept',
    'iam.agent-missing-role',
    'firewall.health-checks-blocked',
    'firewall.control-plane-open',
  ]);
  const { opened, closed } = await predictThenPoll(dependentCloud(), edit);
  expect({ opened, closed }).toEqual({ opened: checks, closed: checks });
});
