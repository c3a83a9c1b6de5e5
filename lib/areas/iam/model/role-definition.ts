import * as z from 'zod';
import { setEffect } from '@/lib/core/effects';
import type { Model } from '@/lib/core/model';
import * as wire from '@/lib/core/wire';

export interface RoleDefinition {
  name: string;
  /** None for a role that is disabled or deleted. */
  permissions: string[];
}

/** The permissions of each role, by its name. A role that is not here is unknown. */
export type Roles = ReadonlyMap<string, ReadonlySet<string>>;

const wireRole = z.object({
  name: wire.name,
  includedPermissions: wire.textSet,
  stage: wire.text,
  deleted: wire.flag,
});

export function parseRoleDefinition(body: unknown): RoleDefinition {
  const { name, includedPermissions, stage, deleted } = wireRole.parse(body);
  return { name, permissions: deleted || stage === 'DISABLED' ? [] : includedPermissions };
}

/** The organization or project that defines a custom role. Empty for a predefined one. */
export function definerOf(role: string): string {
  return role.replace(/\/?roles\/[^/]+$/, '');
}

/** `roles/NAME`, whoever defines it. */
export function rolePath(role: string): string {
  return role.slice(role.lastIndexOf('roles/'));
}

export function isBasicRole(role: string): boolean {
  return /^roles\/(owner|editor|admin|writer)$/.test(role);
}

/** Google edits some every day. That is kept as history, and is nobody's change. */
export const predefinedRoleModel: Model<RoleDefinition> = {
  parse: parseRoleDefinition,
  path: ({ name }) => `predefined/${name}`,
  label: ({ name }) => `Role ${name}`,
  created: () => [],
  deleted: () => [],
  updated: () => [],
  accumulates: true,
};

/** A new role gives nothing until it is granted, and Google purges only one that is deleted already. */
export const customRoleModel: Model<RoleDefinition> = {
  parse: parseRoleDefinition,
  path: ({ name }) => rolePath(name),
  label: ({ name }) => `Custom role ${name}`,
  created: () => [],
  deleted: () => [],
  updated: (before, after) => setEffect('permission', before.permissions, after.permissions, 'low'),
};
