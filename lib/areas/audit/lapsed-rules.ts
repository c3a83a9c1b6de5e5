import type { Consequences } from '@/lib/core/area';
import type { HierarchyNode } from '@/lib/core/node';
import {
  aboutService,
  type AuditRule,
  logTypesOf,
  type Rules,
  rulesFor,
  type ServiceRule,
} from '@/lib/core/rules';
import { placedBy } from '@/lib/core/undo';
import { nodeKinds } from '@/lib/core/walk-kinds';
import { groupBy, without } from '@/lib/util/sets';
import { listOf, plural } from '@/lib/util/words';
import { auditFacts } from './checks/audit-facts';

/** The rules that ask of every service that this one names. */
function asBroadAs<Rule extends ServiceRule>(rules: Rule[], { services }: ServiceRule): Rule[] {
  if (!services) return aboutService(rules, []);
  return rules.filter((rule) => services.every((service) => aboutService([rule], [service]).length));
}

function lapsedRequirements(was: Rules, is: Rules): string[] {
  const of = ({ services }: ServiceRule): string => (services ? ` of ${listOf(services)}` : '');
  const lapsedTypes = (rule: AuditRule): string[] =>
    without(rule.logTypes, logTypesOf(asBroadAs(is.audit, rule)));
  return [
    ...was.audit
      .filter((rule) => lapsedTypes(rule).length)
      .map((rule) => `${listOf(lapsedTypes(rule))} logs${of(rule)}`),
    ...was.retention
      .filter((rule) => !asBroadAs(is.retention, rule).some(({ days }) => days >= rule.days))
      .map((rule) => `${plural(rule.days, 'day')} of retention for the logs${of(rule)}`),
  ];
}

/** A new label or parent can take a project out of the rules, which ends its findings without a fix. */
export const lapsedRules: Consequences = {
  kinds: [nodeKinds.project, nodeKinds.folder],
  facts: auditFacts,
  async effects(estate, { owner, kind, before }, subjects) {
    const [after] = await estate.documents(owner, kind === 'folder' ? nodeKinds.folder : nodeKinds.project);
    if (!before || !after) return [];
    const perProject = subjects.map(async ({ node, rules }) => {
      const was = await placedBy(estate, node, owner, before as HierarchyNode);
      const is = await placedBy(estate, node, owner, after.body);
      return [...new Set(lapsedRequirements(rulesFor(rules, was), rulesFor(rules, is)))];
    });
    const lapsed = groupBy((await Promise.all(perProject)).flat(), (requirement) => requirement);
    return [...lapsed].map(([requirement, projects]) => ({
      severity: 'medium',
      text: `the rules no longer require ${requirement}${kind === 'folder' ? ` in ${plural(projects.length, 'project')}` : ''}`,
    }));
  },
};
