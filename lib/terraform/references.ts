import type { PlanSymbol, Values } from '@/lib/core/planned-resource';
import { groupBy } from '@/lib/util/sets';
import { callIn, instanceKey, type Module, referencesIn } from './configuration';
import { isMarked, fieldOf } from './shape';

export type Trace = Pick<PlanSymbol, 'origins' | 'named' | 'isCertain'>;

/** Where an expression stands: in one instance of a resource or of a module call, which `holder` declares. */
export interface Frame {
  module: Module;
  holder: unknown;
  key: string;
}

/** A resource or data source that an expression can refer to. */
export interface Referent extends Frame {
  address: string;
  /** It only passes on what it is given, as a data source or `terraform_data` does. */
  passesOn: boolean;
  /** Terraform's mask of what is unknown until apply. */
  unknown: Values;
}

export interface Tracer {
  follow(frame: Frame, expression: unknown): Trace;
  /** For a value whose expression the plan leaves out. It comes from within its module, or from that one's inputs. */
  lostIn(module: Module): Trace;
}

const moduleOutput = new RegExp(String.raw`^module\.([^.[]+)(${instanceKey})?(?:\.([^.[]+))?`);
const resourceAttribute = new RegExp(String.raw`^((?:data\.)?[^.]+\.[^.[]+)(${instanceKey})?(?:\.([^.[]+))?`);
const lastKey = new RegExp(`${instanceKey}$`);

const known: Trace = { origins: [], named: [], isCertain: false };
const mostTiers = 8;
/** Far past any real chain of modules, and far short of what would overflow the stack. */
const deepest = 200;

export function joined(traces: Trace[]): Trace {
  if (traces.length < 2) return traces[0] ?? known;
  const depth = traces.reduce((most, { origins }) => Math.max(most, origins.length), 0);
  return {
    origins: Array.from({ length: depth }, (_, tier) => [
      ...new Set(traces.flatMap(({ origins }) => origins[tier] ?? [])),
    ]),
    named: [...new Set(traces.flatMap(({ named }) => named))],
    isCertain: traces.some(({ isCertain }) => isCertain),
  };
}

/** Only a part of the value is used, and that part may be known. */
const inPart = (trace: Trace): Trace => ({ ...trace, isCertain: false });

function behind(tiers: string[][], further: Trace, isCertain: boolean): Trace {
  return { origins: [...tiers, ...further.origins].slice(0, mostTiers), named: further.named, isCertain };
}

/** For one plan. `unit` begins the ids of its resources. */
export function createTracer(unit: string, moduleAt: (prefix: string) => Module, all: Referent[]): Tracer {
  const byAddress = new Map(all.map((referent) => [referent.address, referent]));
  const instancesOf = groupBy(all, ({ address }) => address.replace(lastKey, ''));
  const traces = new Map<string, Trace>();
  let depth = 0;

  /** Modules may feed each other, so a trace that meets itself ends there. */
  function remembered(name: string, trace: () => Trace): Trace {
    if (!traces.has(name) && depth < deepest) {
      traces.set(name, known);
      depth++;
      traces.set(name, trace());
      depth--;
    }
    return traces.get(name) ?? known;
  }

  function fromInstances(origin: string, instances: Referent[], attribute = ''): Trace {
    return remembered(`${origin} ${attribute}`, () => {
      const pending = instances.filter(({ unknown }) => isMarked(attribute ? unknown[attribute] : unknown));
      const [first] = pending;
      if (!first)
        return instances.some(({ unknown }) => isMarked(unknown))
          ? { ...known, named: [unit + origin] }
          : known;
      const expressions = fieldOf(first.holder, 'expressions');
      const given = first.passesOn || !attribute ? expressions : fieldOf(expressions, attribute);
      return behind([[unit + origin]], follow(first, given), Boolean(attribute));
    });
  }

  function fromResource({ module, key: ownKey }: Frame, reference: string): Trace {
    const [, name = '', key, attribute] = resourceAttribute.exec(reference) ?? [];
    const address = module.prefix + name;
    // An index that is computed is most often the referrer's own.
    const one = byAddress.get(address + (key ?? ownKey)) ?? byAddress.get(address);
    if (one) return fromInstances(one.address, [one], attribute);
    return key ? known : fromInstances(`${address}[*`, instancesOf.get(address) ?? [], attribute);
  }

  function fromInput({ prefix, call }: Module, name: string): Trace {
    if (!call) return known;
    const inputs = fieldOf(call.block, 'expressions');
    const frame = { module: call.parent, holder: call.block, key: call.key };
    return remembered(`${prefix}var.${name}`, () => follow(frame, name ? fieldOf(inputs, name) : inputs));
  }

  function fromModule({ module, key: ownKey }: Frame, reference: string): Trace {
    const [, name = '', key, output] = moduleOutput.exec(reference) ?? [];
    const call = callIn(module, name);
    const isRepeated = fieldOf(call, 'for_each_expression') ?? fieldOf(call, 'count_expression');
    const start = `${module.prefix}module.${name}${key ?? ''}`;
    if (isRepeated && !key && !output) return behind([[`${unit}${start}[*`]], known, false);
    const inner = moduleAt(`${start}${isRepeated && !key ? ownKey : ''}.`);
    if (!output) return lostIn(inner);
    const expression = fieldOf(fieldOf(inner.body.outputs, output), 'expression');
    return remembered(`${inner.prefix}output.${output}`, () =>
      follow({ module: inner, holder: undefined, key: '' }, expression),
    );
  }

  function lostIn(module: Module): Trace {
    return behind([[], [`${unit}${module.prefix}*`]], fromInput(module, ''), false);
  }

  function fromReference(frame: Frame, reference: string): Trace {
    const [, head, name = '', part] = /^(\w+)\.([^.[]+)(.)?/.exec(reference) ?? [];
    if (head === 'local') return lostIn(frame.module);
    if (head === 'module') return fromModule(frame, reference);
    if (head === 'var') return part ? inPart(fromInput(frame.module, name)) : fromInput(frame.module, name);
    if (head !== 'each' || name !== 'value') return fromResource(frame, reference);
    return inPart(follow({ ...frame, holder: undefined }, fieldOf(frame.holder, 'for_each_expression')));
  }

  function follow(frame: Frame, expression: unknown): Trace {
    return joined(referencesIn(expression).map((reference) => fromReference(frame, reference)));
  }

  return { follow, lostIn };
}
