'use client';

import { Link } from '@/components/ui/link';
import dynamic from 'next/dynamic';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { ChangeList } from '@/components/changes/change-list';
import { useEndpoint } from '@/components/data/use-endpoint';
import { Card } from '@/components/ui/card';
import { Choice } from '@/components/ui/filters';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, Loaded, Loading } from '@/components/ui/states';
import { getOverview } from '@/lib/api/endpoints';
import { listOf, plural } from '@/lib/util/words';
import { NewFindings } from './new-findings';
import { OwnerTable } from './owner-table';
import { PollTimeNote } from './poll-time';
import { type Overview, Tiles } from './tiles';
import { TopFixes } from './top-fixes';

// The chart's library is as large as all else on the page, and Next gives every page the first one's scripts.
const CoverageChart = dynamic(async () => (await import('./coverage-chart')).CoverageChart, {
  loading: Loading,
});

const windows = { '1': '24 hours', '7': '7 days', '30': '30 days' };

function Worse({ worse }: { worse: Overview['worse'] }): ReactNode {
  const since = worse.since.toISOString();
  return (
    <div className="grid items-start gap-4 lg:grid-cols-2">
      <Card
        title="Risky changes"
        aside={
          <Link className="link" href={`/changes?severity=medium&since=${since}`}>
            {plural(worse.changeCount, 'change')}
          </Link>
        }
      >
        {worse.changes.length ? (
          <ChangeList changes={worse.changes} />
        ) : (
          <Empty title="None in what could be read" />
        )}
      </Card>
      <Card
        title="New findings"
        aside={
          <span>
            <Link className="link" href={`/findings?since=${since}`}>
              {worse.findingCount} opened
            </Link>
            ,{' '}
            <Link className="link" href={`/findings?state=resolved&fixedSince=${since}`}>
              {worse.fixedCount} fixed
            </Link>
          </span>
        }
      >
        {worse.findings.length ? (
          <NewFindings since={since} />
        ) : (
          <Empty title="None since the first reading" />
        )}
      </Card>
    </div>
  );
}

export function OverviewPage(): ReactNode {
  const [days, setDays] = useQueryState('days', parseAsStringLiteral(['1', '7', '30']).withDefault('1'));
  const query = useEndpoint(getOverview, { days: Number(days) });
  return (
    <>
      <PageHeader
        title="Overview"
        aside={<Choice label="Look back" options={windows} value={days} onChange={setDays} />}
      >
        How much could be read, the edits that fix the most, and what got worse in the last {windows[days]}.
      </PageHeader>
      <Loaded query={query}>
        {(overview) => (
          <>
            {overview.lockedWebhooks.length > 0 && (
              <Notice tone="bad">
                No alerts are sent to {listOf(overview.lockedWebhooks)}, because the secret key has changed.
                Set PLUMBLINE_SECRET_KEY to the earlier key, or see <Link href="/alerts">Alerts</Link>.
              </Notice>
            )}
            <Tiles overview={overview} />
            {overview.pollTime && <PollTimeNote time={overview.pollTime} />}
            <TopFixes overview={overview} />
            <Worse worse={overview.worse} />
            <OwnerTable owners={overview.owners} />
            <Card title="Audit coverage over time">
              <CoverageChart history={overview.coverageHistory} />
            </Card>
          </>
        )}
      </Loaded>
    </>
  );
}
