import type { OwnCheck } from '@/lib/core/rules';

/** `sandboxes` is the label of the projects in which people try things out. */
export const ownChecks = (sandboxes: string): OwnCheck[] => [
  {
    id: 'own.no-public-ip',
    kind: 'instance',
    label: 'env=prod',
    when: 'resource.interfaces.exists(i, i.external)',
    severity: 'high',
    title: 'A production VM has an outside address',
    remedy: 'Remove the external address, and use IAP or Cloud NAT',
  },
  {
    id: 'own.sandbox-apis',
    kind: 'services',
    label: sandboxes,
    when: "'aiplatform.googleapis.com' in resource.enabled",
    severity: 'low',
    title: 'A sandbox has Vertex AI enabled',
    remedy: 'Disable Vertex AI in sandboxes',
  },
];
