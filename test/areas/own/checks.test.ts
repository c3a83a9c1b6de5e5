import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { testOf, variablesOf, viewNamed } from '@/lib/areas/own/kinds/views';
import { exampleValue } from '@/lib/areas/own/model/examples';
import { requireSoundChecks } from '@/lib/config/checks';
import { parseConfig } from '@/lib/config/parse';
import { spellSymbol } from '@/lib/core/symbols';
import { assetsOf } from '@/lib/simulator/routes/assets';
import { smallCloud } from '@/test/support/cloud';
import { reviewerOf } from '@/test/support/memory-live';

function sound(text) {
  const file = parseConfig(Buffer.from(text));
  requireSoundChecks(file);
  return file.config;
}

const fileWith = (when, more = '') =>
  `checks:\n  - id: own.it\n    kind: instance\n    when: ${JSON.stringify(when)}\n    severity: high\n    title: It\n${more}`;

function outcomeOf(when, resource) {
  const view = viewNamed('instance');
  const values = { resource: exampleValue(variablesOf(view).resource, resource, 'resource') };
  const outcome = testOf(view, when)({ values, hasUnknowns: true });
  return typeof outcome === 'boolean' ? outcome : outcome.isTooCostly ? 'too costly' : 'unknown';
}

it("runs the manual's ten checks on examples of both answers", () => {
  const blocks = [...readFileSync('docs/own-checks.md', 'utf8').matchAll(/```yaml\n([^]*?)```/g)];
  const checks = blocks.flatMap(([, text]) => sound(text).checks ?? []);
  expect(checks.map(({ examples }) => examples.map(({ matches }) => matches))).toEqual(
    Array(10).fill([true, false]),
  );
});

it.each([
  "resource.labels.team == 'pay'",
  "resource\n  .labels.team == 'pay'",
  "[resource].exists(vm, vm.labels.team == 'pay')",
  "'pay' in {resource.labels.team: 1}",
])("never gives one resource another's answer to %j", (when) => {
  const given = [{ team: 'pay' }, { team: 'shop' }, { pay: 'team' }, { team: 'pay' }];
  expect(given.map((labels) => outcomeOf(when, { labels }))).toEqual([true, false, 'unknown', true]);
});

describe('applying a file', () => {
  const many = JSON.stringify(Array.from({ length: 40 }, (_, index) => index));
  it.each([
    ['resource.interface.exists(i, i.external)', 'resource has no field interface. Did you mean interfaces?'],
    [
      'resource.interfaces.filter(i, true).exists(j, j.externl)',
      'j has no field externl. Did you mean external?',
    ],
    ['resource.interfaces.external', 'Test its items with exists or all'],
    ['resorce.managed', 'Did you mean resource?'],
    ['resource.name', 'gives string where true or false is needed'],
    ["resource.managed == 'true'", 'compares bool with string'],
    ['1 in resource.tags', 'compares int with string'],
    ["resource.name.startswith('a')", 'Did you mean startsWith?'],
    ['resource.name > 3', '> does not take string and int'],
    ['has(resource.labels)', 'always has labels'],
    ['[[1]].map(x, [x, x]).all(y, y == y)', 'nested lists'],
    ['dyn(resource).secret', 'no function dyn'],
    ["resource.name.matches('(')", 'not RE2'],
    ['resource.name ==', 'It is not CEL: at 1:'],
    [`${'('.repeat(500)}true${')'.repeat(500)}`, 'brackets are more than'],
    [`${many}.all(a, ${many}.all(b, ${many}.all(c, a + b > c)))`, 'would cost too much'],
    [`'a' in {${many}.all(a, ${many}.all(b, ${many}.all(c, true))) ? 'a' : 'b': 1}`, 'would cost too much'],
  ])('refuses %.40s', (when, reason) => {
    expect(() => sound(fileWith(when))).toThrow('Line 4, checks[0].when: ');
    expect(() => sound(fileWith(when))).toThrow(reason);
  });

  it.each([
    ['    examples: [{ matches: true }]', 'Line 7, checks[0].examples[0]: It must match, and does not.'],
    ['    examples: [{ matches: true, resource: { manged: true } }]', 'Did you mean managed?'],
    ['    examples: [{ matches: true, resource: { managed: 1 } }]', 'resource.managed must be bool'],
    [
      '  - { id: own.it, kind: instanse, when: "true", severity: low, title: It }',
      /given twice[^]*mean instance/,
    ],
    ['overrides: [{ check: firewall.unsed, severity: off, reason: Why }]', 'Did you mean firewall.unused?'],
  ])('refuses %s', (more, reason) => {
    expect(() => sound(fileWith('resource.managed', more))).toThrow(reason);
  });
});

describe('an expression', () => {
  const symbol = spellSymbol('0123456789ab');
  const resource = { name: `web-${symbol}`, tags: ['a', symbol], labels: { team: symbol }, managed: true };
  it.each([
    ["resource.labels.env == 'prod'", 'unknown'],
    ["resource.labels.env == 'prod' || resource.managed", true],
    ['has(resource.labels.env)', false],
    ["'team' in resource.labels", true],
    ["resource.labels.team != 'pay'", 'unknown'],
    ["resource.name == 'db-1'", false],
    ["resource.name == 'web-1'", 'unknown'],
    ["resource.name.startsWith('web-')", true],
    ["resource.name.contains('unknown')", 'unknown'],
    ["resource.name.matches('^x')", 'unknown'],
    ['size(resource.name) > 3', 'unknown'],
    ["'a' in resource.tags", true],
    ["'b' in resource.tags", 'unknown'],
    ["resource.tags.exists(t, t == 'b')", 'unknown'],
    ["resource.tags.filter(t, t == 'b').size() == 0", 'unknown'],
    ['size(resource.tags) == 2', 'unknown'],
  ])('%s is %s', (when, outcome) => {
    expect(outcomeOf(when, resource)).toBe(outcome);
  });

  it('is stopped once it has cost too much', () => {
    const tags = Array.from({ length: 2000 }, (_, index) => `tag-${index}`);
    const nested = 'resource.tags.all(a, resource.tags.all(b, resource.tags.all(c, true)))';
    expect(outcomeOf(nested, { tags })).toBe('too costly');
    const doubling = `[resource.name]${'.map(x, x + x)'.repeat(30)}.size() > 0`;
    expect(outcomeOf(doubling, { name: 'ab' })).toBe('too costly');
  });
});

describe('in a plan', () => {
  const { cloud } = smallCloud();
  const files = ['RESOURCE', 'IAM_POLICY'].map((type) =>
    JSON.stringify(assetsOf(cloud, 'organizations/1', type)),
  );
  const create = (type, after, after_unknown = {}) => ({
    ...{ address: `${type}.it`, mode: 'managed', type, name: 'it' },
    change: { actions: ['create'], before: null, after, after_unknown },
  });
  const vm = (labels, unknown) =>
    create(
      'google_compute_instance',
      {
        project: 'app',
        name: 'vm',
        zone: 'europe-west1-b',
        labels,
        network_interface: [{ network: 'main' }],
      },
      { labels: unknown },
    );
  const blockers = async (config, change) =>
    (
      await (
        await reviewerOf(files, { config })
      )({ format_version: '1.2', resource_changes: [change] })
    ).blockers.map(({ type, severity }) => `${type} ${severity}`);

  it.each([
    [{ env: 'prod' }, undefined, ['finding high']],
    [{ env: 'dev' }, undefined, []],
    [{ env: 'dev' }, { team: true }, []],
    [{}, { env: true }, ['undecided medium']],
    [undefined, true, ['undecided medium']],
  ])('judges a VM with the labels %j and %j unknown', async (labels, unknown, expected) => {
    const config = sound(fileWith("'env' in resource.labels && resource.labels.env == 'prod'"));
    expect(await blockers(config, vm(labels, unknown))).toEqual(expected);
  });

  it('judges a new project', async () => {
    const check = {
      id: 'own.it',
      kind: 'project',
      when: "!('team' in project.labels)",
      severity: 'medium',
      title: 'It',
    };
    const project = (labels) =>
      create('google_project', { project_id: 'new', name: 'new', folder_id: '2', labels });
    expect(await blockers({ checks: [check] }, project({}))).toContain('finding medium');
    expect(await blockers({ checks: [check] }, project({ team: 'pay' }))).toEqual(
      await blockers({}, project({})),
    );
  });

  it('follows an override', async () => {
    const rule = create('google_compute_firewall', {
      ...{ project: 'app', name: 'open', network: 'main', source_ranges: ['0.0.0.0/0'] },
      allow: [{ protocol: 'tcp', ports: ['22'] }],
    });
    const under = (folder, severity) =>
      blockers(
        { overrides: [{ check: 'firewall.open-to-internet', folder, severity, reason: 'Why' }] },
        rule,
      );
    expect(await under('folders/2', 'critical')).toEqual(['finding critical']);
    expect(await under('folders/2', 'off')).toEqual([]);
    expect(await under('folders/3', 'off')).toEqual(await blockers({}, rule));
  });
});
