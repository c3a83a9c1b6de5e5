import { selectingKeys } from '@/lib/api/config';
import { bundledAuditableServices } from '@/lib/areas/audit/model/audit-names';
import { isPolled, type Placement } from '@/lib/core/node';
import { hasLabel, selectorWords, selects, type ServiceRule } from '@/lib/core/rules';
import type { Queryable } from '@/lib/platform/db/client';
import { loadNodesInScope } from '@/lib/store/nodes';
import { didYouMean } from '@/lib/util/did-you-mean';
import type { ConfigFile } from './parse';

async function knownServices(db: Queryable): Promise<string[]> {
  const seen = await db.$queryRaw<{ name: string }[]>`
    SELECT DISTINCT jsonb_array_elements_text(coalesce(body -> 'enabled', body -> 'services')) AS name FROM "Document"
    WHERE hash IN (SELECT hash FROM "Version" WHERE kind IN ('services', 'auditable-services') AND "validTo" IS NULL)`;
  return [...new Set([...bundledAuditableServices, ...seen.map(({ name }) => name)])];
}

/** A webhook's `KEY=` picks the projects that lack the label, as a list's does. */
function picks(entry: ServiceRule, node: Placement): boolean {
  const { label, ...rest } = entry;
  return label?.endsWith('=')
    ? !node.labels[label.slice(0, -1)] && selects(rest, node)
    : selects(entry, node);
}

/** What is valid, and probably not what was meant. */
export async function warningsOf(db: Queryable, { config, at }: ConfigFile, now: Date): Promise<string[]> {
  const projects = (await loadNodesInScope(db)).filter((node) => node.projectId && isPolled(node));
  if (!projects.length) return ['No project has been read yet, so the selectors could not be tried.'];
  const services = await knownServices(db);
  const labels = [
    ...new Set(projects.flatMap((node) => Object.entries(node.labels).map((pair) => pair.join('=')))),
  ];

  const warnings = selectingKeys.flatMap((section) =>
    (config[section] ?? []).flatMap((entry: ServiceRule, index) => {
      const near = entry.label && !labels.includes(entry.label) ? didYouMean(entry.label, labels) : '';
      return [
        ...(projects.some((node) => picks(entry, node))
          ? []
          : [at([section, index], `matches nothing: no poll has seen ${selectorWords(entry)}.${near}`)]),
        ...(entry.services ?? []).flatMap((name, position) =>
          services.includes(name)
            ? []
            : at(
                [section, index, 'services', position],
                `${name} is no known service.${didYouMean(name, services)}`,
              ),
        ),
      ];
    }),
  );
  const { ownerLabel, mutes = [] } = config;
  if (ownerLabel && !projects.some((node) => hasLabel(node.labels, ownerLabel)))
    warnings.push(at(['ownerLabel'], `no project has the label ${ownerLabel}.`));
  for (const [index, { expiresAt }] of mutes.entries())
    if (new Date(expiresAt) <= now)
      warnings.push(at(['mutes', index, 'expiresAt'], 'has passed, so this mutes nothing.'));
  return warnings;
}
