import { type Check, fixedOnPassing } from '@/lib/core/check';
import type { NetworkAnalysis } from '@/lib/areas/firewall/model/analysis';
import { isGkeManaged } from '@/lib/areas/firewall/model/rule';
import { disablingSteps, prioritySteps } from './rule-steps';
import { refWords, type RuleRef, type Clause } from '@/lib/areas/firewall/model/clauses';
import { listOf } from '@/lib/util/words';
import { everyRule, asPreexisting } from './each-policy-rule';
import type { RuleEvidence, RuleVerdict } from './each-rule';
import { networkFacts } from './network-facts';

interface Evidence extends RuleEvidence {
  action: string;
  shadowers: RuleRef[];
  gkeManaged: boolean;
}

function judge(
  name: string,
  action: string,
  shadowers: Clause[] | 'unknown',
  gkeManaged: boolean,
): RuleVerdict<Evidence> {
  if (shadowers === 'unknown') return 'unknown';
  if (!shadowers.length) return undefined;
  const refs = shadowers.map(({ ref }) => ref);
  const overruled = refs.some((ref) => ref.action !== action);
  // GKE makes its rules whatever else is there, and nobody should remove them.
  if (gkeManaged && !overruled) return undefined;
  return {
    severity: overruled ? (action === 'deny' ? 'high' : 'medium') : 'low',
    title: `${name} is ${overruled ? 'overruled' : 'made redundant'} by ${listOf(refs.map(refWords), 3)}`,
    evidence: { action, shadowers: refs, gkeManaged },
  };
}

export const shadowed: Check<NetworkAnalysis, Evidence> = {
  id: 'firewall.shadowed',
  revision: 2,
  expects: 'Every rule decides some traffic that earlier rules leave',
  risk: 'The rule never acts, though it reads as if it did.',
  remedy: () => 'Reorder or delete firewall rules that never act',
  severity: 'medium',
  facts: networkFacts,
  inputs: ['firewall-rule', 'firewall-policy'],
  // An address group may hold any address, so one rule for a group puts every later one in doubt.
  toleratesDoubt: true,

  ...everyRule<Evidence>({
    ending: fixedOnPassing,
    vpc: ({ rule, shadowers }) => judge(rule.name, rule.action, shadowers, isGkeManaged(rule)),
    policy: ({ clause: { ref }, shadowers }, policy) =>
      asPreexisting<Evidence>(judge(refWords(ref), ref.action, shadowers, false), policy),
  }),

  explain: ({ shadowers, gkeManaged }) => [
    `Everything that it matches is decided first by ${listOf(
      shadowers.map((ref) => `${refWords(ref)} (${ref.action})`),
      20,
    )}.`,
    ...(gkeManaged ? ['GKE manages this rule, and may undo an edit.'] : []),
  ],

  fix: (evidence) => {
    const opposed = evidence.shadowers.filter(({ action }) => action !== evidence.action);
    if (!opposed.length) {
      return evidence.action !== 'allow'
        ? { summary: 'Nothing needs to change: it backs up the earlier rules.', notes: [], steps: [] }
        : {
            summary:
              'If the earlier rules are too broad, narrow them. If they are meant, disable this one first, and wait.',
            notes: [],
            steps: disablingSteps(evidence),
          };
    }
    if (evidence.policy) {
      return {
        summary: `Narrow ${listOf(opposed.map(refWords))}, or put this rule ahead. If it is no longer meant, delete it.`,
        notes: ['Once it acts, traffic will be treated otherwise on every network that has the policy.'],
        steps: [],
      };
    }
    const priority = Math.min(...opposed.map((ref) => ref.priority)) - 1;
    const movable = priority >= 0 && !evidence.gkeManaged && opposed.every(({ policy }) => policy === null);
    return {
      summary: `Narrow ${listOf(opposed.map(refWords))}${movable ? ', or move this rule ahead' : ''}.`,
      notes: [
        `Once it acts, this rule will ${evidence.action} traffic that is now ${evidence.action === 'deny' ? 'allowed' : 'denied'}.`,
      ],
      steps: movable ? prioritySteps(evidence, priority) : [],
    };
  },
};
