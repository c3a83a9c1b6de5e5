import { readFileSync } from 'node:fs';
import AxeBuilder from '@axe-core/playwright';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { headline } from '@/lib/plans/text/words';
import { openBrowser, openPage, textOf, visit } from '@/test/support/browser';
import { createDatabase } from '@/test/support/database';
import { guardedServer, sshFrom } from '@/test/support/guarded-server';
import { planWorld, worldScope } from '@/test/support/plan-world';
import { plannedCloud } from '@/test/support/planned-cloud';
import { opensIn } from '@/test/support/plans';
import { runCommand, sharedCleanUp } from '@/test/support/process';
import { describeWithShared, sharedJson, sharedPath } from '@/test/support/shared';
import { fixturePath } from '@/test/support/terraform';

describeWithShared('the shared plans, in the running product', () => {
  const { cleanUp, runCleanUp } = sharedCleanUp();
  let server;
  beforeAll(async () => (server = await guardedServer(planWorld(), worldScope, cleanUp)));
  afterAll(runCleanUp);

  it('give their answers through the command, the route and the page', { timeout: 400_000 }, async () => {
    const page = await openPage(await openBrowser(), server.url, {
      extraHTTPHeaders: { authorization: `Bearer ${server.token}` },
    });
    await visit(page, '/terraform');
    const shown = page.getByLabel('Review', { exact: true });
    for (const [name, expected] of Object.entries(sharedJson('plans/expected.json'))) {
      const file = sharedPath(`plans/${name}/plan.json`);
      const answered = page.waitForResponse('**/api/v1/plans');
      await page.getByLabel('Plan', { exact: true }).setInputFiles(file);
      const { code, stdout } = await runCommand(['plan', file, '--json'], server.env);
      const review = await (await answered).json();

      const risky = expected.harmful || Boolean(expected.undecided?.length);
      expect([code, review.risky, opensIn(review)], name).toEqual([risky ? 2 : 0, risky, expected.opensIn]);
      expect({ ...JSON.parse(stdout), reviewedAt: review.reviewedAt }, name).toEqual(review);
      await textOf(shown).toContain(headline(review));
      const text = await shown.innerText();
      for (const { points } of review.blockers) expect(text, name).toContain(points[0]);
      for (const { severity, checks, title } of review.problems) {
        if (severity === 'low') expect(await shown.textContent(), name).toContain(title);
        else for (const check of checks) expect(text, name).toContain(check);
      }
      for (const secret of expected.sensitive ?? []) expect(await page.content(), name).not.toContain(secret);
      if (expected.unseenGrants) expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    }
  });
});

describe('plumbline plan', () => {
  const { cleanUp, runCleanUp } = sharedCleanUp();
  const [risky, harmless] = [sshFrom('0.0.0.0/0'), sshFrom('35.235.240.0/20')];
  let server;
  const ask = (input, ...args) =>
    runCommand(['plan', '-', '--server', server.url, ...args], { PLUMBLINE_TOKEN: server.token }, { input });
  beforeAll(async () => (server = await guardedServer(plannedCloud(), {}, cleanUp)));
  afterAll(runCleanUp);

  it("asks a server with a viewer's token, and exits by the verdict", async () => {
    expect(await ask(risky)).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(/firewall\.open-to-internet[^]*By google_compute_firewall\.ssh[^]*Risky/),
    });
    expect(await ask(harmless, '--markdown')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^### No risk found in 1 reviewed resource/),
    });
  });

  it.each([
    ['a wrong token', () => ask(risky, '--token', 'wrong'), 'wants a valid token'],
    ['a wrong address', () => ask(risky, '--server', 'plumbline'), '--server takes the address'],
    ['a state', () => ask(readFileSync(fixturePath('kitchen-sink/state.json'))), 'state'],
    ["a plan's text", () => ask(readFileSync(fixturePath('default-flip/plan.txt'))), 'text of a plan'],
    [
      'a database that no poll has filled',
      async () => runCommand(['plan', '-'], { DATABASE_URL: await createDatabase() }, { input: risky }),
      'no live data',
    ],
  ])('gives no verdict for %s', async (_, run, message) => {
    expect(await run()).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining(message) });
  });
});
