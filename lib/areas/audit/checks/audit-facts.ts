import { auditableServicesKind } from '@/lib/areas/audit/kinds/auditable-services';
import { servicesKind } from '@/lib/areas/audit/kinds/services';
import { computeCoverage, type Coverage } from '@/lib/areas/audit/model/coverage';
import { logsEverything, type LostLogs, lostLogsOf } from '@/lib/areas/audit/model/lost-logs';
import { lineageKinds, lineageOf } from '@/lib/areas/iam/checks/lineage';
import type { Level } from '@/lib/areas/iam/model/level';
import { type Estate, stateOf } from '@/lib/core/estate';
import { type Facts, records, type Subject } from '@/lib/core/facts';
import { isGrantLine } from '@/lib/core/iam/policy-lines';
import { type Rules, rulesFor } from '@/lib/core/rules';
import { publicName } from '@/lib/core/node';

/** Which logs one project has on now. */
export interface Audit {
  name: string;
  lineage: Level[];
  coverage: Coverage;
  /** The latest read of the enabled APIs was whole. */
  complete: boolean;
  /** Those that apply to this project. */
  rules: Rules;
}

export interface AuditFacts extends Audit {
  lost: LostLogs;
}

export async function auditOf(estate: Estate, { node, rules }: Subject): Promise<Audit> {
  const [lineage, [enabled], [auditable], state] = await Promise.all([
    lineageOf(estate, node),
    estate.documents(node.name, servicesKind),
    estate.documents(node.name, auditableServicesKind),
    stateOf(estate, node.name, servicesKind),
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
    complete: state === 'ok',
    rules: rulesFor(rules, node),
  };
}

export const auditFacts: Facts<AuditFacts> = {
  name: 'audit',
  about: 'project',
  reads: {
    node: [servicesKind, auditableServicesKind, records.rules, records.lastCoverage],
    ancestors: lineageKinds,
  },
  heeds: { 'iam-policy': (line) => !isGrantLine(line) },
  async gather(estate, subject) {
    const audit = await auditOf(estate, subject);
    const last = logsEverything(audit.coverage) ? undefined : await estate.lastCoverage(subject.node.name);
    return { ...audit, lost: lostLogsOf(audit.coverage, last) };
  },
};
