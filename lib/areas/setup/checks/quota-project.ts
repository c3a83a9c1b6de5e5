import { adviceFor } from '@/lib/areas/setup/model/advice';
import { type Fault, faultOf } from '@/lib/areas/setup/model/fault';
import { isSecondary } from '@/lib/core/secondary-failure';
import { faultTitle } from '@/lib/areas/setup/model/problems';
import { type Check, fixedOnPassing } from '@/lib/core/check';
import { kindLabel } from '@/lib/core/registry';
import { type FailedRead, isSetupFault } from '@/lib/core/reads';
import { groupBy } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';
import { allFailures } from './access-facts';

function resourceOf({ consumer }: Fault): string {
  return consumer ? `projects/${consumer}` : 'credentials';
}

export const quotaProject: Check<FailedRead[], Fault> = {
  id: 'access.quota-project',
  expects: 'Google accepts the credentials and the quota project',
  risk: 'Reads fail in every project, so the dashboard shows stale data.',
  remedy: () => "Fix Plumbline's credentials or quota project",
  severity: 'high',
  facts: allFailures,
  inputs: [],

  evaluate: (failedReads) => {
    const byCause = groupBy(
      failedReads.filter((read) => isSetupFault(read.cause) && !isSecondary(read)),
      ({ cause }) => cause,
    );
    return {
      violations: [...byCause.values()].map(faultOf).map((fault) => ({
        key: fault.cause,
        resource: resourceOf(fault),
        title: faultTitle(fault),
        evidence: fault,
      })),
      // Google looks at the quota project only once it has accepted the credentials.
      unknown: byCause.has('unauthenticated') ? ['quota-project'] : [],
    };
  },

  resolution: fixedOnPassing,

  explain: ({ kinds, reasons }) => [
    `Reads of ${listOf(
      kinds.map(kindLabel),
      Infinity,
    )} fail${reasons.length ? ` with ${listOf(reasons)}` : ''}.`,
    'The fault is not in the projects that are being read.',
  ],

  fix: (fault) => adviceFor(fault, []),
};
