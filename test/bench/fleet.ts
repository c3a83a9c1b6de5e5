import { serveFrom } from '@/lib/simulator/model/balancers';
import { addContainer, addProject, apis, createCloud } from '@/lib/simulator/model/cloud';
import { bucketDestination } from '@/lib/simulator/model/log-routing';
import {
  armorRule,
  auditConfig,
  autopilotCluster,
  backendService,
  firewall,
  instance,
  logged,
  securityPolicy,
  tcp,
} from '@/lib/simulator/model/resources';

const times = (length, make) => Array.from({ length }, (_, index) => make(index));

function addFleetProject(cloud, index, parent) {
  const id = `fleet-${String(index).padStart(5, '0')}`;
  const [hasVms, hasCluster, hasArmor] = [index % 2 === 0, [0, 4].includes(index % 10), index % 10 === 0];
  const needed = apis(...(hasVms ? ['compute'] : []), ...(hasCluster ? ['container'] : []));
  const others = cloud.auditableServices.filter((api) => !/^(compute|container)\./.test(api));
  const project = addProject(cloud, id, {
    parent,
    labels: { team: `team-${index % 40}` },
    apis: [...needed, ...others, ...times(5, (n) => `extra-${n}.googleapis.com`)].slice(0, 25),
    policy: {
      bindings: times(12, (n) => ({ role: `roles/role${n}`, members: [`user:u${n}-${index}@example.com`] })),
      auditConfigs: [auditConfig('allServices', index % 4 ? undefined : ['ADMIN_READ', 'DATA_WRITE'])],
    },
  });
  if (hasVms) {
    project.instances = times(10, (n) =>
      instance(id, `vm-${n}`, { ip: `10.0.0.${n + 2}`, tags: [`tag-${n}`] }),
    );
    project.firewalls = times(20, (n) =>
      firewall(id, `rule-${n}`, {
        sourceRanges: [`10.${n}.0.0/16`],
        allowed: tcp(8000 + n),
        targetTags: [`tag-${n % 11}`],
        ...(n < 5 && logged),
      }),
    );
    project.hits = times(4, (n) => ({ rule: `rule-${n}`, at: new Date(Date.now() - 120_000), count: 10 }));
  }
  if (hasCluster) {
    project.clusters = [autopilotCluster(id, 'main')];
    project.subnetworks = [{ name: 'main', region: 'europe-west1', ipCidrRange: '10.10.0.0/20' }];
  }
  if (hasArmor) {
    const rules = times(29, (n) =>
      armorRule(100 + n, 'deny(403)', n % 2 ? [`203.0.${n}.0/24`] : `request.path.startsWith('/p${n}/')`),
    );
    project.securityPolicies = [securityPolicy('edge', rules)];
    project.backendServices = [backendService(id, 'web', 'edge')];
    serveFrom(project, project.backendServices[0], { vms: ['vm-0', 'vm-1'], port: 8080 });
    project.instanceGroupManagers = [
      { name: 'web', zone: project.instanceGroups[0].zone, baseInstanceName: 'vm-#' },
    ];
  }
}

/** The fleet that docs/performance.md describes, 100 projects to a folder. */
export function createFleet(size) {
  const cloud = createCloud();
  const { name } = addContainer(cloud, 'organizations/1');
  times(Math.ceil(size / 100), (n) => addContainer(cloud, `folders/${100 + n}`, { parent: name }));
  times(size, (index) => addFleetProject(cloud, index, `folders/${100 + Math.floor(index / 100)}`));
  return cloud;
}

/** Each exclusion differs from every other, and they tell services and projects apart. */
function exclusionFilter({ projects, auditableServices }, n) {
  const filters = [
    `protoPayload.authenticationInfo.principalEmail="robot-${n}@example.com"`,
    `resource.type="k8s_container" AND resource.labels.namespace_name="batch-${n}"`,
    `resource.type="gcs_bucket" AND resource.labels.bucket_name="cache-${n}"`,
    `protoPayload.serviceName="${auditableServices[n % 23]}" AND protoPayload.methodName=~"Get${n}$"`,
    `resource.labels.project_id="${projects[n % projects.length].id}" AND severity<WARNING`,
    `httpRequest.requestUrl:"/health-${n}"`,
    `protoPayload.request.name:"report-${n}"`,
  ];
  return filters[n % filters.length];
}

function setOrganizationSinks(cloud, { sinks, firstHas, othersHave = 50 }) {
  const [archive] = cloud.projects;
  archive.logBuckets = times(4, (n) => ({ name: `archive-${n}`, retentionDays: 100 * (n + 1) }));
  cloud.containers[0].sinks = times(sinks, (sink) => ({
    name: `sink-${sink}`,
    filter: 'logName:"cloudaudit.googleapis.com"',
    includeChildren: true,
    destination: bucketDestination(archive, `archive-${sink % 4}`),
    exclusions: times(sink ? othersHave : firstHas, (n) => ({
      name: `not-${n}`,
      filter: exclusionFilter(cloud, sink * 50 + n),
    })),
  }));
}

let serial = 0;

export const edits = {
  sinks: setOrganizationSinks,
  rule: ({ projects }) => (projects[2 * ++serial].firewalls[0].allowed = tcp(serial)),
  // Every project's coverage names it, and a quarter of them gain or lose their findings.
  organization: ({ containers: [{ policy }] }) =>
    (policy.auditConfigs = policy.auditConfigs?.length ? [] : [auditConfig('allServices', ['DATA_READ'])]),
};
