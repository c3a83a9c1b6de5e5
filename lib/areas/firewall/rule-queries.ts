import * as z from 'zod';
import type { InputOf, OutputOf } from '@/lib/core/endpoint';
import { type Page, text } from '@/lib/api/fields';
import type { exportFirewallRules, FirewallRow, listFirewallRules, listProjectFirewallRules } from './api';
import { Prisma } from '@/lib/platform/db/generated/client';
import { loadHitDays, loadHitSeries } from '@/lib/store/hits';
import { loadReads } from '@/lib/store/reads';
import { findingVerdicts, type RuleSummary } from '@/lib/areas/firewall/model/rule-summary';
import { day, startOfDay } from '@/lib/util/time';
import type { QueryContext } from '@/lib/queries/context';
import { csvDownload } from '@/lib/queries/download';
import { eachItem, readCursor, toPage } from '@/lib/queries/paging';
import { ownerSql } from '@/lib/queries/project-filter';
import { requireProject, toRead } from '@/lib/queries/projects';
import { isRemovalCandidate, loadPolicyCandidates } from './removal-candidates';
import { findingsBehind } from './rule-findings';

type Filters = InputOf<typeof listFirewallRules>;

const cursorSchema = z.tuple([text, text]);

function verdictSql(verdict: NonNullable<Filters['verdict']>): Prisma.Sql {
  if (verdict === 'any-finding') return Prisma.sql`verdict = ANY(${findingVerdicts})`;
  if (verdict === 'removal-candidate')
    return isRemovalCandidate(
      Prisma.sql`r.body`,
      Prisma.sql`r.owner`,
      Prisma.sql`'projects/' || "projectId" || '/global/firewalls/' || r.name`,
    );
  return Prisma.sql`body -> 'verdicts' ? ${verdict}`;
}

const hitsRead = Prisma.sql`EXISTS (SELECT FROM "Read" WHERE owner = r.owner AND kind = 'firewall-hits' AND state = 'ok')`;

function usageSql(usage: NonNullable<Filters['usage']>, now: number): Prisma.Sql {
  const hit = Prisma.sql`EXISTS (SELECT FROM "HitDay" WHERE owner = r.owner AND rule = r.name AND day >= ${new Date(startOfDay(now) - 29 * day)})`;
  return {
    hits: Prisma.sql`measured AND ${hit}`,
    zero: Prisma.sql`measured AND ${hitsRead} AND NOT ${hit}`,
    unmeasured: Prisma.sql`NOT (measured AND (${hitsRead} OR ${hit}))`,
  }[usage];
}

async function loadVpcRules({ db }: QueryContext, input: Filters): Promise<Page<FirewallRow>> {
  const now = Date.now();
  const after = readCursor(input.cursor, cursorSchema);
  const conditions = [
    Prisma.sql`"inScope"`,
    await ownerSql(db, input),
    input.q &&
      Prisma.sql`strpos(concat_ws(' ', "projectId", r.name, body ->> 'targets'), ${input.q.trim().toLowerCase()}) > 0`,
    input.verdict && verdictSql(input.verdict),
    input.usage && usageSql(input.usage, now),
    after && Prisma.sql`"projectId" >= ${after[0]} AND ("projectId", r.name) > (${after[0]}, ${after[1]})`,
  ];
  const rows = await db.$queryRaw<{ owner: string; project: string; body: RuleSummary; fresh: boolean }[]>`
    SELECT r.owner, "projectId" AS project, body, ${hitsRead} AS fresh FROM "RuleRow" r JOIN "Node" ON "Node".name = r.owner
    WHERE ${Prisma.join(conditions.filter(Boolean), ' AND ')} ORDER BY "projectId", r.name LIMIT ${input.limit + 1}`;
  const page = toPage(rows, input.limit, (row) => [row.project, row.body.name]);
  const owners = [...new Set(page.items.map(({ owner }) => owner))];
  const [seriesOf, daysOf] = await Promise.all([
    loadHitSeries(db, owners, now),
    loadHitDays(db, owners, now),
  ]);

  const items = page.items.map(({ owner, project, body, fresh }): FirewallRow => {
    const { days, total } = seriesOf(owner, body.name);
    const lastHit = daysOf(owner, body.name).last;
    // Hits on record still happened, but a zero needs a read that worked.
    const unmeasured = body.unmeasured ?? (fresh || total ? null : 'the hit counts could not be read');
    const resource = `projects/${project}/global/firewalls/${body.name}`;
    return {
      ...{
        ...body,
        project,
        resource,
        unmeasured,
        ...findingsBehind(body, owner, resource),
      },
      ...{
        hits: unmeasured ? null : total,
        hitDays: unmeasured ? [] : days,
        lastHit: lastHit ? new Date(lastHit) : null,
      },
    };
  });
  return { ...page, items };
}

/** A cursor holds a project and a rule's name. Among the rules of policies it holds this and how many came before. */
const inPolicies = '*';

export async function queryFirewallRules(context: QueryContext, input: Filters): Promise<Page<FirewallRow>> {
  const [project, place] = readCursor(input.cursor, cursorSchema) ?? [];
  if (input.verdict !== 'removal-candidate') return loadVpcRules(context, input);
  const vpc = project === inPolicies ? { items: [], nextCursor: null } : await loadVpcRules(context, input);
  if (vpc.nextCursor) return vpc;
  const passed = project === inPolicies ? Number(place) : 0;
  const rest = (await loadPolicyCandidates(context.db, input)).slice(passed);
  return toPage([...vpc.items, ...rest], input.limit, () => [
    inPolicies,
    String(passed + input.limit - vpc.items.length),
  ]);
}

export async function queryProjectFirewallRules(
  context: QueryContext,
  input: InputOf<typeof listProjectFirewallRules>,
): Promise<OutputOf<typeof listProjectFirewallRules>> {
  const { name } = await requireProject(context.db, input.project);
  const read = (await loadReads(context.db, [name])).find(({ kind }) => kind === 'firewall-rule');
  return { ...(await queryFirewallRules(context, input)), read: read ? toRead(read) : null };
}

const csvColumns: (keyof FirewallRow)[] = [
  ...([
    'project',
    'name',
    'network',
    'direction',
    'priority',
    'action',
    'traffic',
    'peers',
    'targets',
    'targeting',
    'reaches',
  ] as const),
  ...([
    'verdict',
    'notes',
    'hits',
    'unmeasured',
    'lastHit',
    'loggedSince',
    'gkeManaged',
    'verdicts',
    'policy',
  ] as const),
];

export function downloadFirewallRules(
  context: QueryContext,
  filters: InputOf<typeof exportFirewallRules>,
): Promise<Response> {
  return csvDownload(
    'firewall-rules',
    csvColumns,
    eachItem((page) => queryFirewallRules(context, { ...filters, ...page })),
  );
}
