import type { Check, Violation } from '@/lib/core/check';
import { driftOf } from '@/lib/areas/drift/model/declared';
import type { Effect } from '@/lib/core/model';
import { worstFirst } from '@/lib/core/severity';
import { shellWord } from '@/lib/util/quote';
import { capitalize } from '@/lib/util/words';
import { type Comparison, driftFacts } from './drift-facts';

interface Evidence {
  baseline: string;
  address: string;
  differences: string[];
}

/** A policy's rules may each have an address, and a plan that targets one leaves the others out. */
const spansAddresses = /google_compute_(region_)?security_policy(_rule)?\./;

/** A critical harm that has a finding of its own is weighed and paged there. What is left here is that Terraform differs. */
function asDrift(effect: Effect): Effect {
  return effect.check && effect.severity === 'critical' ? { ...effect, severity: 'medium' } : effect;
}

export const terraformDrift: Check<Comparison[], Evidence> = {
  id: 'terraform.drift',
  revision: 2,
  expects: 'What is live means the same as the uploaded Terraform state',
  risk: 'The next apply undoes this difference without review, or the state no longer describes what runs.',
  remedy: () => 'Bring Terraform and what is live back in line',
  severity: 'medium',
  restatesChanges: true,
  facts: driftFacts,
  inputs: ['iam-policy', 'armor-policy', 'firewall-rule', 'org-policy'],

  evaluate: (comparisons) => {
    const [violations, unknown]: [Violation<Evidence>[], string[]] = [[], []];
    for (const { baseline, resource, declared, live, comparable } of comparisons) {
      const { address, service } = declared;
      const key = `${baseline} ${resource} ${service}`;
      const effects = comparable ? worstFirst(driftOf(declared, live).map(asDrift)) : [];
      if (!comparable) unknown.push(key);
      if (!effects[0]) continue;
      violations.push({
        ...{ resource, key, severity: effects[0].severity === 'info' ? 'low' : effects[0].severity },
        title: `Live differs from ${address}: ${effects[0].text}`,
        evidence: { baseline, address, differences: effects.map(({ text }) => text) },
      });
    }
    return { violations, unknown };
  },

  resolution(comparisons, { resource, evidence: { baseline, address } }, opening) {
    const isAlike = (other: { resource: string }): boolean => other.resource === resource;
    if (opening.some(isAlike)) return 'superseded';
    const isCompared = comparisons.some(
      (each) =>
        isAlike(each) &&
        each.baseline === baseline &&
        (!each.declared.service || each.declared.address === address),
    );
    return isCompared ? 'fixed' : 'gone';
  },

  explain: ({ baseline, differences }) => [
    `Going from the state "${baseline}" to what is live:`,
    ...differences.map((text) => `${capitalize(text)}.`),
  ],

  fix: ({ address, baseline }) => ({
    summary:
      'If the difference is wanted, put it in the configuration; if not, apply. Then upload the new state.',
    notes: ['An apply undoes each difference listed above.'],
    steps: [
      {
        title: 'Shell',
        tool: 'terraform',
        code: `terraform plan${spansAddresses.test(address) ? '' : ` -target=${shellWord(address)}`}\nterraform show -json | plumbline baseline set ${shellWord(baseline)} -`,
      },
    ],
  }),
};
