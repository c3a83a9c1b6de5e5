'use client';

import { X } from 'lucide-react';
import { SubsetFilters, subsetParameters } from '@/components/filters/subset-filters';
import { Link } from '@/components/ui/link';
import { parseAsBoolean, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useEndpoint } from '@/components/data/use-endpoint';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Choice, FilterBar, Search } from '@/components/ui/filters';
import { Named } from '@/components/ui/named';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, Loaded } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import type { OutputOf } from '@/lib/core/endpoint';
import { getChurn } from '@/lib/areas/iam/api';
import { plural } from '@/lib/util/words';
import { ChurnChart } from './churn-chart';
import { Fights } from './fights';
import { WriteTable } from './write-table';

type Churn = OutputOf<typeof getChurn>;

const parameters = {
  ...subsetParameters,
  ...{ q: parseAsString, project: parseAsString, principal: parseAsString, resource: parseAsString },
  days: parseAsStringLiteral(['7', '30', '90']).withDefault('30'),
  all: parseAsBoolean.withDefault(false),
};

function Ranking({
  title,
  rows,
  onPick,
}: {
  title: string;
  rows: { name: string; figure: string }[];
  onPick(name: string): unknown;
}): ReactNode {
  return (
    <Card title={title}>
      {!rows.length && <Empty title="None" />}
      <ul className="divide-y">
        {rows.map(({ name, figure }) => (
          <li key={name + figure} className="px-4 py-2">
            <button type="button" className="link text-left wrap-anywhere" onClick={() => onPick(name)}>
              <Named>{name || 'an unnamed principal'}</Named>
            </button>
            <p className="text-soft text-xs wrap-anywhere">{figure}</p>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function shares(rows: Churn['writers']): { name: string; figure: string }[] {
  return rows.map(({ name, noOp, changed, failed, unknown }) => {
    const total = noOp + changed + failed + unknown;
    return {
      name,
      figure: `${Math.floor((100 * noOp) / total)}% of ${plural(total, 'write')} changed nothing`,
    };
  });
}

function LogState({ log: { readTo, watchInterval, skippedEntries } }: Pick<Churn, 'log'>): ReactNode {
  return (
    <>
      {readTo ? (
        <>
          Logs are read up to <Time at={readTo} />,{' '}
        </>
      ) : (
        'No log is up to date. Logs are read '
      )}
      {watchInterval ? `every ${Math.ceil(watchInterval / 1000)} s` : 'with each poll'}.{' '}
      {skippedEntries > 0 && `${plural(skippedEntries, 'malformed entry', 'malformed entries')} skipped.`}
    </>
  );
}

export function ChurnPage(): ReactNode {
  const [{ q, all, days, ...subset }, set] = useQueryStates(parameters);
  const churn = useEndpoint(getChurn, { ...subset, days: Number(days) });
  const noOps = churn.data?.days.reduce((sum, { noOp }) => sum + noOp, 0);
  const hidden = noOps === undefined ? 'No-ops' : plural(noOps, 'no-op');
  const toggle = (
    <button type="button" className="link" onClick={() => set({ all: !all })}>
      {all ? 'Hide no-ops' : `${hidden} hidden. Show them`}
    </button>
  );
  return (
    <>
      <PageHeader
        title="IAM churn"
        aside={
          <Choice
            label="Look back"
            options={{ '7': '7 days', '30': '30 days', '90': '90 days' }}
            value={days}
            onChange={(value) => set({ days: value })}
          />
        }
      >
        {churn.data && !churn.data.notice && <LogState log={churn.data.log} />}
      </PageHeader>
      <FilterBar>
        <Search label="Search by member or role" value={q} onChange={(value) => set({ q: value })} />
        <Search
          label="Exact project id or number"
          value={subset.project}
          onChange={(project) => set({ project })}
        />
        <SubsetFilters />
        {(['principal', 'resource'] as const).map(
          (field) =>
            subset[field] && (
              <Button key={field} onClick={() => set({ [field]: null })}>
                <span className="max-w-72 truncate">
                  <Named>{subset[field]}</Named>
                </span>{' '}
                <X size={14} aria-label="Clear" />
              </Button>
            ),
        )}
      </FilterBar>
      {Boolean(churn.data?.log.unreadable) && (
        <Notice tone="warn">
          {plural(churn.data?.log.unreadable ?? 0, 'log')} could not be read, so writes may be missing.{' '}
          <Link href="/access">See why</Link>
        </Notice>
      )}
      {!q && <Fights project={subset.project} resource={subset.resource} />}
      {!q && !churn.data?.notice && (
        <Loaded query={churn}>
          {({ days: counts, writers, resources, rewrites }) => (
            <>
              <Card title="Writes by UTC day">
                {counts.length ? (
                  <ChurnChart days={counts} />
                ) : (
                  <Empty title="No policy write has been read" />
                )}
              </Card>
              <div className="grid items-start gap-4 lg:grid-cols-3">
                <Ranking
                  title="Noisiest writers"
                  rows={shares(writers)}
                  onPick={(principal) => set({ principal })}
                />
                <Ranking
                  title="Noisiest policies"
                  rows={shares(resources)}
                  onPick={(resource) => set({ resource })}
                />
                <Ranking
                  title="Empty firewall and Cloud Armor edits"
                  rows={rewrites.map(({ resource, principal, count }) => ({
                    name: resource,
                    figure: `${plural(count, 'edit')} by ${principal} left no difference`,
                  }))}
                  onPick={(resource) => set({ resource })}
                />
              </div>
            </>
          )}
        </Loaded>
      )}
      <Card title={q ? 'Grants and revocations, over all stored time' : 'Writes'} aside={!q && toggle}>
        <WriteTable filters={{ ...subset, q, hide: all ? null : 'no-op', days: q ? null : Number(days) }} />
      </Card>
    </>
  );
}
