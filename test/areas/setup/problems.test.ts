import { expect, it } from 'vitest';
import { groupProblems } from '@/lib/areas/setup/model/problems';

const organization = 'organizations/1';

const denied = (resource, ...kinds) =>
  kinds.map((kind) => ({
    kind,
    resource,
    ancestors: resource === organization ? [] : [organization],
    cause: 'permission-denied',
    message: 'Denied',
  }));

const roleLacksSome = [
  ...denied(organization, 'org-policy', 'predefined-role', 'custom-role', 'policy-listing', 'named-policy'),
  ...denied('projects/a', 'org-policy', 'health-check'),
  ...denied('projects/b', 'org-policy', 'health-check', 'custom-role'),
  ...denied('projects/c', 'org-policy', 'named-policy'),
];

it('makes one problem of all that the role lacks, with grants on the organization alone', () => {
  const [problem, ...others] = groupProblems(roleLacksSome);
  expect(others).toEqual([]);
  expect(problem.fix.summary).toMatch(
    /^Grant roles\/cloudasset.viewer, roles\/compute.viewer and roles\/iam.securityReviewer on organizations\/1\.$/,
  );
  expect(problem.fix.notes).toEqual([
    'The reads need cloudasset.assets.listIamPolicy, cloudasset.assets.listIamServiceAccounts, compute.healthChecks.list, iam.roles.list and orgpolicy.policies.list.',
  ]);
});

it("keeps a project's own refusals apart from what the role lacks", () => {
  const problems = groupProblems([
    ...roleLacksSome,
    ...denied('projects/c', 'firewall-rule'),
    ...denied('projects/closed', 'iam-policy', 'org-policy'),
  ]);
  expect(problems.map(({ resources }) => resources.join(' ')).sort()).toEqual([
    'organizations/1 projects/a projects/b projects/c',
    'projects/c',
    'projects/closed',
  ]);
});

it("asks for a fallback's permissions where Asset Inventory is not what refuses", () => {
  expect(groupProblems(denied('projects/a', 'named-policy'))[0].fix.notes[0]).toContain('pubsub.topics');
});
