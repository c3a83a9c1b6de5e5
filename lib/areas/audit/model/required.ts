import type { LogType } from '@/lib/core/log-types';
import { aboutService, type AuditRule, logTypesOf, type Rules, selectorWords } from '@/lib/core/rules';
import { perObject } from '@/lib/util/memoize';
import { listOf } from '@/lib/util/words';
import type { ServiceCoverage } from './coverage';

type Service = Pick<ServiceCoverage, 'service' | 'enabledApis'>;

/** A rule may name a service by its audit name or by its API's. */
export function namesOf(service?: Service): string[] {
  return service ? [service.service, ...service.enabledApis] : [];
}

/** Undefined where the rules tell services apart. */
const requiredOfAll = perObject((audit: AuditRule[]) =>
  audit.some(({ services }) => services) ? undefined : logTypesOf(audit),
);

/** Of one service, or of any that is yet to be enabled. */
export function requiredOf({ audit }: Rules, service?: Service): LogType[] {
  return requiredOfAll(audit) ?? logTypesOf(aboutService(audit, namesOf(service)));
}

/** The rules that ask for these logs. Left out where all that they say is that every project needs them. */
export function rulesAsking(
  { audit }: Rules,
  missing: LogType[],
  service?: Service,
): AuditRule[] | undefined {
  const asking = aboutService(audit, namesOf(service)).filter(({ logTypes }) =>
    logTypes.some((type) => missing.includes(type)),
  );
  return asking.every((rule) => Object.keys(rule).length === 1) ? undefined : asking;
}

export function ruleSentences(rules: AuditRule[] = []): string[] {
  return rules.map(
    (rule) =>
      `The rules require ${listOf(rule.logTypes)}${rule.services ? ` of ${listOf(rule.services)}` : ''} in ${selectorWords(rule)}.`,
  );
}
