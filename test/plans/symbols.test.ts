import { describe, expect, it } from 'vitest';
import { excerptOf, excerptOfFiles } from '@/lib/plans/excerpt/excerpt';
import { planAsMarkdown } from '@/lib/plans/text/markdown';
import { findProject } from '@/lib/simulator/model/cloud';
import { firewall, region, tcp } from '@/lib/simulator/model/resources';
import { reviewerOfCloud } from '@/test/support/memory-live';
import { plannedCloud, rule, vm } from '@/test/support/planned-cloud';
import { create, planOf, refer, titlesOf, unknown, update, withExpressions } from '@/test/support/plans';

const review = await reviewerOfCloud(plannedCloud());
const summaries = ({ changes }) => changes.map(({ summary }) => summary);
const ssh = rule('ssh', { source_ranges: ['0.0.0.0/0'], allow: [{ protocol: 'tcp', ports: ['22'] }] });
const newProject = (address, name, more = {}) =>
  create(address, { name, folder_id: '2', ...more }, unknown('project_id', 'number'));
const publicVm = (fields) => {
  const [nic] = vm('edge').network_interface;
  return vm('edge', { network_interface: [{ ...nic, access_config: [{}] }], ...fields });
};

describe('a value that is unknown until apply', () => {
  it('is the same as another only where both come from one resource', async () => {
    const grant = (name) =>
      create(
        `google_project_iam_member.${name}`,
        { project: 'app', role: 'roles/browser' },
        unknown('member'),
      );
    const account = (name) =>
      create(`google_service_account.${name}`, { project: 'app' }, unknown('account_id', 'email'));
    const from = (name) => ({ member: refer(`google_service_account.${name}.email`) });
    const plan = withExpressions(planOf(account('a'), account('b'), grant('x'), grant('y'), grant('z')), {
      'google_project_iam_member.x': from('a'),
      'google_project_iam_member.y': from('a'),
      'google_project_iam_member.z': from('b'),
    });
    const [granted] = summaries(await review(plan));
    expect(granted.match(/\(google_service_account\.\w\)/g).sort()).toEqual([
      '(google_service_account.a)',
      '(google_service_account.b)',
    ]);
  });

  it('is found behind a local by the keys of its resource, and otherwise judged in each candidate', async () => {
    const planFor = (key) =>
      withExpressions(
        planOf(
          newProject('google_project.p["claims"]', 'claims-prod'),
          newProject('google_project.p["quotes"]', 'quotes-dev', { folder_id: '3' }),
          create(
            `google_project_service.s["${key}"]`,
            { service: 'pubsub.googleapis.com' },
            unknown('project'),
          ),
        ),
        { 'google_project_service.s': { project: refer('local.projects') } },
      );
    expect(await review(planFor('claims/pubsub'))).toMatchObject({ verdict: 'pass', warnings: [] });
    expect(await review(planFor('pubsub'))).toMatchObject({
      blockers: [{ checks: expect.arrayContaining(['audit.missing-logs']), project: '(quotes-dev)' }],
      warnings: [{ code: 'one-of-several' }],
    });
  });

  describe('in a link that a module builds from a new project and known names', () => {
    const fromProject = { project: refer('google_project.p.project_id') };
    const subnet = (name, ip_cidr_range, secondary_ip_range) =>
      create(
        `google_compute_subnetwork.s["${name}"]`,
        { name, region, network: 'main', ip_cidr_range, secondary_ip_range },
        unknown('project', 'self_link'),
      );
    const planWith = (networkName, podRange = 'pods') =>
      withExpressions(
        planOf(
          newProject('google_project.p', 'claims', { auto_create_network: false }),
          ...['main', 'spare'].map((name) =>
            create(`google_compute_network.${name}`, { name }, unknown('project')),
          ),
          subnet('data', '10.20.16.0/20', []),
          subnet('nodes', '10.20.0.0/20', [{ range_name: 'pods', ip_cidr_range: '10.96.0.0/17' }]),
          create(
            'google_compute_firewall.f',
            {
              name: 'no-telnet',
              network: 'main',
              priority: 2000,
              source_ranges: ['0.0.0.0/0'],
              deny: [{ protocol: 'tcp', ports: ['23'] }],
            },
            unknown('project'),
          ),
          create(
            'google_container_cluster.c',
            {
              name: 'apps',
              location: region,
              enable_autopilot: true,
              ip_allocation_policy: [{ cluster_secondary_range_name: podRange }],
            },
            unknown('project', 'network', 'subnetwork'),
          ),
        ),
        {
          'google_compute_network.main': fromProject,
          'google_compute_network.spare': fromProject,
          'google_compute_subnetwork.s': fromProject,
          'google_compute_firewall.f': fromProject,
          'google_container_cluster.c': {
            ...fromProject,
            network: refer('google_project.p.project_id', networkName),
            subnetwork: refer('google_compute_subnetwork.s'),
          },
        },
      );
    const reasons = async (plan) => (await review(plan)).undecided.map(({ reason }) => reason);

    it('is the network whose name it uses, and the subnet that has its range of pods', async () => {
      expect(await review(planWith('google_compute_network.main.name'))).toMatchObject({
        verdict: 'pass',
        undecided: [],
      });
    });

    it('stays unknown where nothing tells which', async () => {
      expect(await reasons(planWith('var.network'))).toEqual(['network is unknown until apply']);
      expect(await reasons(planWith('google_compute_network.main.name', 'other'))).toEqual([
        expect.stringContaining('a rule may deny'),
      ]);
    });
  });

  it('puts a VM on the network that all its possible subnets share', async () => {
    const subnet = (name, network) =>
      create(
        `google_compute_subnetwork.s["${name}"]`,
        { project: 'host', region, name, network },
        unknown('self_link'),
      );
    const planWith = (network) =>
      withExpressions(
        planOf(
          ...[subnet('a', 'fresh'), subnet('b', network)],
          create('google_compute_firewall.f', { ...ssh, network: 'fresh' }),
          create('google_compute_instance.i', vm('edge', { network_interface: [{ access_config: [{}] }] }), {
            after_unknown: { network_interface: [{ subnetwork: true }] },
          }),
        ),
        {
          'google_compute_instance.i': {
            network_interface: [{ subnetwork: refer('google_compute_subnetwork.s') }],
          },
        },
      );
    expect(titlesOf(await review(planWith('fresh')))).toEqual([
      expect.stringContaining('ssh opens SSH on edge'),
    ]);
    expect((await review(planWith('other'))).undecided).toMatchObject([
      { address: 'google_compute_instance.i' },
    ]);
  });

  it('names a key that is unknown by its resource', async () => {
    const grant = { role: 'roles/cloudkms.cryptoKeyDecrypter', member: 'group:team@example.com' };
    const plan = planOf(create('google_kms_crypto_key_iam_member.m', grant, unknown('crypto_key_id')));
    expect(summaries(await review(plan))).toEqual([
      expect.stringMatching(/^IAM policy of \(crypto_key_id of google_kms_crypto_key_iam_member.m\): /),
    ]);
  });

  it('is not taken for the default account when it comes through a local or a dynamic block', async () => {
    const cloud = plannedCloud();
    const targetServiceAccounts = ['420000000002-compute@developer.gserviceaccount.com'];
    findProject(cloud, 'host').firewalls.push(
      firewall('host', 'ssh', { sourceRanges: ['0.0.0.0/0'], allowed: tcp(22), targetServiceAccounts }),
    );
    const exposed = await reviewerOfCloud(cloud);
    const planWith = (expressions) =>
      withExpressions(
        planOf(
          create('google_compute_instance.i', publicVm({ service_account: [{}] }), {
            after_unknown: { service_account: [{ email: true }] },
          }),
        ),
        { 'google_compute_instance.i': expressions },
      );
    expect((await exposed(planWith({ service_account: [{}] }))).blockers).toMatchObject([
      { type: 'finding', severity: 'critical' },
    ]);
    for (const lost of [{ service_account: [{ email: refer('local.email') }] }, {}]) {
      expect((await exposed(planWith(lost))).blockers).toMatchObject([
        {
          type: 'undecided',
          title: expect.stringContaining('its service account is unknown'),
          fix: { summary: expect.stringContaining('-target') },
        },
      ]);
      expect((await review(planWith(lost))).verdict).toBe('pass');
    }
  });

  it('leaves a rule undecided only where it could expose a port', async () => {
    const allowing = (port, source) =>
      withExpressions(
        planOf(
          create(
            'google_compute_firewall.f',
            rule('f', { allow: [{ protocol: 'tcp', ports: [port] }] }),
            unknown('source_ranges'),
          ),
          create('google_compute_address.nat', {}, unknown('address')),
          create('vault_secret.office', {}, unknown('range')),
        ),
        { 'google_compute_firewall.f': { source_ranges: refer(source) } },
      );
    expect((await review(allowing('22', 'vault_secret.office.range'))).undecided).toMatchObject([
      { code: 'unknown-value' },
    ]);
    expect(titlesOf(await review(allowing('443', 'vault_secret.office.range')))).toEqual([]);
    expect(titlesOf(await review(allowing('22', 'google_compute_address.nat.address')))).toEqual([]);
  });

  it("leaves a sink's filter undecided only where the sink could take logs from another", async () => {
    const destination = 'logging.googleapis.com/projects/logs/locations/global/buckets/archive';
    async function blockersOf(change, type, values) {
      const address = `google_logging_${type}_sink.s`;
      const sink = { name: 'more', destination, ...values };
      const planned = change(address, sink, ...(change === update ? [{}] : []), unknown('filter'));
      const plan = withExpressions(planOf(planned, create('random_id.x', {}, unknown('hex'))), {
        [address]: { filter: refer('random_id.x.hex') },
      });
      return titlesOf(await review(plan));
    }
    const undecided = [expect.stringContaining('filter is unknown until apply')];
    const intercepting = { folder: '2', include_children: true, intercept_children: true };
    expect(await blockersOf(create, 'project', { project: 'logs' })).toEqual([]);
    expect(await blockersOf(create, 'project', { project: 'logs', name: '_Default' })).toEqual(undecided);
    expect(await blockersOf(create, 'folder', intercepting)).toEqual(undecided);
    expect(await blockersOf(update, 'organization', { org_id: '1', name: 'archive' })).toEqual(undecided);
  });

  it('makes one blocker of a cause and the resources that wait on it', async () => {
    const plan = withExpressions(
      planOf(
        newProject('google_project.p', 'fresh', { folder_id: '999' }),
        create('google_project_service.s', { service: 'run.googleapis.com' }, unknown('project')),
      ),
      { 'google_project_service.s': { project: refer('google_project.p.project_id') } },
    );
    expect((await review(plan)).blockers).toMatchObject([
      {
        title: 'google_project.p cannot be judged: folders/999 is not watched',
        addresses: ['google_project.p', 'google_project_service.s'],
      },
    ]);
  });
});

describe("the provider's project", () => {
  const pool = planOf(
    create('google_container_node_pool.p', { cluster: 'pay', name: 'p' }, unknown('project', 'location')),
  );
  const provided = (project, more) =>
    withExpressions(
      { ...pool, ...more },
      { 'google_container_node_pool.p': {} },
      { provider_config: { google: { expressions: { project } } } },
    );

  it('comes from its block, a variable or the command', async () => {
    expect((await review(provided({ constant_value: 'app' }))).undecided).toEqual([]);
    expect(
      (await review(provided(refer('var.p'), { variables: { p: { value: 'app' } } }))).undecided,
    ).toEqual([]);
    expect((await review(provided(undefined), { project: 'app' })).undecided).toEqual([]);
  });

  it('comes from the command where a variable may be only a part of it', async () => {
    const from = (name, value) => provided(refer(`var.${name}`), { variables: { [name]: { value } } });
    expect((await review(from('env', 'prod'), { project: 'app' })).undecided).toEqual([]);
    expect((await review(from('project_id', 'app'), { project: 'other' })).undecided).toEqual([]);
  });

  it('comes first from a new resource into which the provider wrote it', () => {
    const projectBeside = (changes, expressions = { name: { constant_value: 'n' } }) =>
      excerptOf(
        withExpressions(
          { ...planOf(...pool.resource_changes, ...changes), variables: { project: { value: 'acme' } } },
          Object.fromEntries([
            ['google_container_node_pool.p', {}],
            ...changes.map(({ address }) => [address, expressions]),
          ]),
          { provider_config: { google: { expressions: { project: refer('var.project') } } } },
        ),
      ).resources[0].provider.project;
    const topic = (name, project) => create(`google_pubsub_topic.${name}`, { project });
    expect(projectBeside([topic('a', 'acme-prod')])).toBe('acme-prod');
    expect(projectBeside([topic('a', 'named')], { project: { constant_value: 'named' } })).toBe('acme');
    expect(projectBeside([update('google_pubsub_topic.a', { project: 'former' }, {})])).toBe('acme');
    expect(projectBeside([topic('a', 'one'), topic('b', 'other')])).toBe('acme');
  });

  it('comes with no zone or region that is only a part of one', () => {
    const settingsOf = (value) =>
      excerptOf(
        withExpressions(
          { ...pool, variables: { place: { value } } },
          {},
          {
            provider_config: {
              google: { expressions: { zone: refer('var.place'), region: refer('var.place') } },
            },
          },
        ),
      ).resources[0].provider;
    expect(['europe-west1', 'europe-west1-b', 'west1'].map(settingsOf)).toEqual([
      { region: 'europe-west1' },
      { region: 'europe-west1', zone: 'europe-west1-b' },
      {},
    ]);
  });

  it('is otherwise asked for', async () => {
    expect((await review(provided(undefined))).blockers).toMatchObject([
      {
        title: expect.stringContaining('its project is unknown'),
        fix: { summary: expect.stringContaining('--project') },
      },
    ]);
  });
});

describe('a new project', () => {
  const withPublicVm = (fields) =>
    planOf(
      create('google_project.p', { project_id: 'fresh', name: 'fresh', folder_id: '2', ...fields }),
      create('google_compute_instance.i', {
        ...{ project: 'fresh', name: 'edge', zone: `${region}-b` },
        network_interface: [{ network: 'default', access_config: [{}] }],
      }),
    );

  it("has Google's default rules, unless it skips that network", async () => {
    expect(titlesOf(await review(withPublicVm({ auto_create_network: true }))).join()).toMatch(
      /default-allow-ssh opens SSH on edge/,
    );
    expect((await review(withPublicVm({ auto_create_network: false }))).opens).toEqual([]);
  });

  it.each([{ project_id: 'fresh' }, {}])("may give its Compute agent a schedule's role: %j", async (id) => {
    const inProject = (address, values, ...more) =>
      create(
        address,
        { ...values, project: id.project_id },
        unknown(...(id.project_id ? [] : ['project']), ...more),
      );
    const granting = (role) =>
      withExpressions(
        planOf(
          create(
            'google_project.p',
            { name: 'fresh', folder_id: '2', auto_create_network: false, ...id },
            id.project_id ? unknown('number') : unknown('project_id', 'number'),
          ),
          inProject('google_compute_resource_policy.s', {
            region,
            name: 'nights',
            instance_schedule_policy: [{ vm_stop_schedule: [{ schedule: '0 1 * * *' }], time_zone: 'UTC' }],
          }),
          inProject('google_compute_instance.i', vm('batch', { resource_policies: ['nights'] })),
          inProject('google_project_iam_member.m', { role }, 'member'),
        ),
        {
          'google_compute_resource_policy.s': { project: refer('google_project.p.project_id') },
          'google_compute_instance.i': { project: refer('google_project.p.project_id') },
          'google_project_iam_member.m': {
            project: refer('google_project.p.project_id'),
            member: refer('google_project.p.number'),
          },
        },
      );
    expect(titlesOf(await review(granting('organizations/1/roles/startStop')))).toEqual([]);
    expect(titlesOf(await review(granting('roles/compute.serviceAgent')))).toEqual([
      expect.stringContaining('cannot stop batch'),
    ]);
  });

  describe('with a label that is unknown until apply', () => {
    const audit = (selector) => ({ audit: [{ ...selector, logTypes: ['DATA_READ'] }] });
    const own = (more) => ({
      checks: [{ id: 'own.a', kind: 'project', when: 'false', severity: 'high', title: 'A', ...more }],
    });
    const override = (severity) => ({
      overrides: [{ check: 'firewall.unused', label: 'suffix=a', severity, reason: 'Ours' }],
    });
    async function codesOf(config, labels, pending) {
      const project = create(
        'google_project.p',
        { project_id: 'fresh', name: 'fresh', folder_id: '2', labels },
        { after_unknown: { labels: pending, effective_labels: true } },
      );
      const plan = withExpressions(planOf(project, create('random_id.x', {}, unknown('hex'))), {
        'google_project.p': { labels: refer('random_id.x.hex') },
      });
      const { undecided } = await (await reviewerOfCloud(plannedCloud(), { config }))(plan);
      return undecided.map(({ code }) => code);
    }

    it.each([
      [{}, []],
      [audit({ label: 'env=prod' }), []],
      [audit({ label: 'suffix' }), []],
      [audit({ label: 'suffix=a', folder: 'folders/3' }), []],
      [override('off'), []],
      [own({ when: "project.labels.env == 'dev'" }), []],
      [audit({ label: 'suffix=a' }), ['unknown-value']],
      [{ retention: [{ label: 'suffix=a', days: 999 }] }, ['unknown-value']],
      [override('high'), ['unknown-value']],
      [own({ label: 'suffix=a' }), ['unknown-value']],
      [own({ when: "project.labels.suffix == 'a'" }), ['not-judged']],
    ])('is undecided only if a rule turns on it: %j', async (config, codes) => {
      expect(await codesOf(config, { env: 'prod' }, { suffix: true })).toEqual(codes);
    });

    it('may have any label, if all are unknown', async () => {
      expect(await codesOf({}, undefined, true)).toEqual([]);
      expect(await codesOf(audit({ label: 'env' }), undefined, true)).toEqual(['unknown-value']);
    });
  });

  it('shows its sensitive id in no spelling', async () => {
    const secret = (field) => ({ after_sensitive: { [field]: true } });
    const result = await review(
      planOf(
        create('google_project.p', { project_id: 'take-over-7', folder_id: '3' }, secret('project_id')),
        create(
          'google_project_service.s',
          { project: 'take-over-7', service: 'run.googleapis.com' },
          secret('project'),
        ),
      ),
    );
    expect(result.blockers[0].fix.steps).not.toEqual([]);
    expect(JSON.stringify(result) + planAsMarkdown(result)).not.toMatch(/take.over/i);
  });
});

describe('an excerpt', () => {
  it('names the edited arguments that it leaves at home', async () => {
    const plan = planOf(
      update('google_compute_instance.web', vm('web'), { metadata_startup_script: 'hunter2' }),
    );
    expect(JSON.stringify(excerptOf(plan))).not.toContain('hunter2');
    expect(await review(plan)).toMatchObject({
      reviewed: [],
      notReviewed: [{ code: 'other-arguments', reason: 'its edit of metadata_startup_script' }],
    });
  });

  it('holds the deferred changes, which are judged', async () => {
    const deferred_changes = [
      { reason: 'provider_config_unknown', resource_change: create('google_compute_firewall.ssh', ssh) },
    ];
    expect((await review({ ...planOf(), deferred_changes })).blockers).toMatchObject([
      { checks: ['firewall.open-to-internet'] },
    ]);
  });

  it.each([
    { plumblinePlan: 1, changes: [], notReviewed: [] },
    { ...excerptOf(planOf()), arguments: 'other' },
  ])('from a command that reads other arguments is refused', (excerpt) => {
    const files = [{ name: 'body', read: () => excerpt }];
    expect(() => excerptOfFiles(files)).toThrow(/Upgrade the command/);
  });
});
