import * as z from 'zod';
import type { InputOf, OutputOf } from '@/lib/core/endpoint';
import { instant, text } from '@/lib/api/fields';
import type { listMutes, Mute } from '@/lib/api/mutes';
import { severityAt } from '@/lib/core/severity';
import type { Mute as MuteRow } from '@/lib/platform/db/generated/client';
import type { QueryContext } from './context';
import { readCursor, toPage } from './paging';

export function toMute({ rank, ...mute }: MuteRow): Mute {
  return { ...mute, severity: rank === null ? null : severityAt(rank) };
}

export async function queryMutes(
  { db }: QueryContext,
  { cursor, limit }: InputOf<typeof listMutes>,
): Promise<OutputOf<typeof listMutes>> {
  const after = readCursor(cursor, z.tuple([instant, text]));
  const [mutes, counts] = await Promise.all([
    db.mute.findMany({
      where: {
        endedAt: null,
        OR: after && [{ expiresAt: { gt: after[0] } }, { expiresAt: after[0], id: { gt: after[1] } }],
      },
      orderBy: [{ expiresAt: 'asc' }, { id: 'asc' }],
      take: limit + 1,
    }),
    db.finding.groupBy({ by: ['muteId'], where: { validTo: null, state: 'muted' }, _count: true }),
  ]);
  const rows = mutes.map((mute) => ({
    ...toMute(mute),
    findings: counts.find(({ muteId }) => muteId === mute.id)?._count ?? 0,
  }));
  return toPage(rows, limit, ({ expiresAt, id }) => [expiresAt, id]);
}
