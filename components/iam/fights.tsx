import type { ReactNode } from 'react';
import { usePages } from '@/components/data/use-pages';
import { useSubset } from '@/components/filters/subset-filters';
import { FindingList } from '@/components/findings/finding-list';
import { Card } from '@/components/ui/card';
import { LoadMore } from '@/components/ui/states';
import { listFindings } from '@/lib/api/endpoints';

export function Fights(place: Record<'project' | 'resource', string | null>): ReactNode {
  const query = usePages(listFindings, { check: 'iam.flapping', ...place, ...useSubset(), limit: 5 });
  if (!query.data?.items.length) return null;
  return (
    <Card title="Writers fighting over a binding">
      <FindingList findings={query.data.items} />
      <LoadMore query={query} />
    </Card>
  );
}
