import fc from 'fast-check';
import { addProject, findNode, findProject } from '@/lib/simulator/model/cloud';
import { firewall, region, tcp } from '@/lib/simulator/model/resources';
import { sendWrite } from './plan-world';
import { agent, rule, vm } from './planned-cloud';
import { create, destroy, planOf, refer, unknown, update, withExpressions } from './plans';

// Each edit says what Terraform would plan, and apart from that what the provider would send.

const some = (...choices) => fc.subarray(choices, { minLength: 1 });
const owners = {
  'organizations/1': { org_id: '1' },
  'folders/2': { folder: '2' },
  'folders/3': { folder: 'folders/3' },
  'projects/app': { project: 'app' },
  'projects/sandbox': { project: 'sandbox' },
};
const owner = fc.constantFrom(...Object.keys(owners));
const levelOf = (name) => name.split('s/')[0];

export function rewrite(cloud, name, edit) {
  const { bindings = [], auditConfigs = [] } = findNode(cloud, name).policy;
  sendWrite(cloud, {
    method: 'POST',
    url: `/crm/v3/${name}:setIamPolicy`,
    body: { policy: { bindings, auditConfigs, ...edit({ bindings, auditConfigs }) } },
  });
}

const auditEdit = fc
  .record({
    name: owner,
    service: fc.constantFrom('allServices', 'compute.googleapis.com'),
    types: fc.subarray(['ADMIN_READ', 'DATA_READ', 'DATA_WRITE']),
    exempt: fc.constantFrom([], [], ['user:bo@example.com']),
  })
  .map(({ name, service, types, exempt }) => () => {
    const values = {
      ...owners[name],
      service,
      audit_log_config: types.map((log_type) => ({ log_type, exempted_members: exempt })),
    };
    const entry = {
      service,
      auditLogConfigs: types.map((logType) => ({ logType, exemptedMembers: exempt })),
    };
    return {
      key: `${name} ${service}`,
      change: (types.length ? create : destroy)(`google_${levelOf(name)}_iam_audit_config.a`, values),
      send: (cloud) =>
        rewrite(cloud, name, ({ auditConfigs }) => ({
          auditConfigs: [
            ...auditConfigs.filter((each) => each.service !== service),
            ...(types.length ? [entry] : []),
          ],
        })),
    };
  });

const bindingEdit = fc
  .record({
    name: owner,
    role: fc.constantFrom('organizations/1/roles/startStop', 'roles/compute.instanceAdmin.v1'),
    members: fc.subarray([agent, 'user:cy@example.com']),
  })
  .map(({ name, role, members }) => () => ({
    key: `${name} ${role}`,
    change: create(`google_${levelOf(name)}_iam_binding.b`, { ...owners[name], role, members }),
    send: (cloud) =>
      rewrite(cloud, name, ({ bindings }) => ({
        bindings: [...bindings.filter((each) => each.role !== role), { role, members }],
      })),
  }));

const serviceEdit = fc
  .record({
    project: fc.constantFrom('app', 'sandbox'),
    service: fc.constantFrom('pubsub.googleapis.com', 'run.googleapis.com'),
    on: fc.boolean(),
  })
  .map(({ project, service, on }) => () => ({
    key: `${project} ${service}`,
    change: (on ? create : destroy)('google_project_service.s', {
      project,
      service,
      disable_on_destroy: true,
    }),
    send: (cloud) =>
      sendWrite(cloud, {
        method: 'POST',
        url: `/su/v1/projects/${project}/services/${service}:${on ? 'enable' : 'disable'}`,
      }),
  }));

const ruleEdit = fc
  .record({
    name: fc.constantFrom('a', 'b', 'c', 'internal'),
    gone: fc.boolean(),
    egress: fc.boolean(),
    deny: fc.boolean(),
    priority: fc.constantFrom(100, 1000, 2000),
    ranges: some('0.0.0.0/0', '10.0.0.0/8', '172.16.0.0/28'),
    ports: some('22', '443', '8000-9000'),
    tags: fc.constantFrom([], ['web'], ['gke-pay'], ['db']),
  })
  .map(({ name, gone, egress, deny, priority, ranges, ports, tags }) => (cloud) => {
    const direction = egress ? 'EGRESS' : 'INGRESS';
    const values = rule(name, {
      direction,
      priority,
      target_tags: tags,
      [egress ? 'destination_ranges' : 'source_ranges']: ranges,
      [deny ? 'deny' : 'allow']: [{ protocol: 'tcp', ports }],
    });
    const body = {
      name,
      direction,
      priority,
      network: 'projects/host/global/networks/main',
      targetTags: tags,
      [egress ? 'destinationRanges' : 'sourceRanges']: ranges,
      [deny ? 'denied' : 'allowed']: [{ IPProtocol: 'tcp', ports }],
    };
    const [url, address] = ['/compute/v1/projects/host/global/firewalls', 'google_compute_firewall.f'];
    const exists = findProject(cloud, 'host').firewalls.some((each) => each.name === name);
    const write =
      exists && gone ? { method: 'DELETE', url: `${url}/${name}` } : { method: 'POST', url, body };
    const change = !exists
      ? create(address, values)
      : gone
        ? destroy(address, values)
        : update(address, rule(name, {}), values);
    return { key: `rule ${name}`, change, send: () => sendWrite(cloud, write) };
  });

const instanceEdit = fc
  .record({
    name: fc.constantFrom('x', 'y'),
    tags: fc.subarray(['web', 'db']),
    external: fc.boolean(),
    scheduled: fc.boolean(),
  })
  .map(({ name, tags, external, scheduled }) => (cloud) => {
    const [{ subnetwork }] = vm(name).network_interface;
    const [outside, policies] = [
      external ? [{}] : [],
      scheduled ? [`projects/app/regions/${region}/resourcePolicies/nights`] : [],
    ];
    const values = vm(name, {
      tags,
      resource_policies: policies,
      network_interface: [{ subnetwork, access_config: outside }],
    });
    const body = {
      name,
      tags: { items: tags },
      resourcePolicies: policies,
      networkInterfaces: [
        { subnetwork, network: 'projects/host/global/networks/main', accessConfigs: outside },
      ],
    };
    const url = `/compute/v1/projects/app/zones/${region}-b/instances`;
    const exists = findProject(cloud, 'app').instances.some((each) => each.name === name);
    return {
      key: `vm ${name}`,
      change: (exists ? destroy : create)('google_compute_instance.i', values),
      send: () =>
        sendWrite(
          cloud,
          exists ? { method: 'DELETE', url: `${url}/${name}` } : { method: 'POST', url, body },
        ),
    };
  });

const sinkEdit = fc
  .record({
    disabled: fc.boolean(),
    filter: fc.constantFrom('', 'protoPayload.serviceName="compute.googleapis.com"', 'log_id("stderr")'),
  })
  .map(({ disabled, filter }) => (cloud) => {
    const [live] = findNode(cloud, 'organizations/1').sinks;
    return {
      key: 'sink',
      change: update(
        'google_logging_organization_sink.s',
        { org_id: '1', include_children: true, ...live },
        { disabled, filter },
      ),
      send: () =>
        sendWrite(cloud, {
          method: 'PATCH',
          url: '/logging/v2/organizations/1/sinks/archive?updateMask=disabled,filter',
          body: { disabled, filter },
        }),
    };
  });

const exclusionEdit = fc
  .record({ project: fc.constantFrom('app', 'host'), disabled: fc.boolean() })
  .map(({ project, disabled }) => () => {
    const body = { name: 'noise', filter: 'log_id("cloudaudit.googleapis.com/data_access")', disabled };
    return {
      key: `exclusion ${project}`,
      change: create('google_logging_project_exclusion.e', { project, ...body }),
      send: (cloud) =>
        sendWrite(cloud, { method: 'POST', url: `/logging/v2/projects/${project}/exclusions`, body }),
    };
  });

const moveEdit = fc
  .record({ id: fc.constantFrom('app', 'sandbox'), folder: fc.constantFrom('2', '3') })
  .map(({ id, folder }) => (cloud) => {
    const project = findProject(cloud, id);
    return {
      key: `move ${id}`,
      change: update(
        'google_project.p',
        { project_id: id, name: id, folder_id: project.parent },
        { folder_id: folder },
      ),
      send: () => void (project.parent = `folders/${folder}`),
    };
  });

/** A module that makes a project with a random id, and names that to its other resources only through a local. */
const projectEdit = fc
  .record({
    folder: fc.constantFrom('2', '3'),
    service: fc.constantFrom('pubsub.googleapis.com', 'run.googleapis.com'),
    role: fc.constantFrom('roles/browser', 'roles/editor'),
  })
  .map(({ folder, service, role }) => (cloud) => {
    const id = `made-${cloud.projects.length}`;
    const member = 'user:cy@example.com';
    const change = [
      create(
        'module.made.google_project.this',
        { name: id, folder_id: folder },
        unknown('project_id', 'number'),
      ),
      create('module.made.google_project_service.this', { service }, unknown('project')),
      create('module.made.google_project_iam_member.this', { role, member }, unknown('project')),
    ];
    const policy = { bindings: [{ role, members: [member] }] };
    return {
      key: 'project',
      change,
      send: () => addProject(cloud, id, { parent: `folders/${folder}`, apis: [service], policy }),
    };
  });

/** A new account, whose email is unknown until apply, with a grant to it or a rule that targets it. */
const accountEdit = fc
  .record({
    use: fc.constantFrom('grant', 'rule'),
    role: fc.constantFrom('roles/browser', 'roles/editor'),
    range: fc.constantFrom('0.0.0.0/0', '192.168.7.0/24'),
    serial: fc.nat(),
  })
  .map(({ use, role, range, serial }) => () => {
    const name = `robot-${serial}`;
    const email = `${name}@app.iam.gserviceaccount.com`;
    const account = create(
      'google_service_account.robot',
      { project: 'app', account_id: name },
      unknown('email', 'member', 'name', 'id'),
    );
    const grant = {
      change: create('google_folder_iam_member.robot', { folder: '3', role }, unknown('member')),
      send: (cloud) =>
        rewrite(cloud, 'folders/3', ({ bindings }) => ({
          bindings: [...bindings, { role, members: [`serviceAccount:${email}`] }],
        })),
    };
    const values = rule(name, { source_ranges: [range], allow: [{ protocol: 'tcp', ports: ['22'] }] });
    const targeting = {
      change: create('google_compute_firewall.robot', values, unknown('target_service_accounts')),
      send: (cloud) =>
        findProject(cloud, 'host').firewalls.push(
          firewall('host', name, { sourceRanges: [range], allowed: tcp(22), targetServiceAccounts: [email] }),
        ),
    };
    const { change, send } = use === 'grant' ? grant : targeting;
    return { key: 'account', change: [account, change], send };
  });

const ofAccount = (attribute) =>
  refer(`google_service_account.robot.${attribute}`, 'google_service_account.robot');
const accountUses = {
  'google_service_account.robot': {},
  'google_folder_iam_member.robot': { member: ofAccount('member') },
  'google_compute_firewall.robot': { target_service_accounts: ofAccount('email') },
};

const inMadeProject = { project: refer('local.project') };
const madeModule = {
  resources: [
    { address: 'google_project.this', expressions: { project_id: refer('local.id') } },
    { address: 'google_project_service.this', expressions: inMadeProject },
    { address: 'google_project_iam_member.this', expressions: inMadeProject },
  ],
};

/** With a configuration in which the project of `projectEdit` comes from a module, and `accountEdit` has its references. */
export const planWith = (changes) =>
  withExpressions(planOf(...changes), accountUses, {
    root_module: { module_calls: { made: { module: madeModule } } },
  });

/** Of audit configs, grants, APIs, rules, VMs, sinks, projects and accounts in `plannedCloud`. */
export const everydayEdit = fc.oneof(
  auditEdit,
  bindingEdit,
  serviceEdit,
  ruleEdit,
  ruleEdit,
  instanceEdit,
  sinkEdit,
  exclusionEdit,
  moveEdit,
  projectEdit,
  accountEdit,
);
