import type { Check } from '@/lib/core/check';
import {
  type Cause,
  type Description,
  type Edit,
  type Members,
  partialStepsNote,
  type Places,
} from '@/lib/core/edits';
import { joinSteps } from '@/lib/core/fix';
import { isPolled, type Placement } from '@/lib/core/node';
import { findCheck } from '@/lib/core/registry';
import { childrenKind } from '@/lib/core/walk-kinds';
import type { Queryable } from '@/lib/platform/db/client';
import { type Finding, Prisma } from '@/lib/platform/db/generated/client';
import { queryJson } from '@/lib/platform/db/json';
import { loadNodesWhere } from '@/lib/store/nodes';
import { contentHash } from '@/lib/util/hash';
import { groupBy } from '@/lib/util/sets';
import { sightBehind } from '@/lib/platform/auth/sight';
import { cached } from './cache';

/** Names the findings that share a check, a severity and a cause. */
export const causeKey = Prisma.raw(`"check" || ' ' || rank || ' ' || cause`);

export interface OpenEdit extends Pick<Edit<unknown>, 'describe'> {
  id: string;
  causes: Cause<unknown>[];
}

export async function loadPlaces(db: Queryable): Promise<Places> {
  const [stored, projects, listings] = await Promise.all([
    loadNodesWhere(db, Prisma.sql`"inScope" AND "projectId" IS NULL`),
    queryJson<Pick<Placement, 'labels' | 'ancestors' | 'state' | 'inScope'>>(
      db,
      Prisma.sql`SELECT DISTINCT labels, ancestors, state, "inScope" FROM "Node" WHERE "projectId" IS NOT NULL`,
    ),
    db.read.findMany({ where: { kind: childrenKind.name, state: { in: ['off', 'unreadable'] } } }),
  ]);
  const containers = stored.filter(isPolled);
  const notListed = new Map(listings.map(({ owner, state }) => [owner, state]));
  const shared = new Map<string, [string, string][]>();
  // A folder that could not be listed may hold projects with any labels.
  const unlisted = containers
    .filter(({ name }) => notListed.get(name) === 'unreadable')
    .map(({ name, labels, ancestors }) => ({ labels, ancestors: [name, ...ancestors] }));
  for (const { labels, ancestors } of [...projects.filter(isPolled), ...unlisted]) {
    for (const above of ancestors)
      shared.set(
        above,
        shared.get(above)?.filter(([key, value]) => labels[key] === value) ?? Object.entries(labels),
      );
  }
  const places = containers.filter(({ name }) => notListed.get(name) !== 'off');
  return new Map(
    places.map((node) => [node.name, { ...node, labels: Object.fromEntries(shared.get(node.name) ?? []) }]),
  );
}

/** Each finding's own fix, side by side. */
function describeAlike(
  check: Check<unknown, unknown>,
  { count, projects, samples }: Members<unknown>,
): Description {
  const [first] = samples;
  const [title, shared] = [check.remedy(first?.evidence), check.target?.(first?.evidence)];
  const fixes = samples.map(({ evidence }) => check.fix(evidence));
  const summaries = new Set(fixes.map(({ summary }) => summary));
  const own =
    count === 1 && first?.resource.includes('/')
      ? first.resource
      : projects.length === 1 && `projects/${projects[0]}`;
  const rest = shared ? [] : partialStepsNote({ count, samples });
  return {
    title,
    target: shared ?? (own || null),
    fix: {
      summary: summaries.size === 1 ? [...summaries].join() : `${title}.`,
      notes: [...new Set(fixes.flatMap(({ notes }) => notes))].slice(0, mostNotes).concat(rest),
      steps: joinSteps(fixes.map(({ steps }) => steps)),
    },
  };
}

const mostNotes = 5;

/** Puts each cause in exactly one edit. */
export function editsOf(causes: (Cause<unknown> & { cause: string })[], places: Places): OpenEdit[] {
  // Only findings with a cause can be grouped.
  const byGrouping = groupBy(causes, ({ check, cause }) => (cause ? findCheck(check)?.grouping : undefined));
  const alone = (cause: Cause<unknown>): Edit<unknown>[] => {
    const check = findCheck(cause.check);
    return check
      ? [{ key: cause.key, causes: [cause], describe: (members) => describeAlike(check, members) }]
      : [];
  };
  return [...byGrouping]
    .flatMap(([grouping, group]) => {
      const edits = grouping?.(group, places) ?? [];
      const taken = new Set(edits.flatMap((edit) => edit.causes));
      return [...edits, ...group.filter((cause) => !taken.has(cause)).flatMap(alone)];
    })
    .map(({ key, causes: own, describe }) => ({
      id: contentHash(key).slice(0, 12),
      causes: own,
      describe,
    }));
}

function loadCauses(db: Queryable): Promise<(Cause<unknown> & { cause: string })[]> {
  return queryJson(
    db,
    Prisma.sql`SELECT ${causeKey} AS key, "check", cause, evidence FROM "Finding" WHERE serial = ANY(ARRAY(
      SELECT min(serial) FROM "Finding" WHERE "validTo" IS NULL AND state = 'open' GROUP BY "check", rank, cause)) ORDER BY key`,
  );
}

/** Every open finding is in exactly one of these. They are the same whatever filter or remit is then laid over them. */
export async function loadEdits(db: Queryable): Promise<OpenEdit[]> {
  const sight = sightBehind(db);
  if (!sight)
    return cached(db, ['edits'], async () =>
      editsOf(...(await Promise.all([loadCauses(db), loadPlaces(db)]))),
    );
  const [edits, causes] = await Promise.all([
    loadEdits(sight.whole),
    cached(db, ['causes'], () => loadCauses(db)),
  ]);
  // A cause's evidence is that of one finding, which must be the team's own.
  const own = new Map(causes.map((cause) => [cause.key, cause]));
  return edits
    .map((edit) => ({ ...edit, causes: edit.causes.flatMap(({ key }) => own.get(key) ?? []) }))
    .filter((edit) => edit.causes.length);
}

/** A condition on "Finding". An id that no longer closes anything matches nothing. */
export async function closedBy(db: Queryable, id: string): Promise<Prisma.Sql> {
  const causes = (await loadEdits(db)).find((edit) => edit.id === id)?.causes ?? [];
  const checks = [...new Set(causes.map(({ check }) => check))];
  return Prisma.sql`"check" = ANY(${checks}) AND ${causeKey} = ANY(${causes.map(({ key }) => key)})`;
}

export async function editClosing(
  db: Queryable,
  { check, rank, cause }: Pick<Finding, 'check' | 'rank' | 'cause'>,
): Promise<string | undefined> {
  return (await loadEdits(db)).find(({ causes }) =>
    causes.some(({ key }) => key === `${check} ${rank} ${cause}`),
  )?.id;
}
