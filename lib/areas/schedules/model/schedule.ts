import * as z from 'zod';
import { valueEffect, when } from '@/lib/core/effects';
import type { Model } from '@/lib/core/model';
import * as wire from '@/lib/core/wire';

const cron = wire
  .block({ schedule: wire.text })
  .transform(({ schedule }) => schedule.trim().split(/\s+/).join(' '));
const instant = wire.text.transform((text) =>
  Number.isNaN(Date.parse(text)) ? text : new Date(text).toISOString(),
);

const wireSchedule = z
  .object({
    name: wire.name,
    region: wire.shortName,
    description: wire.text,
    status: wire.text,
    instanceSchedulePolicy: z.object({
      vmStartSchedule: cron,
      vmStopSchedule: cron,
      timeZone: wire.text,
      startTime: instant,
      expirationTime: instant,
    }),
  })
  .transform(({ instanceSchedulePolicy: policy, status, ...schedule }) => ({
    ...schedule,
    start: policy.vmStartSchedule,
    stop: policy.vmStopSchedule,
    timeZone: policy.timeZone || 'UTC',
    startsAt: policy.startTime,
    expiresAt: policy.expirationTime,
    ...(status === 'INVALID' && { invalid: true }),
  }));

export type Schedule = z.output<typeof wireSchedule>;

export const scheduleModel: Model<Schedule> = {
  parse: (body) => wireSchedule.parse(body),
  path: (schedule) => `regions/${schedule.region}/resourcePolicies/${schedule.name}`,
  label: (schedule) => `Instance schedule ${schedule.name}`,
  updated: (before, after) => [
    ...valueEffect('start', before.start, after.start, 'low'),
    ...valueEffect('stop', before.stop, after.stop, 'low'),
    ...valueEffect('time zone', before.timeZone, after.timeZone, 'low'),
    ...valueEffect('first day', before.startsAt, after.startsAt, 'low'),
    ...valueEffect('expiry', before.expiresAt, after.expiresAt, 'low'),
    ...when(before.description !== after.description, 'info', 'description edited'),
  ],
};

/** Infinity if it has none. */
export function expiryOf({ expiresAt }: Schedule): number {
  return Date.parse(expiresAt) || Infinity;
}
