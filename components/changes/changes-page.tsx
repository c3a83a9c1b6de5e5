'use client';

import { parseAsIsoDateTime, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { UnreadNotice } from '@/components/reads/unread-notice';
import { FilterBar, Search, Select } from '@/components/ui/filters';
import { useEndpoint } from '@/components/data/use-endpoint';
import { SubsetFilters, subsetParameters } from '@/components/filters/subset-filters';
import { Checkbox } from '@/components/ui/form';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { getConfig } from '@/lib/api/endpoints';
import { InstantField } from '@/components/ui/instant-field';
import { PageHeader } from '@/components/ui/page-header';
import { SeverityFilter } from '@/components/ui/shared-filters';
import { useCatalog } from '@/components/data/catalog';
import { severities } from '@/lib/core/severity';
import { ChangeFeed } from './change-feed';

const parameters = {
  project: parseAsString,
  ...subsetParameters,
  kind: parseAsString,
  actor: parseAsString,
  manual: parseAsStringLiteral(['true']),
  unreviewed: parseAsStringLiteral(['true']),
  severity: parseAsStringLiteral(severities),
  since: parseAsIsoDateTime,
  until: parseAsIsoDateTime,
};

export function ChangesPage(): ReactNode {
  const [filters, set] = useQueryStates(parameters);
  const config = useEndpoint(getConfig, {}, Boolean(filters.manual)).data;
  const kindOptions = useCatalog().kinds.flatMap(({ name, label, hasDocuments }) =>
    hasDocuments ? [[name, label] as const] : [],
  );
  return (
    <>
      <PageHeader title="Changes">
        Differences in meaning between one poll and the next. Open one for its diff.
      </PageHeader>
      <FilterBar>
        <Search
          label="Exact project id or number"
          value={filters.project}
          onChange={(project) => set({ project })}
        />
        <SubsetFilters />
        <Select
          label="Kind"
          unset="Every kind"
          options={kindOptions}
          value={filters.kind}
          onChange={(kind) => set({ kind })}
        />
        <SeverityFilter value={filters.severity} onChange={(severity) => set({ severity })} />
        <Search
          label="Actor's address; * for any text"
          value={filters.actor}
          onChange={(actor) => set({ actor })}
        />
        <Checkbox
          label="Not made by the pipeline"
          checked={Boolean(filters.manual)}
          onChange={({ target }) => set({ manual: target.checked ? 'true' : null })}
        />
        <Checkbox
          label="Not in a reviewed plan"
          checked={Boolean(filters.unreviewed)}
          onChange={({ target }) => set({ unreviewed: target.checked ? 'true' : null })}
        />
        <FilterBar>
          <InstantField label="From" value={filters.since} onChange={(since) => set({ since })} />
          <InstantField label="To" value={filters.until} onChange={(until) => set({ until })} />
        </FilterBar>
      </FilterBar>
      <UnreadNotice />
      {filters.manual && config && !config.automation?.length && (
        <Notice tone="warn">
          The <Link href="/rules">rules</Link> name no pipeline, so every change with a known actor is shown.
        </Notice>
      )}
      <ChangeFeed
        filters={{
          ...filters,
          inherited: 'true',
          since: filters.since?.toISOString(),
          until: filters.until?.toISOString(),
        }}
      />
    </>
  );
}
