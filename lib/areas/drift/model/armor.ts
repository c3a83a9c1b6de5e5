import { diffPolicies } from '@/lib/areas/armor/model/diff';
import { type ArmorPolicy, matcherOf, treatmentOf } from '@/lib/areas/armor/model/policy';
import { denyingAll } from '@/lib/areas/armor/model/shadow';
import type { Effect } from '@/lib/core/model';

export const settingsPart = 'a setting';

/** Only the beta API shows this, so a declared one would always look lost. */
const betaOnly = 'adaptiveProtectionConfig.autoDeployConfig.';

function withoutBetaFields(policy: ArmorPolicy): ArmorPolicy {
  const fields = Object.entries(policy.unmodelled ?? {}).filter(([path]) => !path.startsWith(betaOnly));
  return { ...policy, unmodelled: Object.fromEntries(fields) };
}

/** The parts of a policy that are digested. */
export function armorParts(policy: ArmorPolicy): [string, unknown][] {
  const parts = policy.rules.map((rule): [string, unknown] => [
    `rule ${rule.priority}`,
    [matcherOf(rule), treatmentOf(rule), rule.preview],
  ]);
  const settings = { ...policy.settings, ...withoutBetaFields(policy).unmodelled };
  return policy.partial ? parts : [...parts, [settingsPart, settings]];
}

/** A state of separate rules owns only those. */
export function ownedArmorParts(parts: string[], declared: object): string[] {
  return settingsPart in declared ? parts : parts.filter((part) => part in declared);
}

export function armorDrift(declared: ArmorPolicy, live: ArmorPolicy): Effect[] {
  const owned = new Set(declared.rules.map(({ priority }) => priority));
  const seen = declared.partial
    ? { ...declared, rules: live.rules.filter(({ priority }) => owned.has(priority)) }
    : live;
  const { changes } = diffPolicies(withoutBetaFields(declared), withoutBetaFields(seen), false);
  // All that is critical about a policy that denies everything is told by that finding.
  const check = denyingAll(live) && 'armor.deny-all';
  return changes
    .filter(({ real }) => real)
    .map(({ severity, text }) => ({ severity, text, ...(severity === 'critical' && check && { check }) }));
}
