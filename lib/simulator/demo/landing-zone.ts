import { logEdit, revoke, userAgents, writePolicy } from '@/lib/simulator/model/activity';
import {
  addContainer,
  addProject,
  apis,
  type Cloud,
  createCloud,
  type Project,
} from '@/lib/simulator/model/cloud';
import {
  armorRule,
  auditConfig,
  autopilotCluster,
  backendService,
  firewall,
  gkeRules,
  instance,
  securityPolicy,
  tcp,
} from '@/lib/simulator/model/resources';
import { day, hour } from '@/lib/util/time';
import { domain, organization } from './company';
import { withOutsideAddress } from './public-vm';
import { grantClusterAgents } from '@/lib/simulator/model/agents';

export const factory = 'factory@iac.iam.gserviceaccount.com';
export const byFactory = { principal: factory, userAgent: userAgents.terraform };

export const teams = `payments checkout catalog search identity shipping support pricing ledger fraud
  growth mobile media partners billing stock reviews analytics ml platform`.split(/\s+/);
const environments = ['prod', 'staging', 'dev'];
const apps = 'api web jobs db cache events admin edge batch files auth sync feed lab'.split(' ');

const everywhere = [
  'logging',
  'monitoring',
  'storage-api',
  'iam',
  'serviceusage',
  'cloudresourcemanager',
  'secretmanager',
];
const stacks = [
  ['compute', 'sqladmin', 'cloudkms', 'dns'],
  ['run', 'pubsub', 'artifactregistry', 'cloudbuild'],
  ['run', 'firestore', 'cloudfunctions', 'redis'],
  ['bigquery', 'dataflow', 'pubsub', 'aiplatform'],
];

export const environmentFolder = (environment: string): string =>
  `folders/${410 + environments.indexOf(environment)}`;

export const teamFolder = (environment: string, team: string): string =>
  `folders/${5000 + 100 * environments.indexOf(environment) + teams.indexOf(team)}`;

/** As the factory makes one: it takes Google's default editor grants away at once. */
export function addFactoryProject(
  cloud: Cloud,
  team: string,
  environment: string,
  app: string,
  madeAt: Date,
): Project {
  const id = `${team}-${app}-${environment}`;
  const stack = stacks[apps.indexOf(app) % stacks.length] ?? [];
  const project = addProject(cloud, id, {
    parent: teamFolder(environment, team),
    labels: { team, env: environment },
    apis: apis(...everywhere, ...stack),
  });
  const defaults = [
    `${project.number}-compute@developer`,
    `${id}@appspot`,
    `${project.number}@cloudservices`,
  ].map((name) => `serviceAccount:${name}.gserviceaccount.com`);
  project.policy.bindings = [
    { role: 'roles/owner', members: [`serviceAccount:${factory}`] },
    { role: 'roles/viewer', members: [`group:${team}@${domain}`] },
    { role: 'roles/editor', members: defaults },
  ];
  writePolicy(
    cloud,
    project,
    byFactory,
    (policy) => defaults.forEach((member) => revoke('roles/editor', member)(policy)),
    { at: madeAt },
  );
  if (!stack.includes('compute')) return project;
  project.instances = [2, 3].map((host) =>
    instance(id, `app-${host}`, { ip: `10.10.0.${host}`, tags: ['app'] }),
  );
  project.firewalls = [
    firewall(id, 'allow-iap-ssh', { sourceRanges: ['35.235.240.0/20'], allowed: tcp(22) }),
    firewall(id, 'allow-health-checks', {
      sourceRanges: ['35.191.0.0/16', '130.211.0.0/22'],
      allowed: tcp(8080),
      targetTags: ['app'],
    }),
    firewall(id, 'allow-https', { sourceRanges: ['0.0.0.0/0'], allowed: tcp(443), targetTags: ['app'] }),
  ];
  return project;
}

/** A host for each environment, whose rules for every fifth team's cluster aim at a tag that its nodes lack. */
function addSharedVpc(cloud: Cloud, environment: string, parent: string): void {
  const host = addProject(cloud, `net-host-${environment}`, {
    parent,
    labels: { team: 'platform', env: environment },
    apis: apis(...everywhere, 'compute', 'dns'),
  });
  host.subnetworks = [{ name: 'main', ipCidrRange: '10.10.0.0/20' }];
  const users = cloud.projects.filter(({ id }) => id.endsWith(`-api-${environment}`));
  host.serviceProjects = users.map(({ id }) => id);
  for (const [index, project] of users.entries()) {
    const name = project.labels.team ?? '';
    const cluster = autopilotCluster(host.id, name, { clusterIpv4Cidr: `10.${64 + index}.0.0/17` });
    project.apis.push(...apis('container'));
    project.clusters = [cluster];
    host.firewalls.push(...gkeRules(host.id, cluster));
    if (index % 5 === 0)
      host.firewalls.push(
        firewall(host.id, `allow-${name}-in`, {
          priority: 900,
          sourceRanges: ['10.20.0.0/16'],
          allowed: tcp(8443),
          targetTags: [`gke-${name}`],
        }),
      );
  }
}

function addUsualFaults(cloud: Cloud, project: Project, index: number): void {
  const { id, labels } = project;
  if (!project.instances.length) return;
  if (index % 9 === 0)
    project.firewalls.push(
      firewall(id, 'allow-old-batch', {
        sourceRanges: ['10.40.0.0/16'],
        allowed: tcp(7000),
        targetTags: ['batch'],
      }),
    );
  if (labels.env === 'dev' && index % 7 === 0)
    project.firewalls.push(
      firewall(id, 'default-allow-rdp', { priority: 65534, sourceRanges: ['0.0.0.0/0'], allowed: tcp(3389) }),
    );
  if (labels.env === 'prod' && id.includes('-cache-')) {
    project.securityPolicies = [securityPolicy('edge', [armorRule(100, 'deny(403)', ['203.0.113.0/28'])])];
    project.backendServices = [backendService(id, 'web', index % 3 ? 'edge' : undefined)];
  }
  if (labels.env === 'staging' && index % 11 === 0)
    project.securityPolicies = [securityPolicy('maintenance', [], 'deny(403)')];
  if (['ledger-api-prod', 'growth-cache-staging'].includes(id)) {
    project.instances.push(withOutsideAddress(id, 'db-1', '10.10.0.9', 'db'));
    project.firewalls.push(
      firewall(id, 'allow-db', {
        sourceRanges: ['0.0.0.0/0'],
        allowed: tcp(labels.env === 'prod' ? 5432 : 3306),
        targetTags: ['db'],
      }),
    );
    logEdit(
      cloud,
      project,
      { principal: `dba@${domain}`, userAgent: userAgents.console },
      'v1.compute.firewalls.insert',
      'global/firewalls/allow-db',
      new Date(cloud.now().getTime() - 9 * day),
    );
  }
}

/** Twenty teams in three environments, with the faults that such estates usually have. */
export function createLandingZone(size = 800, now = new Date()): Cloud {
  const cloud = createCloud();
  cloud.now = () => now;
  addContainer(cloud, organization, {
    displayName: domain,
    policy: { auditConfigs: [auditConfig('allServices', ['ADMIN_READ'])] },
  });
  const parents = environments.map(
    (displayName) =>
      addContainer(cloud, environmentFolder(displayName), { displayName, parent: organization }).name,
  );
  const slots = environments.flatMap((environment, index) =>
    teams.map((team) => ({ environment, team, parent: parents[index] })),
  );
  for (const { environment, team, parent } of slots)
    addContainer(cloud, teamFolder(environment, team), { displayName: team, parent });

  const wanted = apps
    .flatMap((app) => slots.map((slot) => ({ ...slot, app })))
    .slice(0, size - environments.length - 1);
  for (const [index, { team, environment, app }] of wanted.entries())
    addUsualFaults(
      cloud,
      addFactoryProject(cloud, team, environment, app, new Date(now.getTime() - (index + 1) * 4 * hour)),
      index,
    );
  for (const [index, environment] of environments.entries())
    addSharedVpc(cloud, environment, parents[index] ?? organization);
  // Where Terraform runs.
  addProject(cloud, 'iac', { parent: organization, labels: { team: 'platform' }, apis: apis('iam') });
  grantClusterAgents(cloud);
  cloud.now = () => new Date();
  return cloud;
}
