import type { Blocker } from '@/lib/api/plans';
import type { Meaning } from '@/lib/core/plan-rules';
import type { Difference } from '@/lib/core/resource-type';
import { isSensitive } from '@/lib/plans/excerpt/secrets';
import { groupBy } from '@/lib/util/sets';
import type { Change } from './changes';
import { keyOf } from './compare';
import type { Found } from './found';

/** What areas say that a plan's edits amount to, laid over its changes, findings and blockers. */
export interface Meanings {
  isHarmless(found: Found): boolean;
  /** Without the effects that do no harm. */
  harmful(change: Change): Change;
  toldChange(change: Change): Change;
  toldBlocker(blocker: Blocker, found: Found[]): Blocker;
}

const mostTexts = 2;

const sentence = (meanings: Meaning[]): string =>
  `This ${meanings
    .slice(0, mostTexts)
    .map(({ text }) => text)
    .join('; it ')}${meanings.length > mostTexts ? `; and ${meanings.length - mostTexts} more` : ''}`;

export function meaningsOf(all: Meaning[], differences: Difference[]): Meanings {
  const secret = new Set(
    differences.flatMap(({ resource, sources }) => (sources.some(isSensitive) ? resource : [])),
  );
  const byResource = groupBy(all, ({ resource }) => resource);
  const byKey = new Map(all.flatMap((meaning) => meaning.keys.map((key) => [key, meaning])));
  const of = (resource: string): Meaning[] => byResource.get(resource) ?? [];
  const isSayable = ({ resource }: Meaning): boolean => !secret.has(resource);
  return {
    isHarmless: ({ violation }) => Boolean(byKey.get(keyOf(violation))?.isHarmless),
    harmful: (change) => ({
      ...change,
      effects: change.effects.filter(
        (effect) => !of(change.resource).some(({ isHarmless, standsFor }) => isHarmless && standsFor(effect)),
      ),
    }),
    toldChange(change) {
      const own = of(change.resource).filter(isSayable);
      return own.length ? { ...change, summary: `${change.summary}. ${sentence(own)}` } : change;
    },
    toldBlocker(blocker, found) {
      const { type, resource, addresses, checks, title, explanation } = blocker;
      const members = found.filter(
        ({ check, sources }) =>
          checks.includes(check.id) && sources.some(({ address }) => addresses.includes(address)),
      );
      const bearing =
        type === 'change'
          ? of(resource)
          : members.flatMap(({ violation }) => byKey.get(keyOf(violation)) ?? []);
      const own = [...new Set(bearing)].filter((each) => !each.isHarmless && isSayable(each));
      if (!own.length) return blocker;
      return {
        ...blocker,
        title: `${title}. ${sentence(own.slice(0, 1))}`,
        explanation: [...explanation, ...own.map((each) => `${sentence([each])}.`)],
      };
    },
  };
}
