import { projectOf } from '@/lib/core/names';
import type { PlannedResource, PlanSymbol } from '@/lib/core/planned-resource';
import { holdsSymbol } from '@/lib/core/symbols';
import { instanceKey } from '@/lib/terraform/configuration';
import { groupBy, sortedBy } from '@/lib/util/sets';

interface Offer {
  name: string;
  /** Those of its resource's instance, and of its modules'. */
  keys: string[];
}

/** What the resources of some origins offer of one sort. */
interface Choice {
  names: string[];
  /** By the keys that only some of them have. */
  byKey: Map<string, string[]>;
}

/** The name that a resource offers of a sort. `pending` is for one that waits on the question itself. */
type Offering = (source: PlannedResource, sort: string) => string | undefined | typeof pending;
export const pending = Symbol('pending');

const everyKey = new RegExp(instanceKey, 'g');
const mostWords = 12;

function keysOf({ address }: PlannedResource): string[] {
  return (address.match(everyKey) ?? []).map((key) => key.replace(/^\["?|"?\]$/g, ''));
}

/** A key, and each run of its words, longest first. A number stands only for itself. */
function phrasesOf(key: string): string[] {
  const words = [...key.matchAll(/[a-z0-9]+/gi)].slice(0, mostWords);
  const runs = words.flatMap(({ index: from }, first) =>
    words.slice(first).map(({ index, 0: word }) => key.slice(from, index + word.length)),
  );
  return [key, ...runs.filter((run) => !/^\d+$/.test(run))];
}

function choiceOf(offers: Offer[], areInstances: boolean): Choice {
  const distinct = (some: { name: string }[]): string[] => [...new Set(some.map(({ name }) => name))];
  const keyed = offers.flatMap(({ name, keys }) =>
    [...new Set(keys)].filter((key) => areInstances || !/^\d+$/.test(key)).map((key) => ({ name, key })),
  );
  const telling = [...groupBy(keyed, ({ key }) => key)].filter(([, own]) => own.length < offers.length);
  return { names: distinct(offers), byKey: new Map(telling.map(([key, own]) => [key, distinct(own)])) };
}

/** Gives the names that a symbol could stand for: those of the sort that its nearest origins offer. */
export function candidateFinder(
  offerers: PlannedResource[],
  offering: Offering,
): (referrer: PlannedResource, symbol: PlanSymbol, sort: string) => string[] {
  const sorted = sortedBy(offerers, ({ id }) => id);
  const choices = new Map<string, Choice>();

  function resourcesAt(origin: string): PlannedResource[] {
    const start = origin.replace(/\*$/, '');
    let from = 0;
    for (let to = sorted.length; from < to;) {
      const half = (from + to) >> 1;
      if ((sorted[half]?.id ?? '') < start) from = half + 1;
      else to = half;
    }
    const isAt = (id = ''): boolean => (start === origin ? id === origin : id.startsWith(start));
    let end = from;
    while (isAt(sorted[end]?.id)) end++;
    return sorted.slice(from, end);
  }

  function choiceIn(tier: string[], sort: string): Choice {
    const key = `${sort} ${tier.join()}`;
    const remembered = choices.get(key);
    if (remembered) return remembered;
    const answers = tier.flatMap(resourcesAt).map((source) => ({ source, name: offering(source, sort) }));
    const choice = choiceOf(
      answers.flatMap(({ source, name }) => (typeof name === 'string' ? { name, keys: keysOf(source) } : [])),
      tier.some((origin) => origin.endsWith('[*')),
    );
    if (answers.every(({ name }) => name !== pending)) choices.set(key, choice);
    return choice;
  }

  return (referrer, { origins, named }, sort) => {
    for (const tier of origins) {
      const { names, byKey } = choiceIn(tier, sort);
      if (names.length === 1) return names;
      if (!names.length) continue;
      // The keys of a for_each are made of those of what it is about, as in "claims-0" for module.project["claims"].
      const phrases = keysOf(referrer).flatMap(phrasesOf);
      const hits = phrases.sort((a, b) => b.length - a.length).map((phrase) => byKey.get(phrase));
      return hits.find((hit) => hit) ?? names;
    }
    // A link to something with a known name is unknown where the id of its project is.
    return choiceIn(named, sort).names.filter((name) => holdsSymbol(projectOf(name) ?? ''));
  };
}
