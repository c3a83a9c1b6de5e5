import type { QueryContext } from '@/lib/queries/context';
import type { FirewallRow } from './api';

/** A host's rules as a team may read them: masked, and with the id of no finding that it cannot open. */
export async function limitRules<Rule extends FirewallRow>(
  { db, sight }: QueryContext,
  rules: Rule[],
): Promise<Rule[]> {
  if (!sight) return rules;
  const seen = await db.finding.findMany({
    where: { id: { in: rules.flatMap(({ findingIds }) => findingIds) }, validTo: null },
    select: { id: true },
  });
  const ifSeen = (id: string | null): string | undefined => seen.find((finding) => finding.id === id)?.id;
  return (await sight.mask(rules)).map((rule) => ({
    ...rule,
    lastHit: rule.lastHit && new Date(rule.lastHit),
    findingId: ifSeen(rule.findingId) ?? null,
    findingIds: rule.findingIds.map((id) => ifSeen(id) ?? ''),
  }));
}
