import { projectOf } from '@/lib/core/names';
import { wholeBehind } from '@/lib/platform/auth/sight';
import type { Db, Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { epoch, queryJson } from '@/lib/platform/db/json';
import { ownerSql } from '@/lib/queries/project-filter';
import { isSubset, type SubsetFilter } from '@/lib/queries/subset';
import { seriesDays } from '@/lib/store/hits';
import { groupBy, sortedSet } from '@/lib/util/sets';
import { firewallPolicyKind } from './kinds/firewall-policy';
import type { PolicySummary } from './model/policy-summary';
import { findingsBehind } from './rule-findings';
import type { OrderedRule } from './policy-api';

export interface PolicyRow {
  owner: string;
  body: PolicySummary;
}

export function loadPolicyRows(db: Queryable, resources: string[]): Promise<PolicyRow[]> {
  return db.$queryRaw`SELECT owner, body FROM "PolicyRow" WHERE resource = ANY(${resources})`;
}

/** The rows of the policies that apply to some network of these projects. */
export async function policySubsetSql(
  db: Db,
  place: SubsetFilter & { project?: string },
): Promise<Prisma.Sql> {
  if (!place.project && !isSubset(place)) return Prisma.sql`true`;
  return Prisma.sql`resource IN (SELECT unnest(refs) FROM "Version"
    WHERE kind = ${firewallPolicyKind.name} AND "validTo" IS NULL AND ${await ownerSql(db, place)})`;
}

export function projectsOf({ networks }: PolicySummary): string[] {
  return sortedSet(networks.flatMap((network) => projectOf(network) ?? []));
}

/** A policy's rules with their hits, which are summed over all its projects, other teams' too. */
export async function withHits(db: Queryable, { owner, body }: PolicyRow): Promise<OrderedRule[]> {
  const days = seriesDays(Date.now());
  const measured = body.rules.flatMap(({ resource, unmeasured }) => (unmeasured ? [] : resource));
  const whole = wholeBehind(db);
  const [unmasked] = whole === db ? [{ body }] : await loadPolicyRows(whole, [body.resource]);
  const counts = await queryJson<{ rule: string; day: number; hits: number }>(
    whole,
    Prisma.sql`SELECT rule, ${epoch('day')} AS day, sum(hits) AS hits FROM "HitDay"
      WHERE owner IN (SELECT name FROM "Node" WHERE "projectId" = ANY(${projectsOf(unmasked?.body ?? body)})) AND rule = ANY(${measured}) GROUP BY 1, 2`,
  );
  const byRule = groupBy(counts, ({ rule }) => rule);
  return body.rules.map(({ key, gaps, ...rule }) => {
    const hitsOn = new Map(byRule.get(rule.resource)?.map(({ day, hits }) => [day, hits]));
    const hitDays = days.map((day) => hitsOn.get(day) ?? 0);
    const total = hitDays.reduce((sum, hits) => sum + hits, 0);
    // Hits on record still happened, but a zero needs every project.
    const isKnown = !rule.unmeasured && (total > 0 || !gaps);
    return {
      ...findingsBehind(rule, owner, key),
      ...rule,
      unmeasured: rule.unmeasured ?? gaps,
      hits: isKnown ? total : null,
      hitDays: isKnown ? hitDays : [],
      lastHit: hitsOn.size ? new Date(Math.max(...hitsOn.keys())) : null,
    };
  });
}
