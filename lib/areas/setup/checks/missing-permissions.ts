import { adviceFor } from '@/lib/areas/setup/model/advice';
import { type Fault, faultOf } from '@/lib/areas/setup/model/fault';
import { highestOf } from '@/lib/areas/setup/model/problems';
import { type Check, fixedOnPassing } from '@/lib/core/check';
import { type Facts, records } from '@/lib/core/facts';
import { nodeTypeOf } from '@/lib/core/names';
import { isRefusal, type LocatedFailure } from '@/lib/core/reads';
import { kindLabel, readKindNamed } from '@/lib/core/registry';
import { isSecondary } from '@/lib/core/secondary-failure';
import { sortedSet } from '@/lib/util/sets';
import { listOf, plural } from '@/lib/util/words';

interface Refusals {
  refused: LocatedFailure[];
  /** Some reads that have never worked failed in a way that does not show whether they are allowed. */
  undecided: boolean;
}

const refusals: Facts<Refusals> = {
  name: 'optional-reads',
  about: 'estate',
  reads: { everything: [records.failures] },
  async gather(estate) {
    const failures = await estate.allFailures();
    return {
      refused: failures.filter(({ ungranted }) => ungranted),
      undecided: failures.some((read) => !read.hasWorked && !isRefusal(read) && !isSecondary(read)),
    };
  },
};

interface Evidence {
  fault: Fault;
  permissions: string[];
  resources: string[];
  projects: number;
}

export const missingPermissions: Check<Refusals, Evidence> = {
  id: 'access.missing-permissions',
  expects: 'Plumbline holds a permission for each kind that it reads',
  risk: 'What they would read shows as unknown, and the checks that rest on it find nothing.',
  remedy: ({ permissions }) => `Grant Plumbline ${listOf(permissions, Infinity)}`,
  severity: 'low',
  facts: refusals,
  inputs: [],

  evaluate({ refused, undecided }) {
    const [first, ...others] = refused;
    if (!first) return { violations: [], unknown: undecided ? 'all' : [] };
    const fault: Fault = { ...faultOf([first, ...others]), cause: 'permission-denied' };
    const permissions = sortedSet(fault.kinds.flatMap((kind) => readKindNamed(kind).requires.permissions));
    const places = sortedSet(refused.map(({ resource }) => resource));
    const projects = places.filter((name) => nodeTypeOf(name) === 'project').length;
    return {
      violations: [
        {
          resource: 'credentials',
          title: `Plumbline lacks ${listOf(permissions, Infinity)}, so it cannot read ${listOf(fault.kinds.map(kindLabel))}`,
          evidence: { fault, permissions, resources: highestOf(refused), projects },
          // An upgrade brings this about, and should wake nobody.
          restsOn: [],
        },
      ],
    };
  },

  resolution: fixedOnPassing,

  explain: ({ fault, resources, projects }) => [
    `Google refuses to read ${listOf(fault.kinds.map(kindLabel))} in ${listOf(resources)}${projects ? `, which affects ${plural(projects, 'project')}` : ''}.`,
    'All other reads go on, and no project counts as unreadable for this.',
  ],

  fix: ({ fault, resources }) => adviceFor(fault, resources),
};
