import type { Cause, StoredRead } from '@/lib/core/reads';
import { readKinds } from '@/lib/core/registry';
import { notImported } from '@/lib/core/secondary-failure';
import { Prisma } from '@/lib/platform/db/generated/client';
import { epoch, queryJson } from '@/lib/platform/db/json';
import { readingLifetime } from '@/lib/store/reads';
import type { QueryContext } from './context';
import { inForce } from './subset';

export type ReadOutcome = Pick<
  StoredRead,
  'owner' | 'kind' | 'state' | 'failure' | 'readAt' | 'lastOkAt' | 'confirmedUntil' | 'cursor'
>;

type Row = Pick<StoredRead, 'owner' | 'kind' | 'state'> & {
  cause: Cause | null;
  since: number;
  latestReadAt: number;
  lastPolledOk: number | null;
};

/** How reads stood at an instant, with the times of the polls that made them. None if no reading vouched for it. */
export async function loadPastReads(
  { db, settings }: QueryContext,
  owners: string[],
  at: Date,
): Promise<ReadOutcome[]> {
  const [where, orderBy] = [{ state: 'done', finishedAt: { lte: at } }, { sequence: 'desc' }] as const;
  const poll = await db.poll.findFirst({ where, orderBy });
  const rows = await queryJson<Row>(
    db,
    Prisma.sql`SELECT owner, kind, p.state, cause, ${epoch('"validFrom"')} AS since, ${epoch('"readAt"')} AS "latestReadAt",
        CASE WHEN p.state = 'unreadable' THEN (SELECT ${epoch('max("finishedAt")')} FROM "Poll" WHERE "finishedAt" <= (
          SELECT max("validTo") FROM "ReadPeriod" o WHERE (o.owner, o.kind) = (p.owner, p.kind) AND o.state IN ('ok', 'off') AND o."validTo" <= ${at}
        )) END AS "lastPolledOk"
      FROM "ReadPeriod" p JOIN "Read" USING (owner, kind)
      WHERE owner = ANY(${owners}) AND ${inForce(at)} AND p.state <> 'unobserved'
        AND "readAt" + ${readingLifetime(settings)} * interval '1 millisecond' > ${at} ORDER BY owner, kind`,
  );
  const reason = poll?.trigger === 'import' ? notImported : undefined;
  const wholePoll = poll?.skips
    ? await db.poll.findFirst({ where: { ...where, skips: false, trigger: { not: 'import' } }, orderBy })
    : poll;
  const skippable = readKinds().flatMap(({ name, provedBy }) => (provedBy ? name : []));
  return rows.map(({ cause, since, lastPolledOk, latestReadAt, ...read }) => {
    const polledAt = Math.max(since, poll?.finishedAt?.getTime() ?? 0);
    // Only the latest of a rotation's readings is on record, so an earlier one gives way to the last whole poll.
    const mayBeSkipped =
      poll?.skips && !cause && skippable.includes(read.kind) && read.owner.startsWith('projects/');
    const readAt = mayBeSkipped
      ? Math.max(since, wholePoll?.finishedAt?.getTime() ?? 0, latestReadAt <= +at ? latestReadAt : 0)
      : polledAt;
    const confirmedUntil =
      mayBeSkipped && poll.startedAt && +poll.startedAt > readAt ? +poll.startedAt : null;
    const failure = cause && { cause, message: '', reason };
    return {
      ...read,
      failure,
      readAt,
      lastOkAt: failure ? lastPolledOk : readAt,
      confirmedUntil,
      cursor: null,
    };
  });
}
