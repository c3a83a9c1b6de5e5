import type { PlannedResource, Values } from '@/lib/core/planned-resource';
import { isRecord } from '@/lib/util/is-record';
import { blocksBehind, referencesIn } from './configuration';
import { joined, type Referent, type Tracer } from './references';
import { isMarked, records, fieldOf } from './shape';

/** What the configuration says of one block of a resource. */
interface Written {
  blocks: Values[];
  mayBeDynamic: boolean;
}

function markedLeaves(mask: unknown, path: string): string[] {
  if (mask === true) return [path];
  if (typeof mask !== 'object' || !mask) return [];
  return Object.entries(mask).flatMap(([key, inner]) => markedLeaves(inner, `${path}.${key}`));
}

/** Sorts what Terraform marks unknown into what was merely omitted, and symbols. */
export function unknownsOf(
  resource: Referent,
  after: Values,
  { follow, lostIn }: Tracer,
): Pick<PlannedResource, 'omitted' | 'symbols'> {
  const omitted: string[] = [];
  const symbols: PlannedResource['symbols'] = {};

  function visitArgument(paths: string[], expressions: unknown[], mayBeDynamic: boolean): void {
    if (resource.holder && !expressions.length && !mayBeDynamic) return void omitted.push(...paths);
    const trace = joined([follow(resource, expressions), ...(mayBeDynamic ? [lostIn(resource.module)] : [])]);
    for (const path of paths) symbols[path] = { ...trace, isWritten: referencesIn(expressions).length > 0 };
  }

  function visitBlock(
    values: Values,
    masks: Values,
    { blocks, mayBeDynamic }: Written,
    prefix: string,
  ): void {
    for (const [name, mask] of Object.entries(masks)) {
      if (!isMarked(mask)) continue;
      const path = prefix + name;
      const expressions = blocks.flatMap((block) => fieldOf(block, name) ?? []);
      const items = records(values[name]);
      // A list of objects can also be given whole, by one expression.
      const isAssigned = blocks.some((block) => isRecord(block[name]));
      if (!items.length || !Array.isArray(mask) || isAssigned) {
        visitArgument(markedLeaves(mask, path), expressions, mayBeDynamic);
        continue;
      }
      for (const [index, inner] of mask.entries()) {
        const item: unknown = (values[name] as unknown[])[index];
        if (!isRecord(item) || !isRecord(inner)) {
          visitArgument(markedLeaves(inner, `${path}.${index}`), expressions, true);
          continue;
        }
        const written = blocksBehind(records(expressions), item, items.length);
        written.mayBeDynamic = Boolean(resource.holder) && (written.mayBeDynamic || mayBeDynamic);
        visitBlock(item, inner, written, `${path}.${index}.`);
      }
    }
  }

  const blocks = records([fieldOf(resource.holder, 'expressions')]);
  visitBlock(after, resource.unknown, { blocks, mayBeDynamic: false }, '');
  return { omitted, symbols };
}
