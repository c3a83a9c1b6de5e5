import { addressSet, formatAddress } from '@/lib/core/net/addresses';
import { same } from '@/lib/util/same';
import { listOf } from '@/lib/util/words';
import type { Differences } from './differences';
import { outcomeOf } from './outcome';
import { type RulePair, sidesOf } from './pair-rules';
import type { ArmorPolicy, ArmorRule } from './policy';
import { requestWithoutSecrets } from './secrets';
import { evaluateRequest } from './simulate';
import type { ArmorRequest } from './simulation-schema';
import { type Literal, termsOf } from './terms';
import { outcomeWords, ruleName } from './words';

interface Example {
  request: ArmorRequest;
  text: string;
}

const mostCandidates = 12;
/** Reserved for documentation, so the best choice when any address will do. */
const documentation = addressSet(['192.0.2.10', '198.51.100.10', '203.0.113.10']);

function withLiteral(request: ArmorRequest, { comparison, negated }: Literal): ArmorRequest {
  if (!comparison) return request;
  const { operator, value } = comparison;
  const subject = comparison.subject.replace(/\.\w+\(\)/g, '');
  const join = (current: string): string =>
    operator === '==' || operator === 'startsWith' ? value : current + value;
  const header = /^request\.headers\["([^":\s]+)"\]$/.exec(subject)?.[1];
  if (header && request.headers.some((line) => line.startsWith(`${header}:`))) return request;
  // A header that is absent fails a negated test too.
  if (header)
    return { ...request, headers: [...request.headers, `${header}: ${negated ? 'example.com' : value}`] };
  if (negated) return request;
  if (subject === 'request.path') return { ...request, path: join(request.path).replace(/^\/*/, '/') };
  if (subject === 'request.query') return { ...request, query: join(request.query) };
  if (subject === 'request.method') return { ...request, method: value };
  if (subject === 'origin.region_code') return { ...request, region: value };
  return subject === 'origin.ip' ? { ...request, ip: value } : request;
}

function* candidates(pair: RulePair, differences: Differences): Generator<ArmorRequest> {
  for (const [side, rule] of sidesOf(pair)) {
    const anyAddress = termsOf(rule).some(({ addresses }) => addresses[0]?.[0] === 0n);
    for (const within of anyAddress ? [documentation, undefined] : [undefined]) {
      let tried = 0;
      for (const { span, literals } of differences(side, rule, within)) {
        const plain = { ip: formatAddress(span[0]), method: 'GET', path: '/', query: '', headers: [] };
        yield literals.toSorted((a, b) => Number(a.negated) - Number(b.negated)).reduce(withLiteral, plain);
        if (++tried >= mostCandidates) break;
      }
    }
  }
}

function requestWords({ ip, method, path, query, headers, region }: ArmorRequest): string {
  const details = [...headers, ...(region ? [`from ${region}`] : [])];
  return `${ip} ${method} ${path}${query && `?${query}`}${details.length ? ` (${details.join('; ')})` : ''}`;
}

function confirm(
  before: ArmorPolicy,
  after: ArmorPolicy,
  changed: ArmorRule[],
  request: ArmorRequest,
): Example | undefined {
  const [from, to] = [evaluateRequest(before, request), evaluateRequest(after, request)];
  if (!from.decider || !to.decider || same(outcomeOf(from.decider), outcomeOf(to.decider))) return undefined;
  const doubts = [...from.earlier, ...to.earlier].filter(({ rule }) => !rule.preview).map(({ rule }) => rule);
  const ownDoing = changed.includes(from.decider) || changed.includes(to.decider);
  if (!ownDoing || doubts.some((rule) => changed.includes(rule))) return undefined;
  const [was, now] = [outcomeWords(from.decider), outcomeWords(to.decider)];
  const status = /^refused with (\d+)/.exec(now)?.[1];
  const result =
    was === now
      ? `is still ${now}, with other options`
      : `was ${was}, now ${status ? `gets ${status}` : `is ${now}`}`;
  const caveat = doubts.length
    ? `, unless ${listOf([...new Set(doubts.map(({ priority }) => ruleName(priority)))], 3).replace(' and ', ' or ')} matches it`
    : '';
  const shown = requestWithoutSecrets(request);
  return { request: shown, text: `${requestWords(shown)} ${result}${caveat}` };
}

/** A request that the changed rule treats differently, as the simulator confirms. Finding none proves nothing. */
export function findExample(
  before: ArmorPolicy,
  after: ArmorPolicy,
  pair: RulePair,
  differences: Differences,
): Example | undefined {
  const changed = sidesOf(pair).map(([, rule]) => rule);
  for (const request of candidates(pair, differences)) {
    const example = confirm(before, after, changed, request);
    if (example) return example;
  }
  return undefined;
}
