import * as z from 'zod';
import { type AuditConfig, wireAuditConfigs } from './audit-config';
import { canonicalExpression } from '@/lib/core/cel/canonical';
import { groupBy, sortedBy, sortedSet } from '@/lib/util/sets';
import * as wire from '@/lib/core/wire';
import { canonicalMember } from './member';

export interface Condition {
  expression: string;
  title: string;
  description: string;
}

export interface Binding {
  role: string;
  members: string[];
  condition?: Condition;
}

export interface IamPolicy {
  bindings: Binding[];
  auditConfigs: AuditConfig[];
}

const wireBinding = z.object({
  role: wire.name,
  members: wire.list(z.string().transform(canonicalMember)),
  condition: wire.block({ expression: wire.text, title: wire.text, description: wire.text }),
});

const wirePolicy = z.object({ bindings: wire.list(wireBinding), auditConfigs: wireAuditConfigs });

function canonicalBinding({ role, members, condition }: z.output<typeof wireBinding>): Binding {
  if (condition.expression) {
    return {
      role,
      members,
      condition: { ...condition, expression: canonicalExpression(condition.expression).text },
    };
  }
  // A version 1 policy folds the condition into the role's name.
  const [, plainRole, hash] = /^(.*)_withcond_(\w+)$/.exec(role) ?? [];
  if (!plainRole) return { role, members };
  return {
    role: plainRole,
    members,
    condition: { expression: '', title: `unseen condition ${hash}`, description: '' },
  };
}

export function parseIamPolicy(body: unknown): IamPolicy {
  const { bindings, auditConfigs } = wirePolicy.parse(body);
  const identity = ({ role, condition }: Binding): string =>
    JSON.stringify([role, condition?.expression, condition?.title, condition?.description]);
  const merged = [...groupBy(bindings.map(canonicalBinding), identity).values()]
    .map((group) => ({ ...group[0], members: sortedSet(group.flatMap(({ members }) => members)) }))
    .filter(({ members }) => members.length > 0);
  return { bindings: sortedBy(merged, identity), auditConfigs };
}

export interface Grant {
  role: string;
  member: string;
  condition?: Condition;
}

/** A grant is its role, member and condition. A condition's title does not alter what it allows. */
export function grantKey({ role, member, condition }: Grant): string {
  return JSON.stringify([role, member, condition && (condition.expression || condition.title)]);
}

export function grantsOf(policy: Partial<IamPolicy> | undefined): Map<string, Grant> {
  const grants = new Map<string, Grant>();
  for (const { role, members, condition } of policy?.bindings ?? []) {
    for (const member of members) {
      const grant = condition ? { role, condition, member } : { role, member };
      grants.set(grantKey(grant), grant);
    }
  }
  return grants;
}
