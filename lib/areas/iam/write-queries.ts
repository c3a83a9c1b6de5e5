import * as z from 'zod';
import type { IamWrite, listIamWrites } from './api';
import type { InputOf } from '@/lib/core/endpoint';
import { type Page, serial } from '@/lib/api/fields';
import { type LogEvent, Prisma } from '@/lib/platform/db/generated/client';
import { logsExplorerLink, type Outcome, outcomes } from '@/lib/core/activity/entry';
import { publicName } from '@/lib/core/node';
import { day, startOfDay } from '@/lib/util/time';
import type { QueryContext } from '@/lib/queries/context';
import { readCursor, toPage } from '@/lib/queries/paging';
import { ownerSql } from '@/lib/queries/project-filter';

/** Whole UTC days, ending with today. */
export function windowStart(days: number, now = Date.now()): Date {
  return new Date(startOfDay(now) - (days - 1) * day);
}

export async function queryIamWrites(
  { db, sight }: QueryContext,
  input: InputOf<typeof listIamWrites>,
): Promise<Page<IamWrite>> {
  const after = readCursor(input.cursor, z.tuple([z.iso.datetime(), serial]));
  const patterns = input.q
    ?.trim()
    .split(/\s+/)
    .map((word) => `%${word.replace(/[\\%_]/g, '\\$&')}%`);
  const shown = patterns ? ['changed'] : outcomes.filter((outcome) => outcome !== input.hide);
  const conditions = [
    Prisma.sql`outcome = wanted`,
    await ownerSql(db, input),
    // A team may read its ancestors' entries too, but only to learn who made a change.
    sight && Prisma.sql`owner = ANY(${sight.own})`,
    input.principal && Prisma.sql`principal = ${input.principal}`,
    input.resource && Prisma.sql`resource = ${input.resource}`,
    input.days && Prisma.sql`at >= ${windowStart(input.days)}`,
    patterns && Prisma.sql`EXISTS (SELECT FROM unnest(subjects) line WHERE line ILIKE ALL(${patterns}))`,
    after &&
      Prisma.sql`at <= ${after[0]}::timestamptz AND (at, id) < (${after[0]}::timestamptz, ${after[1]}::bigint)`,
  ];
  // One short index scan for each outcome, since no-ops can outnumber the rest a thousand times.
  const rows = await db.$queryRaw<(LogEvent & { projectId: string | null })[]>`
    SELECT e.*, (SELECT "projectId" FROM "Node" WHERE name = e.owner) FROM unnest(${shown}::text[]) wanted, LATERAL (
      SELECT * FROM "LogEvent" WHERE ${Prisma.join(conditions.filter(Boolean), ' AND ')} ORDER BY at DESC, id DESC LIMIT ${input.limit + 1}
    ) e ORDER BY at DESC, id DESC LIMIT ${input.limit + 1}`;
  const page = toPage(rows, input.limit, ({ at, id }) => [at, String(id)]);
  const items = page.items.map(
    ({ insertId, projectId, resource, service, principal, chain, tool, at, ...row }) => ({
      ...{
        insertId,
        project: projectId,
        resource,
        service,
        principal,
        chain,
        tool,
        at,
        outcome: row.outcome as Outcome,
      },
      ...{ blind: row.blind === true, etagKnown: row.blind !== null, delta: row.subjects },
      link: logsExplorerLink(publicName({ name: row.owner, projectId }), insertId, at),
    }),
  );
  return { ...page, items };
}
