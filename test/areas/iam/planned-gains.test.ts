import { describe, expect, it } from 'vitest';
import { assetsOf } from '@/lib/simulator/routes/assets';
import { smallCloud } from '@/test/support/cloud';
import { lines } from '@/test/support/imports';
import { reviewerOf } from '@/test/support/memory-live';
import { create, planOf } from '@/test/support/plans';

const account = (name) => `${name}@app.iam.gserviceaccount.com`;
const creator = 'roles/iam.serviceAccountTokenCreator';
const [ops, lee, sam] = ['group:ops@example.com', 'user:lee@partner.example', 'user:sam@example.com'];

const { cloud, organization, folder, app } = smallCloud();
organization.displayName = 'example.com';
app.labels = { env: 'prod' };
cloud.roles['roles/run.developer'] = ['run.services.update'];
folder.policy.bindings = [
  { role: 'roles/owner', members: [ops, `serviceAccount:${account('terraform')}`] },
  {
    role: 'roles/editor',
    members: [sam],
    condition: { title: 'Friday', expression: 'request.time.getDayOfWeek() == 5' },
  },
];
app.policy.bindings = [
  {
    role: 'roles/run.developer',
    members: ['deployer', 'service-deployer'].map((name) => `serviceAccount:${account(name)}`),
  },
];
app.iamPolicies = {
  [`serviceAccounts/${account('deployer')}`]: {
    bindings: [{ role: creator, members: [`serviceAccount:${account('ci')}`] }],
  },
};
const exported = [
  ...['RESOURCE', 'IAM_POLICY'].map((type) => lines(assetsOf(cloud, organization.name, type))),
  lines(Object.entries(cloud.roles).map(([name, includedPermissions]) => ({ name, includedPermissions }))),
];

const review = async (...resources) => (await reviewerOf(exported))(planOf(...resources));
const onProject = (name, role, member) =>
  create(`google_project_iam_member.${name}`, { project: 'app', role, member });
const actingAs = (name, member) =>
  create('google_service_account_iam_member.a', {
    service_account_id: `projects/app/serviceAccounts/${account(name)}`,
    role: creator,
    member,
  });

describe('a planned grant', () => {
  it.each(['deployer', 'ci'])('is told by what %s can do, itself or as another account', async (name) => {
    const text = `lets lee@partner.example act as ${name}@app, which can deploy to 1 production project`;
    expect(await review(actingAs(name, lee))).toMatchObject({
      blockers: [{ title: expect.stringContaining(text) }],
      changes: [{ summary: expect.stringContaining(text) }],
    });
  });

  it("is told by what an account can do that is named like Google's agents", async () => {
    const { blockers } = await review(actingAs('service-deployer', lee));
    expect(blockers[0].title).toContain('act as service-deployer@app, which can deploy');
  });

  it('passes where its member holds all of it already', async () => {
    expect(await review(onProject('a', 'roles/editor', ops))).toMatchObject({
      verdict: 'pass',
      changes: [{ summary: expect.stringContaining('gives ops@example.com nothing new') }],
    });
  });

  it('blocks where the member held it only under a condition, or another member gains it', async () => {
    const { blockers } = await review(
      onProject('a', 'roles/editor', ops),
      onProject('b', 'roles/editor', sam),
    );
    expect(blockers).toMatchObject([
      { title: expect.stringContaining('lets sam@example.com act as service accounts') },
    ]);
  });

  it('blocks a person who could act as an owner of a folder, and not one who could only deploy', async () => {
    expect((await review(actingAs('deployer', sam))).verdict).toBe('pass');
    expect((await review(actingAs('terraform', sam))).blockers).toMatchObject([
      { severity: 'high', title: expect.stringContaining('act as terraform@app, which can grant roles on') },
    ]);
  });
});

describe('a whole pool whose provider has a condition', () => {
  const member = `principalSet://iam.googleapis.com/projects/${app.number}/locations/global/workloadIdentityPools/github/*`;
  const providerIn = (project) =>
    create('google_iam_workload_identity_pool_provider.p', {
      project,
      workload_identity_pool_id: 'github',
      attribute_condition: 'assertion.repository_owner == "acme"',
    });

  it.each(['app', app.number])('may act as an account, with the provider in %s', async (project) => {
    expect((await review(actingAs('deployer', member), providerIn(project))).verdict).toBe('pass');
  });

  it("is not narrowed by a provider of another project's pool", async () => {
    expect((await review(actingAs('deployer', member), providerIn('other'))).verdict).toBe('block');
  });

  it.each([
    ['organization', { org_id: '1' }],
    ['cloud_run_v2_service', { project: 'app', name: 'api' }],
  ])('may not be an owner: %s', async (family, target) => {
    const grant = create(`google_${family}_iam_member.a`, { ...target, role: 'roles/owner', member });
    expect((await review(grant, providerIn('app'))).verdict).toBe('block');
  });
});
