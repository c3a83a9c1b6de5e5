import * as z from 'zod';
import { setEffect } from '@/lib/core/effects';
import type { Companions } from '@/lib/core/kind';
import { type Model, readOnDemand } from '@/lib/core/model';
import { lastSegment, pathInProject } from '@/lib/core/names';
import { needing } from '@/lib/core/needs';
import * as wire from '@/lib/core/wire';
import { sortedSet } from '@/lib/util/sets';

/** An instance group, or a network endpoint group (NEG). */
export interface BackendGroup {
  name: string;
  /** `zones/Z`, `regions/R` or `global`. */
  place: string;
  /** Empty for an instance group. */
  endpointType: string;
  network: string;
  subnetwork: string;
  /** Each as `name:port`. */
  namedPorts: string[];
  defaultPort: number;
  size?: number;
  /** What a managed group names its VMs for. */
  baseName?: string;
}

const wireGroup = z.object({
  name: wire.name,
  zone: wire.shortName,
  region: wire.shortName,
  networkEndpointType: wire.text,
  network: wire.link,
  subnetwork: wire.link,
  namedPorts: wire.list(z.object({ name: wire.text, port: wire.integer })),
  defaultPort: wire.integer,
  size: z.number().nullish(),
  baseInstanceName: z.string().optional(),
});

function parseGroup(body: unknown): BackendGroup {
  const { zone, region, networkEndpointType, namedPorts, size, baseInstanceName, ...group } =
    wireGroup.parse(body);
  return {
    ...group,
    place: zone ? `zones/${zone}` : region ? `regions/${region}` : 'global',
    endpointType: networkEndpointType,
    namedPorts: sortedSet(namedPorts.map(({ name, port }) => `${name}:${port}`)),
    size: size ?? undefined,
    baseName: baseInstanceName,
  };
}

export const isEndpointGroup = (path: string): boolean => path.includes('/networkEndpointGroups/');

/** Serverless, internet, hybrid and Private Service Connect groups have no VM, so no ingress rule applies. */
export function holdsVms({ endpointType }: Pick<BackendGroup, 'endpointType'>): boolean {
  return !endpointType || endpointType.startsWith('GCE_VM_IP');
}

export function groupLabel(path: string): string {
  return `${isEndpointGroup(path) ? 'Endpoint' : 'Instance'} group ${lastSegment(path)}`;
}

export function groupPath({ place, endpointType, name }: BackendGroup): string {
  return `${place}/${endpointType ? 'networkEndpointGroups' : 'instanceGroups'}/${name}`;
}

export const backendGroupModel: Model<BackendGroup> = {
  ...readOnDemand,
  parse: parseGroup,
  path: groupPath,
  label: (group) => groupLabel(groupPath(group)),
  // GKE adds a named port for each Service.
  updated: (before, after) =>
    before.name.startsWith('k8s') ? [] : setEffect('named port', before.namedPorts, after.namedPorts, 'low'),
};

/** A manager's group has its name and place. */
export const groupManagers: Companions<BackendGroup> = {
  types: ['compute.googleapis.com/InstanceGroupManager'],
  valueOf: ({ name, data }) =>
    `${pathInProject(name).replace('instanceGroupManagers', 'instanceGroups')} ${String(data.baseInstanceName)}`,
  complete(group, managers) {
    const baseName = [...managers].find((each) => each.startsWith(`${groupPath(group)} `))?.split(' ')[1];
    return baseName ? { ...group, baseName } : group;
  },
};

/** What is in a group that has no manager. */
export interface GroupMembers {
  /** Its path. */
  group: string;
  /** The paths of its VMs. A pod's is its node. */
  instances: string[];
  /** Of the endpoints that have their own. */
  ports: number[];
}

const wireMembers = z.object({
  group: wire.name,
  members: wire.list(z.object({ instance: wire.shortName, port: wire.integer })),
});

function parseMembers(body: unknown): GroupMembers {
  const { group, members } = wireMembers.parse(body);
  const zone = group.split('/', 2).join('/');
  return {
    group,
    instances: sortedSet(
      members.flatMap(({ instance }) => (instance ? `${zone}/instances/${instance}` : [])),
    ),
    ports: [...new Set(members.flatMap(({ port }) => port || []))].sort((a, b) => a - b),
  };
}

export const groupMembersModel: Model<GroupMembers> = {
  ...readOnDemand,
  parse: parseMembers,
  path: ({ group }) => group,
  label: ({ group }) => groupLabel(group),
  needs: ({ instances }) => needing('serves from it', instances),
  updated: () => [],
};
