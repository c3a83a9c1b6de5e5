import { pendingId, replaceSymbols } from '@/lib/core/symbols';
import { isRecord } from '@/lib/util/is-record';
import { once } from '@/lib/util/memoize';
import { oneLine } from '@/lib/util/words';

/** These hold Plumbline's own words, or Terraform's addresses, which are never sensitive. */
const fixedFields = new Set([
  ...['id', 'check', 'checks', 'code', 'kind', 'type', 'tool', 'severity', 'was', 'verdict'],
  ...['address', 'addresses', 'dependsOn', 'reviewed', 'liveAt', 'confirmedUntil', 'reviewedAt'],
]);

/** A step's `code` is a fix, whereas a remark's is one of Plumbline's words. */
const isFixed = (field: string, holder: object): boolean =>
  fixedFields.has(field) && !(field === 'code' && 'tool' in holder);

/** Rewrites every text of a review that could hold a value. */
export function rewriteTexts<Value>(value: Value, rewrite: (text: string) => string): Value {
  const rewritten = once(rewrite);
  function walk(part: unknown): unknown {
    if (typeof part === 'string') return rewritten(part);
    if (Array.isArray(part)) return part.map(walk);
    if (!isRecord(part)) return part;
    const copy: Record<string, unknown> = {};
    for (const field in part) copy[field] = isFixed(field, part) ? part[field] : walk(part[field]);
    return copy;
  }
  return walk(value) as Value;
}

/** Calls each thing that is unknown until apply by its label, in brackets. */
export function labelling(labels: Map<string, string>): (text: string) => string {
  const shown = (name: string): string | undefined => {
    const label = labels.get(name);
    return label && `(${oneLine(replaceSymbols(label, (inner) => labels.get(inner) ?? inner))})`;
  };
  const labelled = (text: string): string =>
    text.includes('unknown')
      ? replaceSymbols(
          text.replace(/[\w.-]+@[\w.-]*\w/g, (address) => shown(address) ?? address),
          (symbol) => shown(symbol) ?? '(known after apply)',
        )
      : text;
  return (text) => labelled(text).replaceAll(`-${pendingId}-`, '-(new id)-');
}
