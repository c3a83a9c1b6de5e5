import type { ReactNode } from 'react';
import { historyLink } from '@/components/data/links';
import { Link } from '@/components/ui/link';
import { Named } from '@/components/ui/named';
import { type Column, Table } from '@/components/ui/table';
import type { OrderedRule } from '@/lib/areas/firewall/policy-api';
import { projectOf } from '@/lib/core/names';
import { ruleColumns, twoLines } from './rule-columns';

const typeWords: Record<string, string> = {
  HIERARCHY: 'Hierarchical policy',
  NETWORK: 'Network policy',
  NETWORK_REGIONAL: 'Regional network policy',
  VPC: 'VPC rules',
};

interface Placed {
  type: string;
  resource: string | null;
  under: string | null;
}

/** What kind of policy it is, and where. */
export function PolicyPlace({ type, resource, under }: Placed): ReactNode {
  const region = /regions\/([^/]+)/.exec(resource ?? '')?.[1];
  const owner = projectOf(resource ?? '');
  const place = under
    ? `, for projects in ${under}`
    : owner
      ? ` of ${owner}${region ? `, in ${region}` : ''}`
      : '';
  return <Named>{`${typeWords[type] ?? `Google's policy of type ${type}`}${place}`}</Named>;
}

export function PolicyLink({ name, resource }: { name: string; resource: string }): ReactNode {
  return (
    <Link
      className="link font-medium wrap-anywhere"
      href={`/firewalls/policy?${new URLSearchParams({ resource })}`}
    >
      {name}
    </Link>
  );
}

function nameOf({ name, priority, resource }: OrderedRule): ReactNode {
  if (!resource.includes('/global/firewalls/'))
    return twoLines(<span className="font-medium">rule {priority}</span>, name);
  return twoLines(
    <Link className="link font-medium wrap-anywhere" href={historyLink('firewall-rule', resource)}>
      {name}
    </Link>,
    '',
  );
}

const columns: Column<OrderedRule>[] = [{ header: 'Rule', cell: nameOf }, ...ruleColumns];

export function OrderedRules({ label, rules }: { label: string; rules: OrderedRule[] }): ReactNode {
  const own = rules.filter(({ isDefault }) => !isDefault);
  if (!own.length) return <p className="text-soft px-4 py-3">No rule here applies.</p>;
  return (
    <Table
      label={label}
      columns={columns}
      rows={own}
      rowKey={({ resource, action }) => `${resource} ${action}`}
    />
  );
}
