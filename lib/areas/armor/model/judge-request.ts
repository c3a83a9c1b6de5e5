import { stringify } from 'safe-stable-stringify';
import { same } from '@/lib/util/same';
import { agree, challenge, type Fate, fatesOf, loggedFate } from './fate';
import { type LimitChange, limitChange } from './limit-change';
import { logEvidence } from './log-evidence';
import { type Match, type Matcher, matcherFor } from './matcher';
import { type ArmorPolicy, type ArmorRule, matcherOf } from './policy';
import {
  endedAtEdge,
  type Inspection,
  type RequestEntry,
  subjectOfEntry,
  wasPassedOn,
} from './request-entry';
import type { Subject } from './subject';

export interface Versions {
  policy: ArmorPolicy;
  /** The version that made the log, if it is known. */
  current?: ArmorPolicy;
  /** Address groups change too, so the same test of one may give another answer. */
  groupsChange?: boolean;
}

export type Judgement = (
  | { type: 'unchanged' }
  | { type: 'changed'; from: Fate; to: Fate; rule: number }
  | { type: 'undecided'; rule: number | null; reason: string }
) & {
  /** The current version could not have made the entry. */
  misfit?: boolean;
};

interface Clause {
  rule: ArmorRule;
  matches: Matcher;
  fates: Fate[];
  proof?: (entry: RequestEntry) => boolean | undefined;
  limit?: LimitChange;
  readsBody: boolean;
}

const unchanged: Judgement = { type: 'unchanged' };

export function undecided(reason: string, rule?: ArmorRule): Judgement {
  return { type: 'undecided', rule: rule?.priority ?? null, reason };
}

export function inspectionOf({ policy, current }: Versions): Inspection {
  const optionsOf = ({ settings, unmodelled }: ArmorPolicy): unknown => [
    { ...settings.advancedOptionsConfig, logLevel: undefined },
    unmodelled,
  ];
  return {
    userIpHeaders: policy.settings.advancedOptionsConfig?.userIpRequestHeaders ?? [],
    asLogged: current && same(optionsOf(policy), optionsOf(current)),
  };
}

function rememberingLast(matcher: Matcher): Matcher {
  let last: Subject | undefined;
  let match: Match = false;
  return (subject) => {
    if (subject !== last) match = matcher((last = subject));
    return match;
  };
}

/** Tries each distinct condition once for a request, though both versions have it. */
function sharedMatchers(): (rule: ArmorRule) => Matcher {
  const matchers = new Map<string | undefined, Matcher>();
  return (rule) => {
    const key = stringify([matcherOf(rule), rule.unmodelled, rule.unknown, !rule.match && rule.priority]);
    const matcher = matchers.get(key) ?? rememberingLast(matcherFor(rule));
    matchers.set(key, matcher);
    return matcher;
  };
}

/** A rule's fates, narrowed by what the entry says of rates and of reCAPTCHA's cookie. */
function fatesFor({ fates, limit }: Clause, { enforced, preview }: RequestEntry, fits: boolean): Fate[] {
  if (fates[0] === challenge && [enforced?.outcome, preview?.outcome].includes('EXEMPT')) return ['allow'];
  const counted =
    limit && fits && [enforced, preview].find((verdict) => verdict?.priority === limit.priority);
  if (!counted) return fates;
  if (counted.outcome === 'ACCEPT') return limit.staysWithin ? ['allow'] : fates;
  return limit.staysBeyond ? fates.slice(1) : fates;
}

/** Compares what the log says became of a request with all that the policy might do with it. */
export function createJudge(versions: Versions): (entry: RequestEntry) => Judgement {
  const { policy, current, groupsChange } = versions;
  const inspection = inspectionOf(versions);
  const sharedMatcherFor = sharedMatchers();
  const evidence = current && logEvidence(current, sharedMatcherFor);
  const hasShifted = ({ match }: ArmorRule, expression = match?.expr?.expression ?? ''): boolean =>
    (!inspection.asLogged && /evaluatePreconfigured|user_ip/.test(expression)) ||
    (Boolean(groupsChange) && expression.includes('AddressGroup'));
  const countsAlike = !policy.rules.some((rule) => hasShifted(rule));
  const clauses = policy.rules
    .filter(({ preview }) => !preview)
    .map((rule): Clause => ({
      rule,
      matches: sharedMatcherFor(rule),
      fates: fatesOf(rule),
      proof: rule.unknown || hasShifted(rule) ? undefined : evidence?.about(rule),
      limit: current && countsAlike && rule.rateLimitOptions ? limitChange(current, policy, rule) : undefined,
      readsBody: Boolean(rule.match?.expr?.expression?.includes('evaluatePreconfigured')),
    }));

  function compare(entry: RequestEntry, from: Fate, subject: Subject, fits: boolean): Judgement {
    // The first rules that might keep its fate, and that might alter it.
    let keeping: Judgement | undefined;
    let altering: Judgement | undefined;
    // Google may stop a request by its headers, before any signature has seen its body.
    const bodyUnseen = from !== 'allow' && entry.method !== 'GET' && entry.method !== 'HEAD';
    for (const clause of clauses) {
      let match = clause.matches(subject);
      if (fits && typeof match === 'object') {
        const proved = clause.proof?.(entry);
        if (
          proved === false &&
          bodyUnseen &&
          clause.readsBody &&
          clause.fates.some((fate) => agree(from, fate))
        )
          keeping ??= undecided(match.dependsOn, clause.rule);
        match = proved ?? match;
      }
      if (match === false) continue;
      const fates = fatesFor(clause, entry, fits);
      const keeps = !fates.length || fates.some((fate) => agree(from, fate));
      const alters = !fates.length || fates.some((fate) => !agree(from, fate));
      if (match !== true) {
        if (keeps) keeping ??= undecided(match.dependsOn, clause.rule);
        if (alters) altering ??= undecided(match.dependsOn, clause.rule);
      } else if (!alters) return altering ?? unchanged;
      else if (keeps)
        return undecided(fates.length ? "the client's rate" : 'an action that is not known', clause.rule);
      else {
        const to = (fates.length === 1 && fates[0]) || clause.rule.action;
        return keeping ?? { type: 'changed', from, to, rule: clause.rule.priority };
      }
    }
    return altering ?? keeping ?? undecided('a rule that decides it');
  }

  return (entry) => {
    const { enforced } = entry;
    if (!enforced && policy.type !== 'CLOUD_ARMOR_EDGE' && endedAtEdge(entry)) return unchanged;
    const from = enforced ? loggedFate(enforced, entry.status) : wasPassedOn(entry) && 'allow';
    if (!from) return undecided("Cloud Armor's verdict, which the entry lacks");
    const subject = subjectOfEntry(entry, inspection);
    if (!subject) return undecided("the client's address, which the entry lacks");
    const fits = evidence?.fits(entry, subject) ?? false;
    const judgement = compare(entry, from, subject, fits);
    return !fits && current && enforced?.policy === current.name ? { ...judgement, misfit: true } : judgement;
  };
}
