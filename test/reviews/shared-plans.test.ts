import { existsSync, readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { excerptOf } from '@/lib/plans/excerpt/excerpt';
import { planAsMarkdown } from '@/lib/plans/text/markdown';
import { planAsText } from '@/lib/plans/text/plain';
import { createCloud } from '@/lib/simulator/model/cloud';
import { configure } from '@/test/support/config';
import { importInto } from '@/test/support/imports';
import { planWorld, sendWrite, worldScope } from '@/test/support/plan-world';
import { foretold, observed, opensIn, reviewOf, reviewStored } from '@/test/support/plans';
import { polled, startPlumbline } from '@/test/support/plumbline';
import { describeWithShared, sharedJson, sharedPath } from '@/test/support/shared';

const retention = { retention: [{ days: 365 }] };

function expectAnswer(
  name,
  review,
  { harmful, opensIn: wanted, undecided = [], unseenGrants = [], sensitive = [], googleRefuses },
) {
  const printed = [JSON.stringify(review), planAsText(review), planAsMarkdown(review)];
  expect
    .soft(
      {
        risky: review.risky,
        opens: opensIn(review),
        undecided: review.undecided.map(({ address }) => address).sort(),
        warned: review.warnings.length > 0,
        unnamed: unseenGrants.filter(({ member }) => !printed.every((text) => text.includes(member))),
        leaked: [...sensitive, 'fake-token', 'shop-dev-example-assets'].filter((secret) =>
          printed.join().includes(secret),
        ),
      },
      `${name}\n${printed[1]}`,
    )
    .toEqual({
      risky: harmful || undecided.length > 0,
      opens: wanted,
      undecided,
      warned: Boolean(googleRefuses),
      unnamed: [],
      leaked: [],
    });
}

describeWithShared('the plans that Terraform wrote over one organization', () => {
  const cases = () => Object.entries(sharedJson('plans/expected.json'));
  const planIn = (name) => sharedJson(`plans/${name}/plan.json`);

  it('give their answers, whole or as sent to a server, and store nothing', async () => {
    const plumbline = await polled(planWorld(), worldScope);
    await configure(plumbline, retention);
    const stored = () =>
      Promise.all(['version', 'finding', 'change', 'mark'].map((table) => plumbline.db[table].count()));
    const before = await stored();
    expect(cases()).toHaveLength(28);
    for (const [name, expected] of cases()) {
      const at = new Date();
      const review = await reviewOf(plumbline, planIn(name), at);
      expectAnswer(name, review, expected);
      const sent = JSON.stringify(excerptOf(planIn(name)));
      expect(sent).not.toMatch(/fake-token|127\.0\.0\.1|shop-dev-example-assets|debian/);
      expect(await reviewStored(plumbline.context, JSON.parse(sent), at), name).toEqual(review);
    }
    expect(await stored()).toEqual(before);
  });

  it('foretell the findings that a poll shows after their writes', async () => {
    const plumbline = await polled(planWorld(), worldScope);
    await configure(plumbline, retention);
    const applied = cases().filter(
      ([name, { googleRefuses }]) => !googleRefuses && existsSync(sharedPath(`plans/${name}/writes.json`)),
    );
    expect(applied.length).toBeGreaterThanOrEqual(26);
    const before = await plumbline.findings();
    expect(before.map(({ check, project }) => [check, project]).sort()).toEqual([
      ['audit.not-all-services', 'shop-dev'],
      ['iam.basic-role', 'pay-prod'],
      ['iam.basic-role', 'shop-dev'],
      ['iam.basic-role', 'shop-dev'],
    ]);
    const reviews = [];
    for (const [name] of applied) reviews.push(await reviewOf(plumbline, planIn(name)));

    for (const [index, [name]] of applied.entries()) {
      const world = planWorld();
      for (const write of sharedJson(`plans/${name}/writes.json`)) sendWrite(world, write);
      Object.assign(plumbline.cloud, world);
      await plumbline.poll();
      expect.soft(observed(before, await plumbline.findings()), name).toEqual(foretold(reviews[index]));
    }
  });

  it('give the same answers after an import', async () => {
    const plumbline = await startPlumbline(createCloud(), { PLUMBLINE_SCOPES: '' });
    const exports = ['resources', 'iam-policies'].map((name) =>
      readFileSync(sharedPath(`plans/${name}.jsonl`)),
    );
    await importInto(plumbline, ...exports);
    await configure(plumbline, retention);
    // No export says what a predefined role grants.
    const needingRoles = ['schedule-grant-destroyed', 'scheduled-vm-without-grant'];
    for (const [name, expected] of cases()) {
      const review = await reviewOf(plumbline, planIn(name));
      if (!needingRoles.includes(name)) expectAnswer(name, review, expected);
      else
        expect.soft(review, name).toMatchObject({
          risky: true,
          opens: [],
          undecided: [{ reason: expect.stringContaining('the definition of roles/compute.serviceAgent') }],
        });
    }

    // The agent may be in a group, so the groups' roles count too.
    const described = Object.entries(planWorld().roles)
      .filter(([name]) => name.startsWith('roles/'))
      .map(([name, includedPermissions]) => JSON.stringify({ name, stage: 'GA', includedPermissions }));
    await importInto(plumbline, ...exports, described.join('\n'));
    for (const [each, expected] of cases())
      expectAnswer(each, await reviewOf(plumbline, planIn(each)), expected);
  });
});
