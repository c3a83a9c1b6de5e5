import { describe, expect, it } from 'vitest';
import { findNode, findProject } from '@/lib/simulator/model/cloud';
import { region } from '@/lib/simulator/model/resources';
import { smallCloud } from '@/test/support/cloud';
import { dependentCloud } from '@/test/support/dependency-edits';
import { reviewerOfCloud } from '@/test/support/memory-live';
import { plannedCloud, vm } from '@/test/support/planned-cloud';
import { create, destroy, planOf, replace, titlesOf, update } from '@/test/support/plans';

const email = 'runner@app.iam.gserviceaccount.com';
const cloud = plannedCloud();
findProject(cloud, 'app').instances[0].serviceAccounts = [{ email }];
findNode(cloud, 'folders/2').policy.bindings.push({
  role: 'roles/browser',
  members: ['serviceAccount:lister@app.iam.gserviceaccount.com'],
});
findNode(cloud, 'organizations/1').policy = {
  bindings: [{ role: 'roles/resourcemanager.organizationAdmin', members: ['group:admins@example.com'] }],
};
findNode(cloud, 'folders/3').sinks = [
  { name: 'siem', destination: 'pubsub.googleapis.com/projects/logs/topics/siem' },
];
const reviewPlan = await reviewerOfCloud(cloud);
const review = (...changes) => reviewPlan(planOf(...changes));

const account = (account_id) => ({ project: 'app', account_id });
const subnet = { project: 'host', region, name: 'main', network: 'main', ip_cidr_range: '10.10.0.0/20' };
const link = { host_project: 'host', service_project: 'app' };
const topic = { project: 'logs', name: 'siem' };
const admin = {
  org_id: '1',
  role: 'roles/resourcemanager.organizationAdmin',
  member: 'group:admins@example.com',
};
const lister = {
  folder: '2',
  role: 'roles/browser',
  member: 'serviceAccount:lister@app.iam.gserviceaccount.com',
};
const bucket = { project: 'app', name: 'exports' };

describe('a needed grant whose loss cannot be proved', async () => {
  const dependent = dependentCloud();
  const role = 'roles/compute.networkUser';
  findProject(dependent, 'host').policy.bindings.push({ role, members: ['group:network@example.com'] });
  const reviewer = await reviewerOfCloud(dependent);
  const member = 'serviceAccount:420000000002@cloudservices.gserviceaccount.com';
  const lost = destroy('google_project_iam_member.m', { project: 'host', role, member });

  it('blocks once, as a harm', async () => {
    expect((await reviewer(planOf(lost))).blockers).toMatchObject([
      {
        checks: ['plan.breaks-dependency'],
        title: expect.stringMatching(/takes away the roles\/compute.networkUser.*cluster pay/),
      },
    ]);
  });

  it('passes where the plan makes it on the subnet, whose policy is not read', async () => {
    const given = create('google_compute_subnetwork_iam_member.m', {
      project: 'host',
      region,
      subnetwork: 'main',
      role,
      member,
    });
    expect(titlesOf(await reviewer(planOf(lost, given)))).toEqual([]);
  });
});

it.each(['service-account-id', 'p1-2'])("does not take the account %s for one of Google's", async (name) => {
  const named = plannedCloud();
  findProject(named, 'app').instances[0].serviceAccounts = [{ email: `${name}@app.iam.gserviceaccount.com` }];
  const reviewer = await reviewerOfCloud(named);
  const plan = planOf(destroy('google_service_account.a', account(name)));
  expect(titlesOf(await reviewer(plan))).toEqual([expect.stringContaining('VM web runs as it')]);
});

it('says which dependents an import lacks, and passes', async () => {
  const reviewer = await reviewerOfCloud(smallCloud().cloud);
  expect(await reviewer(planOf(destroy('google_service_account.a', account('old'))))).toMatchObject({
    verdict: 'pass',
    notReviewed: [{ reason: expect.stringMatching(/imported files lack .*clusters of projects\/app/) }],
  });
});

it('blocks a second cluster on a subnet that its agents already cannot use', async () => {
  const lacking = dependentCloud();
  const { policy } = findProject(lacking, 'host');
  policy.bindings = policy.bindings.filter(({ role }) => role !== 'roles/compute.networkUser');
  findProject(lacking, 'host').iamPolicies = {
    [`regions/${region}/subnetworks/main`]: {
      bindings: [{ role: 'roles/browser', members: ['user:ana@example.com'] }],
    },
  };
  const second = create('google_container_cluster.c', {
    ...{ project: 'app', name: 'second', location: region, enable_autopilot: true },
    ...vm('any').network_interface[0],
  });
  expect((await (await reviewerOfCloud(lacking))(planOf(second))).blockers).toMatchObject([
    {
      checks: ['iam.agent-missing-role'],
      title: expect.stringContaining('the plan adds the cluster second'),
    },
  ]);
});

describe('a plan that takes something away', () => {
  it.each([
    [
      'a folder that holds a project',
      [destroy('google_folder.f', { name: 'folders/3', display_name: 'dev' })],
      /projects\/sandbox is in it/,
    ],
    [
      "a project's billing link",
      [destroy('google_billing_project_info.b', { project: 'app', billing_account: '0A' })],
      /unlinks the billing account of app/,
    ],
    [
      'a schedule that a VM is on',
      [
        destroy('google_compute_resource_policy.s', {
          project: 'app',
          region,
          name: 'nights',
          instance_schedule_policy: [{}],
        }),
      ],
      /VM nightly needs it/,
    ],
    [
      'an account that a VM runs as',
      [destroy('google_service_account.a', account('runner'))],
      /VM web runs as it/,
    ],
    [
      'an account with a grant elsewhere',
      [destroy('google_service_account.a', account('lister'))],
      /folders\/2 grants it roles\/browser/,
    ],
    [
      'a subnet in use',
      [replace('google_compute_subnetwork.s', subnet, { ip_cidr_range: '10.10.0.0/22' })],
      /replaces subnet main, but .*pay of app runs on it/,
    ],
    [
      'a Shared VPC link in use',
      [destroy('google_compute_shared_vpc_service_project.l', link)],
      /detaches app/,
    ],
    [
      "a sink's topic",
      [destroy('google_pubsub_topic.t', topic)],
      /log sink siem of folders\/3 sends logs to it/,
    ],
    [
      'an API under a cluster',
      [
        destroy('google_project_service.s', {
          project: 'app',
          service: 'container.googleapis.com',
          disable_on_destroy: true,
        }),
      ],
      /pay needs it/,
    ],
    [
      'the last administrator',
      [destroy('google_organization_iam_member.a', admin)],
      /the last who can administer/,
    ],
    [
      'a full bucket',
      [destroy('google_storage_bucket.b', { ...bucket, force_destroy: true })],
      /destroys bucket exports/,
    ],
    [
      'a key',
      [
        destroy('google_kms_crypto_key.k', {
          id: 'projects/app/locations/global/keyRings/r/cryptoKeys/k',
          name: 'k',
        }),
      ],
      /destroys key k/,
    ],
    [
      'a database, by a replacement',
      [
        replace(
          'google_sql_database_instance.d',
          { project: 'app', name: 'ledger' },
          { region: 'us-east1' },
          { replace_paths: [['region']] },
        ),
      ],
      /An edit of region replaces Cloud SQL instance ledger/,
    ],
    [
      'a project',
      [destroy('google_project.p', { project_id: 'app', folder_id: '2' })],
      /destroys project app, and so destroys .*pay/,
    ],
  ])('is blocked for %s', async (_, changes, title) => {
    expect(titlesOf(await review(...changes))[0]).toMatch(title);
  });

  it.each([
    ['an unused account', [destroy('google_service_account.a', account('old'))]],
    [
      'an account together with its grant',
      [destroy('google_service_account.a', account('lister')), destroy('google_folder_iam_member.m', lister)],
    ],
    [
      'an account whose VM moves to another',
      [
        destroy('google_service_account.a', account('runner')),
        update('google_compute_instance.web', vm('web', { service_account: [{ email }] }), {
          service_account: [{ email: `next-${email}` }],
        }),
      ],
    ],
    ['an unused subnet', [destroy('google_compute_subnetwork.s', { ...subnet, name: 'spare' })]],
    [
      'an abandoned link',
      [destroy('google_compute_shared_vpc_service_project.l', { ...link, deletion_policy: 'ABANDON' })],
    ],
    ['a topic that is made again', [replace('google_pubsub_topic.t', topic, {})]],
    [
      'an administrator with a successor',
      [
        destroy('google_organization_iam_member.a', admin),
        create('google_organization_iam_member.b', { ...admin, member: 'group:platform@example.com' }),
      ],
    ],
    ['a bucket that must be empty', [destroy('google_storage_bucket.b', bucket)]],
    [
      'a read replica',
      [
        destroy('google_sql_database_instance.d', {
          project: 'app',
          name: 'copy',
          master_instance_name: 'ledger',
        }),
      ],
    ],
  ])('breaks and destroys nothing with %s', async (_, changes) => {
    const { opens, undecided } = await review(...changes);
    expect([opens.filter(({ check }) => check.startsWith('plan.')), undecided]).toEqual([[], []]);
  });
});
