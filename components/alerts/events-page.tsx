'use client';

import { useRouter } from 'next/navigation';
import { parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { urlOf } from '@/components/data/call';
import { reviewLink } from '@/components/data/links';
import { useDrawer } from '@/components/data/use-drawer';
import { usePages } from '@/components/data/use-pages';
import { subsetParameters } from '@/components/filters/subset-filters';
import { resolutionWords } from '@/components/findings/finding-list';
import { Card } from '@/components/ui/card';
import { Named } from '@/components/ui/named';
import { PageHeader } from '@/components/ui/page-header';
import { RowList } from '@/components/ui/row-list';
import { Empty, Loaded, LoadMore } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import { authorWords } from '@/lib/api/changes';
import { listEvents } from '@/lib/api/endpoints';
import type { FeedEvent } from '@/lib/api/events';
import { linkWords, type Review } from '@/lib/api/reviews';
import { severities } from '@/lib/core/severity';
import { listOf } from '@/lib/util/words';

const parameters = {
  after: parseAsString,
  through: parseAsString,
  updates: parseAsStringLiteral(['true']),
  severity: parseAsStringLiteral(severities),
  areas: parseAsString,
  unreviewed: parseAsStringLiteral(['true']),
  ...subsetParameters,
};

type ReviewEvent = Extract<FeedEvent, { data: Review }>;

const isOfReview = (event: FeedEvent): event is ReviewEvent => 'verdict' in event.data;

function whatHappened(event: FeedEvent): string {
  if (isOfReview(event)) return event.type.replace(/[.-]/g, ' ');
  if (event.type === 'change') return `changed, ${authorWords(event.data)}`;
  const { resolution, baseline, state } = event.data;
  if (resolution) return `finding ${resolutionWords[resolution]}`;
  if (event.type === 'finding.worsened')
    return `finding got worse${state === 'muted' ? ', and is muted' : ''}`;
  if (event.type === 'finding.updated') return `finding updated, and now ${state}`;
  return baseline ? 'finding first seen' : 'finding opened';
}

function EventList({ events }: { events: FeedEvent[] }): ReactNode {
  const [[, openChange], [, openFinding]] = [useDrawer('change'), useDrawer('finding')];
  const router = useRouter();
  function open(id: string): unknown {
    const event = events.find((each) => each.id === id);
    if (event && isOfReview(event)) return router.push(reviewLink(event.data.id));
    return event && (event.type === 'change' ? openChange : openFinding)(event.data.id);
  }
  return (
    <RowList
      rows={events.map((event) => ({
        ...event,
        severity: isOfReview(event) ? ('info' as const) : event.data.severity,
      }))}
      onOpen={open}
      title={({ data }) =>
        'verdict' in data ? linkWords(data.link) : 'summary' in data ? data.summary : data.title
      }
      details={(event) => (
        <>
          <span>
            <Named>
              {'verdict' in event.data
                ? listOf(event.data.projects)
                : (event.data.project ?? event.data.resource)}
            </Named>
          </span>
          <span>{whatHappened(event)}</span>
          <Time at={event.at} />
        </>
      )}
    />
  );
}

/** Where a chat message sends people for the events that it left out. */
export function EventsPage(): ReactNode {
  const [filters] = useQueryStates(parameters);
  const query = usePages(listEvents, filters);
  const { through, severity, areas, folder, label } = filters;
  const narrowedBy = [severity && `${severity} or worse`, areas, folder, label].filter(Boolean).join(' · ');
  return (
    <>
      <PageHeader title="Events">
        {through
          ? 'The events behind one message'
          : 'Every change and recorded review, and every finding that opened or was resolved'}
        , oldest first{narrowedBy && ` (${narrowedBy})`}. Programs read them from{' '}
        <a className="underline" href={urlOf(listEvents, filters)}>
          the feed
        </a>
        .
      </PageHeader>
      <Card>
        <Loaded query={query}>
          {({ items }) =>
            items.length ? (
              <EventList events={items as FeedEvent[]} />
            ) : (
              <Empty title="No events">They begin with the findings of the first poll or import.</Empty>
            )
          }
        </Loaded>
        <LoadMore query={query} />
      </Card>
    </>
  );
}
