import { found, HttpError } from '@/lib/api/problem';
import { lastSegment, projectOf } from '@/lib/core/names';
import { canonicalAddress, parseRange } from '@/lib/core/net/addresses';
import type { Db } from '@/lib/platform/db/client';
import { findVersions, ofKind } from '@/lib/store/versions';
import { listOf } from '@/lib/util/words';
import { clusterKind } from './kinds/cluster';
import { instanceKind } from './kinds/instance';
import type { Instance } from './model/instance';
import { networkOfCluster } from './model/network-facts';
import { pickWorkload } from './model/workload-name';

/** A cluster's nodes, or one interface of a VM. */
export interface Entrance {
  network: string;
  addresses: string[];
  /** Left out where there is no other. */
  nic?: string;
}

interface Target {
  resource: string;
  entrances: Entrance[];
}

function vmTarget({ resource, body: { interfaces } }: { resource: string; body: Instance }): Target {
  const entrances = interfaces.map(({ network, addresses }, index) => ({
    network,
    addresses,
    nic: interfaces.length > 1 ? `nic${index}` : undefined,
  }));
  return { resource, entrances };
}

async function targetNamed(db: Db, name: string): Promise<Target | undefined> {
  const ending = `/${lastSegment(name).replace(/[%_\\]/g, '\\$&')}`;
  const versions = await findVersions(db, {
    where: {
      kind: { in: [clusterKind.name, instanceKind.name] },
      resource: { endsWith: ending },
      validTo: null,
    },
  });
  const clusters = ofKind(versions, clusterKind).map(({ resource, body }) => ({
    resource,
    entrances: [{ network: networkOfCluster({ project: projectOf(resource) ?? '', body }), addresses: [] }],
  }));
  return pickWorkload(name, [...clusters, ...ofKind(versions, instanceKind).map(vmTarget)]);
}

async function targetAt(db: Db, address: string): Promise<Target | undefined> {
  const body = { path: ['interfaces'], array_contains: [{ addresses: [address] }] };
  const versions = await findVersions(db, {
    where: { kind: instanceKind.name, validTo: null, document: { body } },
  });
  const [target, ...others] = ofKind(versions, instanceKind).map(vmTarget);
  if (others.length) {
    const names = listOf(versions.map(({ resource }) => resource).sort(), 10);
    throw new HttpError(400, `target: ${address} is the address of ${names}. Name one of them.`);
  }
  return (
    target && {
      ...target,
      entrances: target.entrances.filter(({ addresses }) => addresses.includes(address)),
    }
  );
}

/** The VM or cluster that a name or address means. `wanted` picks an interface, by its own name or its network's. */
export async function findTarget(db: Db, name: string, wanted?: string): Promise<Target> {
  const isAddress = !name.includes('/') && /[.:]/.test(name) && parseRange(name);
  const { resource, entrances } = found(
    await (isAddress ? targetAt(db, canonicalAddress(name)) : targetNamed(db, name)),
    `cluster or VM ${name}`,
  );
  const chosen = entrances.filter(
    ({ nic = 'nic0', network }) => !wanted || [nic, network, lastSegment(network)].includes(wanted),
  );
  if (chosen.length) return { resource, entrances: chosen };
  const known = entrances.map(({ nic = 'nic0', network }) => `${nic} on ${lastSegment(network)}`);
  throw new HttpError(400, `interface: ${name} has ${listOf(known, 10) || 'none that is known'}.`);
}
