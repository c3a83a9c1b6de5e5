import { needsPolicy } from '@/lib/areas/armor/model/backend';
import { type Check, fixedOnPassing } from '@/lib/core/check';
import { armorFacts, type ArmorFacts, placeOf, whileFresh } from './armor-facts';
import { attachSteps } from './attach-steps';
import { type Attachment, attachRemedy, groupAttachments } from './attachment-edits';
import { sparePolicies } from './attachments';

interface Evidence extends Attachment {
  scheme: string;
  protocol: string;
  wasGuarded?: boolean;
}

export const unprotectedBackend: Check<ArmorFacts, Evidence> = {
  id: 'armor.unprotected-backend',
  expects: 'Every external HTTP backend service has a Cloud Armor policy or is behind IAP',
  risk: 'Requests from the internet reach it unfiltered and with no rate limit.',
  remedy: () => attachRemedy,
  severity: 'medium',
  facts: armorFacts,
  inputs: ['backend'],

  evaluate: (facts) => {
    const spareIn = sparePolicies(facts);
    return whileFresh(
      facts.backendsFresh,
      facts.backends
        .filter(({ body }) => needsPolicy(body))
        .map(({ resource, body }) => ({
          ...{ resource, title: `The external backend ${body.name} has no Cloud Armor policy` },
          ...(facts.onceGuarded?.has(resource) && { severity: 'critical' as const, isCautious: true }),
          cause: 'unprotected',
          evidence: {
            ...placeOf(facts, body),
            scheme: body.loadBalancingScheme,
            protocol: body.protocol,
            spare: spareIn(body.region),
            ...(facts.onceGuarded?.has(resource) && { wasGuarded: true }),
          },
        })),
    );
  },

  grouping: groupAttachments,

  resolution: fixedOnPassing,

  explain: ({ scheme, protocol, wasGuarded }) => [
    `It serves ${protocol} with the scheme ${scheme}, and has neither a backend policy nor an edge policy.`,
    ...(wasGuarded ? ['It had a policy or IAP before, so it may be built to rely on that.'] : []),
  ],

  fix: (backend) => ({
    summary: 'Attach a Cloud Armor policy.',
    notes: ['Cloud Armor is billed.'],
    steps: attachSteps(backend, backend.name, backend.spare ?? 'POLICY'),
  }),
};
