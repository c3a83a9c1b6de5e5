import type { Grant } from '@/lib/core/iam/policy';
import type { Severity } from '@/lib/core/severity';
import { mayBeNewAgent, parseMember, wholePoolOf } from './members';
import { type Power, powerOf } from './power';
import { isBasicRole, type Roles } from './role-definition';
import { isOutsider, type Trust } from './trust';

/** Where a grant is made, and what is known there. Without the rest, it is weighed by its names alone. */
export interface Setting {
  on: string;
  roles?: Roles;
  trust?: Trust;
  isApproved?(grant: Grant): boolean;
}

export function isAboveProjects(on: string): boolean {
  return /^(folders|organizations)\/[^/]+$/.test(on);
}

/** Of any type. An empty name is some project, folder or organization. */
export function isResource(on: string): boolean {
  return !/^((projects|folders|organizations)\/[^/]+)?$/.test(on);
}

/** For a role whose definition is not known. Above a project, any admin's is taken to escalate. */
function soundsEscalating(role: string, on: string): boolean {
  const isOfAccess = /^roles\/(iam|resourcemanager|orgpolicy)\.|IamAdmin/.test(role);
  return /admin(\.\w+)?$/i.test(role) && (isOfAccess || isAboveProjects(on));
}

function insiderSeverity({ role, member }: Grant, power: Power, on: string): Severity {
  const isAgent = parseMember(member).type === 'agent' || (mayBeNewAgent(member) && !isBasicRole(role));
  // Google grants an agent its role whenever an API is enabled.
  const isOwnRole = /serviceAgent\w*$/i.test(role) || (role === 'roles/editor' && !isAboveProjects(on));
  if (isAgent && isOwnRole) return 'low';
  if (power === 'escalate' && wholePoolOf(member)) return 'high';
  if (isResource(on)) return power === 'escalate' ? 'medium' : 'low';
  if (power === 'view') return 'low';
  // Nobody can sign in as an agent.
  if (isAgent) return isBasicRole(role) && isAboveProjects(on) ? 'high' : 'medium';
  return power === 'escalate' || (power === 'unknown' && soundsEscalating(role, on)) ? 'high' : 'medium';
}

/** One grant has one severity, as a finding and as a change: by what it allows, where, and to whom. */
export function grantSeverity(
  grant: Grant,
  { on, roles, trust, isApproved }: Setting,
  power = powerOf(grant.role, roles),
): Severity {
  if (isApproved?.(grant)) return 'low';
  if (parseMember(grant.member).type === 'public')
    return power === 'view' && isResource(on) ? 'high' : 'critical';
  if (!isOutsider(grant.member, trust)) return insiderSeverity(grant, power, on);
  if (power === 'escalate') return isResource(on) ? 'high' : 'critical';
  return power === 'view' ? 'medium' : 'high';
}
