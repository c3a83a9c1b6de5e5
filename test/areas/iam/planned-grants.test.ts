import { describe, expect, it } from 'vitest';
import { sinkWriter } from '@/lib/simulator/model/agents';
import { assetsOf } from '@/lib/simulator/routes/assets';
import { smallCloud } from '@/test/support/cloud';
import { lines } from '@/test/support/imports';
import { reviewerOf, reviewerOfCloud } from '@/test/support/memory-live';
import { create, destroy, planOf } from '@/test/support/plans';

const { cloud, organization, folder, app } = smallCloud();
const writer = sinkWriter(organization);
organization.displayName = 'example.com';
organization.sinks = [
  { name: 'to-files', destination: 'storage.googleapis.com/files', writerIdentity: writer },
];
app.iamPolicies = {
  'buckets/files': { bindings: [{ role: 'roles/storage.objectCreator', members: [writer] }] },
};
folder.policy.bindings = [{ role: 'roles/undefined', members: ['user:sam@example.com'] }];
const exported = [
  ...['RESOURCE', 'IAM_POLICY'].map((type) => lines(assetsOf(cloud, organization.name, type))),
  lines(Object.entries(cloud.roles).map(([name, includedPermissions]) => ({ name, includedPermissions }))),
];

async function reviewed(resources, config) {
  const review = await (await reviewerOf(exported, { config }))(planOf(...resources));
  return {
    verdict: review.verdict,
    opens: review.opens.map(({ check, resource }) => `${check} ${resource}`),
    blockers: review.blockers.length,
  };
}

const passes = { verdict: 'pass', opens: [], blockers: 0 };
const blocks = (...opens) => ({ verdict: 'block', opens, blockers: 1 });

describe('a planned grant on a resource', () => {
  const role = 'roles/secretmanager.secretAccessor';
  const account = 'serviceAccounts/ci@app.iam.gserviceaccount.com';

  it.each([
    ['storage_bucket', { bucket: 'b/files' }, 'buckets/files'],
    ['pubsub_topic', { project: 'app', topic: 't' }, 'topics/t'],
    ['pubsub_topic', { project: 'other', topic: 'projects/app/topics/t' }, 'topics/t'],
    ['bigquery_dataset', { project: 'app', dataset_id: 'd' }, 'datasets/d'],
    ['secret_manager_secret', { secret_id: `projects/${app.number}/secrets/s` }, 'secrets/s'],
    ['compute_subnetwork', { project: 'app', region: 'r1', subnetwork: 'n' }, 'regions/r1/subnetworks/n'],
    ['kms_crypto_key', { crypto_key_id: 'app/eu/ring/k' }, 'locations/eu/keyRings/ring/cryptoKeys/k'],
    ['service_account', { service_account_id: `projects/-/${account}` }, account],
  ])('is judged by its member: %s', async (family, target, path) => {
    const to = (member) => reviewed([create(`google_${family}_iam_member.a`, { ...target, role, member })]);
    expect(await to('group:ops@example.com')).toEqual(passes);
    expect(await to('user:lee@partner.example')).toEqual(blocks(`iam.outside-member projects/app/${path}`));
  });

  it('blocks an outsider where the policy is not read too, unless that is approved', async () => {
    const grant = { role: 'roles/run.invoker', member: 'user:lee@partner.example' };
    const plan = [
      create('google_cloud_run_v2_service_iam_member.a', { project: 'app', name: 'api', ...grant }),
    ];
    expect(await reviewed(plan)).toEqual(blocks());
    expect(await reviewed(plan, { approvedGrants: [{ ...grant, reason: 'Tests our API' }] })).toEqual(passes);
  });

  it("is undecided there while the organization's domain is not known", async () => {
    const undecided = async (member, config) => {
      const grant = { project: 'app', name: 'api', role: 'roles/run.invoker', member };
      const review = await reviewerOfCloud(smallCloud().cloud, { config });
      return (await review(planOf(create('google_cloud_run_v2_service_iam_member.a', grant)))).undecided;
    };
    const lee = 'user:lee@partner.example';
    const off = { check: 'iam.outside-member', severity: 'off', reason: 'We have many partners' };
    expect(await undecided(lee)).toMatchObject([
      { code: 'not-judged', reason: expect.stringContaining('trustedDomains is not set') },
    ]);
    expect(await undecided(lee, { trustedDomains: ['partner.example'] })).toEqual([]);
    expect(await undecided(lee, { overrides: [off] })).toEqual([]);
    expect(await undecided('serviceAccount:ci@app.iam.gserviceaccount.com')).toEqual([]);
  });

  it.each(['cloud-cdn-fill', 'https-lb', 'cloud-ml', 'gae-api-prod'])(
    "passes for the project's own agent at %s, and not for a stranger's",
    async (domain) => {
      const to = (number) =>
        reviewed([
          create('google_storage_bucket_iam_member.a', {
            bucket: 'files',
            role: 'roles/storage.objectViewer',
            member: `serviceAccount:service-${number}@${domain}.iam.gserviceaccount.com`,
          }),
        ]);
      expect(await to(app.number)).toEqual(passes);
      expect(await to('999')).toEqual(blocks('iam.outside-member projects/app/buckets/files'));
    },
  );
});

it('is undecided about a new grant of an unknown role on a folder, and not for one that was there', async () => {
  const of = (role) =>
    reviewed([
      create('google_folder_iam_member.a', { folder: folder.name, role, member: 'user:kim@example.com' }),
    ]);
  expect(await of('roles/browser')).toEqual(passes);
  expect(await of('roles/undefined')).toEqual(blocks());
});

it("weighs a new custom role by the plan's own permissions", async () => {
  const granting = (...permissions) =>
    reviewed([
      create('google_project_iam_custom_role.a', { project: 'app', role_id: 'helper', permissions }),
      create('google_project_iam_member.a', {
        project: 'app',
        role: 'projects/app/roles/helper',
        member: 'group:ops@example.com',
      }),
    ]);
  expect(await granting('compute.instances.list')).toEqual(passes);
  expect(await granting('iam.serviceAccounts.actAs')).toEqual(blocks());
});

describe("a sink's writer", () => {
  const grant = { role: 'roles/storage.objectCreator', member: writer };
  const sinkTo = (destination) =>
    create('google_logging_organization_sink.a', { org_id: '1', name: 'new', destination });
  const cannotWrite = (sink) => blocks(`logs.writer-unauthorized organizations/1/sinks/${sink}`);

  it('may lose its grant only if it gains another', async () => {
    const removal = destroy('google_storage_bucket_iam_member.a', { bucket: 'b/files', ...grant });
    expect(await reviewed([removal])).toEqual(cannotWrite('to-files'));
    expect(
      await reviewed([removal, create('google_project_iam_member.a', { project: 'app', ...grant })]),
    ).toEqual(passes);
  });

  it('needs a grant on a new bucket', async () => {
    const plan = [
      create('google_storage_bucket.a', { project: 'app', name: 'fresh' }),
      sinkTo('storage.googleapis.com/fresh'),
    ];
    expect(await reviewed(plan)).toEqual(cannotWrite('new'));
    plan.push(create('google_storage_bucket_iam_member.a', { bucket: 'fresh', ...grant }));
    expect(await reviewed(plan)).toEqual(passes);
  });

  it("may have it from a dataset's access list", async () => {
    const dataset = { project: 'app', dataset_id: 'logs' };
    const entry = { role: 'WRITER', user_by_email: writer.split(':')[1] };
    const sink = sinkTo('bigquery.googleapis.com/projects/app/datasets/logs');
    expect(await reviewed([sink, create('google_bigquery_dataset.a', dataset)])).toEqual(cannotWrite('new'));
    expect(
      await reviewed([sink, create('google_bigquery_dataset.a', { ...dataset, access: [entry] })]),
    ).toEqual(passes);
    expect(
      await reviewed([sink, create('google_bigquery_dataset_access.a', { ...dataset, ...entry })]),
    ).toEqual(passes);
  });
});
