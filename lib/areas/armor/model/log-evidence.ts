import { once } from '@/lib/util/memoize';
import { couldGive } from './fate';
import { isCovered } from './implication';
import type { Matcher } from './matcher';
import type { ArmorPolicy, ArmorRule } from './policy';
import type { LoggedVerdict, RequestEntry } from './request-entry';
import type { Subject } from './subject';
import { type Term, termsOf } from './terms';

/**
 * What an entry proves, given the policy that made it: the rule that it names matched, and those before it did not.
 * That settles tests which only Google can evaluate, wherever a new rule repeats them.
 */
interface LogEvidence {
  /** Whether that policy could have made the entry. If not, the entry proves nothing. */
  fits(entry: RequestEntry, subject: Subject): boolean;
  /** For entries that fit: whether a rule matched, where they prove it. */
  about(rule: ArmorRule): (entry: RequestEntry) => boolean | undefined;
}

export function logEvidence(
  { name, rules }: ArmorPolicy,
  matcherFor: (rule: ArmorRule) => Matcher,
): LogEvidence {
  const clauses = rules.map((rule) => ({
    rule,
    priority: rule.priority,
    inPreview: Boolean(rule.preview),
    matches: matcherFor(rule),
  }));
  const byPriority = new Map(clauses.map((clause) => [clause.priority, clause]));

  function gave(verdict: LoggedVerdict, inPreview: boolean, subject: Subject): boolean {
    const clause = verdict.policy === name ? byPriority.get(verdict.priority) : undefined;
    return (
      clause?.inPreview === inPreview && couldGive(clause.rule, verdict) && clause.matches(subject) !== false
    );
  }

  function fits({ enforced, preview }: RequestEntry, subject: Subject): boolean {
    if (!enforced || !gave(enforced, false, subject) || (preview && !gave(preview, true, subject)))
      return false;
    for (const { priority, inPreview, matches } of clauses) {
      if (priority >= enforced.priority) break;
      // Only the first preview rule that matches is logged.
      const isPassed = !inPreview || !preview || priority < preview.priority;
      if (isPassed && matches(subject) === true) return false;
    }
    return true;
  }

  function about(rule: ArmorRule): ReturnType<LogEvidence['about']> {
    const firstCovering = (term: Term, inPreview: boolean): number =>
      rules.find((old) => Boolean(old.preview) === inPreview && isCovered([term], termsOf(old)))?.priority ??
      Infinity;
    const covers = termsOf(rule).map((term) => ({
      enforcedAt: firstCovering(term, false),
      previewAt: firstCovering(term, true),
    }));
    const follows = once((priority: number) => {
      const old = byPriority.get(priority)?.rule;
      return old !== undefined && isCovered(termsOf(old), termsOf(rule));
    });
    return ({ enforced, preview }) => {
      if (!enforced) return undefined;
      if (follows(enforced.priority) || (preview && follows(preview.priority))) return true;
      for (const { enforcedAt, previewAt } of covers)
        if (enforcedAt >= enforced.priority && previewAt >= (preview ?? enforced).priority) return undefined;
      return false;
    };
  }

  return { fits, about };
}
