import { lastSegment, projectOf } from '@/lib/core/names';
import { isPolled } from '@/lib/core/node';
import type { Db } from '@/lib/platform/db/client';
import { storedEstate } from '@/lib/store/estate';
import { gatherNetwork } from './checks/network-facts';
import { buildNetwork } from './model/network';
import type { NetworkFacts } from './model/network-facts';
import type { LoadedNetwork } from './model/tenants';

/** The network as its host was last read, or undefined if the host is not polled. */
export async function loadNetwork(db: Db, name: string): Promise<LoadedNetwork | undefined> {
  const estate = storedEstate(db);
  const host = await estate.node(`projects/${projectOf(name)}`);
  if (!host || !isPolled(host)) return undefined;
  const facts = await gatherNetwork(estate, host, Date.now());
  return { facts, network: buildNetwork(facts, name) };
}

export function caveatsOf(name: string, facts: NetworkFacts | undefined, target?: string): string[] {
  if (!facts) return [`The rules are in ${projectOf(name)}, which is outside the scopes.`];
  const fresh = [...facts.clusters, ...facts.instances].some(
    (workload) => workload.resource === target && workload.fresh,
  );
  return Object.entries({
    'firewall rules': facts.rulesFresh,
    'firewall policies': facts.policiesFresh,
    ...(target && { [lastSegment(target)]: fresh }),
  })
    .filter(([, read]) => !read)
    .map(([what]) => `The last poll could not read ${what}.`);
}
