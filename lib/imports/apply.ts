import { randomUUID } from 'node:crypto';
import { howToForce, type ImportSummary } from '@/lib/api/imports';
import { recordUndoneWrites } from '@/lib/areas/iam/undone-writes';
import { type Placement, publicName } from '@/lib/core/node';
import { evaluateAll } from '@/lib/evaluate/evaluate';
import { ingestEntries, ownerLookup } from '@/lib/ingest/entries';
import { ingest } from '@/lib/ingest/ingest';
import { type Acting, recordAction } from '@/lib/platform/db/admin-actions';
import type { Queryable } from '@/lib/platform/db/client';
import type { Settings } from '@/lib/platform/settings/settings';
import type { Contents } from '@/lib/sources/exports/contents';
import { exportedReadings } from '@/lib/sources/exports/readings';
import { listedKinds } from '@/lib/sources/inventory/asset';
import { lockEstate } from '@/lib/store/lock';
import { loadNodesInScope } from '@/lib/store/nodes';
import { readingLifetime } from '@/lib/store/reads';
import { nextSequence } from '@/lib/store/sequence';
import { loadTotals } from '@/lib/store/totals';
import { chunksOf } from '@/lib/util/sets';
import { hour } from '@/lib/util/time';
import { UserError } from '@/lib/util/user-error';
import { plural } from '@/lib/util/words';
import { markArrivals } from './arrivals';
import { countResources, doubtOfLosses } from './losses';
import { dateExport } from './order';

const entriesAtOnce = 1000;

/**
 * A project that an earlier import knew by its number alone, or by its id alone, is now known by both.
 * Returns the nodes that had only an id, which are replaced.
 */
async function adoptPlaceholders(
  tx: Queryable,
  nodes: Placement[],
  known: Placement[],
): Promise<Placement[]> {
  const placeholders = new Map(
    known.flatMap((node) => (node.state === 'UNKNOWN' ? [[node.name, node]] : [])),
  );
  const replaced: Placement[] = [];
  for (const node of nodes) {
    const [name, shownAs] = [node.name, publicName(node)];
    if (name === shownAs) continue;
    if (placeholders.has(name)) {
      await tx.$executeRaw`
        UPDATE "Version" SET resource = ${shownAs} || substr(resource, length(owner) + 1) WHERE owner = ${name} AND starts_with(resource, owner)`;
    }
    const byId = placeholders.get(shownAs);
    if (!byId) continue;
    await tx.$executeRaw`
      UPDATE "LogEvent" e SET owner = ${name} WHERE owner = ${shownAs} AND NOT EXISTS (SELECT FROM "LogEvent" WHERE owner = ${name} AND key = e.key)`;
    await tx.$executeRaw`UPDATE "WriteDay" SET owner = ${name} WHERE owner = ${shownAs} AND NOT EXISTS (SELECT FROM "WriteDay" WHERE owner = ${name})`;
    replaced.push({ ...byId, inScope: false });
  }
  return replaced;
}

/** Stores an import, whole or not at all. */
export function applyImport(
  { db, actor, settings }: Acting & { settings: Settings },
  contents: Contents,
  { at = new Date(), force = false } = {},
): Promise<ImportSummary> {
  const round = randomUUID();

  async function apply(tx: Queryable): Promise<ImportSummary> {
    await lockEstate(tx);
    const times = { requestedAt: at, startedAt: at, finishedAt: at };
    await tx.poll.create({ data: { id: round, trigger: 'import', state: 'done', ...times } });

    const known = await loadNodesInScope(tx);
    const start = { sequence: await nextSequence(tx), startedAt: at.getTime() };
    const exported = await markArrivals(tx, exportedReadings(contents, known, start), known);
    const nodes = exported.map(({ placement }) => placement);
    const replaced = await adoptPlaceholders(tx, nodes, known);
    const countsBefore = await countResources(tx);
    const receipts = await ingest(
      tx,
      [...exported, ...replaced.map((placement) => ({ name: placement.name, placement, readings: [] }))],
      { round, at, lifetime: readingLifetime(settings), settings },
    );
    const doubts = [
      await dateExport(tx, exported, { round, newestEdit: contents.newestEdit, force }),
      await doubtOfLosses(tx, round, countsBefore),
    ].filter(Boolean);
    if (doubts.length && !force)
      throw new UserError([...doubts, 'Nothing was imported.', howToForce].join('\n'));
    const ownerOf = ownerLookup(nodes);
    for (const entries of chunksOf(contents.entries, entriesAtOnce))
      await ingestEntries(tx, entries, ownerOf, at);
    await recordUndoneWrites(tx, { round, at });
    await evaluateAll(tx, { round, settings, at });

    const projects = nodes.filter(({ projectId, inScope }) => projectId && inScope).length;
    await tx.poll.update({ where: { id: round }, data: { total: projects, totals: await loadTotals(tx) } });
    await recordAction(tx, actor, 'files.imported', plural(projects, 'project'));
    return {
      pollId: round,
      projects,
      assets: contents.assets,
      entries: contents.entries.length,
      ignored: contents.ignored,
      outdated: receipts.flatMap(({ dropped }) => dropped).filter((reason) => reason !== 'adds-nothing')
        .length,
      lacking: listedKinds().flatMap((kind) => (contents.inventory.kindsSeen.has(kind) ? [] : kind.name)),
      changes: await tx.change.count({ where: { pollId: round } }),
      openFindings: await tx.finding.count({ where: { validTo: null, state: 'open' } }),
    };
  }

  return db.$transaction(apply, { timeout: hour });
}
