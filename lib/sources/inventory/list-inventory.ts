import pLimit from 'p-limit';
import type { Google } from '@/lib/core/google';
import type { Failure } from '@/lib/core/reads';
import { nodeAssetTypes } from '@/lib/core/walk-kinds';
import { listAssets } from '@/lib/sources/google/assets';
import { failureOf } from '@/lib/sources/google/errors';
import { changeSignals, createAssetParser, type Item, listedKinds } from './asset';
import { createInventory, type Inventory, type ParsedAssets } from './inventory';

type Content = Item['of'];

interface ListingFault {
  /** A scope whose listing failed, or the owner of an asset that could not be understood. */
  name: string;
  contents: Content[];
  failure: Failure;
}

/** A listing's pages come one after another, so the long ones go side by side. */
function listings(): Content[][] {
  const isApart = ({ assets }: Exclude<Content, string>): boolean =>
    Boolean(assets?.numerous || assets?.isPolicy);
  const kinds = listedKinds();
  return [
    ...kinds.filter(isApart).map((kind) => [kind]),
    [...kinds.filter((kind) => !isApart(kind)), 'signal'],
  ];
}

function typesOf(content: Content): string[] {
  if (content === 'node') return nodeAssetTypes;
  if (content === 'signal') return changeSignals().flatMap(({ types }) => types);
  return [content.assets, content.assets?.companions].flatMap((source) => source?.types ?? []);
}

const partsAtOnce = 10;
/** With fewer to a part, most pages would be nearly empty, and each costs quota. */
const fewestProjectsInPart = 50;

/** A project that moves between two parts may be in neither. Only where every node has the kind does that show. */
function isDivisible(content: Content): boolean {
  return typeof content === 'object' && Boolean(content.assets?.numerous && content.assets.universal);
}

/** What lies directly in a large scope, to be listed side by side, or else the scope itself. */
function partsOf(scope: string, { nodes }: Inventory): string[] {
  const all = [...new Set(nodes.values())];
  const parts = all.filter(({ parent }) => parent === scope).map(({ name }) => name);
  return parts.length && parts.length * fewestProjectsInPart <= all.length ? parts : [scope];
}

const lastParsed = new WeakMap<Google, ParsedAssets>();

/** Lists every scope, a page at a time. */
export async function listInventory(
  google: Google,
  scopes: string[],
): Promise<{ inventory: Inventory; faults: ListingFault[] }> {
  const inventory = createInventory(lastParsed.get(google));
  const itemsOf = createAssetParser({ withParts: false });
  const faults: ListingFault[] = [];

  async function list(scope: string, contents: Content[], part = scope): Promise<void> {
    const isPolicy = contents.some((content) => typeof content === 'object' && content.assets?.isPolicy);
    const query = {
      contentType: isPolicy ? 'IAM_POLICY' : 'RESOURCE',
      assetTypes: contents.flatMap(typesOf),
    } as const;
    const failure = await listAssets(google, part, query, (asset) => {
      for (const item of itemsOf(asset)) {
        try {
          inventory.add(item);
        } catch (error) {
          faults.push({ name: item.owner, contents: [item.of], failure: failureOf(error) });
        }
      }
    });
    if (failure) faults.push({ name: scope, contents, failure });
  }

  async function listScope(scope: string): Promise<void> {
    const nodes = list(scope, ['node']);
    const inParts = async (contents: Content[]): Promise<unknown> => {
      await nodes;
      const parts = faults.length ? [scope] : partsOf(scope, inventory);
      return pLimit(partsAtOnce).map(parts, (part) => list(scope, contents, part));
    };
    await Promise.all([
      nodes,
      ...listings().map((contents) =>
        contents.every(isDivisible) ? inParts(contents) : list(scope, contents),
      ),
    ]);
  }

  await Promise.all(scopes.map(listScope));
  lastParsed.set(google, inventory.parsed);
  return { inventory, faults };
}
