import { accessTo, rolesAt } from '@/lib/areas/iam/checks/access';
import { findingKey } from '@/lib/areas/iam/checks/grant-check';
import { settingsIn } from '@/lib/areas/iam/checks/settings';
import { iamPolicyKind } from '@/lib/areas/iam/kinds/iam-policy';
import { resourcePolicyKind } from '@/lib/areas/iam/kinds/resource-policy';
import { roleWords } from '@/lib/areas/iam/model/grant-effects';
import { faultsOf } from '@/lib/areas/iam/model/grant-faults';
import { isAboveProjects } from '@/lib/areas/iam/model/grant-severity';
import { parseMember } from '@/lib/areas/iam/model/members';
import type { Estate } from '@/lib/core/estate';
import { type Binding, grantsOf } from '@/lib/core/iam/policy';
import { publicName } from '@/lib/core/node';
import { type AreaReview, differencesOf, type Meaning } from '@/lib/core/plan-rules';
import type { Difference, Outlook } from '@/lib/core/resource-type';
import { groupBy, sortedSet } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';
import { isNarrowedPool } from './pool-providers';
import { abilityWords, accountGivenBy, reachOf, reachWords, type RoleHeld, shortName } from './reach';

type Policy = { bindings: Binding[] };
type Grants = [RoleHeld, ...RoleHeld[]];

async function grantedIn(
  estate: Estate,
  { node, resource, before, after }: Difference<Policy>,
): Promise<RoleHeld[]> {
  const held = grantsOf(before);
  const grants = [...grantsOf(after)].flatMap(([key, grant]) => (held.has(key) ? [] : grant));
  const roles = await rolesAt(estate, node, sortedSet(grants.map(({ role }) => role)));
  const on = resource === node.name ? publicName(node) : resource;
  return grants.map((grant) => ({ ...grant, on, node, permissions: roles.get(grant.role) }));
}

/** Only on proof: the member itself holds all that the role allows, there or above, with no condition. */
async function isHeldAlready(
  estate: Estate,
  member: string,
  { node, on, role, permissions }: RoleHeld,
): Promise<boolean> {
  const { policies, roles } = await accessTo(estate, member, { node, name: on });
  const held = policies
    .flatMap(({ bindings = [] }) => bindings)
    .flatMap((binding) => (!binding.condition && binding.members.includes(member) ? binding.role : []));
  if (!permissions?.size) return held.includes(role);
  const definitions = held.flatMap((each) => roles.get(each) ?? []);
  return [...permissions].every((permission) => definitions.some((each) => each.has(permission)));
}

async function isTrueOfAll<Item>(items: Item[], test: (item: Item) => Promise<boolean>): Promise<boolean> {
  for (const item of items) if (!(await test(item))) return false;
  return true;
}

/** Whether the member would escalate across a folder, going by the check's verdict if it held the account's grants. */
async function escalates({ after, rules }: Outlook, grant: RoleHeld, reach: RoleHeld[]): Promise<boolean> {
  const { member, node, on } = grant;
  if (!['person', 'domain'].includes(parseMember(member).type)) return false;
  const { settingOf } = await settingsIn(after, { node, rules }, [grant]);
  // An outsider has a finding already.
  if (settingOf(on).isApproved?.(grant) || faultsOf(grant, settingOf(on)).length) return false;
  return reach.some(({ role, on: place, permissions }) => {
    const roles = new Map(permissions && [[role, permissions]]);
    return (
      isAboveProjects(place) &&
      faultsOf({ member, role }, { ...settingOf(place), roles }).some(({ doubt }) => !doubt)
    );
  });
}

const namesOf = (grants: RoleHeld[]): string =>
  listOf(
    grants.map(({ member }) => shortName(member)),
    3,
  );

/** Of the new grants of one role in one policy. */
async function meaningsOf(
  outlook: Outlook,
  resource: string,
  grants: Grants,
): Promise<(Meaning & { isHarm?: boolean })[]> {
  const { before, after } = outlook;
  const [first] = grants;
  const account = accountGivenBy(first);
  const reach = account ? await reachOf(after, account) : [];
  const isOld = await Promise.all(grants.map((grant) => isHeldAlready(before, grant.member, grant)));
  const [old, gaining] = [
    grants.filter((_, index) => isOld[index]),
    grants.filter((_, index) => !isOld[index]),
  ];
  const meanings: Awaited<ReturnType<typeof meaningsOf>> = [];
  if (old.length) {
    meanings.push({
      resource,
      text: `gives ${namesOf(old)} nothing new by ${first.role}`,
      keys: old.map(findingKey),
      isHarmless: true,
      standsFor: ({ text }) => !gaining.length && text.startsWith(`${roleWords(first)} granted to `),
    });
  }
  const told = gaining.filter(({ member }) => parseMember(member).type !== 'agent');
  const able = account
    ? `act as ${shortName(account)}, ${await reachWords(after, reach)}`
    : await abilityWords(after, [first]);
  if (!told.length || !able) return meanings;
  const isSafe = async (grant: RoleHeld): Promise<boolean> =>
    !(await escalates(outlook, grant, reach)) ||
    isTrueOfAll(reach, (held) => isHeldAlready(before, grant.member, held));
  return [
    ...meanings,
    {
      resource,
      text: `lets ${namesOf(told)} ${able}${first.condition ? ', under a condition' : ''}`,
      keys: told.map(findingKey),
      standsFor: ({ text }) => text.startsWith(`${roleWords(first)} granted to `),
      isHarmless: Boolean(account) && gaining.every(({ member }) => isNarrowedPool(outlook.planned, member)),
      isHarm: reach.length > 0 && !(await isTrueOfAll(told, isSafe)),
    },
  ];
}

/** Tells each new grant by what it lets its members do. */
export async function gainsIn(outlook: Outlook): Promise<Pick<AreaReview, 'meanings' | 'harms'>> {
  const policies = [...differencesOf(outlook, iamPolicyKind), ...differencesOf(outlook, resourcePolicyKind)];
  const inEachPolicy = (policies as Difference<Policy>[])
    .filter(({ implied }) => !implied)
    .map(async (difference) => {
      const byRole = groupBy(await grantedIn(outlook.after, difference), roleWords);
      return Promise.all(
        [...byRole.values()].map((grants) => meaningsOf(outlook, difference.resource, grants)),
      );
    });
  const meanings = (await Promise.all(inEachPolicy)).flat(2);
  const harms = meanings.flatMap(({ isHarm, resource }) =>
    isHarm
      ? [
          [
            resource,
            `A person could escalate across a folder or the organization, through ${resource}`,
          ] as const,
        ]
      : [],
  );
  return { meanings, harms: new Map(harms) };
}
