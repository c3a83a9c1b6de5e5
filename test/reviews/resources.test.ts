import { describe, expect, it } from 'vitest';
import { createMute } from '@/lib/evaluate/mutes';
import { planAsMarkdown } from '@/lib/plans/text/markdown';
import { planAsText } from '@/lib/plans/text/plain';
import { createCompany, organization } from '@/lib/simulator/demo/company';
import { addProject, apis, createCloud, findProject } from '@/lib/simulator/model/cloud';
import { errors } from '@/lib/simulator/model/errors';
import { armorRule, backendService, securityPolicy } from '@/lib/simulator/model/resources';
import { day } from '@/lib/util/time';
import { callsAbout } from '@/test/support/cloud';
import { configure } from '@/test/support/config';
import { withAgentsGranted } from '@/test/support/dependency-edits';
import { agent, plannedCloud, rule, vm } from '@/test/support/planned-cloud';
import {
  create,
  destroy,
  opensIn,
  planOf,
  refer,
  replace,
  reviewOf,
  unchanged,
  update,
} from '@/test/support/plans';
import { polled, startPlumbline } from '@/test/support/plumbline';
import { fixture } from '@/test/support/terraform';

/** Polls once, and gives a function that reviews a plan of these resources. */
async function reviewer(cloud = plannedCloud(), rules = { retention: [{ days: 365 }] }) {
  const plumbline = await polled(cloud);
  await configure(plumbline, rules);
  const review = (...changes) =>
    reviewOf(plumbline, changes[0].resource_changes ? changes[0] : planOf(...changes));
  return Object.assign(review, { plumbline });
}

const configured = (plan, root_module) => ({ ...plan, configuration: { root_module } });
const summaries = ({ changes }) => changes.map(({ summary }) => summary);
const quiet = { risky: false, opens: [], changes: [], undecided: [] };
const ssh = rule('ssh', { source_ranges: ['0.0.0.0/0'], allow: [{ protocol: 'tcp', ports: ['22'] }] });

describe('a plan review', () => {
  it('applies IAM resources as the provider does', async () => {
    const review = await reviewer();
    const viewer = { project: 'app', role: 'roles/viewer' };
    const ana = { ...viewer, member: 'user:Ana@example.com' };

    // Two resources grant the same, and destroying one takes it away.
    expect(
      summaries(
        await review(
          destroy('google_project_iam_member.a', ana),
          unchanged('google_project_iam_member.b', ana),
        ),
      ),
    ).toEqual(['IAM policy: roles/viewer removed from user:ana@example.com']);
    expect(
      await review(destroy('google_project_iam_member.a', ana), create('google_project_iam_member.b', ana)),
    ).toMatchObject({ changes: [], blockers: [{ checks: ['plan.conflict'] }] });
    expect(
      summaries(
        await review(replace('google_project_iam_member.a', ana, {}, { actions: ['create', 'delete'] })),
      ),
    ).toHaveLength(1);
    expect(await review(destroy('google_project_iam_member.a', ana, { actions: ['forget'] }))).toMatchObject(
      quiet,
    );

    const shown = await review(
      update(
        'google_project_iam_binding.v',
        { ...viewer, members: ['user:ana@example.com', 'user:bo@example.com'] },
        { members: ['user:ana@example.com'] },
      ),
    );
    expect(shown).toMatchObject({ risky: false, opens: [] });
    const unseen = await review(
      destroy('google_project_iam_binding.v', { ...viewer, members: ['user:ana@example.com'] }),
    );
    expect(unseen.problems).toMatchObject([
      {
        checks: ['plan.removes-unseen-grants'],
        explanation: ['roles/viewer would be taken from user:bo@example.com.'],
      },
    ]);
    const condition = [{ title: 'days', expression: 'request.time.getHours("UTC") < 18' }];
    // The binding replaces no unconditional grant, but Google refuses a condition on a basic role.
    const conditional = { ...viewer, members: ['user:cy@example.com'], condition };
    expect(opensIn(await review(create('google_project_iam_binding.v', conditional)))).toEqual({
      'plan.breaks-dependency': ['app'],
    });

    const folder = await review(
      create('google_folder_iam_policy.prod', { folder: 'folders/2', policy_data: '{}' }),
    );
    expect(folder.opens).toContainEqual(
      expect.objectContaining({ check: 'plan.removes-unseen-grants', project: null, resource: 'folders/2' }),
    );
    expect(opensIn(folder)['audit.missing-logs']).toEqual(['app', 'host', 'logs']);

    const partly = (role) =>
      create(
        'google_project_iam_binding.v',
        { project: 'app', role, members: [null] },
        { after_unknown: { members: [true] } },
      );
    expect((await review(partly('roles/viewer'))).undecided).toMatchObject([
      { reason: expect.stringContaining('may remove 2 live members') },
    ]);
    expect(await review(partly('roles/pubsub.publisher'))).toMatchObject({ risky: false, undecided: [] });

    const onVm = {
      project: 'app',
      zone: 'europe-west1-b',
      instance_name: 'nightly',
      role: 'organizations/1/roles/startStop',
      member: agent,
    };
    const ownGrant = destroy('google_project_iam_member.agent', {
      project: 'app',
      role: onVm.role,
      member: agent,
    });
    expect(opensIn(await review(ownGrant))).toEqual({ 'schedule.missing-permission': ['app'] });
    expect((await review(ownGrant, create('google_compute_instance_iam_member.agent', onVm))).opens).toEqual(
      [],
    );
    const unread = await review(
      create('google_compute_instance_iam_binding.web', { ...onVm, instance_name: 'web', members: [] }),
    );
    expect(unread.undecided).toMatchObject([
      { reason: expect.stringContaining('only the policies of scheduled VMs') },
    ]);
  });

  it('follows custom roles and schedules', async () => {
    const review = await reviewer();
    const both = ['compute.instances.start', 'compute.instances.stop'];
    const role = { org_id: '1', role_id: 'startStop', permissions: both, stage: 'GA' };
    for (const change of [
      update('google_organization_iam_custom_role.r', role, { permissions: both.slice(1) }),
      update('google_organization_iam_custom_role.r', role, { stage: 'DISABLED' }),
      destroy('google_organization_iam_custom_role.r', role),
    ])
      expect(opensIn(await review(change))).toEqual({ 'schedule.missing-permission': ['app'] });

    // The fix that Plumbline itself gives: a new role, granted by a name that is unknown until apply.
    const swap = (permissions) =>
      configured(
        planOf(
          destroy('google_project_iam_member.old', {
            project: 'app',
            role: 'organizations/1/roles/startStop',
            member: agent,
          }),
          create(
            'google_project_iam_custom_role.s',
            { project: 'app', role_id: 'scheduler', permissions },
            { after_unknown: { name: true } },
          ),
          create(
            'google_project_iam_member.s',
            { project: 'app', member: agent },
            { after_unknown: { role: true } },
          ),
        ),
        {
          resources: [
            {
              address: 'google_project_iam_member.s',
              expressions: { role: refer('google_project_iam_custom_role.s.name') },
            },
          ],
        },
      );
    expect(await review(swap(both))).toMatchObject({ risky: false, opens: [], undecided: [] });
    expect(opensIn(await review(swap(both.slice(1))))).toEqual({ 'schedule.missing-permission': ['app'] });

    const attachment = { project: 'app', zone: 'europe-west1-b', instance: 'nightly', name: 'nights' };
    expect(
      summaries(await review(destroy('google_compute_resource_policy_attachment.a', attachment))),
    ).toEqual(['VM nightly: resource policy nights removed']);
    const snapshots = await review(
      create('google_compute_resource_policy.s', {
        project: 'app',
        region: 'europe-west1',
        name: 's',
        instance_schedule_policy: [],
      }),
    );
    expect(snapshots).toMatchObject({ ...quiet, notReviewed: [{ reason: 'not an instance schedule' }] });
  });

  it('places projects and folders that are made or moved', async () => {
    const review = await reviewer(plannedCloud(), {});
    const app = { project_id: 'app', name: 'app', folder_id: '2', org_id: '', deletion_policy: 'DELETE' };
    expect(opensIn(await review(update('google_project.app', app, { folder_id: '3' })))).toEqual({
      'audit.missing-logs': ['app'],
      'audit.not-all-services': ['app'],
    });
    const adopted = await review(
      update(
        'google_folder.dev',
        { name: 'folders/3', display_name: 'folders/3', parent: 'organizations/1' },
        { parent: 'folders/2' },
      ),
    );
    expect(adopted.opens).toEqual([]);
    expect(new Set(adopted.closes.map(({ project }) => project))).toEqual(new Set(['sandbox']));
    expect(
      (await review(destroy('google_project.app', { ...app, deletion_policy: 'PREVENT' }))).undecided,
    ).toHaveLength(1);
    expect(summaries(await review(destroy('google_project.app', app)))).toEqual([
      'Project app: scheduled for deletion',
    ]);

    // A project factory: the folder's number reaches the module through a variable.
    const factory = (parent) =>
      configured(
        planOf(
          create('module.p["a"].google_project_service.api', {
            project: 'fresh',
            service: 'pubsub.googleapis.com',
          }),
          create(
            'module.p["a"].google_project.this',
            { project_id: 'fresh', name: 'fresh' },
            { after_unknown: { folder_id: true, number: true } },
          ),
          create(
            'google_folder.inner',
            { display_name: 'inner' },
            { after_unknown: { parent: true, name: true } },
          ),
          create('google_folder.outer', { display_name: 'outer', parent }, { after_unknown: { name: true } }),
        ),
        {
          resources: [
            {
              address: 'google_folder.inner',
              expressions: { parent: refer('google_folder.outer.name', 'google_folder.outer') },
            },
          ],
          module_calls: {
            p: {
              expressions: { folder: refer('google_folder.inner.name', 'google_folder.inner') },
              module: {
                resources: [
                  { address: 'google_project.this', expressions: { folder_id: refer('var.folder') } },
                ],
              },
            },
          },
        },
      );
    expect(await review(factory('folders/2'))).toMatchObject({ risky: false, opens: [], undecided: [] });
    const unlogged = await review(factory('folders/3'));
    expect(opensIn(unlogged)).toEqual({
      'audit.missing-logs': ['fresh'],
      'audit.not-all-services': ['fresh'],
    });
    expect((await review(factory('folders/999'))).undecided).toHaveLength(4);

    await createMute(review.plumbline.context, {
      check: 'audit.missing-logs',
      folder: 'folders/3',
      reason: 'Sandboxes',
      expiresAt: new Date(Date.now() + day),
    });
    expect(await review(factory('folders/3'))).toMatchObject({
      risky: false,
      muted: [{ check: 'audit.missing-logs', project: 'fresh' }],
    });
  });

  it('decides all of a project factory, in which nearly every name is unknown until apply', async () => {
    const plumbline = await polled(createCompany(), { PLUMBLINE_SCOPES: organization });
    const review = await reviewOf(plumbline, fixture('project-factory/plan'));
    expect(review.undecided).toEqual([]);
    expect(opensIn(review)).toEqual({
      'firewall.open-to-internet': ['alpha-prod'],
      'firewall.autopilot-tag-mismatch': ['alpha-prod'],
      'firewall.control-plane-open': ['alpha-prod'],
    });
    expect(summaries(review)).toContainEqual(expect.stringMatching(/^APIs: .*compute.*container/));
  });

  it('tells an omitted argument from an unknown one', async () => {
    const review = await reviewer();
    const egress = rule('out', { direction: 'EGRESS', priority: 10, deny: [{ protocol: 'all' }] });
    const withDestinations = (expression, more = {}) =>
      configured(
        planOf(
          create('module.m.google_compute_firewall.out', egress, {
            after_unknown: { destination_ranges: true },
          }),
          create('google_compute_address.a', {}, { after_unknown: { address: true } }),
        ),
        {
          module_calls: {
            m: {
              ...more,
              module: {
                resources: [
                  { address: 'google_compute_firewall.out', expressions: { destination_ranges: expression } },
                ],
              },
            },
          },
        },
      );
    for (const omitted of [
      withDestinations(undefined),
      withDestinations(refer('var.ranges'), { expressions: { ranges: { constant_value: null } } }),
    ])
      expect(opensIn(await review(omitted))['firewall.cluster-traffic-blocked']).toEqual(['app']);
    for (const unknown of [
      withDestinations(refer('local.ranges')),
      withDestinations(refer('var.ranges'), {
        expressions: { ranges: refer('google_compute_address.a.address') },
      }),
    ])
      expect(await review(unknown)).toMatchObject({
        risky: true,
        opens: [],
        undecided: [{ reason: 'destination_ranges is unknown until apply' }],
      });

    // Half of a replacement must not be judged.
    const half = await review(
      replace(
        'google_compute_firewall.internal',
        rule('internal', { source_ranges: ['10.0.0.0/8'], allow: [{ protocol: 'all' }] }),
        { source_ranges: [null] },
        { after_unknown: { source_ranges: [true] } },
      ),
    );
    expect(half).toMatchObject({
      opens: [],
      changes: [],
      undecided: [{ address: 'google_compute_firewall.internal' }],
    });
    const damaged = await review(
      create('google_compute_firewall.x', { ...ssh, priority: 'high' }),
      create('google_project_iam_policy.p', { project: 'app', policy_data: '{' }),
    );
    expect(damaged.undecided.map(({ reason }) => reason)).toEqual([
      'its values cannot be read, at priority',
      'The policy_data of google_project_iam_policy.p is not JSON',
    ]);
  });

  it('sets rules beside the live VMs and clusters', async () => {
    const review = await reviewer(withAgentsGranted(plannedCloud()));
    const many = Array.from({ length: 40 }, (_, index) =>
      create(
        `google_compute_firewall.r[${index}]`,
        rule(`r${index}`, {
          source_ranges: [`192.168.${index}.0/24`],
          allow: [{ protocol: 'tcp', ports: ['80'] }],
        }),
      ),
    );
    const deny = create(
      'google_compute_firewall.deny',
      rule('deny', {
        direction: 'EGRESS',
        priority: 5,
        destination_ranges: ['172.16.0.0/12'],
        deny: [{ protocol: 'all' }],
      }),
    );
    expect((await review(...many.slice(0, 25), deny, ...many.slice(25))).opens).toMatchObject([
      { check: 'firewall.cluster-traffic-blocked', addresses: ['google_compute_firewall.deny'] },
    ]);

    const exposed = await review(
      create('google_compute_firewall.ssh', ssh),
      update('google_compute_instance.web', vm('web'), {
        network_interface: [{ ...vm('web').network_interface[0], access_config: [{}] }],
      }),
    );
    expect(exposed.opens).toMatchObject([
      { check: 'firewall.open-to-internet', severity: 'critical', project: 'host' },
    ]);
    expect(
      await review(update('google_compute_instance.web', vm('web'), { machine_type: 'n2-standard-8' })),
    ).toMatchObject(quiet);
    expect(
      await review(
        destroy('google_compute_firewall.internal', { ...rule('internal', {}), deletion_policy: 'ABANDON' }),
      ),
    ).toMatchObject(quiet);
    expect(
      (
        await review(
          create(
            'google_compute_firewall.again',
            rule('internal', { source_ranges: ['10.0.0.0/8'], allow: [{ protocol: 'all' }] }),
          ),
        )
      ).warnings,
    ).toHaveLength(1);

    const cluster = {
      project: 'app',
      name: 'pay',
      location: 'europe-west1',
      enable_autopilot: true,
      network: 'projects/host/global/networks/main',
      subnetwork: 'projects/host/regions/europe-west1/subnetworks/main',
    };
    const recreated = await review(
      replace('google_container_cluster.pay', { ...cluster, deletion_protection: true }, {}),
    );
    expect(recreated.opens).toMatchObject([
      { check: 'plan.destroys-data', resource: 'projects/app/locations/europe-west1/clusters/pay' },
      { check: 'firewall.autopilot-tag-mismatch', resource: 'projects/host/global/firewalls/to-pay' },
      { check: 'firewall.control-plane-open', severity: 'low' },
    ]);
    expect(recreated.warnings).toMatchObject([{ reason: expect.stringContaining('deletion_protection') }]);

    const pool = (name, tags) =>
      create(
        `google_container_node_pool.${name}`,
        { project: 'app', cluster: 'search', name, node_config: [{ tags }] },
        { after_unknown: { location: true, node_config: [{ service_account: true }] } },
      );
    const search = [
      create(
        'google_container_cluster.search',
        {
          ...{ ...cluster, name: 'search', enable_autopilot: false, remove_default_node_pool: true },
          master_authorized_networks_config: [{ cidr_blocks: [{ cidr_block: '10.0.0.0/8' }] }],
        },
        { after_unknown: { node_pool: true, node_config: true } },
      ),
      create(
        'google_compute_firewall.q',
        rule('q', {
          source_ranges: ['192.168.0.0/16'],
          target_tags: ['gke-search'],
          allow: [{ protocol: 'tcp' }],
        }),
      ),
      pool('a', ['gke-search']),
    ];
    expect(await review(...search, pool('b', ['gke-search']))).toMatchObject({ opens: [], undecided: [] });
    expect(opensIn(await review(...search, pool('b', [])))).toEqual({
      'firewall.partial-node-coverage': ['host'],
    });
  });

  it('follows logs through sinks, exclusions and buckets', async () => {
    const cloud = plannedCloud();
    const members = ['serviceAccount:service-org-1@gcp-sa-logging.iam.gserviceaccount.com'];
    findProject(cloud, 'logs').policy = { bindings: [{ role: 'roles/logging.bucketWriter', members }] };
    const review = await reviewer(cloud);
    const archive = {
      org_id: '1',
      name: 'archive',
      destination: 'logging.googleapis.com/projects/logs/locations/global/buckets/archive',
      include_children: true,
    };
    const bucket = {
      project: 'projects/logs',
      location: 'global',
      bucket_id: 'archive',
      retention_days: 400,
    };
    expect(
      Object.keys(opensIn(await review(destroy('google_logging_project_bucket_config.a', bucket)))),
    ).toEqual(['plan.destroys-data', 'logs.sink-failing', 'logs.short-retention']);
    // A create takes the bucket over, with the default retention.
    expect(
      Object.keys(
        opensIn(
          await review(create('google_logging_project_bucket_config.a', { ...bucket, retention_days: 30 })),
        ),
      ),
    ).toEqual(['logs.short-retention']);
    expect(
      await review(replace('google_logging_organization_sink.a', archive, { name: 'vault' })),
    ).toMatchObject({ risky: false, opens: [] });
    const own = {
      project: 'app',
      name: '_Default',
      destination: 'logging.googleapis.com/projects/app/locations/global/buckets/_Default',
    };
    expect(await review(destroy('google_logging_project_sink.d', own))).toMatchObject(quiet);
    const both = await review(
      create('google_logging_project_sink.d', { ...own, disabled: true }),
      update('google_logging_organization_sink.a', archive, {
        filter: 'severity>=ERROR AND log_id("stderr")',
      }),
    );
    expect(opensIn(both)['logs.not-routed']).toEqual(['app']);

    const moved = (retention_days) =>
      configured(
        planOf(
          create(
            'google_logging_project_bucket_config.b',
            { ...bucket, bucket_id: 'second', retention_days },
            { after_unknown: { id: true } },
          ),
          update(
            'google_logging_organization_sink.a',
            archive,
            { destination: undefined },
            { after_unknown: { destination: true } },
          ),
        ),
        {
          resources: [
            {
              address: 'google_logging_organization_sink.a',
              expressions: { destination: refer('google_logging_project_bucket_config.b.id') },
            },
          ],
        },
      );
    expect(await review(moved(400))).toMatchObject({ risky: false, undecided: [] });
    expect(Object.keys(opensIn(await review(moved(90))))).toEqual(['logs.short-retention']);
  });

  it('lays Cloud Armor rules and backends over the live policy', async () => {
    const cloud = plannedCloud();
    Object.assign(cloud.projects[1], {
      securityPolicies: [securityPolicy('edge', [armorRule(100, 'deny(403)', ['203.0.113.0/24'])])],
      backendServices: [backendService('app', 'web', 'edge')],
    });
    const review = await reviewer(cloud);
    const separate = (priority, action, src_ip_ranges) =>
      create('google_compute_security_policy_rule.r', {
        project: 'app',
        security_policy: 'edge',
        priority,
        action,
        match: [{ versioned_expr: 'SRC_IPS_V1', config: [{ src_ip_ranges }] }],
      });
    expect((await review(separate(50, 'deny(403)', ['*']))).opens).toContainEqual(
      expect.objectContaining({ check: 'armor.deny-all', severity: 'critical' }),
    );
    expect(opensIn(await review(separate(200, 'allow', ['203.0.113.7/32'])))).toEqual({
      'armor.shadowed-rule': ['app'],
    });
    const web = {
      project: 'app',
      name: 'web',
      protocol: 'HTTPS',
      load_balancing_scheme: 'EXTERNAL_MANAGED',
      security_policy: 'projects/app/global/securityPolicies/edge',
    };
    const detached = await review(update('google_compute_backend_service.web', web, { security_policy: '' }));
    expect(detached).toMatchObject({
      risky: true,
      armor: { realChange: true },
      changes: [{ severity: 'critical' }],
    });
    expect(Object.keys(opensIn(detached))).toEqual(['armor.unprotected-backend', 'armor.unattached']);
    expect(
      await review(update('google_compute_backend_service.web', web, { timeout_sec: 60 })),
    ).toMatchObject({ ...quiet, reviewed: [], notReviewed: [{ reason: 'its edit of timeout_sec' }] });
  });

  it('passes nothing that it could not read', async () => {
    const cloud = plannedCloud();
    const closed = addProject(cloud, 'closed', { parent: 'folders/2', apis: apis('compute') });
    const review = await reviewer(cloud);
    cloud.faults.push({ match: callsAbout(closed), outcome: errors.denied() });
    await review.plumbline.poll();
    const reasons = async (...changes) => (await review(...changes)).undecided.map(({ reason }) => reason);

    expect(await reasons(create('google_compute_firewall.x', { ...ssh, project: 'elsewhere' }))).toEqual([
      'projects/elsewhere is not watched',
    ]);
    expect(await reasons(create('google_compute_firewall.x', { ...ssh, project: 'closed' }))).toEqual([
      expect.stringMatching(/could not read the firewall rules of projects\/closed \(permission-denied\)/),
    ]);
    expect(await reasons(destroy('google_compute_firewall.x', rule('never-seen', {})))).toEqual([
      expect.stringContaining('not in the live data'),
    ]);
    const audit = { folder: '2', service: 'allServices', audit_log_config: [{ log_type: 'DATA_READ' }] };
    expect(await reasons(destroy('google_folder_iam_audit_config.a', audit))).toEqual([
      expect.stringMatching(/cannot be judged for closed, for want of the IAM policy of projects\/closed/),
    ]);
    // A grant has no bearing on what is unknown there.
    expect(
      await reasons(
        create('google_folder_iam_member.m', {
          folder: '2',
          role: 'roles/browser',
          member: 'user:cy@example.com',
        }),
      ),
    ).toEqual([]);

    const late = await reviewOf(
      review.plumbline,
      planOf(create('google_compute_firewall.ssh', ssh)),
      new Date(Date.now() + 3.5 * day),
    );
    expect(late.undecided).toMatchObject([
      { reason: 'the last reading of the firewall rules of projects/host is 3 days old' },
    ]);
    expect(planAsText(late)).toContain('live data that is 3 days old');
    await expect(reviewOf(await startPlumbline(createCloud()), planOf())).rejects.toThrow(
      /no live data.*armor plan/,
    );
  });

  it('shows no sensitive value, in any spelling', async () => {
    const review = await reviewer();
    const printed = (result) =>
      [JSON.stringify(result), planAsText(result), planAsMarkdown(result)].join('\n').toLowerCase();
    const ranges = await review(
      create(
        'google_compute_firewall.ssh',
        { ...ssh, source_ranges: ['0.0.0.0/0', '2001:DB8:0::77/32'] },
        { after_sensitive: { source_ranges: true } },
      ),
    );
    expect(opensIn(ranges)).toEqual({ 'firewall.open-to-internet': ['host'] });
    expect(printed(ranges)).not.toContain('db8');

    const policy_data = JSON.stringify({
      bindings: [{ role: 'roles/owner', members: ['user:Hidden@example.com'] }],
    });
    expect(
      printed(
        await review(
          create(
            'google_project_iam_policy.p',
            { project: 'app', policy_data },
            { after_sensitive: { policy_data: true } },
          ),
        ),
      ),
    ).not.toContain('hidden@');

    // This one is in the live data too, and only a resource that stays as it is marks it.
    const bo = unchanged(
      'google_project_iam_member.bo',
      { project: 'app', role: 'roles/viewer', member: 'user:bo@example.com' },
      { before_sensitive: { member: true } },
    );
    const fromLive = await review(
      bo,
      create('google_project_iam_binding.v', { project: 'app', role: 'roles/viewer', members: [] }),
    );
    expect(printed(fromLive)).toContain('user:ana@example.com and (sensitive)');
    expect(printed(fromLive)).not.toContain('bo@');

    const named = await review(
      create(
        'google_compute_firewall.ssh',
        { ...ssh, project: 'quiet-project' },
        { after_sensitive: { project: true } },
      ),
    );
    expect(named.undecided).toMatchObject([{ reason: 'projects/(sensitive) is not watched' }]);
  });

  it('reviews several plans together, and writes a bounded comment in which text stays text', async () => {
    const review = await reviewer();
    const enable = planOf(
      create('google_project_service.this', { project: 'sandbox', service: 'pubsub.googleapis.com' }),
    );
    const audit_log_config = ['ADMIN_READ', 'DATA_READ', 'DATA_WRITE'].map((log_type) => ({ log_type }));
    const cover = planOf(
      create('google_folder_iam_audit_config.this', {
        folder: '3',
        service: 'allServices',
        audit_log_config,
      }),
    );
    expect((await review(enable)).risky).toBe(true);
    expect(await reviewOf(review.plumbline, [enable, cover])).toMatchObject({ risky: false, opens: [] });

    const hostile = '`<img src=x> @team [a](https://example.com) | \n# ';
    const rules = Array.from({ length: 300 }, (_, index) =>
      create(
        `google_compute_firewall.r[${JSON.stringify(`${hostile.replace('\n', '')}${'é'.repeat(200)}${index}`)}]`,
        { ...ssh, name: `${hostile}${index}`, project: index % 2 ? 'host' : `p${index}` },
      ),
    );
    const comment = planAsMarkdown(await review(...rules));
    expect(Buffer.byteLength(comment)).toBeLessThan(60_000);
    const prose = comment.replace(/^(`{3,})hcl\n[^]*?^\1$/gm, '');
    expect(prose).not.toMatch(/<img|@team|https:\/\/|^# /m);
    expect(comment).toMatch(/^### Risky[^]*And \d+ more[^]*<details>/);
  });
});
