import { whyUnmeasured } from './needs';
import type { NetworkFacts } from './network-facts';
import type { FirewallRule } from './rule';
import type { Targeting } from './targeting';
import { mayServeCloudRun, type Measurement } from './usage';

/** When the last of a rule's targets to stand unchanged was changed. A mended tag may be on either side. */
function targetsChangedAt({ instances, aims }: Targeting, edits?: Map<string, number>): number {
  if (!edits) return 0;
  const targets = [
    ...instances,
    ...aims.flatMap(({ cluster, reached }) => (reached.length ? cluster.resource : [])),
  ];
  return targets.length ? Math.min(...targets.map((resource) => edits.get(resource) ?? 0)) : 0;
}

export function measurementOf(rule: FirewallRule, targeting: Targeting, facts: NetworkFacts): Measurement {
  const unmeasured = whyUnmeasured(rule) ?? (facts.hitsFresh ? facts.uncounted : undefined);
  if (unmeasured) return { unmeasured };
  const usage = facts.usage.get(rule.name) ?? { hasHits: false, lastHit: null, loggedSince: null };
  if (targeting.connectors && !usage.hasHits)
    return { unmeasured: 'it targets VPC connectors, whose traffic is not known to be counted' };
  if (rule.direction === 'EGRESS' && !usage.hasHits) return mayServeCloudRun;
  const changedAt = usage.hasHits ? 0 : targetsChangedAt(targeting, facts.workloadEdits);
  return {
    usage: {
      ...usage,
      loggedSince: usage.loggedSince && Math.max(usage.loggedSince, changedAt),
      restartedAt: Math.max(usage.restartedAt ?? 0, changedAt),
    },
  };
}
