import type { Document as HeldDocument } from '@/lib/core/estate';
import type { Kind } from '@/lib/core/kind';
import { upgrade } from '@/lib/core/model';
import { kindNamed } from '@/lib/core/registry';
import type { Queryable } from '@/lib/platform/db/client';
import { type Document, Prisma, type Version } from '@/lib/platform/db/generated/client';
import { epoch, queryJson, recordset } from '@/lib/platform/db/json';
import { groupBy } from '@/lib/util/sets';

export interface StoredVersion<Body = unknown> extends Version {
  /** In today's canonical form, whichever form it was stored in. */
  body: Body;
}

function withBody({ document, ...version }: Version & { document: Document }): StoredVersion {
  return { ...version, body: upgrade(kindNamed(version.kind).model, document.body, version.format) };
}

export async function findVersions(
  db: Queryable,
  query: Pick<Prisma.VersionFindManyArgs, 'where' | 'orderBy' | 'take'>,
): Promise<StoredVersion[]> {
  return (await db.version.findMany({ ...query, include: { document: true } })).map(withBody);
}

export function ofKind<Body>(versions: StoredVersion[], kind: Kind<Body>): StoredVersion<Body>[] {
  return versions.filter((version) => version.kind === kind.name) as StoredVersion<Body>[];
}

/** One kind in one node. */
export interface Holding {
  owner: string;
  kind: string;
  /** Just this one. Of the holdings that are loaded together, all name one or none does. */
  resource?: string;
}

/** Times are epoch milliseconds. */
export interface HeldVersion {
  id: number;
  resource: string;
  hash: string;
  refs: string[] | null;
  body: unknown;
  from: number;
  to: number | null;
}

/** Stored documents by hash. Many projects hold the same one, which is then loaded once and shared. */
export type Bodies = Map<string, unknown>;

type When = Date | 'now' | 'ever';
type Held<Row> = Row & { resource: string; hash: string; body: unknown };

function inForce(when: When): Prisma.Sql {
  if (when === 'now') return Prisma.sql`"validTo" IS NULL`;
  if (when === 'ever') return Prisma.sql`true`;
  return Prisma.sql`"validFrom" <= ${when} AND ("validTo" IS NULL OR "validTo" > ${when})`;
}

/** For more, it pays to ask in a second statement for just the bodies that are lacking, each once. */
const mostPlacesWithBodies = 20;

async function loadBodies(db: Queryable, held: Held<object>[], bodies: Bodies): Promise<void> {
  for (const { hash, body } of held) if (body && !bodies.has(hash)) bodies.set(hash, body);
  const lacking = [...new Set(held.map(({ hash }) => hash).filter((hash) => !bodies.has(hash)))];
  if (!lacking.length) return;
  const rows = await queryJson<{ hash: string; body: unknown }>(
    db,
    Prisma.sql`SELECT hash, (SELECT body FROM "Document" WHERE hash = given.hash) FROM unnest(${lacking}::text[]) AS given(hash)`,
  );
  for (const { hash, body } of rows) bodies.set(hash, body);
}

async function loadHeld<Row>(
  db: Queryable,
  holdings: readonly Holding[],
  when: When,
  bodies: Bodies,
  moreColumns: Prisma.Sql,
): Promise<Held<Row>[][]> {
  const held = holdings.map((holding) => ({ ...holding, versions: [] as Held<Row>[] }));
  // One descent of the index serves all the kinds of a node.
  const places = [
    ...groupBy(held, ({ owner, resource }) => (resource ? `${owner} ${resource}` : owner)).values(),
  ];
  const wanted = places.map((own, place) => ({
    place,
    owner: own[0].owner,
    only: own[0].resource,
    kinds: own.map(({ kind }) => kind),
  }));
  const named = holdings[0]?.resource ? Prisma.sql`AND resource = given.only` : Prisma.empty;
  const withBodies = when !== 'ever' && places.length <= mostPlacesWithBodies;
  const body = withBodies ? Prisma.sql`, (SELECT body FROM "Document" WHERE hash = v.hash)` : Prisma.empty;
  // OFFSET 0 keeps to the index, whatever the planner believes of tables that a first poll is filling.
  const rows = await queryJson<Held<Row> & { place: number; kind: string; format: number }>(
    db,
    Prisma.sql`SELECT place, v.* ${body} FROM ${recordset(wanted, 'place int, owner text, "only" text, kinds text[]')}, LATERAL (
      SELECT kind, resource, hash, format ${moreColumns} FROM "Version"
      WHERE owner = given.owner AND kind = ANY(kinds) ${named} AND ${inForce(when)} ORDER BY resource, id DESC OFFSET 0
    ) v`,
  );
  await loadBodies(db, rows, bodies);
  for (const row of rows) {
    const body = bodies.get(row.hash);
    // Retention may have removed an old version between the two statements.
    if (body === null) continue;
    row.body = upgrade(kindNamed(row.kind).model, body, row.format);
    for (const { kind, versions } of places[row.place] ?? []) if (kind === row.kind) versions.push(row);
  }
  return held.map(({ versions }) => versions);
}

const periodColumns = Prisma.sql`, id, refs, ${epoch('"validFrom"')} AS "from", ${epoch('"validTo"')} AS "to"`;

/** The versions of each holding, by resource and then newest first, in today's canonical form. */
export function loadHoldings(
  db: Queryable,
  holdings: readonly Holding[],
  when: When,
  bodies: Bodies = new Map(),
): Promise<HeldVersion[][]> {
  return loadHeld(db, holdings, when, bodies, periodColumns);
}

/** The same, with no more than their names and bodies. */
export async function loadDocuments(
  db: Queryable,
  holdings: readonly Holding[],
  when: When,
  bodies: Bodies,
): Promise<HeldDocument<unknown>[][]> {
  const held = await loadHeld(db, holdings, when, bodies, Prisma.empty);
  return held.map((each) => each.map(({ resource, body }) => ({ resource, body })));
}
