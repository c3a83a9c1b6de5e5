import type { Estate } from '@/lib/core/estate';
import { lastSegment } from '@/lib/core/names';
import { type Placement, publicName } from '@/lib/core/node';
import { kindLabel, plannedKinds } from '@/lib/core/registry';
import type { Remark, RemarkCode } from '@/lib/core/remarks';
import type { Difference } from '@/lib/core/resource-type';
import { atLeast } from '@/lib/core/severity';
import { groupBy, sortedSet } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';
import { bearingOn, type Blame, sourcesOf } from './blame';
import { type Comparison, isUnknown, type Question } from './compare';

type Doubt = Comparison['doubts'][number];

const collectionOf = (resource: string): string | undefined => resource.split('/').at(-2);

/** That one rule or VM cannot be judged says nothing of another. */
function mayAlter(difference: Difference, { check, key }: Question): boolean {
  const { kind, resource, before, after } = difference;
  if (check.mayBeBrokenBy) {
    const subjects = (before && after && kind.model.subjects?.(before, after)) || [];
    return (
      key === 'all' || check.mayBeBrokenBy(key, { kind: kind.name, resource, subjects: subjects as string[] })
    );
  }
  const told = plannedKinds().map(({ bearsOn }) => bearsOn?.(difference, key));
  return (
    told.find((answer) => answer !== undefined) ??
    (resource === key || !key.includes('/') || collectionOf(resource) !== collectionOf(key))
  );
}

async function unreadInputs(estate: Estate, { reached: { node }, check }: Question): Promise<string[]> {
  const levels = await Promise.all(
    [node.name, ...node.ancestors].map(async (owner) => {
      const failures = (await estate.failures(owner)).filter(({ kind }) => check.inputs.includes(kind));
      return failures.map(
        ({ kind }) => `the ${kindLabel(kind)} of ${owner === node.name ? publicName(node) : owner}`,
      );
    }),
  );
  return levels.flat();
}

async function whyOf(estate: Estate, doubts: Doubt[]): Promise<string> {
  const reasons = [...new Set(doubts.flatMap(({ reasons }) => reasons ?? []))];
  if (reasons.length) return `, since ${listOf(reasons)}`;
  const unread = doubts[0] ? await unreadInputs(estate, doubts[0]) : [];
  return unread.length ? `, for want of ${listOf(unread)}` : ' from what has been read';
}

function subjectOf({ reached: { node }, key }: Question): string {
  const place = ({ projectId, name }: Placement): string => projectId ?? name;
  // A key that is more than a name is for its check alone.
  return /^[\w.:@-]+\/\S+( rule \d+)?$/.test(key) && !key.includes('"') ? lastSegment(key) : place(node);
}

/**
 * The resources that bear on a verdict which cannot be reached. One that was out of reach before the plan counts only
 * against the `weighty` differences, so that a new description is not undecided.
 */
export async function remarksOn(
  estate: Estate,
  doubts: Doubt[],
  weighty: Set<Difference>,
  blame: Blame,
): Promise<Remark[]> {
  const blamed = doubts
    // What a lesser check might find could not make a plan risky.
    .filter(({ check }) => atLeast('medium').includes(check.severity))
    .map(async (doubt) => {
      const sources = doubt.isNew
        ? await blame(doubt, (judgement) => isUnknown(judgement, doubt.key))
        : sourcesOf(bearingOn(doubt).filter((each) => weighty.has(each) && mayAlter(each, doubt)));
      const code: RemarkCode = doubt.check.toleratesDoubt ? 'doubt-tolerated' : 'not-judged';
      return sources.map(({ address }) => ({ address, code, doubt }));
    });
  const byAddress = groupBy((await Promise.all(blamed)).flat(), ({ address, code, doubt }) =>
    // Each check that tolerates doubt has reasons of its own.
    [address, code, code === 'doubt-tolerated' ? doubt.check.id : ''].join(' '),
  );
  return Promise.all(
    [...byAddress.values()].map(async (own) => {
      const [{ address, code }] = own;
      const checks = sortedSet(own.map(({ doubt }) => doubt.check.id));
      const subjects = sortedSet(own.map(({ doubt }) => subjectOf(doubt)));
      return {
        address,
        code,
        reason: `${listOf(checks)} cannot be judged for ${listOf(subjects)}${await whyOf(
          estate,
          own.map(({ doubt }) => doubt),
        )}`,
      };
    }),
  );
}
