import type { ReactNode } from 'react';
import { day, hour, minute } from '@/lib/util/time';

// One zone throughout: that of Google's logs, the exports, and the fields in which instants are typed.
const timeZone = 'UTC';
const exact = new Intl.DateTimeFormat('en-GB', {
  ...{ day: 'numeric', month: 'short', year: 'numeric' },
  ...{ hour: '2-digit', minute: '2-digit', timeZone, timeZoneName: 'short' },
});
const dayOnly = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', timeZone });
const relative = new Intl.RelativeTimeFormat('en');
const units = [
  ['day', day],
  ['hour', hour],
  ['minute', minute],
] as const;

export function formatTime(at: Date | number): string {
  return exact.format(at);
}

export function formatDay(at: Date | number): string {
  return dayOnly.format(at);
}

function formatAge(at: Date): string {
  const offset = at.getTime() - Date.now();
  const unit = units.find(([, length]) => Math.abs(offset) >= length);
  return unit ? relative.format(Math.trunc(offset / unit[1]), unit[0]) : 'just now';
}

export function Time({ at }: { at: Date }): ReactNode {
  return (
    <time dateTime={at.toISOString()} className="whitespace-nowrap">
      {formatTime(at)}
    </time>
  );
}

export function Ago({ at }: { at: Date }): ReactNode {
  return (
    <time dateTime={at.toISOString()} title={formatTime(at)} className="whitespace-nowrap">
      {formatAge(at)}
    </time>
  );
}
