import { stringify } from 'safe-stable-stringify';
import { rotationOf } from '@/lib/core/activity/due';
import type { Placement } from '@/lib/core/node';
import { batched } from '@/lib/platform/db/batch';
import type { NodeRead } from '@/lib/sources/direct/read-node';
import { loadWitnesses } from '@/lib/store/edit-signs';
import { loadHoldings } from '@/lib/store/versions';
import type { PollContext } from './context';
import { batchesOf, loadLogOwners } from './log-batches';
import { readLogs } from './read-logs';
import { withinScopes } from './scope';

/** Brings up to date the logs that could be read last time. The rest wait for the poll's later tasks. */
export async function readLogsFirst(context: PollContext, pollId: string, known: Placement[]): Promise<void> {
  const { db, settings } = context;
  const watched = new Set(
    known.flatMap((node) => (withinScopes(settings, node) ? [node.name, ...node.ancestors] : [])),
  );
  const owners = (await loadLogOwners(db)).filter(({ name, state }) => state === 'ok' && watched.has(name));
  await Promise.all(batchesOf(owners, settings).map((batch) => readLogs(context, { round: pollId }, batch)));
}

const witnessOf = batched(loadWitnesses);
const versionsOf = batched((db, holdings: { owner: string; kind: string }[]) =>
  loadHoldings(db, holdings, 'now'),
);

/** What lets a project's visit skip reads. Folders and organizations get none: they are few, and all rests on them. */
export async function skippingIn(
  { db, settings }: PollContext,
  pollId: string,
  owner: string,
): Promise<NodeRead['skipping']> {
  const witness = await witnessOf(db, { owner, pollId });
  return (
    witness && {
      witness: { ...witness, rotation: rotationOf(settings.pollInterval) },
      stored: async (kind) =>
        (await versionsOf(db, { owner, kind })).map(({ resource, body }) => ({
          resource,
          json: stringify(body) ?? '',
        })),
    }
  );
}
