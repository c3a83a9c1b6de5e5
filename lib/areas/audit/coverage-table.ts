import type { Table } from '@/lib/core/area';
import type { CellState } from '@/lib/core/log-types';
import { logTypesOf } from '@/lib/core/rules';
import type { CellCounts } from '@/lib/api/projects';
import { contentHash } from '@/lib/util/hash';
import { type Audit, type AuditFacts, auditFacts } from './checks/audit-facts';
import { alwaysLogged } from './model/audit-names';
import { requiredOf } from './model/required';
import { encodeCells, encodeRequired, encodeSources, type Required, type Sources } from './model/row-format';

interface Row extends CellCounts {
  complete: boolean;
  ancestors: string[];
  cells: Record<string, string>;
  sources: Sources;
  required: Required;
  answer: string;
}

export function coverageRowOf({ coverage, complete, lineage, rules }: Audit): Row {
  const { services } = coverage;
  const known = services.flatMap((service) =>
    requiredOf(rules, service).map((type) => service.logTypes[type].state),
  );
  // A project whose APIs were never read must still count against the score.
  const states = known.length || complete ? known : logTypesOf(rules.audit).map(() => 'unknown');
  const count = (state: CellState): number => states.filter((other) => other === state).length;
  const cells = services.map(({ service, logTypes }) => [service, encodeCells(logTypes)] as const);
  const [usual, required] = [encodeCells(coverage.allServices), encodeRequired(coverage, rules)];
  const unusual = cells.filter(([service, letters]) => letters !== usual && service !== alwaysLogged);
  return {
    covered: count('covered'),
    missing: count('missing'),
    unknown: count('unknown'),
    complete,
    ancestors: lineage.slice(1).map(({ name }) => name),
    cells: Object.fromEntries(cells),
    sources: encodeSources(coverage),
    required,
    answer: contentHash([usual, unusual, required, complete]).slice(0, 12),
  };
}

export const coverageTable: Table<AuditFacts> = {
  name: 'CoverageRow',
  facts: auditFacts,
  keepsHistory: true,
  rows: (facts) => [{ ...coverageRowOf(facts), lost: facts.lost }],
};
