import * as z from 'zod';
import type { Page } from '@/lib/api/fields';
import type { FixItem, getFix, listFixes } from '@/lib/api/fixes';
import { found } from '@/lib/api/problem';
import type { InputOf } from '@/lib/core/endpoint';
import { namedFix } from '@/lib/core/fix';
import { rankOf, severityAt } from '@/lib/core/severity';
import type { Queryable } from '@/lib/platform/db/client';
import { type Finding, Prisma } from '@/lib/platform/db/generated/client';
import { queryJson } from '@/lib/platform/db/json';
import { storedEstate } from '@/lib/store/estate';
import { loadNamer } from '@/lib/store/nodes';
import { sortedSet } from '@/lib/util/sets';
import { sightBehind } from '@/lib/platform/auth/sight';
import { cached } from './cache';
import type { QueryContext } from './context';
import { causeKey, loadEdits } from './edits';
import { type FindingFilter, findingsSql } from './finding-filter';
import { withTracking } from './fix-tracking';
import { readCursor, toPage } from './paging';
import { forTeam } from './team-fixes';

interface Tally {
  key: string;
  rank: number;
  count: number;
  projects: (string | null)[];
  /** The serials of its first few findings. */
  first: number[];
}

type Sample = Pick<Finding, 'id' | 'project' | 'resource' | 'title' | 'evidence'> & { serial: number };

const stepsInList = 5;
const stepsInOne = 1000;

/** Findings with a cause share their steps within a project, so only the first of each project is a sample. */
function loadTallies(db: Queryable, where: Prisma.Sql, mostSteps: number): Promise<Tally[]> {
  return queryJson(
    db,
    Prisma.sql`SELECT ${causeKey} AS key, rank, sum(count) AS count, array_agg(project) AS projects, (array_agg(serial ORDER BY project, serial))[1:${mostSteps}::int] AS first
      FROM (
        SELECT "check", rank, cause, project, CASE cause WHEN '' THEN 1 ELSE count(*) END AS count,
          unnest(coalesce(array_agg(serial) FILTER (WHERE cause = ''), ARRAY[min(serial)])) AS serial
        FROM "Finding" WHERE ${where} GROUP BY "check", rank, cause, project
      ) f GROUP BY "check", rank, cause`,
  );
}

/** The fixes of the findings that meet a condition, worst first and then by how many each closes. */
export async function loadFixes(
  db: Queryable,
  where: Prisma.Sql,
  mostSteps = stepsInList,
): Promise<FixItem[]> {
  const [edits, named, tallies] = await Promise.all([
    loadEdits(db),
    loadNamer(db),
    loadTallies(db, where, mostSteps),
  ]);
  const tallyOf = new Map(tallies.map((tally) => [tally.key, tally]));
  const present = edits.flatMap((edit) => {
    const own = edit.causes.flatMap(({ key }) => tallyOf.get(key) ?? []).sort((a, b) => a.rank - b.rank);
    return own.length ? { edit, own, serials: own.flatMap(({ first }) => first).slice(0, mostSteps) } : [];
  });
  const rows = await queryJson<Sample>(
    db,
    Prisma.sql`SELECT serial, id, project, resource, title, evidence FROM "Finding" WHERE serial = ANY(${present.flatMap(({ serials }) => serials)}::bigint[])`,
  );
  const sampleOf = new Map(rows.map((row) => [row.serial, row]));
  const estate = storedEstate(db);
  const projectsOf = new Map<string, string[]>();

  const fixes = present.map(async ({ edit, own, serials }): Promise<FixItem> => {
    const causes = edit.causes.filter(({ key }) => tallyOf.has(key));
    const samples = serials.flatMap((serial) => sampleOf.get(serial) ?? []);
    const count = own.reduce((sum, tally) => sum + tally.count, 0);
    const projects = sortedSet(own.flatMap((tally) => tally.projects).filter((project) => project !== null));
    projectsOf.set(edit.id, projects);
    const { title, target, fix } = await edit.describe(
      { causes, count, projects, samples, mostSteps },
      estate,
    );
    const example = found(samples[0], 'such finding any more');
    return {
      ...{
        id: edit.id,
        title: named(title),
        severity: severityAt(own[0]?.rank ?? 0),
        target,
        findings: count,
        projects: projects.length,
      },
      checks: sortedSet(causes.map(({ check }) => check)),
      example: { id: example.id, project: example.project, title: named(example.title) },
      fix: namedFix(fix, named),
    };
  });
  const sorted = (await Promise.all(fixes)).sort(
    (a, b) => rankOf(a.severity) - rankOf(b.severity) || b.findings - a.findings || a.id.localeCompare(b.id),
  );
  const sight = sightBehind(db);
  return sight ? forTeam(sight, sorted, ({ id }) => projectsOf.get(id) ?? []) : sorted;
}

export function fixesOf(db: Queryable, filter: FindingFilter): Promise<FixItem[]> {
  return cached(db, ['fixes', filter], async () =>
    loadFixes(db, await findingsSql(db, { ...filter, state: 'open' })),
  );
}

/** The worst few, always with the one that closes most. */
export function topFixes(fixes: FixItem[], count: number): FixItem[] {
  const [largest] = fixes.toSorted((a, b) => b.findings - a.findings);
  const worst = fixes.slice(0, count);
  return !largest || worst.includes(largest) ? worst : [...worst.slice(0, -1), largest];
}

export async function queryFixes(
  { db }: QueryContext,
  { cursor, limit, ...filter }: InputOf<typeof listFixes>,
): Promise<Page<FixItem>> {
  const start = readCursor(cursor, z.int().min(0)) ?? 0;
  const page = toPage((await fixesOf(db, filter)).slice(start), limit, () => start + limit);
  return { ...page, items: await withTracking(db, page.items) };
}

export async function queryFix(
  { db }: QueryContext,
  { id, ...filter }: InputOf<typeof getFix>,
): Promise<FixItem> {
  const where = await findingsSql(db, { ...filter, state: 'open', fix: id });
  const [fix] = await withTracking(db, await loadFixes(db, where, stepsInOne));
  return found(fix, `fix ${id} that closes an open finding. List the fixes again for their ids`);
}
