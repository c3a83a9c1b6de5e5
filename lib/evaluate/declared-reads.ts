import type { Estate } from '@/lib/core/estate';
import {
  type Facts,
  type Reach,
  reaches,
  records,
  type Subject,
  type Topic,
  readsAny,
} from '@/lib/core/facts';
import type { Placement } from '@/lib/core/node';
import { sharingAnswersOf } from '@/lib/core/shared-answers';

/** The estate as some facts may see it. A read that they did not declare throws, since no mark would follow its change. */
export function declaredReads(estate: Estate, facts: Facts<unknown>, node: Placement): Estate {
  const lookedUp = new Set<string>();

  function reachesOf(owner: string | undefined): readonly Reach[] {
    if (owner === node.name) return reaches;
    if (owner && node.ancestors.includes(owner))
      return lookedUp.has(owner) ? ['ancestors', 'destinations', 'everything'] : ['ancestors', 'everything'];
    return owner && lookedUp.has(owner) ? ['network', 'destinations', 'everything'] : ['everything'];
  }

  function allow(owner: string | undefined, { name }: Topic): Estate {
    if (readsAny(facts, [name], reachesOf(owner))) return estate;
    throw new Error(
      `The facts "${facts.name}" of ${node.name} read ${name} of ${owner ?? 'every node'}, and do not declare it`,
    );
  }

  async function neighbours<Found extends Placement | Placement[] | undefined>(
    find: () => Promise<Found>,
  ): Promise<Found> {
    if (!facts.reads.network && !facts.reads.destinations && !facts.reads.everything)
      throw new Error(`The facts "${facts.name}" look for other nodes, and do not declare that reach`);
    const found = await find();
    for (const other of [found ?? []].flat() as Placement[])
      for (const name of [other.name, ...(facts.reads.destinations ? other.ancestors : [])])
        lookedUp.add(name);
    return found;
  }

  return sharingAnswersOf(estate, {
    node: (name) => neighbours(() => estate.node(name)),
    allNodes() {
      if (facts.reads.everything) return estate.allNodes();
      throw new Error(`The facts "${facts.name}" list every node, and do not declare that reach`);
    },
    referrers: (host) => neighbours(() => estate.referrers(host)),
    outcome: (owner, kind) => allow(owner, kind).outcome(owner, kind),
    listedUntil: estate.listedUntil,
    lastCoverage: (owner) => allow(owner, records.lastCoverage).lastCoverage(owner),
    documents: (owner, kind, only) => allow(owner, kind).documents(owner, kind, only),
    history: (owner, kind) => allow(owner, kind).history(owner, kind),
    lastEdits: (owner, kind) => allow(owner, kind).lastEdits(owner, kind),
    countedDays: (owner, kind, now) => allow(owner, kind).countedDays(owner, kind, now),
    counts: (owner, kind, now) => allow(owner, kind).counts(owner, kind, now),
    policyWrites: (owner, span, until) => allow(owner, records.policyWrites).policyWrites(owner, span, until),
    editors: (owner, kind, span, until) => allow(owner, records.edits).editors(owner, kind, span, until),
    declared: (other) => allow(other.name, records.declared).declared(other),
    failures: (owner) => allow(owner, records.failures).failures(owner),
    allFailures: () => allow(undefined, records.failures).allFailures(),
  });
}

export function declaredSubject(subject: Subject, facts: Facts<unknown>): Subject {
  if (readsAny(facts, [records.rules.name])) return subject;
  return {
    ...subject,
    get rules(): never {
      throw new Error(`The facts "${facts.name}" read the rules, and do not declare it`);
    },
  };
}
