import { indent } from '@/lib/core/fix';
import { codeFence, markdownText } from '@/lib/util/markdown';
import { groupBy } from '@/lib/util/sets';
import { listOf, oneLine, plural } from '@/lib/util/words';
import type { Review } from './review-schema';

const statusWords = { changed: 'real change', noise: 'no real change', unchanged: 'untouched' };

export function headline({ policies, realChange, notReviewed }: Review): string {
  const real = policies.flatMap(({ changes }) => changes).filter((change) => change.real).length;
  if (realChange) return `${plural(real, 'real change')} to Cloud Armor.`;
  if (!policies.length) return 'There is no Cloud Armor policy here.';
  return notReviewed.length
    ? 'No real change in what was reviewed.'
    : 'No real change: every request would be treated as before.';
}

/** A pull request comment has a size limit. JSON has them all. */
const mostAddresses = 100;

/** One line for each reason. */
function notReviewedLines({ notReviewed }: Review): string[] {
  return [...groupBy(notReviewed, ({ reason }) => reason)].map(
    ([reason, items]) =>
      `${listOf(
        items.map(({ address }) => address),
        mostAddresses,
      )}: ${reason}`,
  );
}

export function reviewAsText(review: Review): string {
  const policies = review.policies.map(({ address, status, summary, changes, notes }) => [
    oneLine(`${address} (${statusWords[status]}): ${summary}`),
    ...indent([
      ...changes.flatMap(({ severity, text, example }) => [
        `${severity.padEnd(8)}  ${oneLine(text)}`,
        ...(example ? [`${' '.repeat(10)}e.g. ${oneLine(example.text)}`] : []),
      ]),
      ...notes.map(oneLine),
    ]),
  ]);
  const findings = review.findings.map(({ severity, check, title, explanation, fix }) => [
    oneLine(`${severity} ${check}: ${title}`),
    ...indent([...explanation, `Fix: ${fix.summary}`].map(oneLine)),
  ]);
  const left = notReviewedLines(review).map(oneLine);
  const notReviewed = left.length ? [['Not reviewed:', ...indent(left)]] : [];
  return [...policies, ...findings, ...notReviewed, [headline(review)]]
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}

/** For a pull request comment. */
export function reviewAsMarkdown(review: Review): string {
  const policies = review.policies
    .filter(({ status }) => status !== 'unchanged')
    .flatMap(({ address, status, unchanged, changes, notes }) => [
      `#### ${markdownText(address)}: ${statusWords[status]}`,
      [
        ...changes.map(
          ({ severity, text, example }) =>
            `- **${severity}** ${markdownText(text)}${example ? `\n  - For example, ${markdownText(example.text)}` : ''}`,
        ),
        ...(unchanged ? [`- ${unchanged} unchanged`] : []),
        ...notes.map((note) => `- ${markdownText(note)}`),
      ].join('\n'),
    ]);
  const findings = review.findings.flatMap(({ severity, check, title, explanation, fix }) => [
    `#### ${severity} \`${check}\`: ${markdownText(title)}`,
    markdownText(explanation.join(' ')),
    `**Fix:** ${markdownText(fix.summary)}`,
    ...fix.steps.filter(({ tool }) => tool === 'terraform').map(({ code }) => codeFence(code, 'hcl')),
  ]);
  const left = notReviewedLines(review).map((line) => `- ${markdownText(line)}`);
  const notReviewed = left.length ? ['#### Not reviewed', left.join('\n')] : [];
  return [`### ${headline(review)}`, ...policies, ...findings, ...notReviewed].join('\n\n');
}
