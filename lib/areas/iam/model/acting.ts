import type { Grant } from '@/lib/core/iam/policy';
import { parseMember } from './members';

/** Each gives a service account's access: by a token, a key, a workload that runs as it, or a grant to oneself. */
export const actingPermissions = [
  ...['setIamPolicy', 'getAccessToken', 'signBlob', 'signJwt', 'implicitDelegation', 'actAs'].map(
    (verb) => `iam.serviceAccounts.${verb}`,
  ),
  'iam.serviceAccountKeys.create',
];

/** These hold one, so they need no definition. */
export const actingRoles = [
  'roles/owner',
  'roles/editor',
  'roles/iam.securityAdmin',
  'roles/iam.serviceAccountAdmin',
  'roles/iam.serviceAccountKeyAdmin',
  'roles/iam.serviceAccountTokenCreator',
  'roles/iam.serviceAccountUser',
  'roles/iam.workloadIdentityUser',
];

/** The id or number of the project that a service account lies in. Undefined for any other member, and for an agent. */
export function homeOf(member: string): string | undefined {
  const { type, project } = parseMember(member);
  return type === 'account' && /^serviceAccount:.+@/.test(member) ? project : undefined;
}

/** Below its project. */
export function accountPath(member: string): string {
  return member.replace(/^serviceAccount:/, 'serviceAccounts/');
}

/** The service account whose own policy has this path. */
export function accountAt(path: string): string | undefined {
  return path.startsWith('serviceAccounts/')
    ? path.replace('serviceAccounts/', 'serviceAccount:')
    : undefined;
}

/** A grant that lets its member act as an account. */
export type Link<Held extends Grant = Grant> = Held & { account: string };

/**
 * The shortest chain of links to each member that a start leads to, nearest first. Of two as short, one without
 * conditions wins.
 */
export function chainsFrom<Hop extends Link>(
  start: string,
  linksOf: (member: string) => Hop[],
  toward: 'member' | 'account',
): Map<string, Hop[]> {
  const chains = new Map<string, Hop[]>([[start, []]]);
  // A Map's loop also visits what is added to it.
  for (const [member, chain] of chains) {
    const links = linksOf(member).toSorted((a, b) => Number(!!a.condition) - Number(!!b.condition));
    for (const link of links) {
      if (!chains.has(link[toward]))
        chains.set(link[toward], toward === 'account' ? [...chain, link] : [link, ...chain]);
    }
  }
  chains.delete(start);
  return chains;
}
