import { isRecord } from '@/lib/util/is-record';
import { listOf, oneLine } from '@/lib/util/words';
import type { Consequence, Effect, Model } from './model';
import type { Rules } from './rules';
import { same } from '@/lib/util/same';
import { sortedSet, without } from '@/lib/util/sets';
import { type Severity, worstFirst } from './severity';

export function when(condition: boolean, severity: Severity, text: string): Effect[] {
  return condition ? [{ severity, text }] : [];
}

/** Names the check whose finding tells of the same harm as these effects. */
export function toldBy(check: string, effects: Effect[]): Effect[] {
  return effects.map((effect) => ({ ...effect, check }));
}

export function valueEffect<Value>(what: string, before: Value, after: Value, severity: Severity): Effect[] {
  const show = (value: Value): string =>
    (typeof value === 'object' ? JSON.stringify(value) : String(value ?? '')) || 'none';
  return same(before, after) ? [] : [{ severity, text: `${what} ${show(before)} → ${show(after)}` }];
}

export function setEffect(what: string, before: string[], after: string[], severity: Severity): Effect[] {
  const [added, removed] = [without(after, before), without(before, after)];
  if (added.length && removed.length)
    return [{ severity, text: `${what} ${listOf(removed)} replaced by ${listOf(added)}` }];
  return [
    ...when(added.length > 0, severity, `${what} ${listOf(added)} added`),
    ...when(removed.length > 0, severity, `${what} ${listOf(removed)} removed`),
  ];
}

export function labelEffects(before: Record<string, string>, after: Record<string, string>): Effect[] {
  const pairs = (labels: Record<string, string>): string[] =>
    Object.entries(labels).map((pair) => pair.join('='));
  return setEffect('label', pairs(before).sort(), pairs(after).sort(), 'info');
}

interface FieldChange {
  path: string;
  before: unknown;
  after: unknown;
}

/** The leaves at which two objects differ. A list counts as one leaf. */
function fieldChanges(before: unknown, after: unknown, path = ''): FieldChange[] {
  if (same(before, after)) return [];
  const [from, to] = [before ?? {}, after ?? {}];
  if (!isRecord(from) || !isRecord(to)) return [{ path, before, after }];
  return sortedSet([...Object.keys(from), ...Object.keys(to)]).flatMap((key) =>
    fieldChanges(from[key], to[key], path ? `${path}.${key}` : key),
  );
}

export function fieldEffects(before: unknown, after: unknown, severity: Severity): Effect[] {
  return fieldChanges(before, after).flatMap((field) =>
    valueEffect(field.path, field.before, field.after, severity),
  );
}

export interface ChangeDescription {
  type: 'created' | 'updated' | 'deleted';
  severity: Severity;
  summary: string;
  effects: Effect[];
}

const effectsInSummary = 3;

function summarize(label: string, effects: Effect[]): string {
  const shown = effects.slice(0, effectsInSummary).map(({ text }) => text);
  const more = effects.length > shown.length ? [`${effects.length - shown.length} more`] : [];
  return oneLine(`${label}: ${[...shown, ...more].join('; ')}`);
}

function effectsOf<Body>(
  model: Model<Body>,
  before: Body | undefined,
  after: Body | undefined,
  rules?: Rules,
): Effect[] {
  if (before && after) return model.updated(before, after, rules);
  if (after) return model.created?.(after) ?? [{ severity: 'low', text: 'created' }];
  return (before && model.deleted?.(before)) ?? [{ severity: 'low', text: 'deleted' }];
}

function weighed(effects: Effect[], consequences: Consequence[]): Effect[] {
  const weights = worstFirst(consequences.filter(({ standsFor }) => standsFor));
  return [
    ...without(consequences, weights),
    ...effects.map((effect) => {
      const weight = weights.find(({ standsFor }) => standsFor?.(effect));
      if (!weight) return effect;
      const { severity, check, weighedBy, text } = weight;
      return { ...effect, severity, check, weighedBy, example: effect.example ?? (text || undefined) };
    }),
  ];
}

/** Undefined where there is no effect. */
export function describeEffects(
  label: string,
  type: ChangeDescription['type'],
  unordered: Effect[],
): ChangeDescription | undefined {
  const effects = worstFirst(unordered);
  return effects[0] && { type, severity: effects[0].severity, summary: summarize(label, effects), effects };
}

/** Undefined when the difference is routine. */
export function describeChange<Body>(
  model: Model<Body>,
  before: Body | undefined,
  after: Body | undefined,
  consequences: Consequence[] = [],
  rules?: Rules,
): ChangeDescription | undefined {
  const body = after ?? before;
  const effects = weighed(effectsOf(model, before, after, rules), consequences);
  const type = !before ? 'created' : after ? 'updated' : 'deleted';
  return body && effects.length ? describeEffects(model.label(body), type, effects) : undefined;
}
