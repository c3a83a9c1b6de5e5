import { entryFor } from '@/lib/core/iam/audit-config';
import { type Coverage, typesIn } from '@/lib/areas/audit/model/coverage';
import { billingNote, enableLogsSteps, replacesEntryNote } from '@/lib/areas/audit/model/fixes';
import { wasOn } from '@/lib/areas/audit/model/lost-logs';
import { requiredOf, rulesAsking, ruleSentences } from '@/lib/areas/audit/model/required';
import type { Check } from '@/lib/core/check';
import { listOf } from '@/lib/util/words';
import { type AuditFacts, auditFacts } from './audit-facts';
import { causeOf, type Gap, groupGaps } from './gap-edits';
import { gapResolution } from './gap-resolution';

interface Evidence extends Gap {
  enabledApis: string[];
  auditableSource: Coverage['auditableSource'];
  wasOn?: boolean;
}

export const missingLogs: Check<AuditFacts, Evidence> = {
  id: 'audit.missing-logs',
  expects: 'Every enabled, auditable service has the required Data Access logs',
  risk: 'Reads and writes of data in this service leave no record, and a log cannot be turned on after the fact.',
  remedy: () => 'Turn on the required audit logs',
  severity: 'medium',
  facts: auditFacts,
  inputs: ['iam-policy', 'services', 'auditable-services'],

  evaluate: ({ name, coverage, lost, rules, lineage }) => ({
    violations: coverage.services.flatMap((entry) => {
      const { service, enabledApis, logTypes } = entry;
      const missing = typesIn('missing', logTypes, requiredOf(rules, entry));
      if (!missing.length) return [];
      const isLoss = wasOn(lost, service, missing);
      const evidence = {
        project: name,
        enabledApis,
        missing,
        requiredBy: rulesAsking(rules, missing, entry),
        policiesRead: lineage.map((level) => level.name),
        ownEntry: entryFor(lineage[0]?.policy?.auditConfigs, service),
        auditableSource: coverage.auditableSource,
        ...(isLoss && { wasOn: true }),
      };
      return {
        resource: service,
        title: `${service} lacks ${listOf(missing)} logs`,
        severity: isLoss ? ('high' as const) : undefined,
        affects: missing,
        cause: causeOf(evidence),
        evidence,
      };
    }),
    unknown: coverage.services.flatMap((entry) =>
      typesIn('unknown', entry.logTypes, requiredOf(rules, entry)).length ? entry.service : [],
    ),
  }),

  resolution({ coverage }, { resource, evidence }) {
    const entry = coverage.services.find(({ service }) => service === resource);
    // A service that is switched off does nothing that could go unlogged.
    return entry ? gapResolution(entry.logTypes, evidence) : 'fixed';
  },

  explain: ({ enabledApis, missing, policiesRead, ownEntry, auditableSource, requiredBy, ...evidence }) => [
    `The project has ${listOf(enabledApis)} enabled, which is audited as ${ownEntry.service}.`,
    `No entry for that service or for allServices turns on ${listOf(missing)} in ${listOf(policiesRead, Infinity)}.`,
    ...(evidence.wasOn ? ['Plumbline saw such a log on before, so people may still rely on it.'] : []),
    ...ruleSentences(requiredBy),
    auditableSource === 'google'
      ? 'Google lists the service as auditable.'
      : "Google could not be asked which services are auditable, so this rests on Plumbline's bundled list.",
  ],

  grouping: groupGaps,

  fix: ({ project, ownEntry, missing }) => ({
    summary: `Turn on ${listOf(missing)} for ${ownEntry.service}.`,
    notes: [billingNote, replacesEntryNote],
    steps: enableLogsSteps(project, ownEntry, missing),
  }),
};
