import type { Answer, Condition, Group, Open } from './condition';

/** The choices that something rests on, one bit for each. */
type Choices = bigint;

/** Groups of which one term is still to be chosen. */
interface Pending {
  group: Group;
  because: Choices;
  next?: Pending;
}

/** The answers that an entry may have. A question that is left out may have any. */
type Entry = Map<string, { answers: bigint; because: Choices }>;

// These bound the time and the stack for one condition.
const mostSteps = 50_000;
const mostChoices = 1500;

/**
 * Looks for an entry that meets the condition: `surely`, whatever the undecided questions come to, or else possibly.
 * A dead end goes back to the last choice that it rests on, so sinks that have nothing to do with it add no work.
 */
export function findEntry(condition: Condition, surely: boolean): Entry | 'none' | 'too-hard' {
  const entry: Entry = new Map();
  if (typeof condition === 'boolean') return condition ? entry : 'none';
  const assumed = new Map<Open, Choices>();
  const undoing: (() => void)[] = [];
  let pending: Pending | undefined;
  let steps = 0;

  // These three give the choices that a contradiction rests on, or undefined where there is none.
  function narrow({ question, answers, possible, varies }: Answer, because: Choices): Choices | undefined {
    if (surely && !varies) return because;
    const before = entry.get(question) ?? { answers: possible, because: 0n };
    const after = { answers: before.answers & answers, because: before.because | because };
    if (!after.answers) return after.because;
    if (after.answers === before.answers) return undefined;
    entry.set(question, after);
    undoing.push(() => entry.set(question, before));
    return undefined;
  }

  function assume(open: Open, because: Choices): Choices | undefined {
    steps += 1;
    if ('question' in open) return narrow(open, because);
    if (assumed.has(open)) return undefined;
    const against = open.opposite && assumed.get(open.opposite);
    if (against !== undefined) return against | because;
    assumed.set(open, because);
    undoing.push(() => assumed.delete(open));
    if (!open.every) pending = { group: open, because, next: pending };
    for (const term of open.every ? open.terms : []) {
      const conflict = assume(term, because);
      if (conflict !== undefined) return conflict;
    }
    return undefined;
  }

  function choose(depth: number): Choices | undefined {
    if (!pending) return undefined;
    if (depth > mostChoices) steps = Infinity;
    const { group, because, next } = pending;
    const choice = 1n << BigInt(depth);
    const undoneTo = undoing.length;
    let conflicts = because;
    for (const term of group.terms) {
      if (steps > mostSteps) return 0n;
      pending = next;
      const conflict = assume(term, choice) ?? choose(depth + 1);
      if (conflict === undefined) return undefined;
      while (undoing.length > undoneTo) undoing.pop()?.();
      if (!(conflict & choice)) return conflict;
      conflicts |= conflict ^ choice;
    }
    return conflicts;
  }

  if ((assume(condition, 0n) ?? choose(0)) === undefined) return entry;
  return steps > mostSteps ? 'too-hard' : 'none';
}
