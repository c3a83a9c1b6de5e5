import { describe, expect, it } from 'vitest';
import { reviewerOfCloud } from '@/test/support/memory-live';
import { plannedCloud } from '@/test/support/planned-cloud';
import { create, planOf, refer, titlesOf, unknown } from '@/test/support/plans';

const review = await reviewerOfCloud(plannedCloud());
const [team, outsider] = ['group:team@example.com', 'user:eve--x@gmail.com'];
const constant = (constant_value) => ({ constant_value });

/** A new folder, and one grant on it as terraform-google-modules/iam plans it: with no known value. */
function planWith(mode, key, inputs = {}, output = `module.helper.bindings_${mode}`) {
  const [type, holders] = mode === 'additive' ? ['member', 'member'] : ['binding', 'members'];
  const address = `google_folder_iam_${type}.grant`;
  const names = ['folder', 'role', holders];
  const expressions = Object.fromEntries(names.map((name) => [name, refer(output, 'each.key')]));
  const outputs = { [`bindings_${mode}`]: { expression: refer('local.all') } };
  const helper = {
    expressions: { entities: refer('var.folders'), bindings: refer('var.bindings') },
    module: { outputs },
  };
  const iam = {
    expressions: { folders: refer('google_folder.f.name'), ...inputs },
    module: { resources: [{ address, expressions }], module_calls: { helper } },
  };
  return {
    ...planOf(
      create('google_folder.f', { display_name: 'new', parent: 'folders/2' }, unknown('name')),
      create(`module.iam.${address}[${JSON.stringify(key)}]`, {}, unknown(...names, 'condition')),
    ),
    configuration: { root_module: { module_calls: { iam } } },
  };
}

const titled = (members) => constant([{ role: 'roles/browser', title: 'for--now', members }]);
const forms = {
  'a member': (who) => planWith('additive', `default--roles/browser--${who}`),
  'a member under a condition': (who) => planWith('additive', `default--roles/browser--for--now--${who}`),
  'a binding': (who) =>
    planWith('authoritative', 'default--roles/browser', { bindings: constant({ 'roles/browser': [who] }) }),
  'a binding under a condition': (who) =>
    planWith('authoritative', 'default--roles/browser--for--now', { conditional_bindings: titled([who]) }),
};

describe("a grant by Google's IAM module on something new", () => {
  it.each(Object.entries(forms))('is judged as %s', async (form, planFor) => {
    const role = form.endsWith('condition') ? 'roles/browser (if for--now)' : 'roles/browser';
    const passed = await review(planFor(team));
    expect(passed).toMatchObject({ verdict: 'pass', undecided: [] });
    expect(passed.changes.map(({ summary }) => summary).join()).toContain(`${role} granted to ${team}`);
    expect(titlesOf(await review(planFor(outsider)))).toEqual([
      expect.stringContaining(`${outsider} holds ${role} on folders/(new)`),
    ]);
  });

  it.each([
    [
      'its members are not in the plan',
      ['authoritative', 'default--roles/browser', { bindings: refer('var.all') }],
    ],
    [
      'a condition, and not the target, may be what is unknown',
      [
        'additive',
        `default--roles/browser--${team}`,
        { conditional_bindings: refer('google_folder.f.name') },
      ],
    ],
    ['its key names a target', ['additive', `folders/3--roles/browser--${team}`]],
    ['another module has such keys', ['additive', `default--roles/browser--${team}`, {}, 'local.grants']],
  ])('stays undecided where %s', async (_, given) => {
    expect((await review(planWith(...given))).blockers).toMatchObject([{ type: 'undecided' }]);
  });
});
