import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { records, type Topic } from '@/lib/core/facts';
import { documentKinds } from '@/lib/core/registry';
import { preload } from '@/lib/evaluate/judge';
import type { Live } from '@/lib/plans/draft/live';
import { once } from '@/lib/util/memoize';
import { chunksOf, groupBy } from '@/lib/util/sets';
import { compare, type Comparison, type Views } from './compare';
import type { Reached } from './reach';

const nodesLoadedAtOnce = 500;

/** The next statement is sent only between two slices, so a small batch is cut finer. */
const sliceOf = (batch: Reached[]): number => Math.max(8, Math.min(50, Math.ceil(batch.length / 12)));

/** Asks for what the facts declare of these nodes and their ancestors, so that the estate has it when they come to it. */
function load({ estate, mayFindIn }: Live, reached: Reached[]): Promise<unknown> {
  const wanted = once<string, Set<string>>(() => new Set());
  const owners = new Set<string>();
  function want(owner: string, topics: Topic[] = []): void {
    owners.add(owner);
    for (const { name } of topics) wanted(owner).add(name);
  }
  for (const { node, facts } of reached) {
    for (const topics of Object.values(facts.reads)) want(node.name, topics);
    for (const ancestor of node.ancestors) want(ancestor, facts.reads.ancestors);
  }
  const kinds = documentKinds();
  return Promise.all([
    ...[...owners].flatMap((owner) => [
      ...kinds.flatMap((kind) => (wanted(owner).has(kind.name) ? estate.documents(owner, kind) : [])),
      estate.failures(owner),
      wanted(owner).has(records.lastCoverage.name) && estate.lastCoverage(owner),
    ]),
    ...reached.map(({ node, facts }) => mayFindIn(node, facts)),
    ...reached.map(({ node, facts }) => facts.reads.network && estate.referrers(node)),
  ]);
}

function loadRecords({ estate, rules, now }: Live, reached: Reached[]): Promise<unknown> {
  return Promise.all(reached.map(({ node, facts }) => preload(estate, facts, { node, rules, now })));
}

/** Postgres loads what comes later while the rest is judged. That goes a few at a time, so that the work dies young. */
export async function compareAll(live: Live, views: Views, reached: Reached[]): Promise<Comparison> {
  const byNode = [...groupBy(reached, ({ node }) => node.name).values()];
  const batches = chunksOf(byNode, nodesLoadedAtOnce).map((batch) => batch.flat());
  // While some wait for Postgres, others are judged.
  const limit = pLimit(2);
  const compareBatch = (batch: Reached[]): Promise<Comparison[][]> => {
    const ordered = batch.toSorted((a, b) => Number('preload' in a.facts) - Number('preload' in b.facts));
    return limit.map(chunksOf(ordered, sliceOf(batch)), async (few) => {
      await setImmediate();
      return Promise.all(few.map((each) => compare(views, each)));
    });
  };

  const parts: Comparison[] = [];
  await load(live, batches[0] ?? []);
  for (const [index, batch] of batches.entries()) {
    const [compared] = await Promise.all([
      compareBatch(batch),
      loadRecords(live, batch).then(() => load(live, batches[index + 1] ?? [])),
    ]);
    parts.push(...compared.flat());
  }
  return {
    opens: parts.flatMap(({ opens }) => opens),
    closes: parts.flatMap(({ closes }) => closes),
    doubts: parts.flatMap(({ doubts }) => doubts),
  };
}
