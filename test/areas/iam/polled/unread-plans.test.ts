import { describe, expect, it } from 'vitest';
import { projectArea } from '@/lib/areas/project';
import { grantClusterAgents, sinkWriter } from '@/lib/simulator/model/agents';
import { apis } from '@/lib/simulator/model/cloud';
import { errors } from '@/lib/simulator/model/errors';
import { autopilotCluster, region } from '@/lib/simulator/model/resources';
import { smallCloud } from '@/test/support/cloud';
import { create, destroy, planOf, reviewOf, titlesOf } from '@/test/support/plans';
import { polled } from '@/test/support/plumbline';

function withoutInventory() {
  const world = smallCloud();
  world.organization.displayName = 'example.com';
  world.cloud.faults = [{ match: /\/assets\?/, outcome: errors.denied() }];
  return world;
}

describe('without Asset Inventory', () => {
  it.each([
    [
      'storage_bucket',
      { bucket: 'files' },
      'buckets/files',
      'storage.objectCreator',
      'storage.googleapis.com/files',
    ],
    [
      'pubsub_topic',
      { project: 'app', topic: 't' },
      'topics/t',
      'pubsub.publisher',
      'pubsub.googleapis.com/projects/app/topics/t',
    ],
    [
      'bigquery_dataset',
      { project: 'app', dataset_id: 'd' },
      'datasets/d',
      'bigquery.dataEditor',
      'bigquery.googleapis.com/projects/app/datasets/d',
    ],
  ])("a sink's writer keeps its grant: %s", async (family, target, path, name, destination) => {
    const { cloud, organization, folder, app } = withoutInventory();
    const [role, member, ops] = [`roles/${name}`, sinkWriter(organization), 'group:ops@example.com'];
    organization.sinks = [{ name: 'out', destination, writerIdentity: member }];
    app.iamPolicies = { [path]: { bindings: [{ role, members: [member, 'user:sam@example.com'] }] } };
    const plumbline = await polled(cloud);
    const titles = async (...changes) => titlesOf(await reviewOf(plumbline, planOf(...changes)));
    const grant = (change, who) => change(`google_${family}_iam_member.a`, { ...target, role, member: who });

    expect(await titles(grant(destroy, member))).toEqual([expect.stringMatching(/sink out/)]);
    expect(await titles(grant(destroy, 'user:sam@example.com'))).toEqual([]);
    expect(await titles(grant(create, ops))).toEqual([]);
    expect(await titles(grant(create, 'user:lee@partner.example'))).toHaveLength(1);
    const inherited = create('google_project_iam_member.a', { project: 'app', role, member });
    expect(await titles(grant(destroy, member), inherited)).toEqual([]);
    const second = create('google_logging_folder_sink.s', { folder: folder.name, name: 'too', destination });
    expect(await titles(second, grant(create, sinkWriter(folder)))).toEqual([]);

    cloud.faults.push({ match: /\/b\/files|topics\/t|datasets\/d/, outcome: errors.denied() });
    const blind = await polled(cloud);
    const undecided = async (who) => (await reviewOf(blind, planOf(grant(destroy, who)))).undecided;
    expect(await undecided(member)).toMatchObject([
      { code: 'not-read', reason: expect.stringMatching(/out may need/) },
    ]);
    expect(await undecided('user:sam@example.com')).toEqual([]);
  });

  it("a team may edit its topic's policy, but not take a grant that another's sink may use", async () => {
    const { cloud, organization, app } = withoutInventory();
    const [role, member] = ['roles/pubsub.publisher', sinkWriter(organization)];
    const destination = 'pubsub.googleapis.com/projects/app/topics/t';
    organization.sinks = [{ name: 'out', destination, writerIdentity: member }];
    app.iamPolicies = { 'topics/t': { bindings: [{ role, members: [member] }] } };
    const { context } = await polled(cloud);
    const sight = {
      whole: context.db,
      own: [`projects/${app.number}`],
      above: ['folders/2', organization.name],
      hosts: [],
      selectors: [],
    };
    const review = (change, who) =>
      reviewOf(
        { context: { ...context, sight } },
        planOf(change('google_pubsub_topic_iam_member.a', { project: 'app', topic: 't', role, member: who })),
      );
    expect((await review(create, 'group:ops@example.com')).verdict).toBe('pass');
    expect((await review(destroy, member)).undecided).toMatchObject([{ code: 'outside-remit' }]);
  });

  it('an agent keeps its grant on a shared subnet', async () => {
    const { cloud, app: host, other } = withoutInventory();
    const role = 'roles/compute.networkUser';
    other.apis.push(...apis('compute', 'container'));
    other.clusters = [autopilotCluster('app', 'pay')];
    grantClusterAgents(cloud);
    const bindings = host.policy.bindings.filter((binding) => binding.role === role);
    host.policy.bindings = host.policy.bindings.filter((binding) => binding.role !== role);
    host.iamPolicies = { [`regions/${region}/subnetworks/main`]: { bindings } };
    const grant = { project: 'app', region, subnetwork: 'main', role, member: bindings[0].members[0] };
    const plan = planOf(destroy('google_compute_subnetwork_iam_member.a', grant));
    expect(titlesOf(await reviewOf(await polled(cloud), plan))).toEqual([
      expect.stringMatching(/networkUser.*cluster pay/),
    ]);
  });
});

it('is undecided about destroying an account, while the VMs of its project cannot be read', async () => {
  const { cloud } = withoutInventory();
  cloud.faults.push({ match: /projects\/app\/aggregated\/instances/, outcome: errors.denied() });
  const plumbline = await polled(cloud);
  const review = (change) => reviewOf(plumbline, planOf(change));
  const account = (project) => destroy('google_service_account.a', { project, account_id: 'runner' });
  expect((await review(account('app'))).undecided).toMatchObject([
    { code: 'not-read', reason: expect.stringContaining('of projects/app') },
  ]);
  expect((await review(account('other'))).verdict).toBe('pass');
  expect((await review(destroy('google_pubsub_topic.t', { project: 'app', name: 't' }))).verdict).toBe(
    'pass',
  );
});

it("files stored grants again, under an account that is named like Google's agents", async () => {
  const { cloud, folder } = smallCloud();
  folder.policy.bindings = [
    { role: 'roles/browser', members: ['serviceAccount:service-a@app.iam.gserviceaccount.com'] },
  ];
  const plumbline = await polled(cloud);
  const { db } = plumbline;
  await db.version.updateMany({ where: { kind: 'iam-policy' }, data: { refs: [] } });
  await projectArea.migrations.account_needs((text, values) =>
    db.$queryRawUnsafe(text.replace(/recordset\((\$\d)\)/, 'recordset($1::jsonb)'), ...values),
  );
  const plan = planOf(destroy('google_service_account.a', { project: 'app', account_id: 'service-a' }));
  expect(titlesOf(await reviewOf(plumbline, plan))).toEqual([expect.stringContaining('folders/2 grants it')]);
});
