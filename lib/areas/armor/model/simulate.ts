import { canonicalAddress } from '@/lib/core/net/addresses';
import { groupBy } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';
import { matcherFor } from './matcher';
import type { ArmorPolicy, ArmorRule } from './policy';
import { type ArmorRequest, isAddress, type RuleOutcome, type Simulation } from './simulation-schema';
import { addressOf, type Subject } from './subject';
import { partsNotUnderstood } from './unseen';
import { outcomeWords, ruleName } from './words';

function subjectOf(policy: ArmorPolicy, request: ArmorRequest): Subject {
  const pairs = request.headers.map(
    (line) =>
      [line.slice(0, line.indexOf(':')).toLowerCase(), line.slice(line.indexOf(':') + 1).trim()] as const,
  );
  const headers = new Map(
    [...groupBy(pairs, ([name]) => name)].map(([name, group]) => [
      name,
      group.map(([, value]) => value).join(','),
    ]),
  );
  const forwarded = policy.settings.advancedOptionsConfig?.userIpRequestHeaders?.map(
    (name) => headers.get(name)?.split(',')[0]?.trim() ?? '',
  );
  const [path = '', ...inlineQuery] = request.path.split('?');
  const ip = canonicalAddress(request.ip);
  const attributes = {
    'origin.ip': ip,
    'origin.user_ip': forwarded?.find(isAddress) ?? ip,
    'origin.region_code': request.region,
    'request.method': request.method,
    'request.path': path,
    'request.query': request.query.replace(/^\?/, '') || inlineQuery.join('?'),
    'request.scheme': 'https',
    'request.headers': headers,
  };
  // Every request has a host, so one that is not given is unknown. Any other header is then absent.
  const knowsHeader = (header = 'host'): boolean => header !== 'host' || headers.has('host');
  return { address: addressOf(ip) ?? 0n, attributes, knowsHeader, signatures: [] };
}

interface Evaluation {
  /** The first rule that surely matches. */
  decider?: ArmorRule;
  /** Earlier rules that cannot be evaluated here, and preview rules that would or might match. */
  earlier: { rule: ArmorRule; dependsOn?: string }[];
}

export function evaluateRequest(policy: ArmorPolicy, request: ArmorRequest): Evaluation {
  const subject = subjectOf(policy, request);
  const earlier: Evaluation['earlier'] = [];
  for (const rule of policy.rules) {
    const match = matcherFor(rule)(subject);
    if (match === true && !rule.preview) return { decider: rule, earlier };
    if (match) earlier.push({ rule, ...(match !== true && match) });
  }
  return { earlier };
}

export function simulate(policy: ArmorPolicy, request: ArmorRequest): Simulation {
  const { decider, earlier } = evaluateRequest(policy, request);
  const describe = ({ rule, dependsOn }: Evaluation['earlier'][number]): RuleOutcome => ({
    ...{ priority: rule.priority, action: rule.action, outcome: outcomeWords(rule), dependsOn },
  });
  const dependsOn = earlier.filter(({ rule }) => !rule.preview).map(describe);
  const settled = decider
    ? `${outcomeWords(decider)} by ${ruleName(decider.priority)}`
    : 'matched by no rule';
  const branches = [...groupBy(dependsOn, ({ outcome }) => outcome)].map(
    ([outcome, rules]) =>
      `If ${listOf(rules.map(({ priority }) => ruleName(priority))).replace(' and ', ' or ')} matches, it is ${outcome}.`,
  );
  return {
    summary: dependsOn.length
      ? `The outcome depends on ${listOf(
          dependsOn.map(({ priority }) => ruleName(priority)),
        )}. ${branches.join(' ')} Otherwise it is ${settled}.`
      : `The request is ${settled}.`,
    decidedBy: decider ? describe({ rule: decider }) : null,
    dependsOn,
    previews: earlier.filter(({ rule }) => rule.preview).map(describe),
    notReviewed: partsNotUnderstood(policy),
  };
}
