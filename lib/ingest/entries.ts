import type { Queryable } from '@/lib/platform/db/client';
import type { Node } from '@/lib/platform/db/generated/client';
import { type LogEvent, parseEntry } from '@/lib/core/activity/entry';
import { contentHash } from '@/lib/util/hash';
import { groupBy, sortedSet } from '@/lib/util/sets';
import { publicName } from '@/lib/core/node';
import { records } from '@/lib/core/facts';
import { auditLogKind } from '@/lib/core/walk-kinds';
import { lockEstate } from '@/lib/store/lock';
import { loadReads } from '@/lib/store/reads';
import { markStale } from './marks';
import { type NewEvent, storeEvents } from './log-events';

type OwnerLookup = Parameters<typeof parseEntry>[1];

/** A log may name its project by id or by number. */
export function ownerLookup(nodes: Pick<Node, 'name' | 'projectId'>[]): OwnerLookup {
  const owners = new Map(
    nodes.flatMap((node) =>
      [node.name, publicName(node)].map((name) => [name, { name: node.name, publicName: publicName(node) }]),
    ),
  );
  return (container) => owners.get(container);
}

async function markWriters(tx: Queryable, events: NewEvent[], cause: string | undefined): Promise<void> {
  const byOwner = groupBy(events, ({ owner }) => owner);
  const owners = [...byOwner.keys()];
  if (!owners.length) return;
  const reads = await loadReads(tx, owners, [auditLogKind.name]);
  const readBefore = new Set(reads.flatMap(({ owner, lastOkAt }) => (lastOkAt ? owner : [])));
  const news = [...byOwner].map(([name, own]) => ({
    node: { name, projectId: null },
    topics: sortedSet(own.map(({ outcome }) => (outcome ? records.policyWrites : records.edits).name)),
    firstSeen: readBefore.has(name) ? [] : [auditLogKind.name],
  }));
  await markStale(tx, news, cause);
}

/** A malformed entry is counted, once however often it is read, and stops nothing. */
export async function ingestEntries(
  tx: Queryable,
  entries: unknown[],
  ownerOf: OwnerLookup,
  now: Date,
  cause?: string,
): Promise<{ added: NewEvent[]; latest: number }> {
  const events: LogEvent[] = [];
  const skipped: { hash: string; seenAt: Date }[] = [];
  for (const entry of entries) {
    try {
      const event = parseEntry(entry, ownerOf);
      if (event) events.push(event);
    } catch {
      skipped.push({ hash: contentHash(entry), seenAt: now });
    }
  }
  await lockEstate(tx);
  if (skipped.length) await tx.skippedEntry.createMany({ data: skipped, skipDuplicates: true });
  const added = await storeEvents(tx, events);
  await markWriters(tx, added, cause);
  return {
    added,
    latest: Math.max(0, ...events.map(({ at }) => at.getTime())),
  };
}

/** Records how far these logs have been read. A log's first reading is `pending` until it has an outcome. */
export async function advanceCursors(
  tx: Queryable,
  owners: { name: string }[],
  to: number,
  coveredFrom: number,
): Promise<void> {
  await lockEstate(tx);
  await tx.$executeRaw`
    INSERT INTO "Read" AS r (owner, kind, state, "readAt", cursor, "coveredFrom")
    SELECT owner, ${auditLogKind.name}, 'pending', ${new Date(coveredFrom)}, ${new Date(to)}, ${new Date(coveredFrom)}
    FROM unnest(${owners.map(({ name }) => name)}::text[]) AS owner
    ON CONFLICT (owner, kind) DO UPDATE SET cursor = greatest(r.cursor, excluded.cursor), "coveredFrom" = coalesce(r."coveredFrom", excluded."coveredFrom")`;
}
