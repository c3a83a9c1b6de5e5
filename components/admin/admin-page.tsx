'use client';

import type { ReactNode } from 'react';
import { usePages } from '@/components/data/use-pages';
import { AdminOnly } from '@/components/ui/admin-only';
import { Card } from '@/components/ui/card';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, Loaded, LoadMore } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Time } from '@/components/ui/time';
import { listAdminActions } from '@/lib/api/endpoints';
import { Tokens } from './tokens';

function ActionLog(): ReactNode {
  const query = usePages(listAdminActions, { limit: 50 });
  return (
    <Card title="Who changed what in Plumbline">
      <Loaded query={query}>
        {({ items }) =>
          items.length ? (
            <Table
              label="Actions"
              rows={items}
              rowKey={({ id }) => id}
              columns={[
                { header: 'When', cell: ({ at }) => <Time at={at} /> },
                {
                  header: 'Who',
                  cell: ({ actor }) => <div className="wrap-anywhere sm:min-w-56">{actor}</div>,
                },
                { header: 'What', cell: ({ action }) => action.replace('.', ' ') },
                {
                  header: 'Which',
                  cell: ({ subject }) => <span className="block min-w-48 wrap-anywhere">{subject}</span>,
                },
              ]}
            />
          ) : (
            <Empty title="Nothing yet">
              Mutes, webhooks, baselines, tokens and imports are recorded here.
            </Empty>
          )
        }
      </Loaded>
      <LoadMore query={query} />
    </Card>
  );
}

export function AdminPage(): ReactNode {
  return (
    <>
      <PageHeader title="Admin">
        A viewer can read and export, and a maintainer can also mute and approve. The ci role only reviews
        plans. An admin can do everything. A label or folder limits a token to those projects.
      </PageHeader>
      <AdminOnly
        fallback={<Notice tone="accent">Only an admin can see tokens and the record of changes.</Notice>}
      >
        <Tokens />
        <ActionLog />
      </AdminOnly>
    </>
  );
}
