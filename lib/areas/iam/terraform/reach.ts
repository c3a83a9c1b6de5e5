import { rolesAt } from '@/lib/areas/iam/checks/access';
import { grantsIn, type HeldGrant, policyKinds } from '@/lib/areas/iam/checks/grant-facts';
import { abilities, projectWords } from '@/lib/areas/iam/model/abilities';
import { accountAt, actingPermissions, actingRoles } from '@/lib/areas/iam/model/acting';
import { isResource } from '@/lib/areas/iam/model/grant-severity';
import { wholePoolOf } from '@/lib/areas/iam/model/members';
import { type Estate, referrersTo } from '@/lib/core/estate';
import { pathOf, pathsTaking, placeWords } from '@/lib/core/iam/resource-names';
import { accountName, needReference } from '@/lib/core/needs';
import { isPolled, type Placement } from '@/lib/core/node';
import { sharedAnswer } from '@/lib/core/shared-answers';
import { holdsSymbol } from '@/lib/core/symbols';
import { sortedSet } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';

/** A grant, with what its role allows where that is known. */
export interface RoleHeld extends Omit<HeldGrant, 'kind' | 'isFresh'> {
  node: Placement;
  permissions?: ReadonlySet<string>;
}

/** The account whose own policy holds this grant, if the grant lets its member act as it. */
export function accountGivenBy({
  on,
  role,
  permissions,
}: Pick<RoleHeld, 'on' | 'role' | 'permissions'>): string | undefined {
  const acts = actingRoles.includes(role) || actingPermissions.some((each) => permissions?.has(each));
  return acts ? accountAt(pathOf(on)) : undefined;
}

function heldBy(estate: Estate, account: string): Promise<RoleHeld[]> {
  return sharedAnswer(estate, `held by ${account}`, async () => {
    const name = accountName(account.replace('serviceAccount:', ''));
    const nodes = name ? (await referrersTo(estate, needReference(name))).filter(isPolled) : [];
    const inEachNode = nodes.map(async (node) => {
      const grants = (await Promise.all(policyKinds.map((kind) => grantsIn(estate, node, kind)))).flat();
      const own = grants.filter(({ member }) => member === account);
      const roles = await rolesAt(estate, node, sortedSet(own.map(({ role }) => role)));
      return own.map((grant) => ({ ...grant, node, permissions: roles.get(grant.role) }));
    });
    return (await Promise.all(inEachNode)).flat();
  });
}

/** What an account holds, and what the accounts hold whose own policies let it act as them. */
export async function reachOf(estate: Estate, account: string): Promise<RoleHeld[]> {
  const accounts = new Set([account]);
  const holdings: RoleHeld[] = [];
  for (const each of accounts) {
    for (const holding of await heldBy(estate, each)) {
      holdings.push(holding);
      accounts.add(accountGivenBy(holding) ?? account);
    }
  }
  return holdings;
}

/** As in `deployer@pay-prod`. */
export function shortName(member: string): string {
  if (holdsSymbol(member)) return member;
  if (wholePoolOf(member)) return `every identity of the pool ${wholePoolOf(member)}`;
  return member.replace(/^(user|group|serviceAccount):/, '').replace(/\.iam\.gserviceaccount\.com$/, '');
}

async function placesOf(estate: Estate, holdings: RoleHeld[]): Promise<string> {
  const nodes = holdings.flatMap(({ on, node }) => (isResource(on) ? [] : node));
  const containers = new Set(nodes.flatMap(({ projectId, name }) => (projectId ? [] : name)));
  const beneath = (containers.size ? await estate.allNodes() : []).filter(
    (node) => isPolled(node) && node.ancestors.some((name) => containers.has(name)),
  );
  const projects = [...nodes, ...beneath].filter(({ projectId }) => projectId);
  if (projects.length) return projectWords(projects);
  return listOf(sortedSet(holdings.map(({ on }) => placeWords(on))), 2);
}

function gives({ on, permissions }: RoleHeld, permission: string): boolean {
  if (!permissions?.has(permission)) return false;
  return !isResource(on) || pathsTaking(permission).some((path) => path.test(pathOf(on)));
}

const mostAbilities = 2;

/** As in "deploy to 1 production project". Empty where the roles give none of the abilities that have words. */
export async function abilityWords(estate: Estate, holdings: RoleHeld[]): Promise<string> {
  const given = abilities.flatMap(({ words, preposition, permissions }) => {
    const giving = holdings.filter((held) => permissions.some((permission) => gives(held, permission)));
    return giving.length ? { phrase: `${words} ${preposition}`, giving } : [];
  });
  const phrases = await Promise.all(
    given
      .slice(0, mostAbilities)
      .map(async ({ phrase, giving }) => `${phrase} ${await placesOf(estate, giving)}`),
  );
  return given.length > mostAbilities ? `${phrases.join(', ')}, and more` : phrases.join(', and ');
}

/** Follows an account's name. */
export async function reachWords(estate: Estate, holdings: RoleHeld[]): Promise<string> {
  if (!holdings.length) return 'which holds no role in the policies that were read';
  const able = await abilityWords(
    estate,
    holdings.filter((holding) => !accountGivenBy(holding)),
  );
  if (able) return `which can ${able}`;
  return `which holds ${listOf(sortedSet(holdings.map(({ role }) => role)), 3)} on ${await placesOf(estate, holdings)}`;
}
