import { needsPolicy } from '@/lib/areas/armor/model/backend';
import { type Check, fixedOnPassing } from '@/lib/core/check';
import { armorFacts, type ArmorFacts, placeOf } from './armor-facts';
import { attachSteps, deleteStep } from './attach-steps';
import { type Attachment, deleteRemedy, groupAttachments } from './attachment-edits';
import { sparePolicies, unusedPolicies } from './attachments';

interface Evidence extends Attachment {
  /** True only in stored evidence, since edge policies are no longer called unattached. */
  edge: boolean;
}

export const unattached: Check<ArmorFacts, Evidence> = {
  id: 'armor.unattached',
  expects: 'Every backend and edge policy guards some backend',
  risk: 'Its rules protect nothing, and it is still billed.',
  remedy: () => deleteRemedy,
  severity: 'low',
  facts: armorFacts,
  inputs: ['armor-policy', 'backend'],

  evaluate: (facts) => {
    if (!facts.policiesFresh || !facts.backendsFresh) return { violations: [], unknown: 'all' };
    const [unused, spareIn] = [unusedPolicies(facts), sparePolicies(facts)];
    const inNeed = new Set(
      facts.backends.filter(({ body }) => needsPolicy(body)).map(({ body }) => body.region),
    );
    const isWanted = ({ name, region }: { name: string; region: string }): boolean =>
      inNeed.has(region) && spareIn(region) === name;
    return {
      // Network policies attach to target pools and VMs, or to a whole region.
      violations: unused
        .filter(({ body }) => body.type === 'CLOUD_ARMOR')
        .map(({ resource, body }) => ({
          ...{ resource, title: `${body.name} guards no backend` },
          evidence: { ...placeOf(facts, body), edge: false, ...(isWanted(body) && { wanted: true }) },
          cause: isWanted(body),
        })),
      // An edge policy may guard a Media CDN service, and those are not read.
      unknown: unused.filter(({ body }) => body.type === 'CLOUD_ARMOR_EDGE').map(({ resource }) => resource),
    };
  },

  grouping: groupAttachments,

  resolution: fixedOnPassing,

  explain: ({ project, edge }) => [
    `No backend service${edge ? ' or bucket' : ''} in ${project} refers to it.`,
    ...(edge ? ['It may guard a Media CDN service, which Plumbline does not read.'] : []),
  ],

  fix: (policy) => ({
    summary: 'Attach it to the backend that it was written for, or delete it.',
    notes: ['This replaces any policy of the same type that the backend has.'],
    steps: [...attachSteps(policy, 'BACKEND_SERVICE', policy.name, policy.edge), deleteStep(policy)],
  }),
};
