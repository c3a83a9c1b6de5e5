import type { ReactNode } from 'react';
import { useEndpoint } from '@/components/data/use-endpoint';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { Empty, Loaded } from '@/components/ui/states';
import { type Column, Table } from '@/components/ui/table';
import { type FirewallRow, listSharedVpcRules } from '@/lib/areas/firewall/api';
import { lastSegment, projectOf } from '@/lib/core/names';
import { ruleColumns } from './rule-columns';

const columns: Column<FirewallRow>[] = [
  { header: 'Rule', cell: ({ name }) => <span className="font-medium wrap-anywhere">{name}</span> },
  ...ruleColumns,
];

export function SharedRules({ project }: { project: string }): ReactNode {
  return (
    <Loaded query={useEndpoint(listSharedVpcRules, { project })}>
      {({ networks }) =>
        networks.map(({ name, caveats, rules }) => (
          <Card key={name} title={`On the Shared VPC ${projectOf(name)} / ${lastSegment(name)}`}>
            {caveats.length > 0 && <Notice tone="warn">{caveats.join(' ')}</Notice>}
            {rules.length > 0 && (
              <Table
                label="Shared VPC rules"
                columns={columns}
                rows={rules}
                rowKey={({ resource }) => resource}
              />
            )}
            {!rules.length && !caveats.length && <Empty title="No rule concerns this project's workloads" />}
          </Card>
        ))
      }
    </Loaded>
  );
}
