import { servicesKind } from '@/lib/areas/audit/kinds/services';
import type { EnabledServices } from '@/lib/areas/audit/model/services';
import type { CountedDays, Estate, History, LastEdit, Outcome } from '@/lib/core/estate';
import { auditLogKind } from '@/lib/core/walk-kinds';
import { type Stretch, stretchesOf } from './stretches';

function hasInsights({ enabled }: EnabledServices): boolean {
  return enabled.includes('firewallinsights.googleapis.com');
}

/**
 * How long Google has been counting a project's hits, or undefined if nothing shows that it does. It asks for
 * the Firewall Insights API to be on, but any series in the project is proof too.
 */
function insightsStretch(
  apis: History<EnabledServices>,
  edits: LastEdit[],
  log: Outcome | undefined,
  allHits: CountedDays,
): Stretch | undefined {
  const [on] = stretchesOf(apis, (body) => (hasInsights(body) ? 'on' : undefined), edits, log).values();
  const turnedOffAt = apis.versions.find(({ body, to }) => to && hasInsights(body))?.to ?? 0;
  if (!on)
    return allHits.isRecent && (allHits.last ?? 0) > turnedOffAt ? { since: 0, restartedAt: 0 } : undefined;
  const firstHit = allHits.first ?? Infinity;
  const wasOffBetween =
    on.restartedAt > 0 && apis.versions.some(({ body, from }) => from < on.restartedAt && hasInsights(body));
  return firstHit < on.since && !wasOffBetween ? { since: firstHit, restartedAt: 0 } : on;
}

/** Since when a project's hits have been counted, or why they may not be. */
export async function countingIn(
  estate: Estate,
  host: string,
  allHits: CountedDays,
): Promise<{ insights?: Stretch; uncounted?: string }> {
  const [log, edits, apis] = await Promise.all([
    estate.outcome(host, auditLogKind),
    estate.lastEdits(host, servicesKind),
    estate.history(host, servicesKind),
  ]);
  const insights = insightsStretch(apis, edits, log, allHits);
  if (insights) return { insights };
  return { uncounted: `the Firewall Insights API is ${apis.versions.length ? 'off' : 'not known to be on'}` };
}
