import * as z from 'zod';
import { canonicalMember } from './member';
import { groupBy, sortedBy, sortedSet } from '@/lib/util/sets';
import * as wire from '@/lib/core/wire';
import { type LogType, logTypes } from '@/lib/core/log-types';

/** One service's entry in one policy. */
export type AuditConfig = {
  service: string;
  logs: { logType: LogType; exemptedMembers: string[] }[];
};

/** The proto's numbering, in which writes come before reads. */
const numberedTypes: Record<string, LogType> = { 1: 'ADMIN_READ', 2: 'DATA_WRITE', 3: 'DATA_READ' };

/** Google may add a type, which has no bearing on these three. What is no type at all must not read as a log that is off. */
const wireLogType = z.coerce
  .string()
  .regex(/^([A-Z]+(_[A-Z]+)+|\d+)$/, `must be one of ${logTypes.join(', ')}, or its number`)
  .transform((type) => numberedTypes[type] ?? type);

const wireLog = z.object({
  logType: wireLogType.default('LOG_TYPE_UNSPECIFIED'),
  exemptedMembers: wire.list(z.string().transform(canonicalMember)),
});

export const wireAuditConfigs = wire
  .list(z.object({ service: wire.name, auditLogConfigs: wire.list(wireLog) }))
  .transform((entries): AuditConfig[] => {
    const configs = [...groupBy(entries, ({ service }) => service)].map(([service, group]) => {
      const byType = groupBy(
        group.flatMap(({ auditLogConfigs }) => auditLogConfigs),
        ({ logType }) => logType,
      );
      const logs = logTypes.flatMap((logType) => {
        const exempted = byType.get(logType)?.flatMap(({ exemptedMembers }) => exemptedMembers);
        return exempted ? [{ logType, exemptedMembers: sortedSet(exempted) }] : [];
      });
      return { service, logs };
    });
    return sortedBy(
      configs.filter(({ logs }) => logs.length > 0),
      ({ service }) => service,
    );
  });

export function entryFor(configs: readonly AuditConfig[] | undefined, service: string): AuditConfig {
  return configs?.find((config) => config.service === service) ?? { service, logs: [] };
}

/** Who is exempt from this log type, or undefined where the entry does not turn it on. */
export function exemptedIn(entry: AuditConfig, type: LogType): string[] | undefined {
  return entry.logs.find(({ logType }) => logType === type)?.exemptedMembers;
}

/** The entry with these types on too, and everything that it had. */
export function withLogTypes(entry: AuditConfig, types: readonly LogType[]): AuditConfig {
  const logs = logTypes
    .filter((type) => types.includes(type) || exemptedIn(entry, type))
    .map((logType) => ({ logType, exemptedMembers: exemptedIn(entry, logType) ?? [] }));
  return { service: entry.service, logs };
}
