import * as argument from '@/lib/core/arguments';
import { registry } from '@/lib/core/registry';
import type { ResourceType } from '@/lib/core/resource-type';
import { once, perObject } from '@/lib/util/memoize';
import { type Names, type Outline, outlineFinder } from './outline';

/** In the order in which they are made. */
export function resourceTypes(): ResourceType[] {
  return registry().areas.flatMap(({ planRules }) => planRules?.types ?? []);
}

/** Any type may have these. They decide whether a deletion is sent. */
const deletionArguments = {
  deletion_policy: argument.note,
  deletion_protection: argument.flag({ ifUnknown: 'ignored' }),
};

export const argumentsOf = once((type: ResourceType): argument.Arguments => ({
  ...deletionArguments,
  ...type.arguments,
}));

function namesIn(shape: argument.Arguments): Names {
  return Object.fromEntries(
    Object.entries(shape).map(([name, { inside }]) => [name, inside ? namesIn(inside) : null]),
  );
}

export const outlineOf = once((type: ResourceType): Outline => ({
  matches: type.matches.source,
  isFallback: Boolean(type.isFallback),
  isConsulted: Boolean(type.isConsulted),
  arguments: namesIn(argumentsOf(type)),
  keepsOthers: Boolean(type.others),
  puts: Boolean(type.put),
  removes: Boolean(type.remove),
}));

const outlinesIn = perObject<object, Outline[]>(() => resourceTypes().map(outlineOf));

/** The same list until other areas are registered, so that what follows from it is worked out once. */
export function registeredOutlines(): Outline[] {
  return outlinesIn(registry());
}

/** Gives the type that takes a Terraform type, if any does. */
export function typeFinder(): (type: string) => ResourceType | undefined {
  const find = outlineFinder(registeredOutlines());
  const types = new Map<Outline | undefined, ResourceType>(
    resourceTypes().map((type) => [outlineOf(type), type]),
  );
  return (name) => types.get(find(name));
}
