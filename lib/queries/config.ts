import * as z from 'zod';
import type { Config, getRules, listConfigVersions } from '@/lib/api/config';
import type { InputOf, OutputOf } from '@/lib/core/endpoint';
import { isPolled, type Placement } from '@/lib/core/node';
import { rulesFor, rulesOf, type Selector, selects } from '@/lib/core/rules';
import { loadConfig } from '@/lib/store/config';
import { loadNodesInScope } from '@/lib/store/nodes';
import type { QueryContext } from './context';
import { readCursor, toPage } from './paging';
import { projectAt } from './projects';

export async function queryConfigVersions(
  { db }: QueryContext,
  { cursor, limit }: InputOf<typeof listConfigVersions>,
): Promise<OutputOf<typeof listConfigVersions>> {
  const rows = await db.config.findMany({
    where: { version: { lt: readCursor(cursor, z.int32()) } },
    orderBy: { version: 'desc' },
    take: limit + 1,
  });
  return toPage(
    rows.map((row) => ({ ...row, body: row.body as Config })),
    limit,
    ({ version }) => version,
  );
}

export async function queryRules(
  { db, settings, sight }: QueryContext,
  { project, at }: InputOf<typeof getRules>,
): Promise<OutputOf<typeof getRules>> {
  const config = await loadConfig(db, at);
  const all = rulesOf(config, settings);
  const chosen = project ? ((await projectAt(db, project, at)) as Placement) : undefined;
  const { audit, retention, exemptions } = chosen ? rulesFor(all, chosen) : all;
  const applies = (rule: Selector): boolean => !chosen || selects(rule, chosen);
  const projects = (await loadNodesInScope(db)).filter((node) => node.projectId && isPolled(node));
  const counted = <Rule extends Selector>(rules: Rule[]): (Rule & { projects: number })[] =>
    rules
      .map((rule) => ({ ...rule, projects: projects.filter((node) => selects(rule, node)).length }))
      .filter((rule) => !sight || rule.projects);
  return {
    auditFromSetting: !config.audit,
    audit: counted(audit),
    retention: counted(retention),
    exemptions: counted(exemptions),
    checks: counted((all.checks ?? []).filter(applies)),
    overrides: counted((all.overrides ?? []).filter(applies)),
  };
}
