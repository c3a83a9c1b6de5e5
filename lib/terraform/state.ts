import * as z from 'zod';
import type { Values } from '@/lib/core/planned-resource';
import * as wire from '@/lib/core/wire';
import { isRecord } from '@/lib/util/is-record';
import { markedPaths, reading, textOf } from './shape';

export interface StateResource {
  address: string;
  type: string;
  values: Values;
  /** The paths of its sensitive values. */
  sensitive: string[];
}

const values = wire.withDefault(z.record(z.string(), z.unknown()), {});

const shownModule = z.object({
  resources: wire.list(
    z.object({
      address: wire.text,
      mode: wire.text,
      type: wire.text,
      values,
      sensitive_values: z.unknown().optional(),
      deposed_key: wire.text,
    }),
  ),
  child_modules: wire.list(z.unknown()),
});

function shownResources(module: unknown): StateResource[] {
  const { resources, child_modules } = shownModule.parse(module ?? {});
  return [
    ...resources
      .filter(({ mode, deposed_key }) => mode !== 'data' && !deposed_key)
      .map(({ address, type, values, sensitive_values }) => ({
        address,
        type,
        values,
        sensitive: markedPaths(sensitive_values),
      })),
    ...child_modules.flatMap(shownResources),
  ];
}

const rawInstance = z.object({
  index_key: z.unknown().optional(),
  deposed: wire.text,
  attributes: values,
  sensitive_attributes: wire.list(wire.list(z.object({ value: z.unknown() }))),
});
const rawState = z.object({
  resources: wire.list(
    z.object({
      module: wire.text,
      mode: wire.text,
      type: wire.text,
      name: wire.text,
      instances: wire.list(rawInstance),
    }),
  ),
});

function rawResources(state: unknown): StateResource[] {
  const managed = rawState.parse(state).resources.filter(({ mode }) => mode !== 'data');
  return managed.flatMap(({ module, type, name, instances }) =>
    instances
      .filter(({ deposed }) => !deposed)
      .map(({ index_key, attributes, sensitive_attributes }) => ({
        address: `${module && `${module}.`}${type}.${name}${index_key === undefined ? '' : `[${JSON.stringify(index_key)}]`}`,
        type,
        values: attributes,
        sensitive: sensitive_attributes.map((steps) => textOf(steps[0]?.value)),
      })),
  );
}

export function isPlan(document: unknown): boolean {
  return isRecord(document) && ('planned_values' in document || 'resource_changes' in document);
}

/**
 * The resources of `terraform show -json` or of a raw version 4 state; undefined for anything else.
 * Terragrunt writes a state for each unit, and they are read as one.
 */
export function stateResources(document: unknown): StateResource[] | undefined {
  if (Array.isArray(document)) {
    const states = document.map(stateResources);
    return states.length && states.every((state) => state !== undefined) ? states.flat() : undefined;
  }
  if (!isRecord(document) || isPlan(document)) return undefined;
  if (document.version === 4) return reading('The state', () => rawResources(document));
  if (!('format_version' in document)) return undefined;
  return reading('The state', () =>
    shownResources(isRecord(document.values) ? document.values.root_module : {}),
  );
}
