import { type Arguments, schemaOf, type ValuesOf } from '@/lib/core/arguments';
import type { Estate } from '@/lib/core/estate';
import { lastSegment, projectNumberOf } from '@/lib/core/names';
import type { PlannedResource, Values } from '@/lib/core/planned-resource';
import { Undecided } from '@/lib/core/remarks';
import type { Bound, Naming, Planned, ResourceType } from '@/lib/core/resource-type';
import { holdsSymbol, spellSymbol } from '@/lib/core/symbols';
import { argumentsOf, typeFinder } from '@/lib/plans/excerpt/types';
import { textOf } from '@/lib/terraform/shape';
import { textHash } from '@/lib/util/hash';
import { once } from '@/lib/util/memoize';
import { groupBy } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';
import { candidateFinder, pending } from './candidates';
import { asUndecided, unlessUndecided } from '@/lib/terraform/failures';
import { settle, type Settled } from './settle';

export interface BoundResource extends Bound {
  type: ResourceType;
  /** Its values with each of the things that it could be about. Mostly there is one. */
  variants: Values[];
  /** The arguments that tell its variants apart. */
  choices: Settled['choices'];
  /** Its values as far as they are known, by which it may still have a name. */
  partial?: Values;
  failure?: Undecided;
}

export interface BoundPlan {
  resources: BoundResource[];
  planned: Planned;
  /** What the review calls each spelled symbol, and some names that hold one. */
  labels: Map<string, string>;
  /** The resource that offers a name. */
  offererOf(name: string): PlannedResource | undefined;
}

const mostVariants = 50;

const schemaOfType = once((type: ResourceType) => schemaOf(argumentsOf(type)));

function variantsOf({ values, choices }: Settled): Values[] {
  let variants = [values];
  for (const [name, options] of choices) {
    if (variants.length * options.length > mostVariants)
      throw new Undecided(
        'unknown-value',
        `${name} is unknown until apply, and could be any of ${options.length}`,
      );
    variants = variants.flatMap((variant) => options.map((option) => ({ ...variant, [name]: option })));
  }
  return variants;
}

async function projectNumbers(
  estate: Estate,
  sources: PlannedResource[],
): Promise<Map<string, string | null>> {
  const named = sources.flatMap(({ after, provider }) => [
    after?.project,
    after?.project_id,
    provider.project,
  ]);
  const ids = [...new Set(named.map((project) => lastSegment(textOf(project))))].filter(Boolean);
  const nodes = await Promise.all(ids.map((id) => estate.node(`projects/${id}`)));
  return new Map(ids.map((id, index) => [id, projectNumberOf(nodes[index]?.name ?? '')]));
}

/** Gives each resource its type's values, settling each symbol from the names that other resources offer. */
export async function bindPlan(estate: Estate, sources: PlannedResource[]): Promise<BoundPlan> {
  const typeOf = typeFinder();
  const numbers = await projectNumbers(estate, sources);
  const labels = new Map<string, string>();
  const offerers = new Map<string, PlannedResource>();
  const underWay = new Set<PlannedResource>();

  function spell(label: string): string {
    const symbol = spellSymbol(textHash(label));
    if (!labels.has(symbol)) labels.set(symbol, label);
    return symbol;
  }

  const namingOf = (source: PlannedResource): Naming => ({
    source,
    symbol: (attribute) => spell(attribute ? `${attribute} of ${source.address}` : source.address),
    projectNumber: (project) =>
      numbers.get(lastSegment(project)) ?? spell(`number of ${lastSegment(project)}`),
    candidatesAt(path, sort) {
      const symbol = source.symbols[path];
      return symbol ? candidates(source, symbol, sort) : [];
    },
  });

  const candidates = candidateFinder(
    sources.filter((source) => source.after && source.action !== 'no-op' && typeOf(source.type)?.offers),
    (source, sort) => {
      const offer = typeOf(source.type)?.offers?.[sort];
      if (!offer) return undefined;
      if (underWay.has(source)) return pending;
      const { partial, naming } = bound(source) as BoundResource;
      const name = partial && unlessUndecided(() => offer(partial, naming));
      if (!name) return undefined;
      offerers.set(lastSegment(name), source);
      return name;
    },
  );

  function fill(resource: BoundResource): void {
    const { source, type, naming } = resource;
    const parse = (values: Values): ValuesOf<Arguments> => schemaOfType(type).parse(values);
    resource.before = source.before ? parse(source.before) : undefined;
    if (!source.after) return;
    const settled = settle(source, argumentsOf(type), type.others, {
      candidates: (symbol, sort) => candidates(source, symbol, sort),
      spell,
    });
    const { values, unknown, choices } = settled;
    resource.partial = parse(values);
    for (const [name, label] of Object.entries(type.labels?.(resource.partial, naming) ?? {}))
      if (holdsSymbol(name) && label && label !== name) labels.set(name, label);
    if (unknown.length) {
      const verb = unknown.length > 1 ? 'are' : 'is';
      throw new Undecided('unknown-value', `${listOf(unknown)} ${verb} unknown until apply`);
    }
    resource.variants = choices.size ? variantsOf(settled).map(parse) : [resource.partial];
    resource.choices = choices;
    resource.after = resource.variants[0];
  }

  const bound = once((source: PlannedResource): BoundResource | undefined => {
    const type = typeOf(source.type);
    if (!type) return undefined;
    const resource: BoundResource = {
      source,
      type,
      naming: namingOf(source),
      variants: [],
      choices: new Map(),
    };
    underWay.add(source);
    try {
      fill(resource);
    } catch (error) {
      resource.failure = asUndecided(error);
    }
    underWay.delete(source);
    return resource;
  });

  const resources = sources.flatMap((source) => bound(source) ?? []);
  const byType = groupBy(
    resources.filter(({ source }) => source.action !== 'read'),
    ({ type }) => type.matches,
  );
  return {
    resources,
    planned: <Shape extends Arguments>(type: ResourceType<Shape>) =>
      (byType.get(type.matches) ?? []) as Bound<Shape>[],
    labels,
    offererOf: (name) => offerers.get(lastSegment(name)),
  };
}
