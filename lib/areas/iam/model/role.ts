import * as z from 'zod';
import { setEffect } from '@/lib/core/effects';
import { type Model, readOnDemand } from '@/lib/core/model';
import * as wire from '@/lib/core/wire';

export const vmPermissions = { start: 'compute.instances.start', stop: 'compute.instances.stop' };

/** A role may have thousands of permissions, so only those that a check asks about are stored. */
const keptPermissions = Object.values(vmPermissions);

export interface Role {
  name: string;
  /** Which of the kept permissions it grants; null if it could not be read. */
  permissions: string[] | null;
}

const wireRole = z.object({
  name: wire.name,
  includedPermissions: wire.list(z.string()),
  stage: wire.text,
  deleted: wire.flag,
  unreadable: wire.flag,
});

export function keptOf(name: string, permissions: ReadonlySet<string>): Role {
  return { name, permissions: keptPermissions.filter((permission) => permissions.has(permission)) };
}

export const roleModel: Model<Role> = {
  ...readOnDemand,
  parse: (body) => {
    const { name, includedPermissions, stage, deleted, unreadable } = wireRole.parse(body);
    const granted =
      deleted || stage === 'DISABLED'
        ? []
        : keptPermissions.filter((permission) => includedPermissions.includes(permission));
    return { name, permissions: unreadable ? null : granted };
  },
  path: ({ name }) => `agentRoles/${name}`,
  label: ({ name }) => `The Compute service agent's role ${name}`,
  updated: (before, after) =>
    before.permissions && after.permissions
      ? setEffect('permission', before.permissions, after.permissions, 'low')
      : [],
};
