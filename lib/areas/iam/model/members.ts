import { isAgentAddress } from '@/lib/core/agents';
import { deletedPrincipal, isPublic } from '@/lib/core/iam/member';
import { holdsSymbol, isSymbol } from '@/lib/core/symbols';
import { memoize } from '@/lib/util/memoize';

interface Member {
  /** An `account` is any workload's identity. `derived` stands for those who hold a basic role on a project. */
  type: 'public' | 'person' | 'group' | 'domain' | 'account' | 'agent' | 'derived' | 'deleted';
  domain?: string;
  /** The id or number of the project that an account belongs to, or an agent acts for. */
  project?: string;
}

function accountOf(address: string): Member {
  const [, cluster] = /^(.+)\.svc\.id\.goog\[/.exec(address) ?? [];
  if (cluster) return { type: 'account', project: cluster };
  const [name = '', domain = ''] = address.split('@');
  if (isAgentAddress(address))
    return { type: 'agent', project: /^(?:service-|project-)?(\d+)$/.exec(name)?.[1] };
  const [, host = ''] = /^(.+?)(\.iam)?\.gserviceaccount\.com$/.exec(domain) ?? [];
  if (host === 'developer') return { type: 'account', project: /^(\d+)-compute$/.exec(name)?.[1] };
  // The project example.com:app is app.example.com in an address.
  const project = (host === 'appspot' ? name : host).replace(/^([^.]+)\.(.+)$/, '$2:$1');
  return { type: 'account', domain, project: project || undefined };
}

export const parseMember = memoize((member): Readonly<Member> => {
  if (isPublic(member)) return { type: 'public' };
  if (deletedPrincipal(member)) return { type: 'deleted' };
  const [, prefix = '', id = ''] = /^(\w+):(.*)$/s.exec(member) ?? [];
  const domain = id.slice(id.lastIndexOf('@') + 1);
  if (prefix === 'user') return { type: 'person', domain };
  if (prefix === 'group' || prefix === 'domain') return { type: prefix, domain };
  if (prefix === 'serviceAccount') return accountOf(id);
  if (/^project(Owner|Editor|Viewer)$/.test(prefix)) return { type: 'derived', project: id };
  if (id.includes('/workforcePools/')) return { type: prefix === 'principal' ? 'person' : 'group' };
  return { type: 'account', project: /^\/\/iam\.googleapis\.com\/projects\/(\d+)\//.exec(id)?.[1] };
});

const agentServices = ['gke', 'compute', 'apis'] as const;
const agentDomains = { gke: 'container-engine-robot', compute: 'compute-system' };

export function agentOf(service: (typeof agentServices)[number], projectNumber: string): string {
  return service === 'apis'
    ? `serviceAccount:${projectNumber}@cloudservices.gserviceaccount.com`
    : `serviceAccount:service-${projectNumber}@${agentDomains[service]}.iam.gserviceaccount.com`;
}

/** A plan spells an address that it makes from a new project's number so, and it may be any of that project's agents. */
export function mayBeNewAgent(member: string): boolean {
  return isSymbol(/^serviceAccount:([^@]+)@/.exec(member)?.[1] ?? '');
}

/** Whether such a member is taken for this agent. A new project has no number yet, so its agents are spelled with its id. */
export function standsForAgent(member: string, agent: string): boolean {
  if (!mayBeNewAgent(member) || parseMember(agent).type !== 'agent') return false;
  const { project = '' } = parseMember(member);
  return holdsSymbol(agent) || agentServices.some((service) => agentOf(service, project) === agent);
}

/** The workload identity pool of which a member is every identity. For GitHub's issuer, that is every repository. */
export function wholePoolOf(member: string): string | undefined {
  return /^principalSet:.*\/workloadIdentityPools\/([^/.]+)\/\*$/.exec(member)?.[1];
}
