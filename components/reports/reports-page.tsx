'use client';

import type { ReactNode } from 'react';
import { urlOf } from '@/components/data/call';
import { useAction } from '@/components/data/use-action';
import { useEndpoint } from '@/components/data/use-endpoint';
import { usePages } from '@/components/data/use-pages';
import { SubsetFields } from '@/components/projects/subset-fields';
import { AdminOnly } from '@/components/ui/admin-only';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Checkbox, Form } from '@/components/ui/form';
import { Failure } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, Loaded, LoadMore } from '@/components/ui/states';
import { type Column, Table } from '@/components/ui/table';
import { formatTime, Time } from '@/components/ui/time';
import { getFacets, getReport, listReports, postReport } from '@/lib/api/endpoints';
import type { ReportEntry } from '@/lib/api/reports';
import { listOf } from '@/lib/util/words';
import { EvidenceForm } from './evidence-form';

const downloads = [
  ['md', 'Markdown'],
  ['csv', 'CSV'],
  ['json', 'JSON'],
] as const;

/** A mail goes out after its report is made, and may be tried again. */
const mailStateRefresh = 3000;

function MakeReport({ isMailed }: { isMailed: boolean }): ReactNode {
  const make = useAction(postReport);
  return (
    <div className="space-y-3 border-b p-4">
      <Form onSubmit={({ folder, label, send }) => make.mutate({ folder, label, send: Boolean(send) })}>
        <SubsetFields />
        <Checkbox label={isMailed ? 'Send it too' : 'Send it too (to webhooks only)'} name="send" />
        <Button type="submit" disabled={make.isPending}>
          Make a report now
        </Button>
      </Form>
      <Failure of={[make]} />
    </div>
  );
}

export function ReportsPage(): ReactNode {
  const query = usePages(listReports, { limit: 20 }, mailStateRefresh);
  const folders = useEndpoint(getFacets, {}).data?.folders;
  const { nextAt, recipients = [] } = query.data ?? {};
  const columns: Column<ReportEntry>[] = [
    { header: 'Week up to', cell: ({ to }) => <Time at={to} /> },
    {
      header: 'Report',
      cell: ({ id, headline, mailOutcome, mailDueAt }) => (
        <div className="min-w-56">
          <a className="link" href={urlOf(getReport, { id, format: 'html' })}>
            {headline}
          </a>
          {(mailOutcome ?? mailDueAt) && (
            <p className="text-soft text-xs">E-mail: {mailOutcome ?? 'Sending…'}</p>
          )}
        </div>
      ),
    },
    {
      header: 'Limited to',
      cell: ({ folder, label }) =>
        [folders?.find(({ name }) => name === folder)?.path ?? folder, label].filter(Boolean).join(', '),
    },
    {
      header: 'Download',
      cell: ({ id }) => (
        <span className="flex gap-3">
          {downloads.map(([format, text]) => (
            <a key={format} download className="link" href={urlOf(getReport, { id, format })}>
              {text}
            </a>
          ))}
        </span>
      ),
    },
  ];
  return (
    <>
      <PageHeader title="Reports">
        {query.data && (
          <>
            {nextAt
              ? `The next weekly report is made on ${formatTime(nextAt)}`
              : 'Reports are made on request'}
            {recipients.length
              ? `, and mailed to ${listOf(recipients)}.`
              : '. Set PLUMBLINE_SMTP_URL to have it mailed.'}
          </>
        )}
      </PageHeader>
      <EvidenceForm />
      <Card title="Weekly reports">
        <AdminOnly>
          <MakeReport isMailed={!query.data || recipients.length > 0} />
        </AdminOnly>
        <Loaded query={query}>
          {({ items }) =>
            items.length ? (
              <Table label="Reports" columns={columns} rows={items} rowKey={({ id }) => id} />
            ) : (
              <Empty title="No report has been made yet" />
            )
          }
        </Loaded>
        <LoadMore query={query} />
      </Card>
    </>
  );
}
