import { describe, expect, it } from 'vitest';
import { guardrailOf } from '@/lib/areas/orgpolicy/model/guardrails';
import { inEffect, limitWhere } from '@/lib/areas/orgpolicy/model/in-effect';
import { parseOrgPolicy } from '@/lib/areas/orgpolicy/model/policy';
import { doubtsAbout, weakeningOf } from '@/lib/areas/orgpolicy/model/weakening';
import { addProject } from '@/lib/simulator/model/cloud';
import { enforced, notEnforced } from '@/lib/simulator/model/org-policies';
import { assetsOf } from '@/lib/simulator/routes/assets';
import { smallCloud } from '@/test/support/cloud';
import { reviewerOf } from '@/test/support/memory-live';

const keys = 'iam.disableServiceAccountKeyCreation';
const managedKeys = 'iam.managed.disableServiceAccountKeyCreation';
const domains = 'iam.allowedPolicyMemberDomains';
const allow = (...allowedValues) => ({ rules: [{ values: { allowedValues } }] });
const deny = (...deniedValues) => ({ rules: [{ values: { deniedValues } }] });
const inheriting = (spec) => ({ ...spec, inheritFromParent: true });
const tagged = { expression: "resource.matchTag('1/env', 'dev')" };

/** Nearest first. */
const levels = (...all) =>
  all.map((specs, index) => ({
    name: `folders/${index}`,
    isRead: true,
    policies: Object.entries(specs).map(([name, spec]) => parseOrgPolicy({ name, spec })),
  }));

describe('merging', () => {
  it.each([
    ['replaces what is inherited', allow('b'), allow('a'), { allowed: ['b'], denied: [] }],
    ['unites lists', inheriting(allow('is:b')), allow('a'), { allowed: ['a', 'b'], denied: [] }],
    ['lets a denial win', inheriting(allow('a', 'b')), deny('a'), { allowed: ['b'], denied: [] }],
    ['keeps denyAll', inheriting(allow('a')), { rules: [{ denyAll: true }] }, { allowed: [], denied: [] }],
    ['restores the default', { reset: true }, allow('a'), { allowed: 'all', denied: [] }],
    ['passes over a dry run', undefined, allow('a'), { allowed: ['a'], denied: [] }],
  ])('%s', (_, own, above, limit) => {
    expect(limitWhere(inEffect(levels({ c: own }, {}, { c: above }), 'c').rules)).toEqual(limit);
  });

  it.each([
    [{ booleanPolicy: { enforced: true } }, enforced],
    [{ booleanPolicy: {} }, notEnforced],
    [{ restoreDefault: {} }, { reset: true }],
    [{ listPolicy: { allValues: 2 } }, { rules: [{ denyAll: true }] }],
    [
      { listPolicy: { allowedValues: ['b', 'a'], inheritFromParent: true } },
      inheriting({ rules: [...allow('a').rules, ...allow('is:b').rules] }),
    ],
  ])('gives both forms of %j one meaning', (first, spec) => {
    expect(parseOrgPolicy({ constraint: 'constraints/c', ...first })).toEqual(
      parseOrgPolicy({ name: 'folders/1/policies/c', spec: { ...spec, etag: 'x' } }),
    );
  });
});

it.each([
  [{ [keys]: notEnforced }, `turns off ${keys}`],
  [{ [keys]: { reset: true } }, `turns off ${keys}`],
  [
    { [keys]: { rules: [{ enforce: true }, { enforce: false, condition: tagged }] } },
    `turns off ${keys} where resource.matchTag("1/env", "dev")`,
  ],
  [{ [keys]: enforced }, undefined],
  [{ [keys]: notEnforced, [managedKeys]: enforced }, undefined],
  [{ [domains]: inheriting(allow('C2')) }, `lets ${domains} allow C2`],
  [{ [domains]: deny('C2') }, `turns off ${domains}`],
  [{ [domains]: inheriting(deny('C2')) }, undefined],
])('weighs %j against its ancestors', (own, text) => {
  const [level, ...above] = levels(own, { [keys]: enforced, [domains]: allow('C1') });
  expect(weakeningOf(guardrailOf(Object.keys(own)[0]), above, [level, ...above])?.text).toBe(text);
});

describe('in a plan', () => {
  function exportOf(above, own = {}) {
    const { cloud, organization, folder } = smallCloud();
    addProject(cloud, 'empty', { parent: folder.name });
    organization.orgPolicies = above;
    folder.orgPolicies = own;
    return ['RESOURCE', 'IAM_POLICY'].map((type) => JSON.stringify(assetsOf(cloud, organization.name, type)));
  }
  const change = (type, before, after, name = 'it') => ({
    ...{ address: `${type}.${name}`, mode: 'managed', type, name },
    change: { actions: [!before ? 'create' : after ? 'update' : 'delete'], before, after, after_unknown: {} },
  });
  const second = (parent, constraint, enforce) => ({
    parent,
    name: `${parent}/policies/${constraint}`,
    spec: [{ rules: [{ enforce }] }],
  });
  const policy = (before, after, name) => change('google_org_policy_policy', before, after, name);
  const first = (level, owner, enforced) =>
    change(`google_${level}organization_policy`, null, {
      ...owner,
      constraint: `constraints/${keys}`,
      boolean_policy: [{ enforced }],
    });
  const blockers = async (files, ...resource_changes) =>
    (await (await reviewerOf(files))({ format_version: '1.2', resource_changes })).blockers.map(
      ({ type, title }) => `${type}: ${title}`,
    );
  const top = 'organizations/1';
  const guarded = exportOf({ [keys]: enforced });

  it.each([
    ['change', top, policy(second(top, keys, 'TRUE'), second(top, keys, 'FALSE'))],
    ['change', top, policy(second(top, keys, 'TRUE'), null)],
    ['change', top, first('', { org_id: '1' }, false)],
    ['finding', 'folders/2', policy(null, second('folders/2', keys, 'FALSE'))],
    ['finding', 'folders/2', first('folder_', { folder: '2' }, false)],
    ['finding', 'projects/app', first('project_', { project: 'app' }, false)],
  ])('gives one %s for turning a constraint off at %s', async (type, node, edit) => {
    expect(await blockers(guarded, edit)).toEqual([
      expect.stringContaining(`${type}: ${node} turns off ${keys}`),
    ]);
  });

  it('passes a move to the managed twin, and an edit of another constraint', async () => {
    const edits = [
      policy(second(top, keys, 'TRUE'), null, 'old'),
      policy(null, second(top, managedKeys, 'TRUE'), 'new'),
      policy(null, second(top, 'compute.disableNestedVirtualization', 'FALSE')),
    ];
    expect(await blockers(guarded, ...edits)).toEqual([]);
  });

  it('passes enforcing a constraint above a folder that has it off', async () => {
    const files = exportOf({ [domains]: allow('C1') }, { [keys]: notEnforced });
    expect(await blockers(files, policy(null, second(top, keys, 'TRUE')))).toEqual([]);
  });

  it('passes only enforcement where the policies are unread', async () => {
    const edit = (enforce) => blockers(exportOf({}), policy(null, second('folders/2', keys, enforce)));
    expect(await edit('TRUE')).toEqual([]);
    expect(await edit('FALSE')).toEqual([expect.stringMatching(/^undecided: .*organization policies/)]);
  });

  describe('a deny list', () => {
    const listing = (spec) => ({
      parent: 'folders/2',
      name: 'folders/2/policies/compute.vmExternalIpAccess',
      spec: [spec],
    });
    const denying = (denied_values, more) => listing({ rules: [{ values: [{ denied_values }] }], ...more });
    const undecided = [expect.stringMatching(/^undecided: .*organization policies/)];

    it.each([
      ['in place of deny_all', listing({ rules: [{ deny_all: 'TRUE' }] }), denying(['a']), undecided],
      ['in place of what is inherited', null, denying(['a']), undecided],
      ['that shrinks', denying(['a', 'b']), denying(['a']), undecided],
      ['that grows', denying(['a']), denying(['a', 'b']), []],
      ['beside what is inherited', null, denying(['a'], { inherit_from_parent: true }), []],
    ])('%s is judged where the policies are unread', async (_, before, after, expected) => {
      expect(await blockers(exportOf({}), policy(before, after))).toEqual(expected);
    });

    it('may allow what an unread ancestor denies', () => {
      const constraint = 'compute.vmExternalIpAccess';
      const [none, own, above] = levels({}, { [constraint]: deny('a') }, {});
      const unread = { ...above, isRead: false };
      expect(doubtsAbout(guardrailOf(constraint), [none, unread], [own, unread])).toEqual([above.name]);
    });
  });

  it("reads an export's first form, unless the second says more", async () => {
    const older = (enforced) =>
      JSON.stringify({
        name: `//cloudresourcemanager.googleapis.com/${top}`,
        asset_type: 'cloudresourcemanager.googleapis.com/Organization',
        org_policy: [{ constraint: `constraints/${keys}`, boolean_policy: { enforced } }],
      });
    const off = policy(null, second('folders/2', keys, 'FALSE'));
    expect(await blockers([...exportOf({}), older(true)], off)).toEqual([expect.stringMatching(/^finding/)]);
    expect(await blockers([...exportOf({}), older(false)], off)).toEqual([]);
    expect(await blockers([...guarded, older(false)], off)).toEqual([expect.stringMatching(/^finding/)]);
  });

  it('gives a new project no default network where that is skipped', async () => {
    const edits = [
      change('google_project', null, { project_id: 'fresh', name: 'fresh', folder_id: '2' }),
      change('google_compute_instance', null, {
        ...{ project: 'fresh', name: 'vm', zone: 'europe-west1-b' },
        network_interface: [{ network: 'default', access_config: [{}] }],
      }),
    ];
    const exposed = async (files) =>
      (await blockers(files, ...edits)).some((each) => /default-allow/.test(each));
    expect(await exposed(guarded)).toBe(true);
    expect(await exposed(exportOf({ 'compute.skipDefaultNetworkCreation': enforced }))).toBe(false);
  });
});
