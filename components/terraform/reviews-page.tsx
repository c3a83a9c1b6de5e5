'use client';

import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { reviewLink } from '@/components/data/links';
import { usePages } from '@/components/data/use-pages';
import { SubsetFilters, subsetParameters } from '@/components/filters/subset-filters';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { FilterBar, Search, Select } from '@/components/ui/filters';
import { Link } from '@/components/ui/link';
import { Named } from '@/components/ui/named';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, Loaded, LoadMore } from '@/components/ui/states';
import { type Column, Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { listReviews } from '@/lib/api/endpoints';
import { linkWords, type Review } from '@/lib/api/reviews';
import { verdicts } from '@/lib/core/gate';
import { outcomes } from '@/lib/core/review-life';
import { listOf } from '@/lib/util/words';
import { OutcomeBadge, outcomeLooks, VerdictBadge, verdictLooks } from './review-badges';
import { CheckTallyCard } from './check-tally';

const parameters = {
  project: parseAsString,
  ...subsetParameters,
  verdict: parseAsStringLiteral(verdicts),
  outcome: parseAsStringLiteral(outcomes),
  check: parseAsString,
  link: parseAsString,
};

const columns: Column<Review>[] = [
  {
    header: 'Pull request',
    cell: ({ id, link, commit }) => (
      <div className="wrap-anywhere sm:min-w-48">
        <Link className="link" href={reviewLink(id)}>
          {linkWords(link)}
        </Link>{' '}
        <span className="text-soft font-mono text-xs">{commit?.slice(0, 7)}</span>
      </div>
    ),
  },
  { header: 'Verdict', cell: ({ verdict }) => <VerdictBadge verdict={verdict} /> },
  { header: 'Outcome', cell: ({ verdict, outcome }) => <OutcomeBadge verdict={verdict} outcome={outcome} /> },
  {
    header: 'Touches',
    cell: ({ projects, containers }) => <Named>{listOf([...containers, ...projects], 3)}</Named>,
  },
  { header: 'Recorded', cell: ({ recordedAt }) => <Time at={recordedAt} /> },
];

export function ReviewsPage(): ReactNode {
  const [filters, set] = useQueryStates(parameters);
  const { project, folder, label, check, link } = filters;
  const query = usePages(listReviews, filters);
  return (
    <>
      <PageHeader title="Reviews">
        Recorded plan reviews, who approved them, and what the apply then did.
      </PageHeader>
      <FilterBar>
        <Search
          label="Exact project id or number"
          value={project}
          onChange={(value) => set({ project: value })}
        />
        <SubsetFilters />
        <Select
          label="Verdict"
          unset="Every verdict"
          options={verdicts.map((verdict) => [verdict, verdictLooks[verdict][1]] as const)}
          value={filters.verdict}
          onChange={(verdict) => set({ verdict })}
        />
        <Select
          label="Outcome"
          unset="Every outcome"
          options={outcomes.map((outcome) => [outcome, outcomeLooks[outcome][1]] as const)}
          value={filters.outcome}
          onChange={(outcome) => set({ outcome })}
        />
        {check && <Button onClick={() => set({ check: null })}>Clear: {check}</Button>}
        {link && <Button onClick={() => set({ link: null })}>Clear: {linkWords(link)}</Button>}
      </FilterBar>
      <CheckTallyCard filters={{ project, folder, label }} onChoose={(chosen) => set({ check: chosen })} />
      <Card>
        <Loaded query={query}>
          {({ items }) =>
            items.length ? (
              <Table label="Reviews" columns={columns} rows={items} rowKey={({ id }) => id} />
            ) : Object.values(filters).some(Boolean) ? (
              <Empty title="No review matches these filters" />
            ) : (
              <Empty title="No review has been recorded">
                Run <code>plumbline plan --record --link URL</code> in your pipeline.
              </Empty>
            )
          }
        </Loaded>
        <LoadMore query={query} />
      </Card>
    </>
  );
}
