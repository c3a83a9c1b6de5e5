import { type Argument, type Arguments, ownName } from '@/lib/core/arguments';
import {
  type PlannedResource,
  type PlanSymbol,
  type Values,
  withoutIndexes,
} from '@/lib/core/planned-resource';
import { isRecord } from '@/lib/util/is-record';

/** What settling needs to know beyond the resource. */
interface Settling {
  candidates(symbol: PlanSymbol, sort: string): string[];
  /** The spelling of a symbol that is called so in the review. */
  spell(label: string): string;
}

export interface Settled {
  values: Values;
  /** The arguments at its top that could name any of several. */
  choices: Map<string, string[]>;
  /** The paths that it needs, and that stay unknown. */
  unknown: string[];
}

function isLeftToProvider({ ifOmitted }: Argument, { isCertain, origins }: PlanSymbol): boolean {
  return ifOmitted === 'defaulted' ? !isCertain : ifOmitted === 'computed' && !origins.length;
}

/** A resource's values after the apply, with a name or a spelled symbol for each one that is unknown. */
export function settle(
  source: PlannedResource,
  shape: Arguments,
  others: Argument | undefined,
  { candidates, spell }: Settling,
): Settled {
  const omitted = new Set(source.omitted);
  const marked = [...omitted, ...Object.keys(source.symbols)];
  const choices: Settled['choices'] = new Map();
  const unknown: string[] = [];

  function unsettled(argument: Argument, path: string, label: string): string[] {
    if (!argument.ifUnknown) unknown.push(withoutIndexes(path));
    return argument.ifUnknown === 'symbol' ? [spell(label)] : [];
  }

  /** None, where it is omitted. */
  function namesAt(argument: Argument, path: string): string[] {
    const symbol = source.symbols[path];
    const label = argument === ownName ? source.address : `${withoutIndexes(path)} of ${source.address}`;
    if (symbol && !isLeftToProvider(argument, symbol)) {
      const found = argument.names ? candidates(symbol, argument.names) : [];
      const isUsable = found.length === 1 || (found.length > 0 && (argument.inEach ?? argument.isList));
      return isUsable ? found : unsettled(argument, path, label);
    }
    const { setting, ifOmitted, inside, ifUnknown } = argument;
    const provided = setting && source.provider[setting];
    if (provided) return [provided];
    if (setting && ifUnknown === 'symbol') return [spell(`the provider's ${setting}`)];
    // A block that the provider does not fill in can be unknown only as a dynamic one.
    return !ifOmitted && (inside || ifUnknown === 'symbol') ? unsettled(argument, path, label) : [];
  }

  function settleValue(argument: Argument, value: unknown, path: string): unknown {
    const isMarked = (at: string): boolean => omitted.has(at) || Object.hasOwn(source.symbols, at);
    if (isMarked(path)) {
      const names = namesAt(argument, path);
      if (argument.isList) return names;
      if (names.length > 1) choices.set(path, names);
      return names[0];
    }
    if (!argument.inside && !marked.some((at) => at.startsWith(`${path}.`))) return value;
    const { inside, isList } = argument;
    if (Array.isArray(value) && (inside || isList))
      return value.flatMap((item: unknown, index) => {
        const at = `${path}.${index}`;
        if (isMarked(at)) return namesAt({ ...argument, ifOmitted: undefined }, at);
        return [inside && isRecord(item) ? settleBlock(inside, item, `${at}.`) : item];
      });
    for (const at of marked) if (at.startsWith(`${path}.`) && !inside) namesAt(argument, at);
    return value;
  }

  function settleBlock(inside: Arguments, given: Values, prefix: string): Values {
    const values = Object.entries(inside).map(([name, argument]) => [
      name,
      settleValue(argument, given[name], prefix + name),
    ]);
    return { ...given, ...(Object.fromEntries(values) as Values) };
  }

  const undeclared = others
    ? marked.map((path): [string, Argument] => [path.split('.')[0] ?? '', others])
    : [];
  const values = settleBlock({ ...Object.fromEntries(undeclared), ...shape }, source.after ?? {}, '');
  return { values, choices, unknown: [...new Set(unknown)] };
}
