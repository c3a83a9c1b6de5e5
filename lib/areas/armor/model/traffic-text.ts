import { groupBy } from '@/lib/util/sets';
import { capitalize, listOf, oneLine, plural } from '@/lib/util/words';
import { fateWords } from './fate';
import type { Coverage, Replay, RequestExample } from './traffic-schema';
import { ruleName } from './words';

/** Rounded down, so that nearly all never reads as all. */
const percent = new Intl.NumberFormat('en', {
  style: 'percent',
  maximumFractionDigits: 1,
  roundingMode: 'floor',
});
const ratePercent = new Intl.NumberFormat('en', { style: 'percent', maximumSignificantDigits: 3 });
const count = (value: number): string => value.toLocaleString('en');
const minuteOf = (instant: string): string => instant.slice(0, 16).replace('T', ' ');

/** `requests` names them, as in "the last 10,000 requests". */
export function replayHeadline(
  { changed, undecided, ...replay }: Replay,
  requests = plural(replay.requests, 'request'),
): string {
  const parts = [...groupBy(changed, ({ to }) => fateWords(to.replace(/\(\d+\)/, '')))].map(
    ([fate, rows]) => {
      const total = rows.reduce((sum, row) => sum + row.count, 0);
      // A denial that only changes its status is not a new one.
      const how =
        rows.every(({ from }) => from.startsWith('deny')) && fate === 'denied'
          ? 'denied with another status'
          : fate;
      return `${count(total)} would now be ${how}, by ${listOf([...new Set(rows.map(({ rule }) => ruleName(rule)))])}`;
    },
  );
  const none = undecided ? 'none is known to change' : 'none would be treated differently';
  return `Of ${requests}, ${parts.join('; ') || none}.${undecided ? ` ${count(undecided)} cannot be decided.` : ''}`;
}

export function changeWords({ from, to, rule, count: requests }: Replay['changed'][number]): string {
  return `${capitalize(ruleName(rule))}: ${plural(requests, 'request')} ${fateWords(from)}, now ${fateWords(to)}`;
}

export function doubtWords({ rule, reason, count: requests }: Replay['undecidedBy'][number]): string {
  return `${plural(requests, 'request')} ${requests === 1 ? 'turns' : 'turn'} on ${reason}${rule === null ? '' : `, in ${ruleName(rule)}`}`;
}

function exampleWords({ address, method, url, userAgent }: RequestExample): string {
  return `${address} ${method} ${url}${userAgent && ` (${userAgent})`}`;
}

export function coverageWords({ period, sampleRate, backends }: Coverage): string {
  const logged = backends.filter(({ requests }) => requests);
  const rates = logged.map(
    ({ name, sampleRate: rate }) =>
      `${rate === null ? 'an unknown rate' : ratePercent.format(rate)} for ${name}`,
  );
  const sampling = logged.every((backend) => backend.sampleRate === null)
    ? 'The sample rate is not known'
    : `The sample rate is ${sampleRate === null ? listOf(rates) : ratePercent.format(sampleRate)}`;
  return `${period ? `Logged from ${minuteOf(period.from)} to ${minuteOf(period.to)} UTC` : 'The entries have no times'}. ${sampling}.`;
}

export function decidedWords(replay: Replay): string {
  return `${percent.format(replay.decidedShare ?? 0)} decided, ${count(replay.unchanged)} unchanged. ${coverageWords(replay)}`;
}

export function replayAsText(replay: Replay): string {
  const { policy, changed, undecidedBy, skipped, notes } = replay;
  const indented = (text: string): string => `  ${oneLine(text)}`;
  const paragraphs = [
    [`${policy}: ${replayHeadline(replay)}`, decidedWords(replay)].map(oneLine),
    ...changed.map((row) => [oneLine(changeWords(row)), ...row.examples.map(exampleWords).map(indented)]),
    undecidedBy.length ? ['Undecided:', ...undecidedBy.map(doubtWords).map(indented)] : [],
    [
      ...notes,
      ...(skipped ? [`Skipped: ${plural(skipped, 'record')} of other policies, backends or logs.`] : []),
    ].map(oneLine),
  ];
  return paragraphs.flatMap((lines) => (lines.length ? lines.join('\n') : [])).join('\n\n');
}
