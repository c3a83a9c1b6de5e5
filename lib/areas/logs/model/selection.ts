import { bounded, memoize, perObject } from '@/lib/util/memoize';
import { allOf, type Condition, idOf, not } from './condition';
import type { Entries } from './entries';
import { matching } from './filter-match';
import { parseFilter, testsIn } from './filter-syntax';
import type { Sink } from './sink';
import { sourceMatcher } from './source-fields';

/** What a sink would take of the entries if it were enabled and they reached it. */
export interface Selection {
  /** Selections with the same id are equal. */
  id: number;
  matched: Condition;
  selected: Condition;
  /** Those that leave out some of the entries, or may. */
  exclusions: string[];
}

/** For what turns only on these filters. Projects that they do not tell apart share one result. */
function sharedByProjects<Result>(
  filters: string[],
  compute: (entries: Entries) => Result,
): (entries: Entries) => Result {
  const matchers = filters
    .flatMap((source) => parseFilter(source) ?? [])
    .flatMap(testsIn)
    .flatMap((test) => sourceMatcher(test) ?? []);
  const byAnswers = bounded<Map<string, Result>>(1000);
  let last: { entries: Entries; results: Map<string, Result> } | undefined;
  return (entries) => {
    const { source, logId, services, successfulAt } = entries;
    // A project's services are asked for one after another.
    if (!last || last.entries.source !== source || last.entries.logId !== logId) {
      const answers = source ? matchers.map((matcher) => Number(matcher(entries) === true)).join('') : 'any';
      last = { entries, results: byAnswers(`${logId} ${answers}`, () => new Map()) };
    }
    const { results } = last;
    // Nearly all go by one name, which as a key is far cheaper than a text made for the purpose.
    const [first, second] = services ?? [];
    const sort =
      first && !second && successfulAt === undefined ? first : `${services?.join()} ${successfulAt}`;
    if (!results.has(sort)) results.set(sort, compute(entries));
    return results.get(sort) as Result;
  };
}

const matcherOf = memoize((filter) => sharedByProjects([filter], (entries) => matching(filter, entries)));

const selections = bounded<Selection>(20_000);
let lastId = 0;

function select(filter: string, exclusions: Sink['exclusions'], entries: Entries): Selection {
  const matched = matcherOf(filter)(entries);
  const biting = (matched ? exclusions : [])
    .map((exclusion) => ({ name: exclusion.name, excluded: matcherOf(exclusion.filter)(entries) }))
    .filter(({ excluded }) => excluded);
  const certain = biting.filter(({ excluded }) => excluded === true);
  const selected = allOf([matched, ...biting.map(({ excluded }) => not(excluded))]);
  const names = (certain.length ? certain : biting).map(({ name }) => name);
  const key = `${idOf(matched)} ${idOf(selected)} ${names.join()}`;
  return selections(key, () => ({ id: ++lastId, matched, selected, exclusions: names }));
}

// By content too, since each piece of work loads its sinks anew, and most projects have the same _Default.
const selectors = bounded<(entries: Entries) => Selection>(1000);

export const selectorOf = perObject(({ filter, exclusions }: Sink) => {
  const enabled = exclusions.filter(({ disabled }) => !disabled);
  return selectors(JSON.stringify([filter, enabled]), () =>
    sharedByProjects([filter, ...enabled.map((each) => each.filter)], (entries) =>
      select(filter, enabled, entries),
    ),
  );
});

export const selectionOf = (sink: Sink, entries: Entries): Selection => selectorOf(sink)(entries);
