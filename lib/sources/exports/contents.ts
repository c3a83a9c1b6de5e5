import * as z from 'zod';
import { containerOfEntry } from '@/lib/core/activity/entry';
import { createAssetParser, type Item } from '@/lib/sources/inventory/asset';
import { createInventory, type Inventory } from '@/lib/sources/inventory/inventory';
import { largestImport, megabyte } from '@/lib/util/read-limited';
import { requireStorable } from '@/lib/util/storable';
import { day } from '@/lib/util/time';
import { UserError } from '@/lib/util/user-error';
import { eachRecord } from './records';
import { type Fields, unwrap } from './unwrap';

interface ImportFile {
  name: string;
  read(): Promise<Uint8Array>;
}

/** All that a set of files holds, checked and not yet stored. */
export interface Contents {
  inventory: Inventory;
  /** Of each project and folder, as the assets' lists of ancestors give them. */
  parents: Map<string, string>;
  /** Admin Activity entries, and whose logs they are from. */
  entries: unknown[];
  logOwners: Set<string>;
  assets: number;
  /** Assets of other types, entries of other logs, and empty pages. */
  ignored: number;
  /** The latest edit that any asset records, so the export is at least this new. In epoch milliseconds. */
  newestEdit: number;
}

const lineage = z.object({
  ancestors: z.array(z.string().regex(/^(organizations|folders|projects)\/[^/]+$/)).nullish(),
});

function takeAsset(contents: Contents, asset: Fields, items: Item[]): void {
  const editedAt = Date.parse(String(asset.updateTime));
  // A date to come would make every later export look older.
  if (editedAt > contents.newestEdit && editedAt < Date.now() + day) contents.newestEdit = editedAt;
  if (!items.length) return void contents.ignored++;
  requireStorable(asset);
  contents.assets++;
  for (const item of items) contents.inventory.add(item);
  const ancestors = lineage.safeParse(asset).data?.ancestors ?? [];
  ancestors.slice(1).forEach((parent, index) => contents.parents.set(ancestors[index] ?? '', parent));
}

function takeEntry(contents: Contents, entry: Fields): void {
  const owner = containerOfEntry(entry);
  if (!owner) return void contents.ignored++;
  requireStorable([owner, entry]);
  contents.entries.push(entry);
  contents.logOwners.add(owner);
}

function take(contents: Contents, record: unknown, itemsOf: (asset: unknown) => Item[]): void {
  for (const found of unwrap(record)) {
    if (found === 'other') contents.ignored++;
    else if ('entry' in found) takeEntry(contents, found.entry);
    else takeAsset(contents, found.asset, itemsOf(found.asset));
  }
}

/** Throws at the first fault, naming its file and line. */
export async function readContents(files: ImportFile[]): Promise<Contents> {
  const contents: Contents = {
    inventory: createInventory(),
    parents: new Map(),
    entries: [],
    logOwners: new Set(),
    assets: 0,
    ignored: 0,
    newestEdit: 0,
  };
  const itemsOf = createAssetParser();
  let size = 0;
  for (const { name, read } of files) {
    try {
      size += await eachRecord(await read(), (record) => take(contents, record, itemsOf));
      if (size > largestImport)
        throw new UserError(`With it, the files are over the limit of ${largestImport / megabyte} MB.`);
    } catch (error) {
      if (!(error instanceof UserError) && !(error instanceof Error && 'syscall' in error)) throw error;
      throw new UserError(`${name}: ${error.message} Nothing was imported.`);
    }
  }
  if (!contents.assets && !contents.entries.length)
    throw new UserError(
      'The files hold no asset of a kind that Plumbline uses, and no Admin Activity entry.',
    );
  return contents;
}
