import { auditableServicesKind } from '@/lib/areas/audit/kinds/auditable-services';
import { servicesKind } from '@/lib/areas/audit/kinds/services';
import { computeCoverage, type Coverage } from '@/lib/areas/audit/model/coverage';
import { type LostLogs, lostLogsOf } from '@/lib/areas/audit/model/lost-logs';
import { lineageKinds, lineageOf } from '@/lib/areas/iam/checks/lineage';
import type { Level } from '@/lib/areas/iam/model/level';
import { stateOf } from '@/lib/core/estate';
import { type Facts, records } from '@/lib/core/facts';
import { isGrantLine } from '@/lib/core/iam/policy-lines';
import { type Rules, rulesFor } from '@/lib/core/rules';
import { publicName } from '@/lib/core/node';

export interface AuditFacts {
  name: string;
  lineage: Level[];
  coverage: Coverage;
  lost: LostLogs;
  /** The latest read of the enabled APIs was whole. */
  complete: boolean;
  /** Those that apply to this project. */
  rules: Rules;
}

export const auditFacts: Facts<AuditFacts> = {
  name: 'audit',
  about: 'project',
  reads: { node: [servicesKind, auditableServicesKind, records.rules], ancestors: lineageKinds },
  heeds: { 'iam-policy': (line) => !isGrantLine(line) },
  async gather(estate, { node, rules }) {
    const [lineage, [enabled], [auditable], state, last] = await Promise.all([
      lineageOf(estate, node),
      estate.documents(node.name, servicesKind),
      estate.documents(node.name, auditableServicesKind),
      stateOf(estate, node.name, servicesKind),
      estate.lastCoverage(node.name),
    ]);
    const coverage = computeCoverage({
      lineage,
      enabledApis: enabled?.body.enabled,
      auditableServices: auditable?.body.services,
    });
    return {
      name: publicName(node),
      lineage,
      coverage,
      lost: lostLogsOf(coverage, last),
      complete: state === 'ok',
      rules: rulesFor(rules, node),
    };
  },
};
