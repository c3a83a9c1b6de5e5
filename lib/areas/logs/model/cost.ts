import type { LogType } from '@/lib/core/log-types';

/** A log that a fix would turn on. */
export interface NewLog {
  missing: LogType[];
  /** Of its service, in the days that were counted. Undefined where Monitoring has no series. */
  requests?: number;
}

interface Estimate {
  monthly: { low: number; high: number } | null;
  measured: number;
  unmeasured: number;
  assumptions: string[];
}

export const daysCounted = 7;
const daysInMonth = 365 / 12;
const entryBytes = { low: 1000, high: 3000 };

/** `price` is in US dollars for each GiB. */
export function estimateCost(logs: NewLog[], price: number): Estimate {
  const measured = logs.filter(({ requests }) => requests !== undefined);
  const costOf = (some: NewLog[], bytes: number): number => {
    const requests = some.reduce((sum, log) => sum + (log.requests ?? 0), 0);
    return Math.round((((requests / daysCounted) * daysInMonth * bytes) / 2 ** 30) * price * 100) / 100;
  };
  const lackingData = measured.filter(
    ({ missing }) => missing.includes('DATA_READ') && missing.includes('DATA_WRITE'),
  );
  return {
    monthly: measured.length
      ? { low: costOf(lackingData, entryBytes.low), high: costOf(measured, entryBytes.high) }
      : null,
    measured: measured.length,
    unmeasured: logs.length - measured.length,
    assumptions: [
      `Requests go on as in the last ${daysCounted} days, and each writes one entry of 1 to 3 kB.`,
      'Counts do not tell log types apart, so the low figure has only the services that lack both DATA_READ and DATA_WRITE.',
      `Each entry is stored once, for 30 days, at $${price} a GiB (PLUMBLINE_LOG_PRICE). The free allowance is not taken off.`,
      "Monitoring counts a request in the caller's quota project, and may miss those to Cloud Storage and databases.",
      'Only the services in these findings are counted, though an entry for allServices turns on others too.',
    ],
  };
}
