import { groupBy } from '@/lib/util/sets';
import { type Facts, type Reach, readsAny, wholeEstate } from './facts';
import { nodeTypeOf } from './names';
import type { Placement } from './node';
import { registry } from './registry';

/** What is new about one node. */
export interface News {
  node: Pick<Placement, 'name' | 'projectId'>;
  /** Kinds and records by name, or `placement` where the node itself is new, has moved or has gone. */
  topics: string[] | 'placement';
  /** The kinds among them that had never been read. */
  firstSeen?: string[];
  /** What the versions that have just ended referred to. */
  formerRefs?: string[];
}

function concerns({ topics }: News, facts: Facts<unknown>, reach: Reach): boolean {
  return topics === 'placement' || readsAny(facts, topics, [reach]);
}

export type Related = { name: string; related: string }[];

/** Beside a node itself, whose facts its news may reach. */
export type Relations = Record<Exclude<Reach, 'node' | 'everything'>, (news: News[]) => Promise<Related>>;

function toWholeEstate(news: News[]): Related {
  return [...new Set(news.map(({ node }) => node.name))].map((name) => ({ name, related: wholeEstate }));
}

export function isAbout({ about }: Facts<unknown>, owner: string): boolean {
  if (about === 'estate' || owner === wholeEstate) return about === 'estate' && owner === wholeEstate;
  return about === 'node' || nodeTypeOf(owner) === 'project';
}

export interface Mark {
  owner: string;
  facts: string;
  /** The kinds and checks that are new to the owner. */
  firstSeen: string[];
}

/** For each piece of news, what it makes stale, going by what each set of facts declares that it reads. */
export async function staleMarks(
  relations: Relations,
  news: News[],
  everyFacts: Facts<unknown>[],
): Promise<Mark[][]> {
  const marks = new Map(news.map((item): [News, Mark[]] => [item, []]));
  function mark(item: News, owner: string, facts: Facts<unknown>, firstSeen: string[] = []): void {
    if (isAbout(facts, owner)) marks.get(item)?.push({ owner, facts: facts.name, firstSeen });
  }

  for (const item of news) {
    const { node, topics, firstSeen } = item;
    for (const facts of everyFacts)
      if (topics === 'placement' || readsAny(facts, topics)) mark(item, node.name, facts, firstSeen);
  }
  for (const reach of ['ancestors', 'network', 'destinations', 'everything'] as const) {
    const reading = everyFacts.filter(({ reads }) => reads[reach]?.length);
    const stale = new Map(
      news.map((item) => [item, reading.filter((facts) => concerns(item, facts, reach))]),
    );
    const reaching = news.filter((item) => stale.get(item)?.length);
    const found = reach === 'everything' ? toWholeEstate(reaching) : await relations[reach](reaching);
    const relatedTo = groupBy(found, ({ name }) => name);
    for (const item of reaching) {
      const firstSeen = item.firstSeen?.filter((kind) => registry().kinds.get(kind)?.informsOthers);
      for (const { related } of relatedTo.get(item.node.name) ?? [])
        for (const facts of stale.get(item) ?? []) mark(item, related, facts, firstSeen);
    }
  }
  return [...marks.values()];
}
