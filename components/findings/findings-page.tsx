'use client';

import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { type Request, urlOf } from '@/components/data/call';
import { useEndpoint } from '@/components/data/use-endpoint';
import { usePages } from '@/components/data/use-pages';
import { SubsetFilters } from '@/components/filters/subset-filters';
import { AsOfControl, AsOfNotice, useAsOf } from '@/components/history/as-of';
import { MuteList } from '@/components/mutes/mute-list';
import { UnreadNotice } from '@/components/reads/unread-notice';
import { Card } from '@/components/ui/card';
import { DownloadLink } from '@/components/ui/download-link';
import { Choice, FilterBar, Search, Select } from '@/components/ui/filters';
import { PageHeader } from '@/components/ui/page-header';
import { SinceFilter } from '@/components/ui/shared-filters';
import { Empty, Loaded, LoadMore } from '@/components/ui/states';
import { exportFindings, getFindingFacets, listFixes } from '@/lib/api/endpoints';
import type { Severity } from '@/lib/core/severity';
import { findingParameters } from './finding-filters';
import { FindingGroups } from './finding-groups';
import { FixList } from './fix-list';

const viewParameters = {
  state: parseAsStringLiteral(['open', 'muted', 'resolved']).withDefault('open'),
  by: parseAsStringLiteral(['fix', 'check']).withDefault('fix'),
  fixedSince: parseAsString,
};

function Fixes({ filters }: { filters: Request<typeof listFixes> }): ReactNode {
  const query = usePages(listFixes, filters);
  return (
    <Card>
      <Loaded query={query}>
        {({ items }) =>
          items.length ? (
            <FixList fixes={items} />
          ) : (
            <Empty title="No open findings match">Checks judge only what could be read.</Empty>
          )
        }
      </Loaded>
      <LoadMore query={query} />
    </Card>
  );
}

function optionsOf(facet: { value: string; text: string; findings: number }[] = []): [string, string][] {
  return facet.map(({ value, text, findings }): [string, string] => [
    value,
    `${text} (${findings.toLocaleString('en')})`,
  ]);
}

export function FindingsPage(): ReactNode {
  const [chosen, set] = useQueryStates(findingParameters);
  const [{ state, by, fixedSince }, setView] = useQueryStates(viewParameters);
  const at = useAsOf();
  const filters = { ...chosen, state, fixedSince, at };
  const facets = useEndpoint(getFindingFacets, filters).data;
  const hasFixes = state === 'open' && !at;
  return (
    <>
      <PageHeader title="Findings" aside={<AsOfControl />}>
        What is wrong in your projects, grouped by the edit that fixes it.
      </PageHeader>
      <FilterBar>
        <Choice
          label="State"
          options={{ open: 'Open', muted: 'Muted', resolved: 'Resolved' }}
          value={state}
          onChange={(value) => setView({ state: value, fixedSince: null })}
        />
        {hasFixes && (
          <Choice
            label="Group"
            options={{ fix: 'By fix', check: 'By check' }}
            value={by}
            onChange={(value) => setView({ by: value })}
          />
        )}
        <SinceFilter label="Opened" value={chosen.since} onClear={() => set({ since: null })} />
        <SinceFilter label="Fixed" value={fixedSince} onClear={() => setView({ fixedSince: null })} />
        <DownloadLink href={urlOf(exportFindings, filters)}>CSV</DownloadLink>
        <DownloadLink href={urlOf(exportFindings, { ...filters, format: 'ocsf' })}>OCSF</DownloadLink>
      </FilterBar>
      <FilterBar>
        <Search
          label="Exact project id or number"
          value={chosen.project}
          onChange={(project) => set({ project })}
        />
        <SubsetFilters counts={facets} />
        <Select
          label="Check"
          unset="Every check"
          options={optionsOf(facets?.check)}
          value={chosen.check}
          onChange={(check) => set({ check })}
        />
        <Select
          label="Severity"
          unset="Any severity"
          options={optionsOf(facets?.severity)}
          value={chosen.severity}
          onChange={(severity) => set({ severity: severity as Severity | null })}
        />
      </FilterBar>
      {at ? <AsOfNotice /> : <UnreadNotice />}
      {state === 'muted' && !at && <MuteList />}
      {hasFixes && by === 'fix' ? (
        <Fixes filters={chosen} />
      ) : (
        <FindingGroups filters={filters} only={chosen.check} />
      )}
    </>
  );
}
