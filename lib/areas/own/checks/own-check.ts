import { testOf, viewNamed } from '@/lib/areas/own/kinds/views';
import type { Outcome, Test } from '@/lib/areas/own/model/expression';
import type { Check, CheckFamily, Verdict } from '@/lib/core/check';
import { additionsSince } from '@/lib/core/model';
import { type OwnCheck, selectorWords } from '@/lib/core/rules';
import { perObject } from '@/lib/util/memoize';
import { oneLine } from '@/lib/util/words';
import { type OwnFacts, ownFacts, selectionOf, type Viewed } from './own-facts';

/** It holds the check's own words, so that a finding can be read once the check has left the configuration. */
type Evidence = Pick<OwnCheck, 'kind' | 'when' | 'title' | 'remedy' | 'link'> & {
  subject: string;
  scope: string;
};

/** One that costs too much is not tried on the project's other resources. */
export function outcomesOf(test: Test, viewed: Viewed[]): (Viewed & { outcome: Outcome })[] {
  let spent: Outcome | undefined;
  return viewed.map((each) => {
    const outcome = spent ?? test(each);
    if (typeof outcome === 'object' && outcome.isTooCostly) spent = outcome;
    return { ...each, outcome };
  });
}

/** All that can be said from an id and a stored finding. */
function storedCheck(id: string): Check<OwnFacts, Evidence> {
  return {
    id,
    expects: `Nothing matches your organization's check ${id}`,
    risk: 'It breaks a rule that your organization has set for itself.',
    remedy: ({ remedy, title }) => oneLine(remedy ?? `Fix: ${title}`).replace(/\.$/, ''),
    severity: 'medium',
    facts: ownFacts,
    inputs: [],
    evaluate: () => ({ violations: [] }),
    resolution: () => 'rules',
    explain: ({ subject, when, scope }) => [
      `${subject} matches: ${oneLine(when)}`,
      `${id} applies to ${scope}.`,
    ],
    fix: ({ remedy, link }) => ({
      summary: remedy ?? `Change it so that ${id} no longer matches.`,
      notes: link ? [`More: ${link}`] : [],
      steps: [],
    }),
  };
}

function verdictOf(given: OwnCheck, { node, viewings }: OwnFacts): Verdict<Evidence> {
  const { kind, when, title, remedy, link } = given;
  if (selectionOf(given, node) === 'outside') return { violations: [] };
  const viewing = selectionOf(given, node) === 'inside' ? viewings.get(kind) : undefined;
  if (!viewing || viewing === 'unread') return { violations: [], unknown: 'all' };
  const verdict: Verdict<Evidence> = { violations: [] };
  const reasons: Record<string, string[]> = {};
  for (const { resource, label, outcome } of outcomesOf(testOf(viewNamed(kind), when), viewing)) {
    if (typeof outcome === 'object') reasons[resource] = [outcome.unknown];
    if (outcome !== true) continue;
    const evidence = { kind, when, title, remedy, link, subject: label, scope: selectorWords(given) };
    verdict.violations.push({ resource, title, evidence });
  }
  return { ...verdict, unknown: Object.keys(reasons), reasons };
}

function checkOf(given: OwnCheck): Check<OwnFacts, Evidence> {
  const { id, kind, when, severity, title } = given;
  return {
    ...storedCheck(id),
    expects: `This is never so: ${title}`,
    severity,
    inputs: [kind, ...additionsSince(viewNamed(kind).kind.model, 0)],
    mayBeBrokenBy: (key, edit) =>
      edit.resource === key || (edit.kind === 'project' && /\bproject\./.test(when)),
    evaluate: (facts) => verdictOf(given, facts),
    resolution({ node, viewings }, { resource, evidence }) {
      if (selectionOf(given, node) === 'outside' || evidence.kind !== kind || evidence.when !== when)
        return 'rules';
      const viewing = viewings.get(kind);
      return Array.isArray(viewing) && viewing.some((each) => each.resource === resource) ? 'fixed' : 'gone';
    },
  };
}

const checksIn = perObject((given: OwnCheck[]) => given.map(checkOf));

export const ownChecks: CheckFamily = {
  facts: ownFacts,
  inForce: ({ checks }) => (checks ? checksIn(checks) : []),
  stored: storedCheck,
};
