import type { Change, getChange, listChanges } from '@/lib/api/changes';
import type { InputOf, OutputOf } from '@/lib/core/endpoint';
import { type Page, serial } from '@/lib/api/fields';
import { found } from '@/lib/api/problem';
import type { Queryable } from '@/lib/platform/db/client';
import { type Change as ChangeRow, Prisma } from '@/lib/platform/db/generated/client';
import { attribute } from '@/lib/store/attribution';
import { findProject, loadNamer } from '@/lib/store/nodes';
import { requireKept } from '@/lib/store/retention';
import { documentKinds } from '@/lib/core/registry';
import type { Effect } from '@/lib/core/model';
import { atLeast } from '@/lib/core/severity';
import { actorFilter } from './change-actors';
import type { QueryContext } from './context';
import { readCursor, toPage } from './paging';
import { projectIdFilter } from './project-filter';
import { isForetold, loadChangeReviews } from './review-links';
import { allOf, isSubset, placedSql, reachedAt } from './subset';
import { findShownVersions } from './shown-versions';

/** Each with the log entries that may have caused it. */
export async function toChanges(db: Queryable, rows: Omit<ChangeRow, 'effects'>[]): Promise<Change[]> {
  const [actorsOf, named] = [await attribute(db, rows), await loadNamer(db)];
  const reviews = await loadChangeReviews(
    db,
    rows.map(({ id }) => id),
  );
  return rows.map((row) => {
    const { project, resource, summary, observedAt, previousReadAt } = row;
    const { kind, type, severity } = row as Pick<Change, 'kind' | 'type' | 'severity'>;
    const candidates = actorsOf(row);
    return {
      id: String(row.id),
      kind,
      project,
      resource,
      type,
      severity,
      summary: named(summary),
      observedAt,
      previousReadAt,
      undone: row.undoneWriteId !== null,
      actor: candidates[0] ?? null,
      candidates,
      review: reviews.get(row.id) ?? null,
    };
  });
}

/** A project's own changes, and those of the ancestors and Shared VPC hosts that it had when each happened. */
async function timelineOf(db: Queryable, idOrNumber: string): Promise<Prisma.Sql> {
  const { name = '', projectId = '' } = (await findProject(db, idOrNumber)) ?? {};
  const networkKinds = documentKinds().flatMap((kind) => (kind.ofNetwork ? kind.name : []));
  const hosts = await db.$queryRaw<{ id: string; since: Date; until: Date | null }[]>`
    SELECT substr(ref, 10) AS id, min("validFrom") AS since, nullif(max(coalesce("validTo", 'infinity')), 'infinity') AS until
    FROM "Version", unnest(refs) ref WHERE owner = ${name} AND ref ~ '^projects/[^/]+$' GROUP BY ref`;
  const places = [
    Prisma.sql`project = ${projectId}`,
    Prisma.sql`project IS NULL AND ${reachedAt(Prisma.sql`owner = ${name}`, 'c.owner', 'c."observedAt"')}`,
    ...hosts.map(({ id, since, until }) =>
      allOf([
        Prisma.sql`project = ${id} AND kind = ANY(${networkKinds}) AND "observedAt" >= ${since}`,
        until && Prisma.sql`"previousReadAt" <= ${until}`,
      ]),
    ),
  ];
  return Prisma.sql`(${Prisma.join(places, ' OR ')})`;
}

/** A resource's own changes, and those of whatever referred to it before or after. */
async function concerning(db: Queryable, resource: string): Promise<Prisma.Sql> {
  const attached = await db.version.findMany({
    where: { kind: 'backend', refs: { has: resource } },
    select: { id: true, resource: true },
  });
  const [ids, names] = [attached.map(({ id }) => id), attached.map((version) => version.resource)];
  return Prisma.sql`(resource = ${resource} OR (resource = ANY(${names}) AND ARRAY["beforeId", "afterId"] && ${ids}::bigint[]))`;
}

type ChangeFilter = Omit<InputOf<typeof listChanges>, 'limit' | 'cursor' | 'actor' | 'manual'>;

/** Conditions on the change `c`. Lists, the overview and reports all count by these. */
export async function changesSql(db: Queryable, filter: ChangeFilter): Promise<Prisma.Sql> {
  const { project, inherited, kind, resource, poll, severity, since, until } = filter;
  return allOf([
    project &&
      (inherited
        ? await timelineOf(db, project)
        : Prisma.sql`project = ${await projectIdFilter(db, project)}`),
    isSubset(filter) && reachedAt(placedSql(filter), 'c.owner', 'c."observedAt"'),
    filter.unreviewed === 'true' && Prisma.sql`NOT ${isForetold}`,
    kind && Prisma.sql`kind = ${kind}`,
    resource && (await concerning(db, resource)),
    poll && Prisma.sql`"pollId" = ${poll}`,
    severity && Prisma.sql`severity = ANY(${atLeast(severity)})`,
    since && Prisma.sql`"observedAt" > ${since}`,
    until && Prisma.sql`"previousReadAt" <= ${until}`,
  ]);
}

/** All but the effects, which are long and which a team's view would have to mask. */
const listedColumns = Prisma.raw(
  Object.keys(Prisma.ChangeScalarFieldEnum)
    .flatMap((column) => (column === 'effects' ? [] : `"${column}"`))
    .join(),
);

export async function loadChanges(db: Queryable, where: Prisma.Sql, limit: number | null): Promise<Change[]> {
  return toChanges(
    db,
    await db.$queryRaw`SELECT ${listedColumns} FROM "Change" c WHERE ${where} ORDER BY "observedAt" DESC, id DESC LIMIT ${limit}`,
  );
}

function olderThan(id: string): Prisma.Sql {
  const time = Prisma.sql`(SELECT "observedAt" FROM "Change" WHERE id = ${id}::bigint)`;
  return Prisma.sql`"observedAt" <= ${time} AND ("observedAt", id) < (${time}, ${id}::bigint)`;
}

export async function queryChanges(
  { db }: QueryContext,
  input: InputOf<typeof listChanges>,
): Promise<Page<Change>> {
  await requireKept(db, input.since, input.until);
  const actors = await actorFilter(db, input);
  const where = allOf([await changesSql(db, input), actors?.narrowing]);
  const kept: Change[] = [];
  let last = readCursor(input.cursor, serial);
  do {
    const changes = await loadChanges(db, allOf([where, last && olderThan(last)]), input.limit + 1);
    kept.push(...changes.filter(({ candidates }) => !actors || candidates.some(actors.accepts)));
    last = changes[input.limit]?.id;
  } while (last && kept.length <= input.limit);
  return toPage(kept, input.limit, ({ id }) => id);
}

export async function queryChange(
  { db }: QueryContext,
  { id }: { id: string },
): Promise<OutputOf<typeof getChange>> {
  const row = found(await db.change.findUnique({ where: { id: BigInt(id) } }), `change ${id}`);
  const versions = await findShownVersions(db, {
    where: { id: { in: [row.beforeId, row.afterId].filter((side) => side !== null) } },
  });
  const body = (versionId: bigint | null): unknown =>
    versions.find((version) => version.id === versionId)?.body ?? null;
  return {
    ...found((await toChanges(db, [row]))[0], `change ${id}`),
    effects: row.effects as unknown as Effect[],
    before: body(row.beforeId),
    after: body(row.afterId),
  };
}
