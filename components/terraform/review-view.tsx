import { type ReactNode, useState } from 'react';
import { PlanReplay } from '@/components/armor-rules/traffic-replay';
import { FixView } from '@/components/findings/fix-view';
import { EffectList } from '@/components/history/effect-list';
import { Badge, SeverityBadge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Code } from '@/components/ui/code';
import type { Blocker, PlannedChange, PlannedProblem, PlanReview } from '@/lib/api/plans';
import { standingWords } from '@/lib/plans/text/gate-words';
import { planAsMarkdown } from '@/lib/plans/text/markdown';
import {
  alsoWords,
  basisWords,
  closedLines,
  detailWords,
  extentWords,
  headline,
  lesserHeading,
  lesserProblems,
  mostOpenPoints,
  remarkSections,
  type RemarkSection,
} from '@/lib/plans/text/words';
import { listOf } from '@/lib/util/words';

const shownAtFirst = 20;
const verdictColors = { pass: 'text-good', block: 'text-bad', warn: 'text-warn', approved: 'text-accent' };

function Section({ heading, entries }: { heading: ReactNode; entries: ReactNode[] }): ReactNode {
  const [limit, setLimit] = useState(shownAtFirst);
  if (!entries.length) return null;
  return (
    <div className="space-y-2">
      <h3 className="font-semibold">{heading}</h3>
      <ul className="divide-y rounded-md border">
        {entries.slice(0, limit).map((entry, index) => (
          <li key={index} className="space-y-2 p-3">
            {entry}
          </li>
        ))}
      </ul>
      {entries.length > limit && (
        <Button onClick={() => setLimit(limit * 5)}>Show more of {entries.length}</Button>
      )}
    </div>
  );
}

function Addresses({ of }: { of: string[] }): ReactNode {
  return <span className="font-mono text-xs">{listOf(of, 10)}</span>;
}

function Problem({ problem }: { problem: PlannedProblem | Blocker }): ReactNode {
  const { severity, title, checks, addresses, explanation, fix } = problem;
  const isUndecided = 'type' in problem && problem.type === 'undecided';
  const [main, ...others] = 'points' in problem ? problem.points : [title];
  const hasMore = Boolean(fix?.steps.length || fix?.notes.length);
  const facts = [checks.join(', '), extentWords(problem), 'type' in problem && standingWords(problem)]
    .filter(Boolean)
    .join(', ');
  return (
    <>
      <p className="flex gap-2 font-medium">
        {isUndecided ? <Badge tone="unknown">undecided</Badge> : <SeverityBadge severity={severity} />} {main}
      </p>
      <p className="text-soft">
        Caused by <Addresses of={addresses} />
        {facts && ` · ${facts}`}
      </p>
      {explanation.length > 0 && <p>{explanation.join(' ')}</p>}
      {others.length > 0 && (
        <details open={others.length <= mostOpenPoints}>
          <summary className="cursor-pointer">{alsoWords}</summary>
          <ul className="list-disc pl-5">
            {others.map((point) => (
              <li key={point}>{point}</li>
            ))}
          </ul>
        </details>
      )}
      {fix && !hasMore && <p className="font-medium">What to do: {fix.summary}</p>}
      {fix && hasMore && (
        <details>
          <summary className="cursor-pointer font-medium">What to do: {fix.summary}</summary>
          <div className="pt-2">
            <FixView fix={{ ...fix, summary: '' }} />
          </div>
        </details>
      )}
    </>
  );
}

function Change({ change: { resource, addresses, effects } }: { change: PlannedChange }): ReactNode {
  return (
    <>
      <p>
        <Addresses of={addresses} />{' '}
        {!addresses.includes(resource) && <span className="text-soft">on {resource}</span>}
      </p>
      <EffectList effects={effects} />
    </>
  );
}

function Remarks({ section: { list, heading, groups } }: { section: RemarkSection }): ReactNode {
  return (
    <Section
      heading={<Badge tone={list === 'warnings' ? 'warn' : 'unknown'}>{heading}</Badge>}
      entries={groups.map(({ reason, addresses }) => (
        <p key={reason}>
          <Addresses of={addresses} />: {reason}.
        </p>
      ))}
    />
  );
}

function ArmorEntry({
  entry,
  files,
}: {
  entry: PlanReview['armor']['policies'][number];
  files: File[];
}): ReactNode {
  const [file, another] = files;
  const { address, resource, real, summary } = entry;
  return (
    <>
      <p>
        <Addresses of={[address]} />{' '}
        <Badge tone={real ? 'warn' : 'good'}>{real ? 'real change' : 'no real change'}</Badge>
      </p>
      {!real && <p className="text-soft">{summary}</p>}
      {real && file && !another && resource.includes('/securityPolicies/') && (
        <PlanReplay file={file} policy={resource} />
      )}
    </>
  );
}

export function ReviewView({
  review,
  files,
  title,
}: {
  review: PlanReview;
  files: File[];
  title: string;
}): ReactNode {
  const { verdict, reviewed, blockers, changes, closes, armor } = review;
  const remarks = (...lists: RemarkSection['list'][]): ReactNode =>
    remarkSections(review, ...lists).map((section) => <Remarks key={section.list} section={section} />);
  return (
    <section aria-label="Review" className="space-y-4 border-t pt-4 wrap-anywhere">
      <div role="status" className="space-y-1">
        <p
          className={`text-base font-semibold ${blockers.length || reviewed.length ? verdictColors[verdict] : ''}`}
        >
          {headline(review)}
        </p>
        <p className="text-soft">
          In {title}. {basisWords(review)}
        </p>
      </div>
      <Section
        heading="Blockers"
        entries={blockers.map((blocker) => (
          <Problem key={blocker.id} problem={blocker} />
        ))}
      />
      <Section
        heading={armor.verdict}
        entries={armor.policies.map((entry, index) => (
          <ArmorEntry key={index} entry={entry} files={files} />
        ))}
      />
      {detailWords(review) && (
        <details open={!blockers.length}>
          <summary className="cursor-pointer font-medium">{detailWords(review)}</summary>
          <div className="space-y-4 pt-3">
            {remarks('warnings')}
            <Section
              heading={lesserHeading}
              entries={lesserProblems(review).map((problem, index) => (
                <Problem key={index} problem={problem} />
              ))}
            />
            <Section
              heading="Changes"
              entries={changes.map((change, index) => (
                <Change key={index} change={change} />
              ))}
            />
            <Section heading="Closes" entries={closedLines(closes)} />
            {remarks('notReviewed')}
          </div>
        </details>
      )}
      <details>
        <summary className="cursor-pointer font-medium">As a pull request comment</summary>
        <div className="pt-2">
          <Code title="Markdown">{planAsMarkdown(review)}</Code>
        </div>
      </details>
    </section>
  );
}
