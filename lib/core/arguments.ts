import * as z from 'zod';
import type { ProviderSettings } from './planned-resource';
import * as wire from './wire';

interface ArgumentOptions {
  /** The sort of thing that it names, such as `network`. A resource of the plan that offers one settles it. */
  names?: string;
  /** Where it could name any of several, the resource is judged with each. */
  inEach?: boolean;
  /**
   * Where it stays unknown, the resource is undecided, unless the argument bears on no verdict (`ignored`)
   * or its type can judge it as a thing unlike any other (`symbol`).
   */
  ifUnknown?: 'ignored' | 'symbol';
  /**
   * The provider fills it in when it is null, which a plan shows as unknown. `computed` is taken as omitted only where
   * nothing unknown can reach it. `defaulted` is for flags and keywords, which no resource gives as its result.
   */
  ifOmitted?: 'computed' | 'defaulted';
  /** It defaults to this setting of the provider. */
  setting?: keyof ProviderSettings;
}

/** One argument of a Terraform resource type. */
export interface Argument<Value = unknown> extends ArgumentOptions {
  schema: z.ZodType<Value>;
  isList?: boolean;
  /** A block's own arguments. */
  inside?: Arguments;
}

export type Arguments = Record<string, Argument>;
export type ValuesOf<Shape extends Arguments> = { [Name in keyof Shape]: z.output<Shape[Name]['schema']> };

/** Arguments that are not declared pass through, for a type that keeps them. */
export function schemaOf<Shape extends Arguments>(shape: Shape): z.ZodType<ValuesOf<Shape>> {
  const schemas = Object.entries(shape).map(([name, { schema }]) => [name, schema] as const);
  return z.looseObject(Object.fromEntries(schemas)) as z.ZodType<ValuesOf<Shape>>;
}

const scalar = z.union([z.string(), z.number().transform(String)]);

export function text(options?: ArgumentOptions): Argument<string> {
  return { ...options, schema: wire.withDefault(scalar, '') };
}

export function texts(options?: ArgumentOptions): Argument<string[]> {
  return { ...options, isList: true, schema: wire.list(scalar) };
}

/** Undefined where it is not set, since defaults differ. */
export function flag(options?: ArgumentOptions): Argument<boolean | undefined> {
  return { ...options, schema: wire.withDefault(z.boolean().optional(), undefined) };
}

export function number(options?: ArgumentOptions): Argument<number | undefined> {
  return { ...options, schema: wire.withDefault(z.number().optional(), undefined) };
}

export function labels(options?: ArgumentOptions): Argument<Record<string, string> | undefined> {
  const map = z.record(z.string(), wire.text);
  return { ...options, schema: wire.withDefault(map.optional(), undefined) };
}

/** Kept as the plan has it. */
export function anything(options?: ArgumentOptions): Argument {
  return { ...options, schema: z.unknown().optional() };
}

export function blocks<Shape extends Arguments>(
  inside: Shape,
  options?: ArgumentOptions,
): Argument<ValuesOf<Shape>[]> {
  return { ...options, inside, schema: wire.list(wire.withDefault(schemaOf(inside), {})) };
}

/** A block that is written at most once. */
export function block<Shape extends Arguments>(
  inside: Shape,
  options?: ArgumentOptions,
): Argument<ValuesOf<Shape> | undefined> {
  return { ...options, inside, schema: blocks(inside).schema.transform(([first]) => first) };
}

export const project = text({ names: 'project', inEach: true, ifOmitted: 'computed', setting: 'project' });
export const folder = text({ names: 'folder', inEach: true });
export const region = text({ ifOmitted: 'defaulted', ifUnknown: 'symbol', setting: 'region' });
export const zone = text({ ifOmitted: 'defaulted', ifUnknown: 'symbol', setting: 'zone' });
/** A resource's own name, which may end in a random suffix. */
export const ownName = text({ ifUnknown: 'symbol' });
/** Text that bears on no verdict. */
export const note = text({ ifUnknown: 'ignored' });
