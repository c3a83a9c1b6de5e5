import { describe, expect, it } from 'vitest';
import { serveFrom } from '@/lib/simulator/model/balancers';
import { addContainer, addProject, apis, createCloud, findProject } from '@/lib/simulator/model/cloud';
import {
  autopilotCluster,
  backendService,
  firewall,
  gkeRules,
  instance,
  instanceSchedule,
  link,
  securityPolicy,
  tcp,
} from '@/lib/simulator/model/resources';
import { assetsOf } from '@/lib/simulator/routes/assets';
import { reviewerOf, reviewerOfCloud } from '@/test/support/memory-live';
import { plannedCloud } from '@/test/support/planned-cloud';
import {
  create,
  destroy,
  planOf,
  refer,
  replace,
  titlesOf,
  unknown,
  update,
  withExpressions,
} from '@/test/support/plans';

const zone = 'europe-west1-b';
const googleRanges = ['35.191.0.0/16', '130.211.0.0/22'];
const everything = [{ IPProtocol: 'all' }];

/** An export in which the backend service web serves from web-1. */
function exportWith(edit = () => {}) {
  const cloud = createCloud();
  const { name: parent } = addContainer(cloud, 'organizations/1');
  const app = addProject(cloud, 'app', {
    parent,
    apis: apis('compute', 'container'),
    instances: [instance('app', 'web-1', { ip: '10.0.0.3', tags: ['web'] })],
    backendServices: [backendService('app', 'web')],
    firewalls: [
      firewall('app', 'probes', { sourceRanges: googleRanges, allowed: tcp(8080), targetTags: ['web'] }),
    ],
    subnetworks: [{ name: 'main', ipCidrRange: '10.10.0.0/20' }],
  });
  // An export tells of having none only for the types that it holds.
  addProject(cloud, 'other', {
    parent,
    apis: apis('compute', 'container'),
    clusters: [autopilotCluster('other', 'idle')],
    securityPolicies: [securityPolicy('spare', [])],
    resourcePolicies: [instanceSchedule('other', 'spare', '0 8 * * *', '0 18 * * *')],
  });
  serveFrom(app, app.backendServices[0], { vms: ['web-1'], port: 8080 });
  edit(app);
  const assets = ['RESOURCE', 'IAM_POLICY'].flatMap((content) => assetsOf(cloud, parent, content));
  return assets.map((asset) => JSON.stringify(asset)).join('\n');
}

/** Gives the titles of a plan's blockers against it. */
async function reviewer(edit) {
  const review = await reviewerOf([exportWith(edit)]);
  return async (...changes) => titlesOf(await review(planOf(...changes)));
}

const telling = (text) => [expect.stringContaining(text)];
const rule = (name, fields) => ({ project: 'app', name, network: 'main', priority: 1000, ...fields });
const allow = (port) => [{ protocol: 'tcp', ports: [String(port)] }];
const probes = rule('probes', { source_ranges: googleRanges, target_tags: ['web'], allow: allow(8080) });
const editProbes = (edits) => update('google_compute_firewall.probes', probes, edits);
const dropProbes = destroy('google_compute_firewall.probes', probes);
const group = { project: 'app', zone, name: 'web', named_port: [{ name: 'http', port: 8080 }] };
const movePort = update('google_compute_instance_group.web', group, {
  named_port: [{ name: 'http', port: 9090 }],
});
const vm = (name) => ({
  project: 'app',
  zone,
  name,
  tags: ['web'],
  network_interface: [{ network: 'main' }],
});
const backend = {
  ...{ project: 'app', name: 'web', protocol: 'HTTPS', load_balancing_scheme: 'EXTERNAL_MANAGED' },
  backend: [{ group: link('app', `zones/${zone}/instanceGroups/web`) }],
  health_checks: [link('app', 'global/healthChecks/web')],
};

describe('health checks in a plan', () => {
  it('follows ports through groups and health checks', async () => {
    const titles = await reviewer();
    const check = {
      project: 'app',
      name: 'web',
      http_health_check: [{ port_specification: 'USE_SERVING_PORT' }],
    };
    const fixed = (port) =>
      update('google_compute_health_check.web', check, { http_health_check: [{ port }] });
    expect(await titles(dropProbes)).toEqual(
      telling('health checks of backend service web cannot reach web-1'),
    );
    expect(await titles(movePort)).toEqual(telling('on tcp/9090'));
    expect(await titles(fixed(81))).toEqual(telling('on tcp/81'));
    expect(await titles(editProbes({ source_ranges: ['35.191.0.0/16'] }))).toEqual(telling('The proxies of'));
    expect(await titles(fixed(8080))).toEqual([]);
    expect(await titles(movePort, editProbes({ allow: allow(9090) }))).toEqual([]);
    expect(
      await titles(dropProbes, create('google_compute_firewall.new', { ...probes, name: 'new' })),
    ).toEqual([]);
    expect(await titles(dropProbes, destroy('google_compute_backend_service.web', backend))).toEqual([]);
  });

  it('blocks their loss though the backend is given a policy that refuses nothing', async () => {
    const titles = await reviewer((app) => (app.securityPolicies = [securityPolicy('idle', [])]));
    const attach = update('google_compute_backend_service.web', backend, { security_policy: 'idle' });
    expect(await titles(attach)).toEqual([]);
    expect(await titles(attach, dropProbes)).toEqual(telling('health checks of backend service web'));
  });

  it('asks of a passthrough load balancer only its own probes', async () => {
    const titles = await reviewer((app) => {
      Object.assign(app.backendServices[0], { loadBalancingScheme: 'INTERNAL', region: 'europe-west1' });
      app.healthChecks[0].httpHealthCheck = { port: 8080 };
    });
    expect(await titles(editProbes({ source_ranges: ['35.191.0.0/16'] }))).toEqual([]);
    expect(await titles(editProbes({ source_ranges: ['130.211.0.0/22'] }))).toEqual(telling('health checks'));
  });

  it.each([
    ['the health check', (app) => Object.assign(app, { healthChecks: [], instanceGroups: [] })],
    ['an empty group', (app) => (app.instanceGroups[0].size = 0)],
    [
      'another VM that may be the member',
      (app) => {
        app.instances.push(instance('app', 'api-1', { ip: '10.0.0.4', tags: ['api'] }));
        app.firewalls.push({ ...app.firewalls[0], name: 'api', targetTags: ['api'] });
      },
    ],
  ])('blocks nothing without proof: %s', async (_, edit) => {
    expect(await (await reviewer(edit))(dropProbes)).toEqual([]);
  });

  it("knows a managed group's VMs by their names", async () => {
    const titles = await reviewer((app) => {
      app.instanceGroupManagers = [{ name: 'web', zone, baseInstanceName: 'web-#' }];
      app.instances.push(instance('app', 'api-1', { ip: '10.0.0.4', tags: ['api'] }));
      app.firewalls.push({ ...app.firewalls[0], name: 'api', targetTags: ['api'] });
    });
    expect(await titles(dropProbes)).toEqual(telling('the VMs of web'));
  });

  it('leaves nothing undecided for a group or health check whose project is not watched', async () => {
    const elsewhere = { ...group, project: 'elsewhere' };
    const titles = await reviewer();
    expect(
      await titles(
        destroy('google_compute_instance_group.a', elsewhere),
        create('google_compute_health_check.a', { name: 'a' }, { after_unknown: { project: true } }),
      ),
    ).toEqual([]);
  });
});

describe('a managed group in a plan', () => {
  const template = (tags, nic) =>
    create('google_compute_instance_template.t', {
      name: 'next',
      tags,
      network_interface: [{ network: 'main', ...nic }],
    });
  const manager = (name, instance_template) => ({
    ...group,
    ...{ name, base_instance_name: name, version: [{ instance_template }] },
  });

  it("is judged by its template, once it is a backend service's", async () => {
    const titles = await reviewer();
    const added = create('google_compute_instance_group_manager.green', manager('green', 'next'));
    const repointed = update('google_compute_backend_service.web', backend, {
      backend: [{ group: link('app', `zones/${zone}/instanceGroups/green`) }],
    });
    expect(await titles(template(['green']), added, repointed)).toEqual(
      telling('cannot reach the VMs of green'),
    );
    expect(await titles(template(['web']), added, repointed)).toEqual([]);
    expect(await titles(template(['green']), added)).toEqual([]);
  });

  it('is judged with an unknown service account, unless a rule goes by one', async () => {
    const { address, change } = template(['green']);
    const plan = [
      create(
        address,
        { ...change.after, service_account: [{}] },
        { after_unknown: { service_account: [{ email: true }] } },
      ),
      create('google_compute_instance_group_manager.green', manager('green', 'next')),
      update('google_compute_backend_service.web', backend, {
        backend: [{ group: link('app', `zones/${zone}/instanceGroups/green`) }],
      }),
    ];
    const titlesWith = async (...more) => {
      const review = await reviewerOf([exportWith()]);
      const written = { [address]: { service_account: [{ email: refer('local.account') }] } };
      return titlesOf(await review(withExpressions(planOf(...plan, ...more), written)));
    };
    const byAccount = {
      ...probes,
      name: 'by-account',
      target_tags: [],
      target_service_accounts: ['web@app.iam.gserviceaccount.com'],
    };
    expect(await titlesWith()).toEqual(telling('cannot reach the VMs of green'));
    expect(await titlesWith(create('google_compute_firewall.by_account', byAccount))).toEqual([]);
  });

  it('gives its live VMs the tags of its new template', async () => {
    const titles = await reviewer((app) => {
      app.instanceGroupManagers = [{ name: 'web', zone, baseInstanceName: 'web-#' }];
    });
    const rolled = update(
      'google_compute_instance_group_manager.web',
      { ...manager('web', 'last'), base_instance_name: 'web-#' },
      { version: [{ instance_template: link('app', 'global/instanceTemplates/next') }] },
    );
    expect(await titles(template(['http']), rolled)).toEqual(telling('cannot reach the VMs of web'));
    expect(await titles(template(['http', 'web']), rolled)).toEqual([]);
  });

  it('gives its live VMs the outside address of its new template', async () => {
    const titles = await reviewer((app) => {
      app.instances = [instance('app', 'web-1', { ip: '10.0.0.3', tags: ['web'] })];
      app.instances[0].networkInterfaces[0].accessConfigs = [];
      app.firewalls.push(firewall('app', 'ssh', { sourceRanges: ['0.0.0.0/0'], allowed: tcp(22) }));
    });
    const rolled = update('google_compute_instance_group_manager.web', manager('web-#', 'last'), {
      version: [{ instance_template: 'next' }],
    });
    expect(await titles(template(['web']), rolled)).toEqual([]);
    expect(await titles(template(['web'], { access_config: [{}] }), rolled)).toEqual(
      telling('ssh opens SSH'),
    );
  });
});

describe('what a backend service serves from', () => {
  const replaceVm = (name) => replace(`google_compute_instance.${name}`, vm(name), {});
  const dropGroup = destroy('google_compute_instance_group.web', group);

  it('may not all go', async () => {
    const titles = await reviewer();
    expect(await titles(replaceVm('web-1'))).toEqual(telling('replaces VM web-1, but backend service web'));
    expect(await titles(dropGroup)).toEqual(telling('destroys instance group web, but backend service web'));
    const members = { ...group, instances: [link('app', `zones/${zone}/instances/web-1`)] };
    expect(await titles(update('google_compute_instance_group.web', members, { instances: [] }))).toEqual(
      telling('takes the last VM from instance group web'),
    );
    const dropBackend = destroy('google_compute_backend_service.web', backend);
    expect(await titles(dropGroup, dropBackend, destroy('google_compute_instance.a', vm('web-1')))).toEqual(
      [],
    );
  });

  it('is not taken for nothing where a dynamic block hides it', async () => {
    const change = update(
      'google_compute_backend_service.web',
      backend,
      { backend: undefined },
      unknown('backend'),
    );
    const plan = withExpressions(planOf(change), { [change.address]: {} });
    const cloud = plannedCloud();
    findProject(cloud, 'app').backendServices = [backendService('app', 'web')];
    expect((await (await reviewerOfCloud(cloud))(plan)).blockers).toEqual([]);
  });

  it('may go one at a time', async () => {
    const titles = await reviewer((app) => {
      app.instances.push(instance('app', 'web-2', { ip: '10.0.0.4', tags: ['web'] }));
      app.instanceGroups[0].size = 2;
    });
    expect(await titles(replaceVm('web-1'))).toEqual([]);
    expect((await titles(replaceVm('web-1'), replaceVm('web-2'))).join()).toMatch(/web-1.*web-2/);
  });
});

describe('a deny rule that a plan deletes', () => {
  const denial = { sourceRanges: ['0.0.0.0/0'], denied: tcp(8443), priority: 100 };
  const open = firewall('app', 'open', { sourceRanges: ['198.51.100.0/24'], allowed: tcp(8443) });
  const drop = destroy(
    'google_compute_firewall.shut',
    rule('shut', { source_ranges: ['0.0.0.0/0'], deny: allow(8443), priority: 100 }),
  );
  const titlesWith = async (...rules) =>
    (await reviewer((app) => app.firewalls.push(firewall('app', 'shut', denial), ...rules)))(drop);

  it('blocks for the traffic that it lets in', async () => {
    expect(await titlesWith(open)).toEqual(telling('from 198.51.100.0/24 on tcp/8443 is no longer denied'));
  });

  it('passes where a twin or the implied rule denies the same', async () => {
    expect(await titlesWith(open, firewall('app', 'twin', denial))).toEqual([]);
    expect(await titlesWith()).toEqual([]);
  });
});

describe('clusters in a plan', () => {
  const listing = (...ranges) => [{ cidr_blocks: ranges.map((cidr_block) => ({ cidr_block })) }];
  const cluster = {
    ...{ project: 'app', name: 'pay', location: 'europe-west1', enable_autopilot: true, network: 'main' },
    private_cluster_config: [{ enable_private_nodes: true }],
    master_authorized_networks_config: listing('192.0.2.0/24'),
  };
  const withCluster = (fields, ...rules) =>
    reviewer((app) => {
      app.clusters = [autopilotCluster('app', 'pay', fields)];
      app.firewalls.push(...gkeRules('app', app.clusters[0]), ...rules);
    });
  const stored = {
    masterAuthorizedNetworksConfig: { enabled: true, cidrBlocks: [{ cidrBlock: '192.0.2.0/24' }] },
  };

  it.each([[stored], [{}]])('blocks a control plane that is opened, where live has %j', async (fields) => {
    const titles = await withCluster(fields);
    const to = (list, more) =>
      update('google_container_cluster.pay', cluster, { master_authorized_networks_config: list, ...more });
    expect(await titles(to(listing('0.0.0.0/1', '128.0.0.0/1')))).toEqual(telling('0.0.0.0/0'));
    expect(await titles(to([]))).toEqual(telling('0.0.0.0/0'));
    expect(await titles(to(listing('192.0.2.0/24', '198.51.100.0/24')))).toEqual([]);
    const privately = {
      private_cluster_config: [{ enable_private_nodes: true, enable_private_endpoint: true }],
    };
    expect(await titles(to(listing('0.0.0.0/0'), privately))).toEqual([]);
  });

  it('has a low finding for a public cluster that never had a list, which a list closes', async () => {
    const cloud = plannedCloud();
    Object.assign(findProject(cloud, 'app').clusters[0], {
      masterAuthorizedNetworksConfig: {},
      privateClusterConfig: {},
    });
    const unlisted = { ...cluster, master_authorized_networks_config: [] };
    const review = await (
      await reviewerOfCloud(cloud)
    )(planOf(update('google_container_cluster.pay', unlisted, cluster)));
    expect(review).toMatchObject({
      verdict: 'pass',
      closes: [{ check: 'firewall.control-plane-open', severity: 'low' }],
    });
  });

  it('blocks a rule for a tag that is named after a Standard cluster and that its nodes lack', async () => {
    const titles = await withCluster({
      autopilot: {},
      autoscaling: {},
      nodePools: [{ name: 'a', config: { tags: ['pay-a'] } }],
    });
    const aimedAt = (tag) =>
      create(
        'google_compute_firewall.hooks',
        rule('hooks', { source_ranges: ['172.16.0.0/28'], target_tags: [tag], allow: allow(8443) }),
      );
    expect(await titles(aimedAt('gke-pay'))).toEqual(telling('gke-pay, which the nodes of pay do not carry'));
    expect([await titles(aimedAt('pay-a')), await titles(aimedAt('later'))]).toEqual([[], []]);
  });

  describe('under a rule that opens SSH', () => {
    const ssh = create(
      'google_compute_firewall.ssh',
      rule('ssh', { source_ranges: ['0.0.0.0/0'], allow: allow(22) }),
    );
    const standard = { autopilot: {}, autoscaling: {}, nodePools: [{ name: 'a' }] };
    const networkConfig = { network: 'projects/app/global/networks/main', defaultEnablePrivateNodes: true };
    const pool = (enablePrivateNodes) => ({
      nodePools: [{ name: 'a', networkConfig: { enablePrivateNodes } }],
    });
    const reviewerWith = (fields, ...rules) => {
      const cloud = plannedCloud();
      Object.assign(findProject(cloud, 'app'), {
        clusters: [autopilotCluster('app', 'pay', { ...standard, ...fields })],
        firewalls: rules,
      });
      return reviewerOfCloud(cloud);
    };

    it.each([
      [{ privateClusterConfig: {} }, 'critical'],
      [{ privateClusterConfig: {}, networkConfig }, 'medium'],
      [{ privateClusterConfig: {}, ...pool(true) }, 'medium'],
      [pool(false), 'critical'],
      [{}, 'medium'],
    ])('knows whether the nodes of %j have outside addresses', async (fields, severity) => {
      expect((await (await reviewerWith(fields))(planOf(ssh))).opens).toMatchObject([{ severity }]);
    });

    it('blocks a public pool in a private cluster', async () => {
      const open = firewall('app', 'ssh', { sourceRanges: ['0.0.0.0/0'], allowed: tcp(22) });
      const review = await reviewerWith({}, open);
      const verdictOf = async (...network_config) =>
        (
          await review(
            planOf(
              create('google_container_node_pool.b', {
                project: 'app',
                cluster: 'pay',
                name: 'b',
                network_config,
              }),
            ),
          )
        ).verdict;
      expect([await verdictOf(), await verdictOf({ enable_private_nodes: false })]).toEqual([
        'pass',
        'block',
      ]);
    });
  });

  it("blocks the loss of private nodes' last way to Google's APIs", async () => {
    const egress = (name, range, fields) =>
      firewall('app', name, { direction: 'EGRESS', destinationRanges: [range], ...fields });
    const rules = [
      egress('none', '0.0.0.0/0', { denied: everything, priority: 65000 }),
      ...['10.0.0.0/8', '172.16.0.0/24'].map((range, n) =>
        egress(`own-${n}`, range, { allowed: everything }),
      ),
      egress('apis', '199.36.153.8/30', { allowed: tcp(443) }),
    ];
    const apisRule = rule('apis', {
      direction: 'EGRESS',
      destination_ranges: ['199.36.153.8/30'],
      allow: allow(443),
    });
    const to = (range) => update('google_compute_firewall.apis', apisRule, { destination_ranges: [range] });
    const titles = await withCluster({}, ...rules);
    expect(await titles(destroy('google_compute_firewall.apis', apisRule))).toEqual(telling('Google APIs'));
    expect(await titles(to('199.36.153.4/30'))).toEqual([]);
    expect(await titles(to('192.168.255.5/32'))).toEqual([]);
  });
});
