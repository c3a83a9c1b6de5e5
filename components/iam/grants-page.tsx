'use client';

import { useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { type Request, urlOf } from '@/components/data/call';
import { usePages } from '@/components/data/use-pages';
import { AsOfNotice } from '@/components/history/as-of';
import { Card } from '@/components/ui/card';
import { DownloadLink } from '@/components/ui/download-link';
import { Named } from '@/components/ui/named';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Empty, Loaded, LoadMore } from '@/components/ui/states';
import { exportGrants, isStanding, listGrants } from '@/lib/areas/iam/grant-api';
import type { OutputOf } from '@/lib/core/endpoint';
import { plural } from '@/lib/util/words';
import { Chain, MemberLink } from './grant-parts';
import { HolderList } from './holder-list';
import { QuestionForm } from './question-form';
import { CommonQuestions, questionParameters } from './questions';

type Answer = OutputOf<typeof listGrants>;

function ActedAs({ actsAs }: Pick<Answer, 'actsAs'>): ReactNode {
  return (
    <Card title={`Can act as ${plural(actsAs.length, 'service account')}`}>
      <ul className="divide-y">
        {actsAs.map(({ account, chain }) => (
          <li key={account} className="space-y-1 px-4 py-2 wrap-anywhere">
            <MemberLink member={account} />
            <Chain chain={chain} />
          </li>
        ))}
      </ul>
    </Card>
  );
}

function Grants({ filters }: { filters: Request<typeof exportGrants> }): ReactNode {
  const answer = usePages(listGrants, { ...filters, limit: 1000 });
  return (
    <Loaded query={answer}>
      {({ items, actsAs, unseen }) => {
        const gaps = unseen.filter((each) => !isStanding(each));
        const members = new Set(items.map(({ member }) => member));
        const count = items.length
          ? `${plural(items.length, 'grant')} to ${plural(members.size, 'member')}`
          : 'Grants';
        return (
          <>
            {gaps.map(({ text }) => (
              <Notice key={text} tone="warn">
                <Named>{text}</Named>
              </Notice>
            ))}
            <Card
              title={answer.hasNextPage ? `The first ${count}` : count}
              aside={<DownloadLink href={urlOf(exportGrants, filters)}>Review as CSV</DownloadLink>}
            >
              <p className="text-soft border-b px-4 py-2 text-xs wrap-anywhere">
                {unseen.flatMap((each) => (isStanding(each) ? each.text : [])).join(' ')}
              </p>
              {items.length ? (
                <HolderList items={items} />
              ) : (
                <Empty title={gaps.length ? 'No grant matches in what was read' : 'No grant matches'} />
              )}
              <LoadMore query={answer} />
            </Card>
            {actsAs.length > 0 && <ActedAs actsAs={actsAs} />}
          </>
        );
      }}
    </Loaded>
  );
}

export function GrantsPage(): ReactNode {
  const [{ at, changedSince, ...rest }] = useQueryStates(questionParameters);
  const isAsked = Boolean(changedSince) || Object.values(rest).some(Boolean);
  return (
    <>
      <PageHeader title="Access">
        Who can do what, since when, and who granted it. Choose a folder or label for a team&apos;s review.
      </PageHeader>
      {!isAsked && <CommonQuestions />}
      <QuestionForm />
      <AsOfNotice />
      {isAsked && (
        <Grants filters={{ ...rest, at: at?.toISOString(), changedSince: changedSince?.toISOString() }} />
      )}
    </>
  );
}
