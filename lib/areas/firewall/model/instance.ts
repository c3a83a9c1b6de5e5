import * as z from 'zod';
import { setEffect, when } from '@/lib/core/effects';
import type { Model } from '@/lib/core/model';
import { lastSegment } from '@/lib/core/names';
import { accountName, apiPath, billingPath, needing } from '@/lib/core/needs';
import { canonicalAddress, canonicalRanges } from '@/lib/core/net/addresses';
import { same } from '@/lib/util/same';
import { sortedSet } from '@/lib/util/sets';
import * as wire from '@/lib/core/wire';
import { hostsOf } from './network-hosts';

const networkInterface = z
  .object({
    network: wire.link,
    subnetwork: wire.link,
    networkIP: wire.text,
    ipv6Address: wire.text,
    aliasIpRanges: wire.list(z.object({ ipCidrRange: wire.text })),
    accessConfigs: wire.list(z.object({})),
    ipv6AccessConfigs: wire.list(z.object({ externalIpv6: wire.text })),
  })
  .transform((nic) => ({
    network: nic.network,
    subnetwork: nic.subnetwork,
    addresses: [nic.networkIP, nic.ipv6Address, ...nic.ipv6AccessConfigs.map((config) => config.externalIpv6)]
      .filter(Boolean)
      .map(canonicalAddress),
    aliasRanges: canonicalRanges(nic.aliasIpRanges.map((range) => range.ipCidrRange)),
    external: nic.accessConfigs.length + nic.ipv6AccessConfigs.length > 0,
  }));

// Power state and ephemeral addresses change without anyone's doing, and metadata values hold secrets.
const wireInstance = z
  .object({
    name: wire.name,
    zone: wire.shortName,
    tags: wire.block({ items: wire.textSet }),
    serviceAccounts: wire.list(z.object({ email: wire.text })),
    networkInterfaces: wire.list(networkInterface),
    resourcePolicies: wire.list(wire.link).transform(sortedSet),
    labels: wire.labels,
    machineType: wire.shortName,
    canIpForward: wire.flag,
    metadata: wire.block({ items: wire.list(z.object({ key: wire.text })) }),
  })
  .transform(
    ({
      name,
      zone,
      tags,
      serviceAccounts,
      networkInterfaces,
      resourcePolicies,
      labels,
      metadata,
      machineType,
      canIpForward,
    }) => ({
      name,
      zone,
      tags: tags.items,
      serviceAccounts: sortedSet(serviceAccounts.map(({ email }) => email.toLowerCase())),
      interfaces: networkInterfaces,
      resourcePolicies,
      /** Made by an instance group, which replaces its members as a matter of routine. */
      managed: 'goog-gke-node' in labels || metadata.items.some(({ key }) => key === 'created-by'),
      // These serve only the organization's own checks, so their changes are stored and not reported.
      ...(Object.keys(labels).length > 0 && { labels }),
      ...(machineType ? { machineType } : {}),
      ...(canIpForward && { canIpForward }),
    }),
  );

export type Instance = z.output<typeof wireInstance>;

function isExternal(instance: Instance): boolean {
  return instance.interfaces.some((nic) => nic.external);
}

/** A group gives its VMs new addresses as a matter of routine. */
function rewired(before: Instance, after: Instance): boolean {
  const wiring = ({ interfaces }: Instance): unknown =>
    before.managed || after.managed ? interfaces.map((nic) => [nic.network, nic.subnetwork]) : interfaces;
  return !same(wiring(before), wiring(after));
}

const instanceDetails = 'VM details';

function withoutDetails(instance: Instance): Instance {
  return { ...instance, labels: undefined, machineType: undefined, canIpForward: undefined };
}

export const instanceModel: Model<Instance> = {
  parse: (body) => wireInstance.parse(body),
  path: (instance) => `zones/${instance.zone}/instances/${instance.name}`,
  references: (instance) => hostsOf(instance.interfaces.map((nic) => nic.network)),
  needs: ({ interfaces, serviceAccounts, resourcePolicies }) => [
    ...needing(
      'runs on it',
      interfaces.flatMap(({ network, subnetwork }) => [network, subnetwork]),
    ),
    ...needing('runs as it', serviceAccounts.map(accountName)),
    ...needing('needs it', [...resourcePolicies, apiPath('compute'), billingPath]),
  ],
  holdsData: ({ managed }) => !managed,
  declared: ({ interfaces, ...instance }) => ({
    ...withoutDetails({ ...instance, interfaces }),
    interfaces: interfaces.map(({ network, external }) => ({ network, external })),
  }),
  additions: [{ name: instanceDetails, without: withoutDetails }],
  label: (instance) => `VM ${instance.name}`,
  created: (instance) =>
    isExternal(instance)
      ? when(!instance.managed, 'low', `created in ${instance.zone}, with an external address`)
      : when(!instance.managed, 'info', `created in ${instance.zone}`),
  deleted: (instance) => when(!instance.managed, 'info', 'deleted'),
  // Whether a group manages it is no news, since the sources know that by different signs.
  updated: (before, after) => [
    ...setEffect('network tag', before.tags, after.tags, 'medium'),
    ...setEffect('service account', before.serviceAccounts, after.serviceAccounts, 'medium'),
    ...setEffect(
      'resource policy',
      before.resourcePolicies.map(lastSegment),
      after.resourcePolicies.map(lastSegment),
      'low',
    ),
    ...when(!isExternal(before) && isExternal(after), 'medium', 'now has an external address'),
    ...when(isExternal(before) && !isExternal(after), 'info', 'no longer has an external address'),
    ...when(
      isExternal(before) === isExternal(after) && rewired(before, after),
      'low',
      'network interfaces changed',
    ),
  ],
};
