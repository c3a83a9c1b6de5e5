import { attachedName, lastSegment } from '@/lib/core/names';
import type { Placement } from '@/lib/core/node';
import { type Remit, selectorKey, wordsIn } from '@/lib/core/remit';
import { selects } from '@/lib/core/rules';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { queryJson } from '@/lib/platform/db/json';
import { sortedSet } from '@/lib/util/sets';

/** What a remit comes to in the estate as it now is. */
export interface Extent {
  selectors: string[];
  /** The names of its own projects and folders. */
  own: string[];
  projectIds: string[];
  /** Their ancestors, whose settings they inherit. */
  above: string[];
  /** The ids of other projects that its own resources refer to, such as Shared VPC hosts. */
  hosts: string[];
  /** True for a word that names another team's project or folder, and false for one that only resembles it. */
  places: Record<string, boolean>;
  /** The names and tags of other teams' VMs and clusters on its networks. */
  neighbours: Record<string, true>;
}

type Located = Pick<Placement, 'name' | 'projectId' | 'labels' | 'ancestors'>;

function loadLocated(db: Queryable): Promise<Located[]> {
  return queryJson(db, Prisma.sql`SELECT name, "projectId", labels, ancestors FROM "Node" ORDER BY name`);
}

/** A firewall policy is stored with each network, but is written by the owner of a folder. */
async function loadOwnDocuments(db: Queryable, own: string[]): Promise<{ text: string; refs: string[] }> {
  const [documents] = await db.$queryRaw<[{ text: string; refs: string[] }]>`
    WITH held AS (SELECT resource, hash, refs FROM "Version" WHERE owner = ANY(${own}) AND "validTo" IS NULL AND kind <> 'firewall-policy')
    SELECT ARRAY(SELECT DISTINCT unnest(refs) FROM held) AS refs, concat_ws(' ', (SELECT string_agg(resource, ' ') FROM held),
      (SELECT string_agg(body::text, ' ') FROM "Document" WHERE hash = ANY(ARRAY(SELECT hash FROM held)))) AS text`;
  return documents;
}

/** The Shared VPC hosts that these projects are attached to, though nothing may run there yet. */
async function loadAttaching(db: Queryable, idsAndNumbers: string[]): Promise<string[]> {
  const hosts = await db.$queryRaw<{ id: string }[]>`
    SELECT "projectId" AS id FROM "Version" JOIN "Node" ON name = owner
    WHERE refs && ${idsAndNumbers.map(attachedName)}::text[] AND "validTo" IS NULL`;
  return hosts.map(({ id }) => id);
}

async function loadNeighbours(db: Queryable, own: string[], networkOwners: string[]): Promise<string[]> {
  const workloads = await queryJson<{ kind: string; resource: string; tags: string[] }>(
    db,
    Prisma.sql`SELECT kind, resource, jsonb_path_query_array(body, 'strict $.**.tags[*]', '{}', true) AS tags
      FROM "Version" JOIN "Document" USING (hash)
      WHERE kind IN ('instance', 'cluster') AND "validTo" IS NULL AND owner <> ALL(${own}) AND (
        refs && ${networkOwners.map((id) => `projects/${id}`)}::text[]
        OR owner = ANY(ARRAY(SELECT name FROM "Node" WHERE "projectId" = ANY(${networkOwners}) AND name <> ALL(${own}))))`,
  );
  return sortedSet(workloads.flatMap(({ resource, tags }) => [lastSegment(resource), ...tags]));
}

/** The id of a project in a domain, such as example.com:shop, is told by its last part. */
function namesOf({ name, projectId }: Located): string[] {
  return projectId ? [lastSegment(name), ...wordsIn(projectId).slice(-1)] : [name];
}

/** A word that a team's own resources hold is no secret from it. */
export async function loadExtent(db: Queryable, remit: Remit): Promise<Extent> {
  const nodes = await loadLocated(db);
  const mine = nodes.filter((node) => remit.some((selector) => selects(selector, node)));
  const own = mine.map(({ name }) => name);
  const projectIds = mine.flatMap(({ projectId }) => projectId ?? []);
  const seen = new Set(mine.flatMap(({ name, ancestors }) => [name, ...ancestors]));
  const isOwn = new Set([...own, ...projectIds]);
  const { text, refs } = await loadOwnDocuments(db, own);
  const hosts = sortedSet([
    ...refs.flatMap((ref) => /^projects\/([^/]+)$/.exec(ref)?.[1] ?? []),
    ...(await loadAttaching(db, [...own.map(lastSegment), ...projectIds])),
  ]).filter((id) => !isOwn.has(id));
  const known = new Set(
    wordsIn(text).concat(hosts, nodes.filter(({ name }) => seen.has(name)).flatMap(namesOf)),
  );
  const isSecret = (word: string): boolean => !known.has(word);
  const others = nodes.filter(({ name }) => !seen.has(name)).flatMap(namesOf);
  const neighbours = await loadNeighbours(db, own, [...projectIds, ...hosts]);
  return {
    selectors: remit.map(selectorKey),
    ...{ own, projectIds, hosts },
    above: [...seen].filter((name) => !isOwn.has(name)),
    places: Object.fromEntries([
      ...[...known].flatMap((word) => (word.includes('-') ? [[word, false] as const] : [])),
      ...others.filter(isSecret).map((word) => [word, true] as const),
    ]),
    neighbours: Object.fromEntries(neighbours.filter(isSecret).map((word) => [word, true] as const)),
  };
}
