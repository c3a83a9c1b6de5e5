import { type Binding } from '@/lib/core/iam/policy';
import { sortedSet } from '@/lib/util/sets';
import { conditionHolds } from './conditions';
import { parseMember, standsForAgent } from './members';
import { placeWords } from '@/lib/core/iam/resource-names';
import { isBasicRole, type Roles } from './role-definition';

/** One policy that bears on a resource. Without `bindings`, it could not be read. */
export interface PolicyAt {
  on: string;
  bindings?: Binding[];
}

/** All that decides who may do what to one resource. */
export interface Access {
  /** Its own, and then those that it inherits. */
  policies: PolicyAt[];
  roles: Roles;
  /** What `resource.name` may be in a condition. Left out where that is not known. */
  names?: string[];
}

export interface Answer {
  answer: 'yes' | 'no' | 'unknown';
  /** Why it is unknown. */
  reasons: string[];
}

/** What a member must be able to do, and the role that Google documents for it. */
export interface Need {
  permissions: string[];
  role: string;
  alsoMetBy?: string[];
}

/** True, false, or why it cannot be told. */
type Doubtful = boolean | string;

const derivedRoles: Record<string, string> = {
  projectOwner: 'roles/owner',
  projectEditor: 'roles/editor',
  projectViewer: 'roles/viewer',
};

/** Whether a member of a binding of this role is, or takes in, the one who is asked about. */
function includes(listed: string, member: string, role: string, access: Access): Doubtful {
  if (listed === member) return true;
  const [holder, asked] = [parseMember(listed), parseMember(member)];
  if (holder.type === 'public') return true;
  if (standsForAgent(listed, member)) return true;
  if (holder.type === 'domain') return asked.type === 'person' && asked.domain === holder.domain;
  if (holder.type === 'derived') return holdsBasicRole(listed, member, access);
  const isSet = holder.type === 'group' || (listed.startsWith('principalSet:') && asked.type !== 'agent');
  // Nearly every project has a group of owners or viewers, and Google's agents are not put in those.
  const isForPeople = asked.type === 'agent' && (isBasicRole(role) || role === 'roles/viewer');
  return isSet && !isForPeople && `${role} is granted to ${listed}, whose members are not read`;
}

function holdsBasicRole(derived: string, member: string, access: Access): Doubtful {
  const [prefix = '', project] = derived.split(/:(.*)/);
  const index = access.policies.findIndex(({ on }) => on === `projects/${project}`);
  if (index < 0) return `${derived} stands for members of another project`;
  const found = access.policies
    .slice(index)
    .flatMap(({ bindings = [] }) => bindings.filter(({ role }) => role === derivedRoles[prefix]))
    .flatMap(({ role, members }) =>
      members.map((listed) => listed !== derived && includes(listed, member, role, access)),
    );
  return anyOf(found);
}

const anyOf = (parts: Doubtful[]): Doubtful => parts.includes(true) || (parts.find(Boolean) ?? false);

const allOf = (parts: Doubtful[]): Doubtful =>
  !parts.includes(false) && (parts.find((part) => part !== true) ?? true);

function answerFor(member: string, access: Access, allows: (role: string) => boolean | undefined): Answer {
  const ways = access.policies.flatMap(({ on, bindings }): Doubtful[] => {
    if (!bindings) return [`the policy of ${placeWords(on)} was not read`];
    return bindings.map(({ role, members, condition }) => {
      const isHolder = anyOf(members.map((listed) => includes(listed, member, role, access)));
      if (!isHolder) return false;
      return allOf([
        isHolder,
        allows(role) ?? `the definition of ${role} was not read`,
        !condition ||
          (conditionHolds(condition.expression, access.names ?? []) ??
            `${role} is granted under a condition`),
      ]);
    });
  });
  if (ways.includes(true)) return { answer: 'yes', reasons: [] };
  const reasons = sortedSet(ways.filter((way) => typeof way === 'string'));
  return { answer: reasons.length ? 'unknown' : 'no', reasons };
}

/** Whether a member holds a permission on a resource. Deny policies are not read. */
export function holds(member: string, permission: string, access: Access): Answer {
  return answerFor(member, access, (role) => access.roles.get(role)?.has(permission));
}

/** The documented role meets a need whatever is known of its definition. Any others do by their permissions. */
export function meets(member: string, need: Need, access: Access): Answer & { lacking: string[] } {
  const documented = [need.role, ...(need.alsoMetBy ?? [])];
  const answers = need.permissions.map((permission) => ({
    permission,
    ...answerFor(
      member,
      access,
      (role) => documented.includes(role) || access.roles.get(role)?.has(permission),
    ),
  }));
  const lacking = answers.flatMap(({ answer, permission }) => (answer === 'no' ? permission : []));
  if (lacking.length) return { answer: 'no', reasons: [], lacking };
  const reasons = sortedSet(answers.flatMap((each) => each.reasons));
  return { answer: reasons.length ? 'unknown' : 'yes', reasons, lacking };
}

/** The roles whose definitions an answer about this member may turn on. */
export function rolesBearingOn(member: string, policies: PolicyAt[]): string[] {
  const access: Access = { policies, roles: new Map() };
  return policies
    .flatMap(({ bindings = [] }) => bindings)
    .flatMap(({ role, members }) =>
      members.some((listed) => includes(listed, member, role, access)) ? role : [],
    );
}
