import { clusterKind } from '@/lib/areas/firewall/kinds/cluster';
import { firewallHitsKind } from '@/lib/areas/firewall/kinds/firewall-hits';
import { firewallRuleKind } from '@/lib/areas/firewall/kinds/firewall-rule';
import { instanceKind } from '@/lib/areas/firewall/kinds/instance';
import { whyUnmeasured } from '@/lib/areas/firewall/model/needs';
import type { NetworkFacts } from '@/lib/areas/firewall/model/network-facts';
import { type FirewallRule, targetsOf } from '@/lib/areas/firewall/model/rule';
import type { Usage } from '@/lib/areas/firewall/model/usage';
import type { CountedDays, Estate, History, LastEdit, Outcome } from '@/lib/core/estate';
import { type Placement, publicName } from '@/lib/core/node';
import { auditLogKind } from '@/lib/core/walk-kinds';
import { contentHash } from '@/lib/util/hash';
import { perObject } from '@/lib/util/memoize';
import { countingIn } from './insights';
import { stretchesOf } from './stretches';

/** An edit that alters this starts a rule's count anew. */
const measuredAs = perObject((rule: FirewallRule): string | undefined =>
  whyUnmeasured(rule)
    ? undefined
    : contentHash({ ...rule, description: '', logging: '', unmodelled: undefined }),
);

async function workloadEditsIn(estate: Estate, members: Placement[]): Promise<Map<string, number>> {
  const edits = await Promise.all(
    members.flatMap(({ name }) => [
      estate.lastEdits(name, clusterKind),
      estate.lastEdits(name, instanceKind),
    ]),
  );
  return new Map(edits.flat().map(({ resource, observedAt }) => [resource, observedAt ?? 0]));
}

interface UsageRecords extends Awaited<ReturnType<typeof countingIn>> {
  measured: FirewallRule[];
  log?: Outcome;
  hitsOf(rule: string): CountedDays;
  ruleEdits: LastEdit[];
  ruleHistory: History<FirewallRule>;
  workloadEdits?: Map<string, number>;
}

/** Undefined where no rule is logged. `members` are the projects on the host's networks. */
export async function usageRecordsOf(
  estate: Estate,
  host: Placement,
  members: Placement[],
  rules: FirewallRule[],
  now: number,
): Promise<UsageRecords | undefined> {
  const measured = rules.filter((rule) => !whyUnmeasured(rule));
  if (!measured.length) return undefined;
  const hitsOf = await estate.countedDays(host.name, firewallHitsKind, now);
  const mayBeUnused = measured.some(
    (rule) => rule.action === 'allow' && targetsOf(rule).length && !hitsOf(rule.name).isRecent,
  );
  const [log, ruleEdits, ruleHistory, counting, workloadEdits] = await Promise.all([
    estate.outcome(host.name, auditLogKind),
    estate.lastEdits(host.name, firewallRuleKind),
    estate.history(host.name, firewallRuleKind),
    countingIn(estate, host.name, hitsOf()),
    mayBeUnused ? workloadEditsIn(estate, members) : undefined,
  ]);
  return { measured, log, hitsOf, ruleEdits, ruleHistory, workloadEdits, ...counting };
}

export function usageOf(
  host: Placement,
  records: UsageRecords | undefined,
  now: number,
): Pick<NetworkFacts, 'usage' | 'uncounted' | 'workloadEdits'> {
  if (!records) return { usage: new Map() };
  const { measured, log, hitsOf, ruleEdits, ruleHistory, insights, uncounted, workloadEdits } = records;
  const stretches = stretchesOf(ruleHistory, measuredAs, ruleEdits, log);
  const usage = measured.map(({ name }): [string, Usage] => {
    const { isRecent, last } = hitsOf(name);
    const own = stretches.get(`${publicName(host)}/global/firewalls/${name}`);
    return [
      name,
      {
        hasHits: isRecent,
        lastHit: last,
        loggedSince: Math.max(own?.since ?? now, insights?.since ?? now),
        restartedAt: Math.max(own?.restartedAt ?? 0, insights?.restartedAt ?? 0),
      },
    ];
  });
  return { usage: new Map(usage), uncounted, workloadEdits };
}
