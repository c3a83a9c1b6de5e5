import * as z from 'zod';
import { type Binding, parseIamPolicy } from '@/lib/core/iam/policy';
import type { Asset } from '@/lib/core/asset';
import { lastSegment, relativeName } from '@/lib/core/names';
import { groupBy, sortedBy } from '@/lib/util/sets';
import { pathOf } from '@/lib/core/iam/resource-names';
import { isWorthKeeping, type ResourcePolicy } from './resource-policy';

export interface ListedPolicy {
  /** Its project, by id or by number. */
  owner: string;
  path: string;
  bindings: Binding[];
}

/** A policy's asset may name a service account by its unique id alone. */
export interface Account {
  id: string;
  email: string;
}

export function listedPolicy({ name, data }: Asset, owner: string): ListedPolicy {
  const isBucket = name.startsWith('//storage.googleapis.com/');
  const path = isBucket ? `buckets/${lastSegment(name)}` : pathOf(relativeName(name));
  return { owner, path, bindings: parseIamPolicy(data).bindings };
}

const wireAccount = z.object({ uniqueId: z.string(), email: z.string().toLowerCase() });

export function accountIn(data: unknown): Account | undefined {
  const account = wireAccount.safeParse(data).data;
  return account && { id: account.uniqueId, email: account.email };
}

export function accountIdIn({ path }: ListedPolicy): string | undefined {
  return /^serviceAccounts\/(\d+)$/.exec(path)?.[1];
}

/** Gives the policies of a project, which goes by any of these names. */
export function policiesByProject(
  policies: ListedPolicy[],
  accounts: Account[],
): (names: string[]) => ResourcePolicy[] {
  const emails = new Map(accounts.map(({ id, email }) => [id, email]));
  const byOwner = groupBy(policies.filter(isWorthKeeping), ({ owner }) => owner);
  function named(policy: ListedPolicy): ResourcePolicy {
    const { path, bindings } = policy;
    const id = accountIdIn(policy);
    return id ? { path: `serviceAccounts/${emails.get(id) ?? id}`, id, bindings } : { path, bindings };
  }
  return (names) =>
    sortedBy([...new Set(names)].flatMap((name) => byOwner.get(name) ?? []).map(named), ({ path }) => path);
}
