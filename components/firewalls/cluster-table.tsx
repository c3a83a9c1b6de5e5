import { useSubset } from '@/components/filters/subset-filters';
import { Link } from '@/components/ui/link';
import type { ReactNode } from 'react';
import { clusterLink } from '@/components/data/links';
import { usePages } from '@/components/data/use-pages';
import { ProjectLink } from '@/components/ui/project-link';
import { Card } from '@/components/ui/card';
import { Empty, Loaded, LoadMore } from '@/components/ui/states';
import { type Column, Table } from '@/components/ui/table';
import type { OutputOf } from '@/lib/core/endpoint';
import { listClusters } from '@/lib/areas/firewall/api';

const columns: Column<OutputOf<typeof listClusters>['items'][number]>[] = [
  {
    header: 'Cluster',
    cell: ({ name, resource }) => (
      <Link className="link font-medium" href={clusterLink(resource)}>
        {name}
      </Link>
    ),
  },
  { header: 'Mode', cell: ({ autopilot }) => (autopilot ? 'Autopilot' : 'Standard') },
  { header: 'Project', cell: ({ project }) => <ProjectLink id={project} /> },
  { header: 'Location', cell: ({ location }) => location },
  { header: 'Network', cell: ({ network }) => network },
];

export function ClusterTable({ project }: { project: string | null }): ReactNode {
  const clusters = usePages(listClusters, { project, ...useSubset() });
  return (
    <Card>
      <Loaded query={clusters}>
        {({ items }) =>
          items.length ? (
            <Table label="Clusters" columns={columns} rows={items} rowKey={({ resource }) => resource} />
          ) : (
            <Empty title="No cluster has been seen" />
          )
        }
      </Loaded>
      <LoadMore query={clusters} />
    </Card>
  );
}
