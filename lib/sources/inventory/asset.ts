import * as z from 'zod';
import type { Kind } from '@/lib/core/kind';
import { nodeTypeOf } from '@/lib/core/names';
import type { ChangeSignal } from '@/lib/core/reader';
import { documentKinds, readKinds } from '@/lib/core/registry';
import { nodeAssetTypes } from '@/lib/core/walk-kinds';
import { groupBy } from '@/lib/util/sets';

const record = z.custom<Record<string, unknown>>(
  (value) => typeof value === 'object' && value && !Array.isArray(value),
  'Expected an object',
);

const wireAsset = z.object({
  name: z.string(),
  assetType: z.string(),
  ancestors: z.array(z.string()).nullish(),
  updateTime: z.string().nullish(),
  iamPolicy: record.nullish(),
  orgPolicy: z.array(record).nullish(),
  resource: z.object({ parent: z.string().nullish(), data: record.nullish() }).nullish(),
});

/** A resource or a policy from an asset, as the direct API would give it. */
export interface Item {
  /** A kind, a node's own details, or the value of a change signal. */
  of: Kind | 'node' | 'signal';
  /** A project is named by its id or by its number. */
  owner: string;
  wire: unknown;
  /** Then `wire` is the value of one of the kind's companions. */
  isCompanion?: boolean;
  /** Then `wire` is one of the parts that the kind is composed of. */
  isPart?: boolean;
  /** Then it counts only where the same resource is not also given in its usual form. */
  isOlderForm?: boolean;
  /** In epoch milliseconds, or 0 if the asset does not say. */
  updatedAt: number;
}

function containerIn(name: string | null | undefined): string | undefined {
  return /(?:^|\/)((?:projects|folders|organizations)\/[^/]+)/.exec(name ?? '')?.[1];
}

const v1Parent = z.object({ type: z.string(), id: z.coerce.string() });

/** Projects come in Resource Manager's v1 form, in which `name` is the display name. */
function nodeWire(name: string, data: Record<string, unknown>, listedUnder: string | undefined): object {
  const parent = v1Parent.safeParse(data.parent).data;
  const isV1 = nodeTypeOf(name) === 'project' && data.name !== name && !('displayName' in data);
  return {
    ...data,
    name: data.projectNumber ? `projects/${String(data.projectNumber)}` : name,
    displayName: isV1 ? data.name : data.displayName,
    state: data.state ?? data.lifecycleState,
    parent: parent ? `${parent.type}s/${parent.id}` : (data.parent ?? listedUnder),
  };
}

/** An asset's name holds its place, whether or not its data repeats that. */
function placeIn(name: string): object {
  const [, type, place] = /\/(zones|regions|locations)\/([^/]+)\//.exec(name) ?? [];
  if (!place) return {};
  return {
    location: place,
    ...(type === 'zones' && { zone: place }),
    ...(type === 'regions' && { region: place }),
  };
}

export function listedKinds(): Kind[] {
  return documentKinds().filter(({ assets }) => assets);
}

export function changeSignals(): ChangeSignal[] {
  return [...new Set(readKinds().flatMap(({ followUp }) => followUp?.signal ?? []))];
}

function byType<Item>(
  items: Item[],
  typesOf: (item: Item) => string[] | undefined,
): (type: string) => Item[] {
  const groups = groupBy(
    items.flatMap((item) => (typesOf(item) ?? []).map((type) => ({ type, item }))),
    ({ type }) => type,
  );
  const lists = new Map([...groups].map(([type, group]) => [type, group.map(({ item }) => item)]));
  return (type) => lists.get(type) ?? [];
}

/** Gives what the registered kinds have a use for in an asset. That throws on something that is no asset. */
export function createAssetParser({ withParts = true } = {}): (asset: unknown) => Item[] {
  const kindsOf = byType(listedKinds(), ({ assets }) => assets?.types);
  const companionsOf = byType(listedKinds(), ({ assets }) => assets?.companions?.types);
  const composedOf = byType(withParts ? documentKinds() : [], ({ composed }) => composed?.types);
  const inOlderForm = listedKinds().filter(({ assets }) => assets?.olderForm);
  const signalsOf = byType(changeSignals(), ({ types }) => types);

  return (asset) => {
    const { name, assetType, ancestors, updateTime, iamPolicy, orgPolicy, resource } = wireAsset.parse(asset);
    const [kinds, accompanied, composed, signals, isNode] = [
      kindsOf(assetType),
      companionsOf(assetType),
      composedOf(assetType),
      signalsOf(assetType),
      nodeAssetTypes.includes(assetType),
    ];
    if (!isNode && [kinds, accompanied, composed, signals].every(({ length }) => !length)) return [];
    const updatedAt = (updateTime && Date.parse(updateTime)) || 0;
    const parent = containerIn(resource?.parent);
    const owner = (isNode ? undefined : parent) ?? containerIn(name) ?? ancestors?.[0] ?? '';
    // A part, such as a predefined role, may belong to nobody.
    if (!owner && (isNode || kinds.length || accompanied.length))
      throw new Error(`${name} does not say which project it is in`);

    const items: Item[] = [];
    const add = (of: Item['of'], wire: unknown): unknown => items.push({ of, owner, wire, updatedAt });
    const data = resource?.data;
    for (const kind of kinds) {
      if (kind.assets?.isPolicy) {
        if (iamPolicy) add(kind, iamPolicy);
      } else if (data) {
        const placed = Object.assign(placeIn(name), data);
        add(kind, kind.assets?.wire ? kind.assets.wire({ name, data: placed }) : placed);
      }
    }
    for (const kind of composed) {
      const held = kind.composed?.isPolicy ? iamPolicy : data && Object.assign(placeIn(name), data);
      const parts = [
        held && kind.composed?.partOf({ name, data: held }, owner),
        data && kind.composed?.partOfResource?.({ name, data }),
      ];
      for (const wire of parts.filter(Boolean))
        items.push({ of: kind, owner, wire, updatedAt, isPart: true });
    }
    for (const kind of isNode ? inOlderForm : [])
      for (const wire of orgPolicy ?? []) items.push({ of: kind, owner, wire, updatedAt, isOlderForm: true });
    if (!data) return items;
    if (isNode) add('node', nodeWire(owner, data, parent ?? ancestors?.[1]));
    for (const kind of accompanied)
      items.push({
        of: kind,
        owner,
        wire: kind.assets?.companions?.valueOf({ name, data }),
        updatedAt,
        isCompanion: true,
      });
    for (const signal of signals) add('signal', signal.valueOf({ name, data }));
    return items;
  };
}
