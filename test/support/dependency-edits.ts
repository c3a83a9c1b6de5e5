import fc from 'fast-check';
import { serveFrom } from '@/lib/simulator/model/balancers';
import { findNode, findProject } from '@/lib/simulator/model/cloud';
import { backendService, firewall, region, tcp } from '@/lib/simulator/model/resources';
import { rewrite } from './generated-edits';
import { sendWrite } from './plan-world';
import { agent, plannedCloud, rule } from './planned-cloud';
import { create, destroy, update } from './plans';

// Edits that give and take what live things depend on. Each says what Terraform would plan, and what Google then holds.

const writer = 'serviceAccount:service-org-1@gcp-sa-logging.iam.gserviceaccount.com';
const gkeAgent = agent.replace('compute-system', 'container-engine-robot');
const apisAgent = 'serviceAccount:420000000002@cloudservices.gserviceaccount.com';
const neededGrants = [
  ['logs', 'roles/logging.bucketWriter', writer],
  ['app', 'roles/container.serviceAgent', gkeAgent],
  ['app', 'roles/compute.instanceGroupManagerServiceAgent', apisAgent],
  ['host', 'roles/container.hostServiceAgentUser', gkeAgent],
  ['host', 'roles/compute.networkUser', gkeAgent],
  ['host', 'roles/compute.networkUser', apisAgent],
];
const probeRanges = ['35.191.0.0/16', '130.211.0.0/22'];
const office = ['192.0.2.0/24'];

const wireList = (ranges) => ({
  enabled: Boolean(ranges),
  cidrBlocks: ranges?.map((cidrBlock) => ({ cidrBlock })),
});

export function withAgentsGranted(cloud) {
  for (const [id, role, member] of neededGrants)
    (findProject(cloud, id).policy.bindings ??= []).push({ role, members: [member] });
  return cloud;
}

/** `plannedCloud`, with a load balancer and a guarded control plane, and with every grant that is needed. */
export function dependentCloud() {
  const cloud = withAgentsGranted(plannedCloud());
  const [app, organization] = [findProject(cloud, 'app'), findNode(cloud, 'organizations/1')];
  cloud.roles['roles/compute.serviceAgent'] = ['iam.serviceAccounts.getAccessToken'];
  organization.sinks[0].writerIdentity = writer;
  app.sinks = [{ name: '_Default', disabled: true }];
  app.clusters[0].masterAuthorizedNetworksConfig = wireList(office);
  app.backendServices = [backendService('app', 'web')];
  serveFrom(app, app.backendServices[0], { vms: ['web'], port: 8080, host: 'host' });
  findProject(cloud, 'host').firewalls.push(
    firewall('host', 'probes', { sourceRanges: probeRanges, allowed: tcp(8080), targetTags: ['web'] }),
  );
  return cloud;
}

/** Takes a needed grant away, or gives it, in its project or in the folder above. */
const grantEdit = fc
  .record({
    grant: fc.constantFrom(neededGrants[0], ...neededGrants),
    isInherited: fc.constantFrom(false, false, true),
  })
  .map(({ grant: [project, role, member], isInherited }) => (cloud) => {
    const [name, level, owner] = isInherited
      ? ['folders/2', 'folder', { folder: '2' }]
      : [`projects/${project}`, 'project', { project }];
    const isIt = (binding) => binding.role === role && binding.members.includes(member);
    const isHeld = findNode(cloud, name).policy.bindings.some(isIt);
    return {
      key: `${name} ${role} ${member}`,
      change: (isHeld ? destroy : create)(`google_${level}_iam_member.m`, { ...owner, role, member }),
      send: () =>
        rewrite(cloud, name, ({ bindings }) => ({
          bindings: isHeld
            ? bindings.filter((each) => !isIt(each))
            : [...bindings, { role, members: [member] }],
        })),
    };
  });

const probesEdit = fc
  .record({
    ranges: fc.constantFrom(probeRanges, probeRanges, [probeRanges[0]], office),
    port: fc.constantFrom('8080', '8080', '9090'),
    tag: fc.constantFrom('web', 'web', 'db'),
  })
  .map(({ ranges, port, tag }) => (cloud) => ({
    key: 'probes',
    change: update('google_compute_firewall.probes', rule('probes', {}), {
      source_ranges: ranges,
      target_tags: [tag],
      allow: [{ protocol: 'tcp', ports: [port] }],
    }),
    send: () =>
      sendWrite(cloud, {
        method: 'PATCH',
        url: '/compute/v1/projects/host/global/firewalls/probes',
        body: { sourceRanges: ranges, targetTags: [tag], allowed: tcp(port) },
      }),
  }));

const portEdit = fc.constantFrom(8080, 9090).map((port) => (cloud) => {
  const [group] = findProject(cloud, 'app').instanceGroups;
  const values = { project: 'app', zone: `${region}-b`, name: 'web', named_port: group.namedPorts };
  const namedPorts = [{ name: 'http', port }];
  return {
    key: 'port',
    change: update('google_compute_instance_group.web', values, { named_port: namedPorts }),
    send: () => Object.assign(group, { namedPorts }),
  };
});

const floorEdit = fc
  .constantFrom('', '', 'severity>=WARNING', 'sample(insertId, 0.1)', 'resource.type!="k8s_container"')
  .map((filter) => (cloud) => {
    const [sink] = findNode(cloud, 'organizations/1').sinks;
    const values = { org_id: '1', include_children: true, writer_identity: writer, ...sink };
    return {
      key: 'sink',
      change: update('google_logging_organization_sink.s', values, { filter, disabled: false }),
      send: () => Object.assign(sink, { filter, disabled: false }),
    };
  });

const controlPlaneEdit = fc
  .constantFrom(office, office, ['0.0.0.0/0'], undefined)
  .map((ranges) => (cloud) => {
    const [cluster] = findProject(cloud, 'app').clusters;
    const listing = ({ enabled, cidrBlocks }) => ({
      master_authorized_networks_config: enabled
        ? [{ cidr_blocks: cidrBlocks.map(({ cidrBlock }) => ({ cidr_block: cidrBlock })) }]
        : [],
    });
    const values = {
      project: 'app',
      name: 'pay',
      location: region,
      enable_autopilot: true,
      ...listing(cluster.masterAuthorizedNetworksConfig),
    };
    return {
      key: 'cluster',
      change: update('google_container_cluster.pay', values, listing(wireList(ranges))),
      send: () => Object.assign(cluster, { masterAuthorizedNetworksConfig: wireList(ranges) }),
    };
  });

export const dependencyEdit = fc.oneof(
  grantEdit,
  grantEdit,
  probesEdit,
  portEdit,
  floorEdit,
  controlPlaneEdit,
);
