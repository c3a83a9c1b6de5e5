import type { Judgement } from '@/lib/core/check';
import type { PlannedResource } from '@/lib/core/planned-resource';
import type { Difference } from '@/lib/core/resource-type';
import { once } from '@/lib/util/memoize';
import { groupBy } from '@/lib/util/sets';
import { judgementsIn, type Question, type Views } from './compare';
import { isOfPlacement } from './reach';

/** Each trial judges a node again. Past this many, every resource that could be the cause is named. */
const mostTrials = 150;

/** The differences in the kinds that the check rests on. */
export function bearingOn({ reached, check }: Question): Difference[] {
  return reached.differences.filter((each) => isOfPlacement(each) || check.inputs.includes(each.kind.name));
}

export function sourcesOf(differences: Difference[]): PlannedResource[] {
  return [...new Set(differences.flatMap(({ sources }) => sources))];
}

export type Blame = (
  question: Question,
  holds: (judgement: Judgement | undefined) => boolean,
) => Promise<PlannedResource[]>;

/** Finds the resource after which something about a verdict holds, by applying the plan in halves. */
export function createBlame(views: Views): Blame {
  let trialsLeft = mostTrials;
  const found = new Map<string, Promise<PlannedResource[]>>();
  const suspectsIn = once((reached: Question['reached']) =>
    once((check: Question['check']) => {
      const bearing = bearingOn({ reached, check, key: '' });
      const suspects = sourcesOf(bearing.length ? bearing : reached.differences);
      return { suspects, name: `${check.id} ${suspects.map(({ id }) => id).join()}` };
    }),
  );

  const byResource = once(({ differences }: Question['reached']) =>
    groupBy(differences, ({ resource }) => resource),
  );

  async function bisect(
    { reached, check }: Question,
    holds: Parameters<Blame>[1],
    suspects: PlannedResource[],
  ): Promise<PlannedResource[]> {
    trialsLeft -= Math.ceil(Math.log2(suspects.length));
    if (trialsLeft < 0) return suspects;
    let [from, to] = [0, suspects.length];
    while (to - from > 1) {
      const half = (from + to) >> 1;
      const leftOut = new Set(suspects.slice(half));
      const [judgement] = await judgementsIn(
        views.with(({ source }) => !leftOut.has(source)),
        views,
        reached,
        [check],
      );
      if (holds(judgement)) to = half;
      else from = half;
    }
    return suspects.slice(from, to);
  }

  return async (question, holds) => {
    const { reached, check, key } = question;
    const { suspects, name } = suspectsIn(reached)(check);
    if (suspects.length === 1) return suspects;
    const own = byResource(reached)
      .get(key)
      ?.find(({ sources }) => sources.length === 1);
    if (own) return own.sources;
    // One edit high up has the same effect in every project beneath it.
    const alike = `${name} ${key.replace(/^projects\/[^/]+$/, '')}`;
    return once(() => bisect(question, holds, suspects), found)(alike);
  };
}
