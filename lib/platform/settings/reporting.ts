import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import * as z from 'zod';
import { UserError } from '@/lib/util/user-error';
import { commaList, duration, wholeNumber } from './values';

const weekdays = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday'];

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

const hostOrRange = z
  .string()
  .toLowerCase()
  .refine(
    (entry) => isIP(entry) || ipaddr.isValidCIDR(entry) || /^[a-z0-9_-]+(\.[a-z0-9_-]+)*$/.test(entry),
    {
      error: ({ input }) =>
        `has "${String(input)}", which is not a host name, an address or a range such as 10.0.0.0/8`,
    },
  );

export const reportingVariables = z.object({
  PLUMBLINE_WEBHOOK_ALLOW: commaList(hostOrRange).default([]),
  PLUMBLINE_WEBHOOK_PROXY: z
    .enum(['on', 'off'], 'must be on or off; HTTPS_PROXY names the proxy')
    .default('off'),
  PLUMBLINE_ALERT_GROUP_WAIT: z
    .union(
      [
        z
          .string()
          .regex(/^0(ms|s)?$/)
          .transform(() => 0),
        duration,
      ],
      'must be a duration such as 10s or 2m',
    )
    .prefault('10s'),
  PLUMBLINE_HEARTBEAT_URL: z
    .url({ protocol: /^https?$/, abort: true, error: 'must be a URL that begins with https:// or http://' })
    .refine((text) => !new URL(text).username && !new URL(text).password, 'must hold no user or password')
    .optional(),
  PLUMBLINE_REPORT_DAY: z
    .string()
    .toLowerCase()
    .pipe(z.enum([...weekdays, 'off'], 'must be a day such as monday, or off'))
    .default('monday'),
  PLUMBLINE_REPORT_HOUR: wholeNumber(0, 23).default(8),
  PLUMBLINE_REPORT_TIME_ZONE: z
    .string()
    .refine(isTimeZone, 'must be a time zone such as Europe/Berlin')
    .default('UTC'),
  PLUMBLINE_SMTP_URL: z
    .url({ protocol: /^smtps?$/, error: 'must be a URL such as smtps://USER:PASSWORD@HOST:465' })
    .optional(),
  PLUMBLINE_REPORT_FROM: z.email('must be an e-mail address').optional(),
  PLUMBLINE_REPORT_TO: commaList(z.email('must be e-mail addresses, separated by commas')).optional(),
});

export interface ReportSchedule {
  /** 0 for Sunday. */
  weekday: number;
  hour: number;
  timeZone: string;
}

export interface MailSettings {
  url: string;
  from: string;
  to: string[];
}

export interface ReportingSettings {
  alerts: { allow: string[]; useProxy: boolean; groupWait: number; heartbeatUrl?: string };
  reports: { schedule: ReportSchedule | null; mail?: MailSettings };
}

export function reportingSettings(env: z.output<typeof reportingVariables>): ReportingSettings {
  const { PLUMBLINE_SMTP_URL: url, PLUMBLINE_REPORT_FROM: from, PLUMBLINE_REPORT_TO: to } = env;
  if ((url ?? to) && !(url && from && to?.length))
    throw new UserError(
      'To mail reports, set all of PLUMBLINE_SMTP_URL, PLUMBLINE_REPORT_FROM and PLUMBLINE_REPORT_TO.',
    );
  const weekday = weekdays.indexOf(env.PLUMBLINE_REPORT_DAY);
  return {
    alerts: {
      allow: env.PLUMBLINE_WEBHOOK_ALLOW,
      useProxy: env.PLUMBLINE_WEBHOOK_PROXY === 'on',
      groupWait: env.PLUMBLINE_ALERT_GROUP_WAIT,
      heartbeatUrl: env.PLUMBLINE_HEARTBEAT_URL,
    },
    reports: {
      schedule:
        weekday < 0
          ? null
          : { weekday, hour: env.PLUMBLINE_REPORT_HOUR, timeZone: env.PLUMBLINE_REPORT_TIME_ZONE },
      mail: url && from && to ? { url, from, to } : undefined,
    },
  };
}
