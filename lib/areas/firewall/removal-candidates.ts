import { lastSegment, projectOf } from '@/lib/core/names';
import type { Db } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { sortedSet } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';
import type { FirewallRow, RuleFilters } from './api';
import { type PolicyRow, policySubsetSql, withHits } from './policy-rows';

/**
 * An allow rule that does nothing. Not GKE's own, nor one that needs mending, nor one that somebody chose to keep,
 * nor an egress rule that only Cloud Run may be using. `rule` is a rule's summary, as JSON.
 */
export function isRemovalCandidate(rule: Prisma.Sql, owner: Prisma.Sql, resource: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`${rule} ->> 'action' = 'allow' AND ${rule} ->> 'gkeManaged' IS DISTINCT FROM 'true'
    AND (${rule} -> 'verdicts' ?| '{unused,shadowed}' OR (${rule} -> 'verdicts' ? 'no-targets' AND ${rule} ->> 'direction' = 'INGRESS'))
    AND NOT ${rule} -> 'verdicts' ?| '{autopilot-tag-mismatch,partial-node-coverage}'
    AND NOT EXISTS (
      SELECT FROM "Finding" f WHERE f.owner = ${owner} AND f."validTo" IS NULL AND f.state = 'muted'
        AND f."check" IN ('firewall.no-targets', 'firewall.unused', 'firewall.shadowed') AND f.resource = ${resource})`;
}

function usageOf({ hits }: FirewallRow): RuleFilters['usage'] {
  if (hits === null) return 'unmeasured';
  return hits ? 'hits' : 'zero';
}

async function rowsOf(db: Db, row: PolicyRow & { candidates: string[] }): Promise<FirewallRow[]> {
  const { resource, name, networks } = row.body;
  const rules = (await withHits(db, row)).filter((rule) => row.candidates.includes(rule.resource));
  return rules.map((rule) => ({
    ...rule,
    name: `${name} rule ${rule.priority}`,
    policy: resource,
    project: projectOf(resource) ?? '',
    network: listOf(sortedSet(networks.map(lastSegment)), 3),
    targeting: rule.targets.length ? 'unknown' : 'matches',
    gkeManaged: false,
  }));
}

/** The candidates among the rules of firewall policies, by policy and then by priority. */
export async function loadPolicyCandidates(db: Db, filters: RuleFilters): Promise<FirewallRow[]> {
  const isCandidate = isRemovalCandidate(
    Prisma.sql`rule`,
    Prisma.sql`p.owner`,
    Prisma.sql`rule ->> 'resource'`,
  );
  const policies = await db.$queryRaw<(PolicyRow & { candidates: string[] })[]>`
    SELECT owner, body, candidates FROM "PolicyRow" p, LATERAL (
      SELECT array_agg(rule ->> 'resource') AS candidates FROM jsonb_array_elements(body -> 'rules') rule WHERE ${isCandidate}
    ) found
    WHERE candidates IS NOT NULL AND ${await policySubsetSql(db, filters)} ORDER BY resource`;
  const search = filters.q?.trim().toLowerCase() ?? '';
  return (await Promise.all(policies.map((policy) => rowsOf(db, policy))))
    .flat()
    .filter((row) => [row.project, row.name, ...row.targets].join(' ').includes(search))
    .filter((row) => !filters.usage || usageOf(row) === filters.usage);
}
