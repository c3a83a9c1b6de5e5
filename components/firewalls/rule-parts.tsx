import { Link } from '@/components/ui/link';
import type { ReactNode } from 'react';
import { historyLink } from '@/components/data/links';
import { Badge, type Tone } from '@/components/ui/badge';
import type { FirewallRow } from '@/lib/areas/firewall/api';
import type { RuleVerdict } from '@/lib/areas/firewall/model/rule-summary';
import type { OrderedRule } from '@/lib/areas/firewall/policy-api';
import { lastSegment, projectOf } from '@/lib/core/names';
import { listOf } from '@/lib/util/words';

/** Of a VPC or of a policy. */
export type AnyRule = Omit<OrderedRule, 'isDefault'>;

export const verdictLooks: Record<RuleVerdict, { label: string; tone: Tone }> = {
  'autopilot-tag-mismatch': { label: 'misses Autopilot nodes', tone: 'bad' },
  shadowed: { label: 'shadowed', tone: 'warn' },
  'open-to-internet': { label: 'open to the internet', tone: 'bad' },
  'partial-node-coverage': { label: 'misses some pools', tone: 'warn' },
  'no-targets': { label: 'no visible target', tone: 'warn' },
  unused: { label: 'unused', tone: 'warn' },
  'not-understood': { label: 'not understood', tone: 'unknown' },
  unknown: { label: 'unknown', tone: 'unknown' },
  disabled: { label: 'disabled', tone: 'plain' },
  'in-effect': { label: 'in effect', tone: 'good' },
};

export function RuleName({ rule }: { rule: FirewallRow }): ReactNode {
  return (
    <span className="wrap-anywhere">
      <Link className="link font-medium" href={historyLink('firewall-rule', rule.resource)}>
        {rule.name}
      </Link>{' '}
      {rule.gkeManaged && <Badge tone="plain">GKE-managed</Badge>}
    </span>
  );
}

export function NetworkLink({ network }: { network: string }): ReactNode {
  const place = { project: projectOf(network) ?? '', network: lastSegment(network) };
  return (
    <Link className="link" href={`/firewalls/network?${new URLSearchParams(place)}`}>
      {place.project} / {place.network}
    </Link>
  );
}

export function ruleWords({ action, traffic, direction, peers, priority }: AnyRule): string {
  return `${action} ${listOf(traffic)} ${direction === 'INGRESS' ? 'from' : 'to'} ${listOf(peers, 3)}, at ${priority}`;
}
