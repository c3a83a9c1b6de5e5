import type { ReactNode } from 'react';
import type { Request } from '@/components/data/call';
import { usePages } from '@/components/data/use-pages';
import { Card } from '@/components/ui/card';
import { Empty, Loaded, LoadMore } from '@/components/ui/states';
import { listChanges } from '@/lib/api/endpoints';
import { ChangeList } from './change-list';

export function ChangeFeed({
  title,
  filters,
}: {
  title?: string;
  filters: Request<typeof listChanges>;
}): ReactNode {
  const changes = usePages(listChanges, filters);
  return (
    <Card title={title}>
      <Loaded query={changes}>
        {({ items }) =>
          items.length ? (
            <ChangeList changes={items} />
          ) : (
            <Empty title="No changes seen">
              A change shows when a reading differs in meaning from the one before.
            </Empty>
          )
        }
      </Loaded>
      <LoadMore query={changes} />
    </Card>
  );
}
