import * as z from 'zod';
import type { Binding, IamPolicy } from '@/lib/core/iam/policy';
import type { Role } from './role';

/** A role that a member holds on a resource. Its permissions are null where its definition is not known. */
export const holdingSchema = z.object({
  role: z.string(),
  on: z.string(),
  permissions: z.array(z.string()).nullable(),
  conditional: z.boolean(),
  condition: z.object({ expression: z.string(), title: z.string(), description: z.string() }).optional(),
});
export type Holding = z.output<typeof holdingSchema>;

function bindingsOf(member: string, policy: IamPolicy | undefined): Binding[] {
  return policy?.bindings.filter(({ members }) => members.includes(member)) ?? [];
}

export function holdingsOf(
  member: string,
  on: string,
  policy: IamPolicy | undefined,
  roles: Role[],
): Holding[] {
  return bindingsOf(member, policy).map(({ role, condition }) => ({
    role,
    on,
    conditional: Boolean(condition),
    ...(condition && { condition }),
    permissions: roles.find(({ name }) => name === role)?.permissions ?? null,
  }));
}
