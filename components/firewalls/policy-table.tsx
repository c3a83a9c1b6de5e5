import type { ReactNode } from 'react';
import { usePages } from '@/components/data/use-pages';
import { useSubset } from '@/components/filters/subset-filters';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Empty, Loaded, LoadMore } from '@/components/ui/states';
import { type Column, Table } from '@/components/ui/table';
import { listFirewallPolicies } from '@/lib/areas/firewall/policy-api';
import type { OutputOf } from '@/lib/core/endpoint';
import { plural } from '@/lib/util/words';
import { PolicyLink, PolicyPlace } from './policy-parts';
import { twoLines } from './rule-columns';

type Policy = OutputOf<typeof listFirewallPolicies>['items'][number];

function Verdicts({ policy: { failing, unknown, doubt } }: { policy: Policy }): ReactNode {
  if (doubt) return <Badge tone="unknown">{doubt}</Badge>;
  return (
    <p className="flex flex-wrap gap-1">
      {failing > 0 && <Badge tone="warn">{failing} with a finding</Badge>}
      {unknown > 0 && <Badge tone="unknown">{unknown} unknown</Badge>}
      {!failing && !unknown && <Badge tone="good">no finding</Badge>}
    </p>
  );
}

const columns: Column<Policy>[] = [
  { header: 'Policy', cell: (policy) => twoLines(<PolicyLink {...policy} />, <PolicyPlace {...policy} />) },
  {
    header: 'Applies to',
    cell: ({ networks, projects }) => `${plural(networks, 'network')} in ${plural(projects, 'project')}`,
  },
  { header: 'Rules', cell: ({ rules }) => rules },
  { header: 'Verdicts', cell: (policy) => <Verdicts policy={policy} /> },
];

export function PolicyTable({ project }: { project: string | null }): ReactNode {
  const policies = usePages(listFirewallPolicies, { project, ...useSubset() });
  return (
    <Card>
      <Loaded query={policies}>
        {({ items }) =>
          items.length ? (
            <Table
              label="Firewall policies"
              columns={columns}
              rows={items}
              rowKey={({ resource }) => resource}
            />
          ) : (
            <Empty title="No firewall policy applies, on the networks that could be read" />
          )
        }
      </Loaded>
      <LoadMore query={policies} />
    </Card>
  );
}
