'use client';

import { SubsetFilters, useSubset } from '@/components/filters/subset-filters';
import { Link } from '@/components/ui/link';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { UnreadNotice } from '@/components/reads/unread-notice';
import { historyLink } from '@/components/data/links';
import { usePages } from '@/components/data/use-pages';
import { FindingList } from '@/components/findings/finding-list';
import { ProjectLink } from '@/components/ui/project-link';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { FilterBar, Select } from '@/components/ui/filters';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, Loaded, LoadMore } from '@/components/ui/states';
import { type Column, Table } from '@/components/ui/table';
import { listFindings } from '@/lib/api/endpoints';
import { listSchedules } from '@/lib/areas/schedules/api';
import { lastSegment } from '@/lib/core/names';
import type { ScheduleAccess } from '@/lib/areas/schedules/model/access';
import { listOf } from '@/lib/util/words';

const looks = {
  healthy: ['good', 'can run'],
  missing: ['bad', 'cannot run'],
  unknown: ['unknown', 'unknown'],
  expired: ['warn', 'expired'],
} as const;

function why({ state, reasons, lacking, grants }: ScheduleAccess): string {
  if (state !== 'healthy')
    return state === 'missing' ? `the agent lacks ${listOf(lacking)}` : listOf(reasons);
  return `through ${listOf(grants.filter(({ permissions }) => permissions?.length).map(({ role, on }) => `${role} on ${on}`))}`;
}

const columns: Column<ScheduleAccess>[] = [
  {
    header: 'VM',
    cell: ({ resource }) => (
      <Link className="link font-medium whitespace-nowrap" href={historyLink('instance', resource)}>
        {lastSegment(resource)}
      </Link>
    ),
  },
  { header: 'Project', cell: ({ project }) => <ProjectLink id={project} /> },
  {
    header: 'Schedule',
    cell: ({ schedule: { name, start, stop, timeZone } }) => (
      <div className="sm:whitespace-nowrap">
        {name}
        <p className="text-soft text-xs">
          {[start && `start ${start}`, stop && `stop ${stop}`, timeZone].filter(Boolean).join(' · ')}
        </p>
      </div>
    ),
  },
  {
    header: 'State',
    cell: (row) => (
      <div className="min-w-56">
        <Badge tone={looks[row.state][0]}>{looks[row.state][1]}</Badge>
        <p className="text-soft text-xs">{why(row)}</p>
      </div>
    ),
  },
];

const states = ['missing', 'expired', 'unknown', 'healthy'] as const;

function Findings({ check, title }: { check: string; title: string }): ReactNode {
  const findings = usePages(listFindings, { check, ...useSubset() });
  if (!findings.data?.items.length) return null;
  return (
    <Card title={title}>
      <FindingList findings={findings.data.items} />
      <LoadMore query={findings} />
    </Card>
  );
}

export function SchedulesPage(): ReactNode {
  const [state, setState] = useQueryState('state', parseAsStringLiteral(states));
  const schedules = usePages(listSchedules, { state, ...useSubset() });
  const filter = (
    <Select
      label="State"
      unset="Any state"
      options={states.map((value) => [value, looks[value][1]] as const)}
      value={state}
      onChange={(value) => setState(value)}
    />
  );
  return (
    <>
      <PageHeader title="Schedules">
        Whether the Compute service agent can start and stop each scheduled VM.
      </PageHeader>
      <UnreadNotice />
      <FilterBar>
        {filter}
        <SubsetFilters />
      </FilterBar>
      <Findings check="schedule.missing-permission" title="To fix first" />
      <Findings check="schedule.excess-grant" title="More than a schedule needs" />
      <Card>
        <Loaded query={schedules}>
          {({ items }) =>
            items.length ? (
              <Table
                label="Scheduled VMs"
                columns={columns}
                rows={items}
                rowKey={({ resource }) => resource}
              />
            ) : (
              <Empty title="No scheduled VM matches" />
            )
          }
        </Loaded>
        <LoadMore query={schedules} />
      </Card>
    </>
  );
}
