import { type AuditConfig, entryFor } from '@/lib/core/iam/audit-config';
import { billingNote, removeExemptionsSteps, replacesEntryNote } from '@/lib/areas/audit/model/fixes';
import { wasWhole } from '@/lib/areas/audit/model/lost-logs';
import { allServices, type LogType } from '@/lib/core/log-types';
import type { Check, Violation } from '@/lib/core/check';
import { namesOf } from '@/lib/areas/audit/model/required';
import { nodeTypeOf } from '@/lib/core/names';
import { aboutService } from '@/lib/core/rules';
import { canonicalMember, deletedPrincipal } from '@/lib/core/iam/member';
import { sortedSet } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';
import { type AuditFacts, auditFacts } from './audit-facts';

interface Evidence {
  members: string[];
  origins: { from: string; entry: AuditConfig }[];
}

function unapproved(entry: AuditConfig, approved: string[]): string[] {
  return entry.logs
    .flatMap((log) => log.exemptedMembers)
    .filter((member) => !deletedPrincipal(member) && !approved.includes(member));
}

/** An exemption that is set above its projects is one edit for them all. */
function inheritedFrom({ origins }: Evidence): string[] | undefined {
  const policies = sortedSet(origins.map(({ from }) => from));
  return policies.some((name) => nodeTypeOf(name) === 'project') ? undefined : policies;
}

export const exemptedMembers: Check<AuditFacts, Evidence> = {
  id: 'audit.exempted-members',
  expects: "Nobody is exempt from an enabled service's audit logs",
  risk: 'Whatever an exempt member does, or anyone who can act as it, leaves no Data Access record.',
  remedy: (evidence) => {
    const policies = inheritedFrom(evidence);
    return policies
      ? `Remove the exemption of ${listOf(evidence.members, 2)} from the audit logs of ${listOf(policies)}`
      : 'Remove exemptions from audit logs, or approve them in the rules';
  },
  severity: 'medium',
  facts: auditFacts,
  inputs: ['iam-policy', 'services'],

  evaluate: ({ coverage, lost, lineage, rules }) => {
    const violations: Violation<Evidence>[] = [];
    const unknown: string[] = [];
    const exemptsAnyone = lineage.some(({ policy }) =>
      policy?.auditConfigs.some(({ logs }) => logs.some((log) => log.exemptedMembers.length)),
    );
    for (const enabled of exemptsAnyone ? coverage.services : []) {
      const { service } = enabled;
      const approved = aboutService(rules.exemptions, namesOf(enabled)).map(({ member }) =>
        canonicalMember(member),
      );
      const found = lineage
        .flatMap((level) =>
          [allServices, service].map((name) => ({
            level,
            entry: entryFor(level.policy?.auditConfigs, name),
          })),
        )
        .filter(({ entry }) => unapproved(entry, approved).length > 0);
      if (found.some(({ level }) => level.policyFresh)) {
        const members = sortedSet(found.flatMap(({ entry }) => unapproved(entry, approved)));
        const evidence = { members, origins: found.map(({ level, entry }) => ({ from: level.name, entry })) };
        const types = found
          .flatMap(({ entry }) => entry.logs)
          .flatMap((log) => (log.exemptedMembers.some((each) => members.includes(each)) ? log.logType : []));
        violations.push({
          resource: service,
          title: `${listOf(members, 2)} ${members.length > 1 ? 'are' : 'is'} exempt from audit logs of ${service}`,
          severity: wasWhole(lost, service, types as LogType[]) ? 'high' : undefined,
          affects: members,
          cause: inheritedFrom(evidence) && evidence,
          evidence,
        });
      } else if (found.length) unknown.push(service);
    }
    return { violations, unknown };
  },

  resolution({ coverage, lineage }, { resource, evidence: { members, origins } }) {
    if (!coverage.services.some(({ service }) => service === resource)) return 'gone';
    const logs = lineage.flatMap(({ policy }) =>
      [allServices, resource].flatMap((name) => entryFor(policy?.auditConfigs, name).logs),
    );
    if (logs.some((log) => log.exemptedMembers.some((member) => members.includes(member)))) return 'rules';
    // An exemption also goes when its log is switched off for everyone.
    const isLogLost = origins
      .flatMap(({ entry }) => entry.logs)
      .some((was) => was.exemptedMembers.length && !logs.some(({ logType }) => logType === was.logType));
    return isLogLost ? 'superseded' : 'fixed';
  },

  explain: ({ members, origins }) =>
    origins.flatMap(({ from, entry }) =>
      entry.logs.flatMap(({ logType, exemptedMembers: exempted }) => {
        const named = exempted.filter((member) => members.includes(member));
        return named.length
          ? `The ${entry.service} entry of ${from} exempts ${listOf(named, Infinity)} from ${logType}.`
          : [];
      }),
    ),

  target: (evidence) => inheritedFrom(evidence)?.at(-1),

  fix: ({ members, origins }) => ({
    summary: `Remove the exemption of ${listOf(members)} where it is set. A project cannot undo an ancestor's.`,
    notes: [billingNote, replacesEntryNote],
    steps: origins.flatMap(({ from, entry }) => removeExemptionsSteps(from, entry, members)),
  }),
};
