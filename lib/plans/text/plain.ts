import type { Blocker, PlannedChange, PlannedProblem, PlanReview } from '@/lib/api/plans';
import { indent } from '@/lib/core/fix';
import type { Severity } from '@/lib/core/severity';
import { printable } from '@/lib/util/printable';
import { listOf, oneLine } from '@/lib/util/words';
import { approvalLines, closingWords, standingWords } from './gate-words';
import {
  armorNoise,
  armorNoiseHeading,
  basisWords,
  closedLines,
  extentWords,
  headline,
  lesserHeading,
  lesserProblems,
  remarkSections,
  type RemarkSection,
} from './words';

const mostLines = 50;

/** A severity, with further lines aligned beside it. */
function entry(severity: Severity, lines: string[]): string[] {
  return lines.filter(Boolean).map((line, index) => `${(index ? '' : severity).padEnd(8)}  ${oneLine(line)}`);
}

function problemLines(problem: PlannedProblem | Blocker): string[] {
  const { severity, title, checks, addresses, explanation, fix } = problem;
  return entry(severity, [
    ...('points' in problem ? problem.points : [title]),
    [checks.join(', '), extentWords(problem), 'type' in problem && standingWords(problem)]
      .filter(Boolean)
      .join(', '),
    `By ${listOf(addresses)}`,
    ...explanation,
    ...(fix ? [`Fix: ${fix.summary}`] : []),
  ]);
}

function changeLines({ severity, summary, project, addresses, effects }: PlannedChange): string[] {
  const examples = effects.flatMap(({ example }) => (example ? `e.g. ${example}` : [])).slice(0, 3);
  return entry(severity, [
    summary,
    ...examples,
    `By ${listOf(addresses)}${project ? `, in ${project}` : ''}`,
  ]);
}

function section(heading: string, entries: string[][]): string[] {
  const rest =
    entries.length > mostLines ? [`and ${entries.length - mostLines} more, which --json lists`] : [];
  return entries.length
    ? [[`${heading}:`, ...indent([...entries.slice(0, mostLines).flat(), ...rest])].join('\n')]
    : [];
}

function remarkLines({ heading, groups }: RemarkSection): string[] {
  return section(
    heading,
    groups.map(({ reason, addresses }) => [oneLine(`${listOf(addresses, 10)}: ${reason}`)]),
  );
}

export function planAsText(review: PlanReview): string {
  const { lead, label } = closingWords(review);
  const sections = [
    ...section('Blockers', review.blockers.map(problemLines)),
    ...section(lesserHeading, lesserProblems(review).map(problemLines)),
    ...remarkSections(review, 'warnings').flatMap(remarkLines),
    ...section('Changes', review.changes.map(changeLines)),
    ...section(
      armorNoiseHeading,
      armorNoise(review).map((address) => [oneLine(address)]),
    ),
    ...section(
      'Closes',
      closedLines(review.closes).map((line) => [oneLine(line)]),
    ),
    ...remarkSections(review, 'notReviewed').flatMap(remarkLines),
    [
      headline(review),
      ...approvalLines(review).map(oneLine),
      basisWords(review),
      ...(review.url ? [`${lead} ${label}: ${review.url}`] : []),
    ].join('\n'),
  ];
  return printable(sections.join('\n\n'));
}
