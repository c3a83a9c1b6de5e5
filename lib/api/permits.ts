import type { Endpoint } from '@/lib/core/endpoint';
import type { Caller } from './admin';

// Who may call what. A route that is in none of these lists is closed to limited callers and to the ci role.

const forCi = ['GET /me', 'POST /plans'];

const forMaintainers = [
  'POST /mutes',
  'DELETE /mutes/{id}',
  'POST /reviews/{id}/approval',
  'DELETE /reviews/{id}/approval',
  'POST /fixes/{id}/tracking',
];

/** Add a route only if it reads through `context.db`, or masks what it takes from elsewhere. */
const readsForTeams = `/me /status /overview /facets /checks /rules /access /events /evidence
  /projects /projects/{project} /projects/{project}/resources /projects/{project}/audit-coverage
  /projects/{project}/log-routes /projects/{project}/firewall-rules /projects/{project}/clusters/{location}/{name}
  /projects/{project}/networks/{network}/firewall-order /versions /versions/compare /changes /changes/{id}
  /changes/export /findings /findings/{id} /findings/facets /findings/export /fixes /fixes/{id} /fixes/{id}/cost /mutes
  /coverage /coverage/summary /firewall-rules /firewall-rules/export /firewall-policies /firewall-policies/details
  /clusters /reach /armor-policies /armor-traffic /iam-writes /iam-churn /schedules /reports /reports/{id}
  /reviews /reviews/{id} /review-checks /grants /grants/export /dependencies /projects/{project}/org-policies
  /projects/{project}/shared-vpc-rules`;
const forTeams = [
  ...readsForTeams.split(/\s+/).map((path) => `GET ${path}`),
  'POST /armor-simulations',
  'POST /plans',
  ...forMaintainers,
];

export type Guarded = Pick<Endpoint, 'method' | 'path' | 'adminOnly' | 'forViewers'>;

/** Why a caller may not use a route, if so. */
export function refusalOf(
  { role, remit }: Pick<Caller, 'role' | 'remit'>,
  { method, path, adminOnly, forViewers }: Guarded,
): string | undefined {
  const name = `${method} ${path}`;
  if (role === 'ci' && !forCi.includes(name)) return 'The ci role only reviews plans.';
  if (forMaintainers.includes(name)) {
    if (role === 'viewer') return 'This needs the maintainer or the admin role.';
  } else if (role !== 'admin' && (adminOnly || (method !== 'GET' && !forViewers)))
    return 'This needs the admin role.';
  return remit && !forTeams.includes(name)
    ? 'This is about every project, and your access is limited to some.'
    : undefined;
}
