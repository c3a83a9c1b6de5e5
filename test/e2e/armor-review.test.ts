import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { reviewAsMarkdown } from '@/lib/areas/armor/model/review-text';
import { policiesIn } from '@/lib/areas/armor/terraform/policy-file';
import { readDocument } from '@/lib/terraform/read-document';
import { reviewFiles, reviewPlan } from '@/lib/areas/armor/terraform/review';
import { runCommand, scratchFolder } from '@/test/support/process';
import { describeWithShared, recording } from '@/test/support/shared';
import { fixture, fixturePath } from '@/test/support/terraform';

const policyOf = (document) => policiesIn(document)[0].policy;
const checksOf = ({ findings }) => findings.map(({ check, severity }) => `${check} ${severity}`);

describe('a plan by real Terraform', () => {
  it.each(Object.entries(fixture('expected')))('%s gets its answer', (name, { realChange }) => {
    const review = reviewPlan(fixture(`${name}/plan`));
    expect(review.realChange).toBe(realChange);
    expect(review.findings.some(({ check }) => check === 'armor.mixed-rule-ownership')).toBe(
      name === 'inline-and-standalone',
    );
  });

  it('has its one real change picked from the noise', () => {
    expect(reviewPlan(fixture('one-real-among-noise/plan')).policies[0].summary).toBe(
      '23 unchanged; rule 80030: 500 → 5,000 requests a minute',
    );
  });

  it("is caught deleting other resources' rules, with an example and the remedy", () => {
    const review = reviewPlan(fixture('inline-and-standalone/plan'));
    expect(checksOf(review)).toEqual(['armor.mixed-rule-ownership critical']);
    expect(review.findings[0].fix.summary).toContain('ignore_changes = [rule]');
    expect(review.policies[0].changes.map(({ example }) => example.text)).toEqual([
      '198.51.100.0 GET / was allowed, now gets 403',
      '203.0.113.10 GET / (host: shop.example.com) was allowed, now gets 403',
    ]);
  });

  it('is critical when only the default deny would be left', () => {
    const plan = fixture('inline-and-standalone/plan');
    const { change } = plan.resource_changes[0];
    change.after.rule = change.after.rule.filter(({ priority }) => priority !== 100);
    expect(checksOf(reviewPlan(plan))).toEqual([
      'armor.mixed-rule-ownership critical',
      'armor.deny-all critical',
    ]);
  });

  it('may delete a separate rule on purpose, or hold rules without their policy', () => {
    const plan = fixture('standalone-only/plan');
    Object.assign(plan.resource_changes[1].change, { actions: ['delete'], after: null });
    for (const resource_changes of [plan.resource_changes, plan.resource_changes.slice(1)]) {
      const review = reviewPlan({ ...plan, resource_changes });
      expect([review.policies[0].changes.map(({ type }) => type).sort(), review.findings]).toEqual([
        ['preview', 'removed'],
        [],
      ]);
    }
  });

  it('is critical when it takes a policy off a backend', () => {
    const change = {
      actions: ['update'],
      before: { security_policy: 'projects/p/global/securityPolicies/edge' },
      after: { security_policy: null },
    };
    const review = reviewPlan({
      resource_changes: [{ address: 'web', type: 'google_compute_backend_service', change }],
    });
    expect(review).toMatchObject({ realChange: true, policies: [{ changes: [{ severity: 'critical' }] }] });
  });

  it('shows no value that Terraform marks sensitive', () => {
    const plan = fixture('inline-and-standalone/plan');
    plan.resource_changes[0].change.before_sensitive = { rule: true };
    expect(JSON.stringify(reviewPlan(plan))).not.toMatch(/198\.51|shop\.example/);
  });

  it('keeps its text from becoming Markdown', () => {
    const plan = fixture('default-flip/plan');
    plan.resource_changes[0].address = '<img src=x> [a](b) @team `x`\n# h';
    expect(reviewAsMarkdown(reviewPlan(plan))).toContain(
      '#### &#60;img src=x&#62; \\[a\\](b) @\u200bteam \\`x\\` # h: real change',
    );
  });
});

describe('one model', () => {
  it("is filled alike from kitchen-sink's state, plan, API body and YAML", () => {
    const live = fixture('kitchen-sink/live');
    const sources = [
      fixture('kitchen-sink/state'),
      fixture('kitchen-sink/plan'),
      [live],
      readDocument(Buffer.from(`---\n${stringify(live)}`)),
    ];
    for (const source of sources) expect(policyOf(source)).toEqual(policyOf(live));
  });

  it('merges separate rules into a state, and finds regional policies in child modules', () => {
    expect(policyOf(fixture('standalone-only/state'))).toEqual(policyOf(fixture('standalone-only/live')));
    const live = [fixture('regional/live'), fixture('regional/live-internal-europe-west1')];
    expect(reviewFiles(policiesIn(fixture('regional/state')), policiesIn(live))).toMatchObject({
      realChange: false,
      policies: [{ changes: [] }, { changes: [] }],
    });
  });
});

describeWithShared('policies as sent and as Google returned them', () => {
  it.each([
    ['armor-direct-client/01-insert-request', 'armor-direct-client/03-get-response'],
    ['armor-direct-client/04-patch-request', 'armor-direct-client/06-get-response'],
    ['armor-terraform-client/01-insert-request', 'armor-terraform-client/03-get-response'],
  ])('%s equals %s', (...files) => {
    const [sent, returned] = files.map((file) => policiesIn(recording(`k8s-config-connector/${file}`)));
    expect(reviewFiles(sent, returned).policies[0].changes).toEqual([]);
  });
});

describe('plumbline armor', () => {
  const plan = readFileSync(fixturePath('default-flip/plan.json'), 'utf8');

  it('exits with 2 for a real change and 0 for noise, from a file or standard input', async () => {
    const piped = await runCommand(['armor', 'plan', '-', '--json'], {}, { input: plan });
    expect([piped.code, JSON.parse(piped.stdout).realChange]).toEqual([2, true]);
    expect(
      (
        await runCommand([
          'armor',
          'diff',
          fixturePath('kitchen-sink/state.json'),
          fixturePath('kitchen-sink/live.json'),
        ])
      ).code,
    ).toBe(0);
  });

  it('simulates a request', async () => {
    const { stdout } = await runCommand([
      'armor',
      'simulate',
      fixturePath('kitchen-sink/live.json'),
      '--ip',
      '2001:db8::1',
    ]);
    expect(stdout).toBe('The request is allowed by rule 0.\n');
  });

  it.each(['utf8', 'utf16le'])('reads a plan that PowerShell saved as %s', (encoding) => {
    expect(readDocument(Buffer.from(`\ufeff${plan}\r\n`, encoding))).toEqual(JSON.parse(plan));
  });

  it.each([
    ['PK\x03\x04\x14\0', /binary Terraform plan.*terraform show -json/],
    [readFileSync(fixturePath('default-flip/plan.txt')), /text of a plan.*terraform show -json/],
    [
      '{"@level":"info","@message":"Terraform 1.15.5"}\n{"@level":"info"}\n',
      /stream of terraform plan -json.*terraform show -json/,
    ],
    [plan.slice(0, 5000), /truncated/],
    [plan.slice(0, -3), /truncated/],
    ['', /empty/],
    [readFileSync(fixturePath('default-flip/state.json')), /a Terraform state, not a plan/],
    [JSON.stringify({ ...JSON.parse(plan), errored: true }), /incomplete/],
  ])('names the cause for wrong file %#', (content, message) => {
    expect(() => reviewPlan(readDocument(Buffer.from(content)))).toThrow(message);
  });

  it('refuses a file over the limit', async () => {
    const file = join(scratchFolder(), 'huge.json');
    writeFileSync(file, '');
    truncateSync(file, 2 ** 32);
    expect(await runCommand(['armor', 'plan', file])).toMatchObject({
      code: 1,
      stderr: `${file}: It is over the size limit of 128 MB.\n`,
    });
  });
});
