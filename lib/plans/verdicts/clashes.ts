import type { Claim } from '@/lib/core/resource-type';
import { holdsSymbol } from '@/lib/core/symbols';

/** A claim that a resource holds after the apply, or that its destruction takes away. */
export interface Stake<Holder> extends Claim {
  holder: Holder;
  isReleased: boolean;
}

/** Two stakes in one part that cannot both have their way. A released one comes first, and otherwise the wider. */
export interface Clash<Holder> {
  first: Stake<Holder>;
  second: Stake<Holder>;
}

const keyOf = (thing: string, part: string[]): string => JSON.stringify([thing, ...part]);

/** Gives what a stake holds within a part of itself. */
function contentsFinder(): (stake: Claim, part: string[]) => string[][] {
  const indexes = new Map<Claim, Map<string, string[][]>>();
  return (stake, part) => {
    if (part.length <= stake.part.length) return stake.contents;
    if (!indexes.has(stake)) {
      const index = new Map<string, string[][]>();
      for (const path of stake.contents)
        for (let length = 1; length <= path.length; length++) {
          const key = keyOf('', path.slice(0, length));
          (index.get(key) ?? index.set(key, []).get(key))?.push(path);
        }
      indexes.set(stake, index);
    }
    return indexes.get(stake)?.get(keyOf('', part)) ?? [];
  };
}

function missingFrom(paths: string[][], others: string[][]): string[][] {
  const present = new Set(others.map((path) => keyOf('', path)));
  return paths.filter((path) => !present.has(keyOf('', path)));
}

const isOpen = (paths: string[][]): boolean => paths.some((path) => path.some(holdsSymbol));

/** Every pair of stakes of which one lies within the other, and which disagree there. */
export function clashesAmong<Holder>(stakes: Stake<Holder>[]): Clash<Holder>[] {
  const within = contentsFinder();
  const byPart = new Map<string, Stake<Holder>[]>();
  const clashes: Clash<Holder>[] = [];

  function compare(wider: Stake<Holder>, narrower: Stake<Holder>): void {
    const { part } = narrower;
    if (wider.isReleased && narrower.isReleased) return;
    const [first, second] = narrower.isReleased ? [narrower, wider] : [wider, narrower];
    const [ours, theirs] = [within(first, part), within(second, part)];
    const lost = first.isReleased ? theirs : [...missingFrom(theirs, ours), ...missingFrom(ours, theirs)];
    // Two members that are unknown until apply may be the same one.
    const mayAgree = !first.isReleased && isOpen(theirs) && isOpen(first.contents);
    if (lost.length && !mayAgree) clashes.push({ first, second });
  }

  for (const stake of stakes.toSorted((a, b) => a.part.length - b.part.length)) {
    for (let length = 0; length <= stake.part.length; length++)
      for (const wider of byPart.get(keyOf(stake.thing, stake.part.slice(0, length))) ?? [])
        compare(wider, stake);
    const key = keyOf(stake.thing, stake.part);
    (byPart.get(key) ?? byPart.set(key, []).get(key))?.push(stake);
  }
  return clashes;
}
