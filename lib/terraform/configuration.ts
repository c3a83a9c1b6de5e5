import type { Values } from '@/lib/core/planned-resource';
import { isRecord } from '@/lib/util/is-record';
import { memoize } from '@/lib/util/memoize';
import { records, fieldOf, textOf } from './shape';

/** The key of one instance of a resource or module, as an address has it. */
export const instanceKey = String.raw`\[(?:"(?:\\.|[^"\\])*"|\d+|\*)\]`;

const lastCall = new RegExp(String.raw`module\.([^.[]+)(${instanceKey})?\.$`);

/** One instance of a module. Its `prefix` begins the addresses within it, and is empty for the root. */
export interface Module {
  prefix: string;
  body: Values;
  /** By their addresses within it. */
  resources: Map<unknown, Values>;
  /** The block that calls it, with the key of this instance. */
  call?: { parent: Module; block: unknown; key: string };
}

/** Gives the module instance with a prefix. */
export function modulesOf(configuration: unknown): (prefix: string) => Module {
  const indexes = new Map<unknown, Module['resources']>();
  const moduleAt = memoize((prefix): Module => {
    const [call, name = '', key = ''] = lastCall.exec(prefix) ?? [];
    const parent = call ? moduleAt(prefix.slice(0, -call.length)) : undefined;
    const block = parent && callIn(parent, name);
    const body = parent ? fieldOf(block, 'module') : fieldOf(configuration, 'root_module');
    const resources =
      indexes.get(body) ?? new Map(records(fieldOf(body, 'resources')).map((item) => [item.address, item]));
    indexes.set(body, resources);
    return { prefix, body: isRecord(body) ? body : {}, resources, call: parent && { parent, block, key } };
  });
  return moduleAt;
}

export function callIn({ body }: Module, name: string): unknown {
  return fieldOf(body.module_calls, name);
}

/** Terraform lists each reference together with its shorter forms. Those of a block are its arguments'. */
export function referencesIn(expression: unknown): string[] {
  if (Array.isArray(expression)) return expression.flatMap(referencesIn);
  if (!isRecord(expression) || 'constant_value' in expression) return [];
  if (!Array.isArray(expression.references)) return Object.values(expression).flatMap(referencesIn);
  const all = [...new Set(expression.references.map(textOf))];
  return all.filter(
    (short) => !all.some((long) => long.startsWith(`${short}.`) || long.startsWith(`${short}[`)),
  );
}

function constantsIn(block: Values): [string, string][] {
  return Object.entries(block).flatMap(([name, expression]): [string, string][] => {
    const constant = textOf(fieldOf(expression, 'constant_value'));
    return constant ? [[name, constant]] : [];
  });
}

/**
 * The written blocks that may have given one of a resource's blocks. A set has no order, so they are told apart by their
 * constants. The configuration leaves `dynamic` blocks out, so one of those may have given it instead.
 */
export function blocksBehind(
  written: Values[],
  planned: Values,
  plannedCount: number,
): { blocks: Values[]; mayBeDynamic: boolean } {
  const fitting = written.filter((block) =>
    constantsIn(block).every(([name, constant]) => textOf(planned[name] ?? constant) === constant),
  );
  if (plannedCount <= written.length)
    return { blocks: fitting.length ? fitting : written, mayBeDynamic: false };
  return { blocks: fitting, mayBeDynamic: !fitting.some((block) => constantsIn(block).length) };
}
