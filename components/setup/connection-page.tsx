'use client';

import type { ReactNode } from 'react';
import { useEndpoint } from '@/components/data/use-endpoint';
import { useStatus } from '@/components/data/use-status';
import { FixView } from '@/components/findings/fix-view';
import { SubsetFilters, useSubset } from '@/components/filters/subset-filters';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Facts } from '@/components/ui/facts';
import { FilterBar } from '@/components/ui/filters';
import { Named } from '@/components/ui/named';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, Loaded } from '@/components/ui/states';
import { listAccessProblems } from '@/lib/areas/setup/api';
import { useCatalog } from '@/components/data/catalog';
import { quotaProjectRole } from '@/lib/core/requirement';
import { listOf, plural } from '@/lib/util/words';

export function ConnectionPage(): ReactNode {
  const problems = useEndpoint(listAccessProblems, useSubset());
  const status = useStatus().data;
  const { roles, apis } = useCatalog();
  return (
    <>
      <PageHeader title="Connection">What the last poll could not read, and how to fix it.</PageHeader>
      <FilterBar>
        <SubsetFilters />
      </FilterBar>
      <Loaded query={problems}>
        {({ items }) => (
          <>
            {!items.length && (
              <Card>
                <Empty title={status?.lastDoneAt ? 'Every read worked' : 'Nothing has been tried yet'} />
              </Card>
            )}
            {items.map(({ at, cause, title, ungranted, resources, message, fix }) => (
              <Card
                key={title}
                title={title}
                aside={<Badge tone={at === 'setup' ? 'bad' : 'warn'}>{cause}</Badge>}
              >
                <div className="space-y-4 p-4">
                  <Facts>
                    {{
                      'At fault':
                        at === 'setup' || ungranted
                          ? "Plumbline's own set-up, not the projects being read"
                          : 'The resource itself',
                      [at === 'setup' ? 'Blocks' : 'Where']: <Named>{listOf(resources, 30)}</Named>,
                      Message: message,
                    }}
                  </Facts>
                  <FixView fix={fix} />
                </div>
              </Card>
            ))}
          </>
        )}
      </Loaded>
      <Card title="What Plumbline reads, and needs">
        <div className="p-4">
          <Facts>
            {{
              Scopes: status?.scopes.join(', '),
              'Left out': status?.lastPoll?.leftOut && plural(status.lastPoll.leftOut, 'Apps Script project'),
              'On each scope': roles.join(', '),
              'On the quota project': `${quotaProjectRole}, with ${apis.join(', ')} enabled`,
            }}
          </Facts>
        </div>
      </Card>
    </>
  );
}
