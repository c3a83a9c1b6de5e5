import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { FilterBar, Search } from '@/components/ui/filters';
import { SubsetFilters, subsetParameters } from './subset-filters';

export const projectParameters = { q: parseAsString, ...subsetParameters };

export function ProjectFilters({ children }: { children?: ReactNode }): ReactNode {
  const [q, setQ] = useQueryState('q');
  return (
    <FilterBar>
      <Search label="Search by project id or number" value={q} onChange={setQ} />
      <SubsetFilters />
      {children}
    </FilterBar>
  );
}
