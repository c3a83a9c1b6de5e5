import { roleWords } from '@/lib/areas/iam/model/grant-effects';
import { type Check, fixedOnPassing } from '@/lib/core/check';
import { deletedPrincipal } from '@/lib/core/iam/member';
import { type Grant, grantsOf, type IamPolicy } from '@/lib/core/iam/policy';
import { groupBy } from '@/lib/util/sets';
import { listOf, plural } from '@/lib/util/words';

/** A policy as it is, and as a plan would leave it. */
interface PlannedWrite {
  owner: string;
  before: IamPolicy;
  after: IamPolicy;
  /** The keys of the grants that the plan itself prints. */
  shown: Set<string>;
}

interface Evidence {
  owner: string;
  grants: Grant[];
}

const isGoogles = ({ member }: Grant): boolean =>
  /^serviceAccount:(service-[\w-]+@|\d+@cloudservices\.)/.test(member);

export const removesUnseenGrants: Check<PlannedWrite, Evidence> = {
  id: 'plan.removes-unseen-grants',
  expects: 'A plan shows every live grant that its apply removes',
  risk: 'An authoritative resource overwrites the live policy, even when it is created, and nobody sees who loses access.',
  remedy: () => 'Keep the grants that the plan would remove unseen',
  severity: 'high',
  facts: null,
  inputs: [],

  evaluate({ owner, before, after, shown }) {
    const kept = grantsOf(after);
    const grants = [...grantsOf(before)].flatMap(([key, grant]) =>
      kept.has(key) || shown.has(key) || deletedPrincipal(grant.member) ? [] : grant,
    );
    const affects = grants.map((grant) => `${roleWords(grant)} of ${grant.member}`);
    const title = `${plural(grants.length, 'grant')} on ${owner} would be removed, and the plan does not show it: ${listOf(affects, 3)}`;
    return {
      violations: grants.length
        ? [{ resource: owner, title, affects, cause: owner, evidence: { owner, grants } }]
        : [],
    };
  },

  resolution: fixedOnPassing,

  explain: ({ grants }) => [
    ...[...groupBy(grants, roleWords)].map(
      ([role, group]) =>
        `${role} would be taken from ${listOf(
          group.map(({ member }) => member),
          Infinity,
        )}.`,
    ),
    ...(grants.some(isGoogles)
      ? ["Some are Google's own service agents, without whose roles their APIs stop working."]
      : []),
  ],

  fix: () => ({
    summary:
      'Add these grants to the configuration, or use iam_member resources, which leave other grants alone.',
    notes: ['If they should go, import the resource first, so that the plan shows them going.'],
    steps: [],
  }),
};
