import type { Blocker, PlannedChange, PlanReview } from '@/lib/api/plans';
import { codeFence, markdownText } from '@/lib/util/markdown';
import { listOf } from '@/lib/util/words';
import { approvalLines, closingWords, standingWords } from './gate-words';
import {
  alsoWords,
  armorNoise,
  armorNoiseHeading,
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
} from './words';

/** In bytes. Together they stay under the 65,536 characters of a GitHub comment, with room for a CI job's own words. */
const room = { blockers: 28_000, section: 5000 };
const [mostBlockers, mostLines, longestLine, longestCode] = [10, 15, 600, 2500];
const mostApprovals = 3;
const mostNotes = 3;

function text(given: string): string {
  return markdownText(
    given.length > longestLine ? `${[...given.slice(0, longestLine + 1)].slice(0, -1).join('')}…` : given,
  );
}

/** A key of for_each may hold anything, and a backtick or a line break would end the code. */
function addressList(addresses: string[], limit = 4): string {
  const shown = addresses.map((address) =>
    /^[ -_a-~]{1,300}$/.test(address) ? `\`${address}\`` : text(address),
  );
  return listOf(shown, limit);
}

/** The first step in Terraform, with where it goes. */
function fixBlocks({ summary, notes, steps }: Blocker['fix']): string[] {
  const step = steps.find(({ tool, code }) => tool === 'terraform' && code.length <= longestCode);
  return [
    `**What to do:** ${[summary, ...notes.slice(0, mostNotes)].map(text).join(' ')}`,
    ...(step ? [`${text(step.title)}:`, codeFence(step.code, 'hcl')] : []),
  ];
}

function alsoBlocks(points: string[]): string[] {
  const list = points.map((point) => `- ${point}`).join('\n');
  if (points.length > mostOpenPoints) return [`<details><summary>${alsoWords}</summary>`, list, '</details>'];
  return points.length ? [`${alsoWords}:`, list] : [];
}

function blockerBlock(blocker: Blocker, index: number): string {
  const { type, severity, points, checks, addresses, explanation, fix } = blocker;
  const [main = '', ...others] = points.map(text);
  const facts = [
    `**${type === 'undecided' ? type : severity}**`,
    standingWords(blocker) && `**${standingWords(blocker)}**`,
    `caused by ${addressList(addresses)}`,
    text(extentWords(blocker)),
    checks.map((check) => `\`${check}\``).join(', '),
  ];
  return [
    `#### ${index + 1}. ${main}`,
    facts.filter(Boolean).join(' · '),
    explanation.slice(0, mostLines).map(text).join(' ') + (explanation.length > mostLines ? ' …' : ''),
    ...alsoBlocks(others),
    ...fixBlocks(fix),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function changeLine({ severity, summary, addresses }: PlannedChange): string {
  return `- **${severity}** ${text(summary)} (${addressList(addresses, 2)})`;
}

/** The first entries that fit, and how many did not. */
function fitted(entries: string[], most: number, bytes: number, rest: (count: number) => string): string[] {
  let left = bytes;
  const kept = entries
    .slice(0, most)
    .filter((entry) => (left -= new TextEncoder().encode(entry).length) >= 0);
  return kept.length < entries.length ? [...kept, rest(entries.length - kept.length)] : kept;
}

function section(heading: string, lines: string[]): string[] {
  const shown = fitted(lines, mostLines, room.section, (count) => `- and ${count} more`);
  return lines.length ? [`#### ${heading}`, shown.join('\n')] : [];
}

function remarkSection({ heading, groups }: RemarkSection): string[] {
  return section(
    heading,
    groups.map(({ reason, addresses }) => `- ${addressList(addresses, 6)}: ${text(reason)}`),
  );
}

function details(review: PlanReview): string[] {
  const lesser = lesserProblems(review).map(
    ({ severity, title, addresses }) => `- **${severity}** ${text(title)} (${addressList(addresses, 2)})`,
  );
  const sections = [
    ...remarkSections(review, 'warnings').flatMap(remarkSection),
    ...section(lesserHeading, lesser),
    ...section('Changes', review.changes.map(changeLine)),
    ...section(
      armorNoiseHeading,
      armorNoise(review).map((address) => `- ${addressList([address])}`),
    ),
    ...section(
      'Closes',
      closedLines(review.closes).map((line) => `- ${text(line)}`),
    ),
    ...remarkSections(review, 'notReviewed').flatMap(remarkSection),
  ];
  const summary = detailWords(review) || 'Details';
  return sections.length ? [`<details><summary>${summary}</summary>`, ...sections, '</details>'] : [];
}

/** A pull request comment for the plan's author: the verdict and its blockers, with the rest folded away. */
export function planAsMarkdown(review: PlanReview): string {
  const more = (count: number): string => `And ${count} more, which \`--json\` lists.`;
  const { lead, label } = closingWords(review);
  return [
    `### ${headline(review)}`,
    ...approvalLines(review).slice(0, mostApprovals).map(text),
    ...fitted(review.blockers.map(blockerBlock), mostBlockers, room.blockers, more),
    ...details(review),
    `_Plumbline checks a plan against what is live in Google Cloud. ${basisWords(review)}_`,
    ...(review.url ? [`${lead} [${label}](${review.url})`] : []),
  ].join('\n\n');
}
