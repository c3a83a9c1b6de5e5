import { isRecord } from '@/lib/util/is-record';

/** Fields that a model does not know, by path. They are compared as they stand. */
export type Unmodelled = Record<string, unknown>;

/** Paths, without their list positions, that bear on nothing, each with the reason. */
export type IgnoredFields = ReadonlyMap<string, string>;

function collect(given: unknown, read: unknown, path: string, found: [string, unknown][]): void {
  if (Array.isArray(given) && given.some(isRecord)) {
    for (const [index, item] of given.entries()) {
      // The first item goes unnumbered, since Terraform writes a lone block and a list of one alike.
      const name = read !== undefined && isRecord(item) && item.name;
      const label = (typeof name === 'string' && name) || index;
      collect(item, Array.isArray(read) ? read[0] : undefined, label ? `${path}[${label}]` : path, found);
    }
  } else if (isRecord(given)) {
    for (const [key, value] of Object.entries(given)) {
      const known = isRecord(read) && Object.hasOwn(read, key) ? read[key] : undefined;
      // Zero values mean the same as absence, here as in the fields that are modelled.
      if (value && (known === undefined || typeof value === 'object'))
        collect(value, known, path ? `${path}.${key}` : key, found);
    }
  } else if (read === undefined && !(Array.isArray(given) && !given.length)) found.push([path, given]);
}

/** What `given` holds that a schema left out of `read`, which has a key for each field that it knows. */
export function unmodelledIn(
  given: unknown,
  read: object,
  ignored: IgnoredFields,
): { unmodelled?: Unmodelled } {
  const found: [string, unknown][] = [];
  collect(given, read, '', found);
  const kept = found.filter(([path]) => !ignored.has(path.replace(/\[.*?\]/g, '')));
  return kept.length ? { unmodelled: Object.fromEntries(kept) } : {};
}
