'use client';

import { SubsetFilters, useSubset } from '@/components/filters/subset-filters';
import { Link } from '@/components/ui/link';
import type { ReactNode } from 'react';
import { UnreadNotice } from '@/components/reads/unread-notice';
import { policyLink } from '@/components/data/links';
import { usePages } from '@/components/data/use-pages';
import { ProjectLink } from '@/components/ui/project-link';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { FilterBar } from '@/components/ui/filters';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, Loaded, LoadMore } from '@/components/ui/states';
import { type Column, Table } from '@/components/ui/table';
import { Ago } from '@/components/ui/time';
import type { OutputOf } from '@/lib/core/endpoint';
import { listArmorPolicies } from '@/lib/areas/armor/api';
import { lastSegment } from '@/lib/core/names';
import { listOf } from '@/lib/util/words';

type Row = OutputOf<typeof listArmorPolicies>['items'][number];

export function Attachments({ policy: { attachments, fresh, type } }: { policy: Row }): ReactNode {
  if (!attachments.length && type === 'CLOUD_ARMOR_NETWORK')
    return <Badge tone="unknown">not read for network policies</Badge>;
  if (fresh && !attachments.length && type === 'CLOUD_ARMOR_EDGE')
    return <Badge tone="unknown">no backend; Media CDN is not read</Badge>;
  return (
    <>
      {listOf(attachments.map(lastSegment), 8)} {!fresh && <Badge tone="unknown">stale</Badge>}
      {fresh && !attachments.length && <Badge tone="warn">nothing</Badge>}
    </>
  );
}

const columns: Column<Row>[] = [
  {
    header: 'Policy',
    cell: ({ name, resource }) => (
      <Link className="link font-medium" href={policyLink(resource)}>
        {name}
      </Link>
    ),
  },
  { header: 'Project', cell: ({ project }) => <ProjectLink id={project} /> },
  {
    header: 'Scope',
    cell: ({ region, type }) =>
      `${region || 'global'} ${type.replace('CLOUD_ARMOR', '').slice(1).toLowerCase()}`,
  },
  {
    header: 'Rules',
    cell: ({ rules, previewRules }) => `${rules}${previewRules ? ` (${previewRules} in preview)` : ''}`,
  },
  { header: 'Default', cell: ({ defaultAction }) => defaultAction },
  { header: 'Guards', cell: (policy) => <Attachments policy={policy} /> },
  { header: 'Unchanged since', cell: ({ changedAt }) => <Ago at={changedAt} /> },
];

export function ArmorPage(): ReactNode {
  const policies = usePages(listArmorPolicies, useSubset());
  const review = (
    <Link className="link" href="/terraform">
      Review a Terraform plan
    </Link>
  );
  return (
    <>
      <PageHeader title="Cloud Armor" aside={review}>
        Each policy, and the backends that it guards.
      </PageHeader>
      <UnreadNotice />
      <FilterBar>
        <SubsetFilters />
      </FilterBar>
      <Card>
        <Loaded query={policies}>
          {({ items }) =>
            items.length ? (
              <Table label="Policies" columns={columns} rows={items} rowKey={({ resource }) => resource} />
            ) : (
              <Empty title="No policy has been seen" />
            )
          }
        </Loaded>
        <LoadMore query={policies} />
      </Card>
    </>
  );
}
