import type { Project, Wire } from './cloud';
import { link, region } from './resources';

interface BalancerOptions {
  /** The names of the VMs in its group. */
  vms: string[];
  port: number;
  host?: string;
}

/** Gives a backend service an unmanaged instance group and a health check, both of its own name. */
export function serveFrom(
  project: Project,
  backend: Wire,
  { vms, port, host = project.id }: BalancerOptions,
): void {
  const { name } = backend;
  const zone = `zones/${region}-b`;
  project.instanceGroups.push({
    name,
    zone: link(project.id, zone),
    network: link(host, 'global/networks/main'),
    namedPorts: [{ name: 'http', port }],
    size: vms.length,
  });
  project.groupMembers[name] = vms.map((vm) => ({ instance: link(project.id, `${zone}/instances/${vm}`) }));
  project.healthChecks.push({
    name,
    type: 'HTTP',
    httpHealthCheck: { portSpecification: 'USE_SERVING_PORT' },
  });
  backend.portName = 'http';
  backend.backends = [{ group: link(project.id, `${zone}/instanceGroups/${name}`) }];
  backend.healthChecks = [link(project.id, `global/healthChecks/${name}`)];
}
