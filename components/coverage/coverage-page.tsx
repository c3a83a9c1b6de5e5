'use client';

import { Link } from '@/components/ui/link';
import { AsOfControl, AsOfNotice, useAsOf } from '@/components/history/as-of';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { inHistory } from '@/components/data/use-drawer';
import { usePages } from '@/components/data/use-pages';
import { ProjectFilters, projectParameters } from '@/components/filters/project-filters';
import { Card } from '@/components/ui/card';
import { X } from 'lucide-react';
import type { Request } from '@/components/data/call';
import { Button } from '@/components/ui/button';
import { Choice, Select } from '@/components/ui/filters';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, Loaded } from '@/components/ui/states';
import { listCoverage } from '@/lib/areas/audit/api';
import { CellDrawer } from './cell-drawer';
import { CoverageSummary } from './coverage-summary';
import { cellLooks } from './heat-cell';
import { HeatMap } from './heat-map';

function Legend(): ReactNode {
  return (
    <ul className="text-soft flex flex-wrap gap-x-4 gap-y-1 border-t px-4 py-2 text-xs">
      {Object.values(cellLooks).map(({ mark, label, tone }) => (
        <li key={label} className="flex items-center gap-1.5">
          <span aria-hidden className={`h-5 w-6 content-center rounded-sm text-center font-semibold ${tone}`}>
            {mark}
          </span>
          {label}
        </li>
      ))}
      <li className="content-center">A blank cell is an API that is not enabled.</li>
    </ul>
  );
}

function EveryProject({
  filters,
  onOpen,
}: {
  filters: Request<typeof listCoverage>;
  onOpen(project: string, service: string): unknown;
}): ReactNode {
  const query = usePages(listCoverage, { ...filters, limit: 300 });
  const loadMore = (): unknown => query.hasNextPage && !query.isFetching && query.fetchNextPage();
  return (
    <Card>
      <Loaded query={query}>
        {({ items, requiredLogTypes }) =>
          items.length ? (
            <HeatMap rows={items} required={requiredLogTypes} onNearEnd={loadMore} onOpen={onOpen} />
          ) : (
            <Empty title="No project matches" />
          )
        }
      </Loaded>
      <Legend />
    </Card>
  );
}

const viewParameters = {
  view: parseAsStringLiteral(['folders', 'projects']).withDefault('folders'),
  answer: parseAsString,
};

export function CoveragePage(): ReactNode {
  const [chosen, set] = useQueryStates({
    ...projectParameters,
    show: parseAsStringLiteral(['gaps']),
    count: parseAsStringLiteral(['kept']),
  });
  const [{ view, answer }, setView] = useQueryStates(viewParameters, inHistory);
  const [cell, setCell] = useQueryStates({ project: parseAsString, service: parseAsString }, inHistory);
  const filters = { ...chosen, at: useAsOf() };
  const onOpen = (project: string, service: string): unknown => setCell({ project, service });
  return (
    <>
      <PageHeader title="Audit coverage" aside={<AsOfControl />}>
        Data Access logs for each enabled API. Open a cell for its evidence, or{' '}
        <Link className="link underline" href="/reports">
          export a period
        </Link>
        .
      </PageHeader>
      <AsOfNotice />
      <ProjectFilters>
        <Select
          label="Show"
          unset="With or without gaps"
          options={[['gaps', 'With gaps or unknowns']]}
          value={filters.show}
          onChange={(show) => set({ show })}
        />
        <Select
          label="Count as covered"
          unset="Switched on"
          options={[['kept', 'On and kept']]}
          value={filters.count}
          onChange={(count) => set({ count })}
        />
        <Choice
          label="View"
          options={{ folders: 'By folder', projects: 'Every project' }}
          value={view}
          onChange={(value) => setView({ view: value, answer: null })}
        />
        {answer && (
          <Button onClick={() => setView({ answer: null })}>
            Projects with one answer <X size={14} aria-label="Clear" />
          </Button>
        )}
      </ProjectFilters>
      {filters.count && (
        <p className="text-soft">
          A log that is dropped or only partly kept counts as missing here, and one that is only exported as
          unknown.
        </p>
      )}
      {view === 'projects' || answer || chosen.q ? (
        <EveryProject filters={{ ...filters, answer }} onOpen={onOpen} />
      ) : (
        <CoverageSummary
          filters={filters}
          onOpen={onOpen}
          onFolder={(folder) => set({ folder }, inHistory)}
          onUnfold={(value) => setView({ answer: value })}
        >
          <Legend />
        </CoverageSummary>
      )}
      {cell.project && cell.service && (
        <CellDrawer project={cell.project} service={cell.service} onClose={() => setCell(null)} />
      )}
    </>
  );
}
