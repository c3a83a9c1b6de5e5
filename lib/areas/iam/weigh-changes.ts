import type { Consequences, Undoable } from '@/lib/core/area';
import type { Estate } from '@/lib/core/estate';
import type { Subject } from '@/lib/core/facts';
import { type Binding, grantsOf } from '@/lib/core/iam/policy';
import type { Kind } from '@/lib/core/kind';
import type { Consequence } from '@/lib/core/model';
import { publicName } from '@/lib/core/node';
import { kindNamed } from '@/lib/core/registry';
import { worstFirst } from '@/lib/core/severity';
import { groupBy, sortedSet, without } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';
import { rolesAt } from './checks/access';
import { grantFacts, policyKinds } from './checks/grant-facts';
import { settingsIn } from './checks/settings';
import { customRoleKind } from './kinds/role-definitions';
import { grantingEffect, roleWords } from './model/grant-effects';
import { grantSeverity } from './model/grant-severity';
import { powerOfPermissions } from './model/power';
import type { RoleDefinition } from './model/role-definition';

type AnyPolicy = { bindings: Binding[]; name?: string };

async function bodyAfter<Body>(
  estate: Estate,
  { owner, kind, resource }: Undoable,
): Promise<Body | undefined> {
  const documents = await estate.documents(owner, kindNamed(kind) as Kind<Body>, resource);
  return documents.find((document) => document.resource === resource)?.body;
}

/** A model knows a grant only by its names. Here the role's permissions and who is an outsider are known too. */
async function weighGrants(estate: Estate, change: Undoable, subjects: Subject[]): Promise<Consequence[]> {
  const subject = subjects.find(({ node }) => node.name === change.owner);
  const after = await bodyAfter<AnyPolicy>(estate, change);
  const before = grantsOf(change.before as AnyPolicy | undefined);
  const granted = [...grantsOf(after)].flatMap(([key, grant]) =>
    before.has(key) || grant.member.startsWith('deleted:') ? [] : grant,
  );
  if (!subject || !granted.length) return [];
  const names = granted.map(({ role }) => role);
  const [{ settingOf }, roles] = await Promise.all([
    settingsIn(estate, subject, granted),
    rolesAt(estate, subject.node, names),
  ]);
  const on = after?.name ?? (change.resource === change.owner ? publicName(subject.node) : change.resource);
  return [...groupBy(granted, roleWords)].map(([role, grants]) => ({
    ...grantingEffect(grants, { ...settingOf(on), roles }),
    text: '',
    standsFor: ({ text }) => text.startsWith(`${role} granted to `),
  }));
}

/** What a custom role gains is granted to all who hold it. */
async function weighRole(estate: Estate, change: Undoable, subjects: Subject[]): Promise<Consequence[]> {
  const [before, after] = [
    change.before as RoleDefinition | undefined,
    await bodyAfter<RoleDefinition>(estate, change),
  ];
  const gained = before && after ? without(after.permissions, before.permissions) : [];
  if (!gained.length) return [];
  const power = powerOfPermissions(new Set(gained));
  const inEachNode = subjects.map(async (subject) => {
    const held = (await grantFacts.gather(estate, subject)).grants.filter(({ role }) => role === after?.name);
    const { settingOf } = await settingsIn(estate, subject, held);
    // An approval was of the role as it stood.
    const weigh = (grant: (typeof held)[number]): Consequence['severity'] =>
      grantSeverity(grant, { ...settingOf(grant.on), isApproved: undefined }, power);
    return held.map((grant) => ({ member: grant.member, severity: weigh(grant) }));
  });
  const holders = worstFirst((await Promise.all(inEachNode)).flat());
  const members = listOf([...new Set(holders.map(({ member }) => member))]);
  return holders[0]
    ? [{ severity: holders[0].severity, text: `gives ${listOf(sortedSet(gained))} to ${members}` }]
    : [];
}

export const weighedAccess: Consequences = {
  kinds: [...policyKinds, customRoleKind] as Kind[],
  facts: grantFacts,
  effects: (estate, change, subjects) =>
    (change.kind === customRoleKind.name ? weighRole : weighGrants)(estate, change, subjects),
};
