'use client';

import { parseAsString, parseAsStringLiteral, useQueryState, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { UnreadNotice } from '@/components/reads/unread-notice';
import { urlOf } from '@/components/data/call';
import { SubsetFilters, subsetParameters } from '@/components/filters/subset-filters';
import { DownloadLink } from '@/components/ui/download-link';
import { Choice, FilterBar, Search, Select } from '@/components/ui/filters';
import { PageHeader } from '@/components/ui/page-header';
import { exportFirewallRules } from '@/lib/areas/firewall/api';
import { ruleVerdicts } from '@/lib/areas/firewall/model/rule-summary';
import { ClusterTable } from './cluster-table';
import { PolicyTable } from './policy-table';
import { ReachForm } from './reach-form';
import { verdictLooks } from './rule-parts';
import { RuleTable } from './rule-table';

const verdicts = [
  ['any-finding', 'With any finding'],
  ['removal-candidate', 'Candidates for removal'],
  ...ruleVerdicts.map((verdict) => [verdict, verdictLooks[verdict].label] as const),
] as const;
const usages = [
  ['hits', 'Has hits'],
  ['zero', 'Zero hits'],
  ['unmeasured', 'Unmeasured'],
] as const;

const parameters = {
  ...subsetParameters,
  q: parseAsString,
  verdict: parseAsStringLiteral(verdicts.map(([value]) => value)),
  usage: parseAsStringLiteral(usages.map(([value]) => value)),
};
const views = { rules: 'Rules', policies: 'Policies', clusters: 'Clusters', reach: 'Can this reach that?' };

export function FirewallsPage(): ReactNode {
  const [view, setView] = useQueryState(
    'view',
    parseAsStringLiteral(['rules', 'policies', 'clusters', 'reach']).withDefault('rules'),
  );
  const [filters, set] = useQueryStates(parameters);
  return (
    <>
      <PageHeader
        title="Firewalls"
        aside={<Choice label="View" options={views} value={view} onChange={setView} />}
      >
        What each rule really reaches, and whether it is used.
      </PageHeader>
      <UnreadNotice />
      {view === 'rules' && (
        <>
          <FilterBar>
            <Search label="Search by rule, tag or project" value={filters.q} onChange={(q) => set({ q })} />
            <Select
              label="Verdict"
              unset="Any verdict"
              options={verdicts}
              value={filters.verdict}
              onChange={(verdict) => set({ verdict })}
            />
            <Select
              label="Hits"
              unset="Any hits"
              options={usages}
              value={filters.usage}
              onChange={(usage) => set({ usage })}
            />
            <SubsetFilters />
            <DownloadLink href={urlOf(exportFirewallRules, filters)}>CSV</DownloadLink>
          </FilterBar>
          <RuleTable filters={filters} />
        </>
      )}
      {(view === 'policies' || view === 'clusters') && (
        <>
          <FilterBar>
            <SubsetFilters />
          </FilterBar>
          {view === 'policies' ? <PolicyTable project={null} /> : <ClusterTable project={null} />}
        </>
      )}
      {view === 'reach' && <ReachForm />}
    </>
  );
}
