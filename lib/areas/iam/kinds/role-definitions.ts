import {
  customRoleModel,
  definerOf,
  parseRoleDefinition,
  predefinedRoleModel,
  type RoleDefinition,
} from '@/lib/areas/iam/model/role-definition';
import type { Binding } from '@/lib/core/iam/policy';
import type { Composition, Kind } from '@/lib/core/kind';
import { publicName } from '@/lib/core/node';
import type { Answer, Listing, ReaderInput } from '@/lib/core/reader';
import { bodiesIn, emptyDigest } from '@/lib/core/reading';
import { requirement } from '@/lib/core/requirement';
import { readPages } from '@/lib/sources/google/paging';
import { groupBy } from '@/lib/util/sets';
import { day } from '@/lib/util/time';
import { iamPolicyKind } from './iam-policy';
import { resourcePolicyKind } from './resource-policy';
import { instancePolicyKind } from './instance-policy';

const requires = requirement('iam', 'iam.securityReviewer', 'iam.roles.list');

/** Without a parent, the predefined ones. */
async function listRoles({ google }: ReaderInput, parent?: string): Promise<Listing> {
  const { roles, projects, organizations } = await google.client('iam');
  const custom = parent?.startsWith('projects/') ? projects.roles : organizations.roles;
  return readPages(async (pageToken) => {
    const request = { view: 'FULL', pageSize: 1000, pageToken };
    const { data } = await (parent
      ? custom.list({ ...request, parent, showDeleted: true })
      : roles.list(request));
    return { items: data.roles, nextPageToken: data.nextPageToken };
  });
}

const exportedRoles = {
  types: ['iam.googleapis.com/Role'],
  partOf: ({ data }) => parseRoleDefinition(data),
} satisfies Partial<Composition<RoleDefinition>>;

const asWire = ({ name, permissions }: RoleDefinition): object => ({
  name,
  includedPermissions: permissions,
});

/** Kept with the top of each hierarchy, so that all beneath it share one copy. */
export const predefinedRoleKind: Kind<RoleDefinition> = {
  name: 'predefined-role',
  label: 'predefined roles',
  requires,
  model: predefinedRoleModel,
  auxiliary: true,
  spansPauses: true,
  keptFor: day,
  informsOthers: true,
  reader: {
    on: ['organization', 'folder', 'project'],
    read: async (input) => (input.ancestors.length ? undefined : listRoles(input)),
  },
  composed: {
    ...exportedRoles,
    atTop: true,
    compose(parts: RoleDefinition[]) {
      const items = parts.filter(({ name }) => !definerOf(name)).map(asWire);
      return ({ ancestors }) => (ancestors.length ? { items: [] } : items.length ? { items } : undefined);
    },
  },
};

const roleGrantingKinds = [iamPolicyKind, resourcePolicyKind, instancePolicyKind];

/** Most projects define none, so a project is asked only once one of its policies has granted one. */
async function readCustomRoles(input: ReaderInput): Promise<Answer> {
  const { name, project, read, previous, isDue } = input;
  if (!project.id) return listRoles(input, name);
  const [parent, last] = [`projects/${project.id}`, previous(customRoleKind)];
  if ((last?.digest ?? emptyDigest) !== emptyDigest) return listRoles(input, parent);
  const policies = await Promise.all(roleGrantingKinds.filter(isDue).map(read));
  const isUsed = policies
    .flatMap(bodiesIn<{ bindings: Binding[] }>)
    .some(({ bindings }) => bindings.some(({ role }) => definerOf(role) === parent));
  if (isUsed) return listRoles(input, parent);
  return last?.failure ? { items: [] } : undefined;
}

export const customRoleKind: Kind<RoleDefinition> = {
  name: 'custom-role',
  label: 'custom roles',
  requires,
  model: customRoleModel,
  auxiliary: true,
  informsOthers: true,
  reader: {
    on: ['organization', 'project'],
    follows: roleGrantingKinds,
    read: readCustomRoles,
  },
  composed: {
    ...exportedRoles,
    compose(parts: RoleDefinition[]) {
      const custom = groupBy(
        parts.filter(({ name }) => definerOf(name)),
        ({ name }) => definerOf(name),
      );
      return (node) => (custom.size ? { items: custom.get(publicName(node))?.map(asWire) ?? [] } : undefined);
    },
  },
  logged: {
    methods: ['CreateRole', 'UpdateRole', 'DeleteRole', 'UndeleteRole'],
    path: (name) => /roles\/[^/]+$/.exec(name)?.[0],
  },
};

/** Whether a listing has given the definition of a role that is granted in this node. */
export async function isListed(input: ReaderInput, role: string): Promise<boolean> {
  const { project, ancestors, read, inherited } = input;
  const definer = definerOf(role);
  const kind = definer ? customRoleKind : predefinedRoleKind;
  const isOwn = definer ? definer === `projects/${project.id}` : !ancestors.length;
  const listed = isOwn
    ? bodiesIn<RoleDefinition>(await read(kind))
    : await inherited(kind, kind.model.path?.({ name: role, permissions: [] }));
  return listed.some(({ name }) => name === role);
}
