import type { LastCoverage } from '@/lib/core/estate';
import { type LogType, logTypes } from '@/lib/core/log-types';
import type { Coverage } from './coverage';
import { encodeCells } from './row-format';

/** For the services that were once logged better than now, the best letter that each cell has had. */
export type LostLogs = Record<string, string>;

function better(was: string | undefined, is: string): string {
  return was === 'c' || (was === 'x' && is !== 'c') ? was : is;
}

/** Then nothing can have been lost. */
export function logsEverything({ services }: Coverage): boolean {
  return services.every(({ logTypes: cells }) => encodeCells(cells) === 'ccc');
}

export function lostLogsOf({ services }: Coverage, last: LastCoverage | undefined): LostLogs {
  const lost = services.flatMap(({ service, logTypes: cells }) => {
    const was = last?.lost[service] ?? last?.cells[service];
    const is = encodeCells(cells);
    if (!was || was === is) return [];
    const best = [...is].map((letter, index) => better(was[index], letter)).join('');
    return best === is ? [] : [[service, best] as const];
  });
  return Object.fromEntries(lost);
}

/** Whether one of these logs, which are now off, was once on. */
export function wasOn(lost: LostLogs, service: string, types: LogType[]): boolean {
  return types.some((type) => /[cx]/.test(lost[service]?.[logTypes.indexOf(type)] ?? ''));
}

/** Whether one of these logs, which now have exemptions, once had none. */
export function wasWhole(lost: LostLogs, service: string, types: LogType[]): boolean {
  return types.some((type) => lost[service]?.[logTypes.indexOf(type)] === 'c');
}
