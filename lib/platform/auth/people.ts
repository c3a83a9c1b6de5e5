import type { Caller, Role } from '@/lib/api/admin';
import type { Config } from '@/lib/api/config';
import type { Remit } from '@/lib/core/remit';
import type { Db } from '@/lib/platform/db/client';
import type { SignInSettings } from '@/lib/platform/settings/sign-in';
import { HttpError } from '@/lib/api/problem';

/** Someone whom a provider has vouched for. */
export interface Person {
  email: string;
  /** The organization that the provider says they belong to. */
  domain: string | null;
  groups: string[];
}

/** Worked out on every request, so that a change of the settings needs no new sign-in. */
export function roleOf(
  { mode, admins, allowedEmails, allowedDomains }: SignInSettings,
  { email, domain }: Person,
): Role | undefined {
  if (admins.includes(email)) return 'admin';
  // Identity-Aware Proxy has a list of its own.
  const admitsAll = mode === 'iap' && !allowedEmails.length && !allowedDomains.length;
  return admitsAll || allowedEmails.includes(email) || allowedDomains.includes(domain ?? '')
    ? 'viewer'
    : undefined;
}

type Teams = NonNullable<Config['teams']>;
type Standing = Pick<Caller, 'role' | 'remit' | 'maintains'>;

const remitOf = (teams: Teams): Remit =>
  teams.map(({ label, folder, project }) => ({ label, folder, project }));

/** A member of a team is limited to its teams, though the settings would let it see everything. An admin never is. */
function standingOf(signIn: SignInSettings, teams: Teams, person: Person): Standing | undefined {
  const role = roleOf(signIn, person);
  const own = teams.filter(
    ({ people = [], groups = [] }) =>
      people.some((email) => email.toLowerCase() === person.email) ||
      groups.some((group) => person.groups.includes(group.toLowerCase())),
  );
  if (role === 'admin' || !own.length) return role && { role };
  const maintains = remitOf(own.filter((team) => team.role === 'maintainer'));
  return { role: maintains.length ? 'maintainer' : 'viewer', remit: remitOf(own), maintains };
}

/** By the configuration in force. */
export async function requireStanding(db: Db, signIn: SignInSettings, person: Person): Promise<Standing> {
  const [row] = await db.$queryRaw<{ teams: Teams | null }[]>`
    SELECT body -> 'teams' AS teams FROM "Config" ORDER BY version DESC LIMIT 1`;
  const standing = standingOf(signIn, row?.teams ?? [], person);
  if (!standing) throw new HttpError(403, `${person.email} is not allowed to use this Plumbline.`);
  return standing;
}

/** Anyone can make a Google account with a company's address, so at Google only `hd` shows that it is the company's. */
export function personOf(
  email: string,
  claims: Record<string, unknown>,
  { isGoogle }: { isGoogle: boolean },
): Person {
  const domain = isGoogle ? claims.hd : email.slice(email.lastIndexOf('@') + 1);
  return {
    email: email.toLowerCase(),
    domain: typeof domain === 'string' ? domain.toLowerCase() : null,
    groups: [claims.groups].flat().flatMap((group) => (typeof group === 'string' ? group.toLowerCase() : [])),
  };
}
