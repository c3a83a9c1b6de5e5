import * as z from 'zod';
import { readKinds } from '@/lib/core/registry';
import { minute } from '@/lib/util/time';

/** In place of a kind, for a sign that anything may have been edited. */
export const anyKind = '*';

/** How late an entry may come and still be seen. */
export const lateness = 11 * minute;

export interface EditSign {
  owner: string;
  kind: string;
  /** In epoch milliseconds. */
  at: number;
}

const textOrNothing = z.string().catch('');
const anyEntry = z
  .object({
    logName: textOrNothing,
    timestamp: textOrNothing,
    protoPayload: z.object({ methodName: textOrNothing }).catch({ methodName: '' }),
  })
  .catch({ logName: '', timestamp: '', protoPayload: { methodName: '' } });

export function provingMethods(): string[] {
  return readKinds().flatMap(({ provedBy }) => provedBy ?? []);
}

function kindsEditedBy(method: string): string[] {
  if (!method) return [anyKind];
  const holds = (part: string): boolean => method.toLowerCase().includes(part.toLowerCase());
  return readKinds().flatMap(({ name, provedBy }) => (provedBy?.some(holds) ? name : []));
}

/**
 * What an entry from the logs of `owners` may have edited. Attribution drops an entry that failed or that it cannot
 * understand; here each counts, and whatever it does not say is taken at its widest.
 */
export function editSignsIn(
  entry: unknown,
  owners: { name: string }[],
  ownerOf: (container: string) => { name: string } | undefined,
  now: number,
): EditSign[] {
  const { logName, timestamp, protoPayload } = anyEntry.parse(entry);
  const owner = ownerOf(logName.split('/logs/')[0]?.replace(/%3A/gi, ':') ?? '');
  const stated = Date.parse(timestamp);
  const at = stated > 0 ? Math.min(stated, now) : now;
  return kindsEditedBy(protoPayload.methodName).flatMap((kind) =>
    (owner ? [owner] : owners).map(({ name }) => ({ owner: name, kind, at })),
  );
}
