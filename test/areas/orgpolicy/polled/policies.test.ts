import { expect, it } from 'vitest';
import { declaredResources } from '@/lib/areas/drift/declared-state';
import { driftOf } from '@/lib/areas/drift/model/declared';
import { queryOrgPolicies } from '@/lib/areas/orgpolicy/queries';
import { errors } from '@/lib/simulator/model/errors';
import { enforced, notEnforced } from '@/lib/simulator/model/org-policies';
import { smallCloud } from '@/test/support/cloud';
import { polled } from '@/test/support/plumbline';

const keys = 'iam.disableServiceAccountKeyCreation';
const check = 'orgpolicy.weakened';
const scopes = { PLUMBLINE_SCOPES: 'organizations/1' };

const inApp = async ({ context }) =>
  (await queryOrgPolicies(context, { project: 'app' })).constraints.find((each) => each.constraint === keys);

it.each(['api', 'assets'])('follows an exception from its start to its end, with %s', async (source) => {
  const { cloud, organization, app } = smallCloud();
  organization.orgPolicies = { [keys]: enforced };
  const plumbline = await polled(cloud, { ...scopes, PLUMBLINE_SOURCE: source });
  expect(await inApp(plumbline)).toMatchObject({
    state: 'enforced',
    from: ['organizations/1'],
    weakens: null,
  });
  expect(plumbline.calls.filter(({ path }) => /^\/v2\/projects\/.*\/policies$/.test(path))).toEqual([]);

  app.orgPolicies = { [keys]: notEnforced };
  await plumbline.poll();
  const resource = `projects/app/policies/${keys}`;
  expect(await plumbline.findings({ check })).toMatchObject([{ resource, severity: 'high', project: 'app' }]);
  expect(await plumbline.changes({ kind: 'org-policy' })).toMatchObject([{ resource, severity: 'high' }]);
  expect(await inApp(plumbline)).toMatchObject({ state: 'off', weakens: 'organizations/1' });

  const state = { parent: 'projects/app', name: keys, spec: [{ rules: [{ enforce: 'TRUE' }] }] };
  const resources = [{ address: 'it', mode: 'managed', type: 'google_org_policy_policy', values: state }];
  const { declared } = declaredResources({ format_version: '1.0', values: { root_module: { resources } } });
  const [live] = await plumbline.resources('app', 'org-policy');
  expect(driftOf(declared[0], live.body)).toEqual([{ severity: 'medium', text: 'enforced → not enforced' }]);

  app.orgPolicies = {};
  await plumbline.poll();
  expect(await plumbline.findings({ check, state: 'resolved' })).toMatchObject([{ resolution: 'fixed' }]);
});

it('gives one finding without the permission, and no news once it is granted', async () => {
  const { cloud, organization, folder } = smallCloud();
  organization.orgPolicies = { [keys]: enforced };
  folder.orgPolicies = { [keys]: notEnforced };
  cloud.faults = [{ match: /\/policies\?|orgpolicy/, outcome: errors.denied() }];
  const plumbline = await polled(cloud, scopes);
  const access = (await plumbline.findings()).filter((each) => /^(access|orgpolicy)\./.test(each.check));
  expect(access).toMatchObject([
    { title: expect.stringContaining('orgpolicy.policies.list'), baseline: true },
  ]);
  expect(await inApp(plumbline)).toMatchObject({ state: 'unknown' });

  cloud.faults = [];
  await plumbline.poll();
  expect(await plumbline.findings({ check })).toMatchObject([{ project: null, baseline: true }]);
  expect(await plumbline.changes()).toEqual([]);
});

it('blames the quota project, and no project, when the APIs for policies are turned off later', async () => {
  const { cloud } = smallCloud();
  const plumbline = await polled(cloud, scopes);
  cloud.faults = [
    { match: /\/policies\?/, outcome: errors.serviceDisabled('orgpolicy.googleapis.com', '555') },
    { match: /\/assets\?/, outcome: errors.serviceDisabled('cloudasset.googleapis.com', '555') },
  ];
  await plumbline.poll();
  expect((await plumbline.findings()).filter((each) => each.check.startsWith('access.'))).toMatchObject([
    {
      check: 'access.quota-project',
      title: 'The quota project 555 has cloudasset.googleapis.com and orgpolicy.googleapis.com off',
    },
  ]);
});
