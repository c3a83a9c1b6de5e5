import type { Change } from '@/lib/api/changes';
import { type Page, text } from '@/lib/api/fields';
import { found } from '@/lib/api/problem';
import type { InputOf, OutputOf } from '@/lib/core/endpoint';
import { projectOf } from '@/lib/core/names';
import type { Sight } from '@/lib/platform/auth/sight';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { loadChanges } from '@/lib/queries/changes';
import type { QueryContext } from '@/lib/queries/context';
import { readCursor, toPage } from '@/lib/queries/paging';
import { allOf } from '@/lib/queries/subset';
import { firewallPolicyKind } from './kinds/firewall-policy';
import type { PolicySummary } from './model/policy-summary';
import { findingVerdicts } from './model/rule-summary';
import type { getFirewallPolicy, listFirewallPolicies } from './policy-api';
import { loadPolicyRows, type PolicyRow, policySubsetSql, projectsOf, withHits } from './policy-rows';

/** For a team, with only the networks that it owns or shares. */
function withSeenNetworks(body: PolicySummary, sight?: Sight): PolicySummary {
  if (!sight) return body;
  const seen = new Set([...sight.projectIds, ...sight.hosts]);
  return { ...body, networks: body.networks.filter((network) => seen.has(projectOf(network) ?? '')) };
}

export async function queryFirewallPolicies(
  { db, sight }: QueryContext,
  input: InputOf<typeof listFirewallPolicies>,
): Promise<Page<OutputOf<typeof listFirewallPolicies>['items'][number]>> {
  const after = readCursor(input.cursor, text);
  const conditions = allOf([await policySubsetSql(db, input), after && Prisma.sql`resource > ${after}`]);
  const rows = await db.$queryRaw<PolicyRow[]>`
    SELECT body FROM "PolicyRow" WHERE ${conditions} ORDER BY resource LIMIT ${input.limit + 1}`;
  const items = rows.map((row) => {
    const body = withSeenNetworks(row.body, sight);
    const verdicts = body.rules.filter(({ isDefault }) => !isDefault).map(({ verdict }) => verdict);
    const count = (...wanted: string[]): number =>
      verdicts.filter((verdict) => wanted.includes(verdict)).length;
    return {
      projects: projectsOf(body).length,
      failing: count(...findingVerdicts),
      unknown: count('unknown'),
      ...body,
      networks: body.networks.length,
      rules: verdicts.length,
    };
  });
  return toPage(items, input.limit, ({ resource }) => resource);
}

const mostChanges = 100;

/** An edit is stored as a change of each network that it reached. One of those stands for them all. */
async function editsOf(db: Queryable, resource: string): Promise<Change[]> {
  const changes = await loadChanges(
    db,
    Prisma.sql`id IN (SELECT min(id) FROM "Change" WHERE kind = ${firewallPolicyKind.name} AND ${resource} = ANY(subjects)
      GROUP BY "pollId", effects)`,
    mostChanges,
  );
  return changes.map((change) => ({ ...change, summary: change.summary.replace(/^.*?: /, '') }));
}

export async function queryFirewallPolicy(
  { db, sight }: QueryContext,
  { resource }: InputOf<typeof getFirewallPolicy>,
): Promise<OutputOf<typeof getFirewallPolicy>> {
  const row = found((await loadPolicyRows(db, [resource]))[0], `firewall policy ${resource} on any network`);
  const [rules, changes] = await Promise.all([withHits(db, row), editsOf(db, resource)]);
  return { ...withSeenNetworks(row.body, sight), rules, changes };
}
