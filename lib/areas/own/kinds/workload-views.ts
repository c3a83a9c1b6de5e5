import { clusterKind } from '@/lib/areas/firewall/kinds/cluster';
import { instanceKind } from '@/lib/areas/firewall/kinds/instance';
import { type Cluster, isPrivate } from '@/lib/areas/firewall/model/cluster';
import type { Instance } from '@/lib/areas/firewall/model/instance';
import { flag, items, labels, text, texts } from '@/lib/areas/own/model/view';
import { scheduleKind } from '@/lib/areas/schedules/kinds/schedule';
import { lastSegment, regionOf } from '@/lib/core/names';
import { viewOf } from './view-of';

export const workloadViews = [
  viewOf(
    instanceKind,
    'A VM.',
    {
      name: text('Its name', (vm) => vm.name),
      zone: text('Such as `europe-west1-b`', (vm) => vm.zone),
      region: text('Such as `europe-west1`', (vm) => regionOf(vm.zone)),
      machineType: text('Such as `e2-medium`', (vm) => vm.machineType),
      labels: labels('Its labels', (vm) => vm.labels ?? {}),
      tags: texts('Its network tags', (vm) => vm.tags),
      serviceAccounts: texts(
        'The address of the account that it runs as, if any',
        (vm) => vm.serviceAccounts,
      ),
      canIpForward: flag('It may send packets for other addresses', (vm) => Boolean(vm.canIpForward)),
      managed: flag('An instance group or GKE made it', (vm) => vm.managed),
      resourcePolicies: texts('The names of its schedules and other resource policies', (vm) =>
        vm.resourcePolicies.map(lastSegment),
      ),
      interfaces: items('Its network interfaces', (vm: Instance) => vm.interfaces, {
        network: text('`projects/P/global/networks/N`', (nic) => nic.network || undefined),
        subnetwork: text('`projects/P/regions/R/subnetworks/S`', (nic) => nic.subnetwork || undefined),
        external: flag('It has an external IPv4 or IPv6 address', (nic) => nic.external),
      }),
    },
    ['machineType', 'labels', 'canIpForward'],
  ),
  viewOf(clusterKind, 'A GKE cluster.', {
    name: text('Its name', (cluster) => cluster.name),
    location: text('Its region or zone', (cluster) => cluster.location),
    region: text('Such as `europe-west1`', (cluster) => regionOf(cluster.location)),
    autopilot: flag('It is an Autopilot cluster', (cluster) => cluster.autopilot),
    network: text("Its network's name", (cluster) => lastSegment(cluster.network) || undefined),
    privateNodes: flag('Its nodes have no external addresses', (cluster) =>
      cluster.nodePools.length
        ? cluster.nodePools.every((pool) => isPrivate(cluster, pool))
        : isPrivate(cluster),
    ),
    nodePools: items('None in Autopilot', (cluster: Cluster) => cluster.nodePools, {
      name: text('Its name', (pool) => pool.name),
      tags: texts('The network tags that were given to it', (pool) => pool.tags),
      serviceAccount: text('An address, or `default`', (pool) => pool.serviceAccount),
    }),
  }),
  viewOf(scheduleKind, 'A schedule that starts and stops VMs.', {
    name: text('Its name', (schedule) => schedule.name),
    region: text('Its region', (schedule) => schedule.region),
    start: text('In cron form, or empty', (schedule) => schedule.start),
    stop: text('In cron form, or empty', (schedule) => schedule.stop),
    timeZone: text('Such as `Europe/Brussels`', (schedule) => schedule.timeZone),
  }),
];
