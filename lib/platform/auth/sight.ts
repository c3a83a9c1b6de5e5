import { type Remit, selectorKey } from '@/lib/core/remit';
import { createDb, type Db, type Queryable } from '@/lib/platform/db/client';
import { bounded } from '@/lib/util/memoize';
import { same } from '@/lib/util/same';
import { type Extent, loadExtent } from './extent';
import { createViewPool } from './view-pool';

/** What a limited caller may see. */
export interface Sight extends Extent {
  /** Reads only the views of views.ts, and writes nothing. */
  db: Db;
  /** The whole estate. Whoever uses it must first check the subject in `db`, and mask the answer. */
  whole: Db;
  /** Hides other teams' names in plain data, but for `spoken` words, which the caller itself sent. */
  mask<Value>(value: Value, spoken?: string[]): Promise<Value>;
}

export interface Sights {
  of(remit: Remit): Promise<Sight>;
  close(): Promise<void>;
}

// Next bundles the routes apart from the command that makes the clients, so a module's own map would not be shared.
const sightKey = Symbol.for('plumbline.sight');

/** The sight whose client this is, if it is a limited caller's. */
export function sightBehind(db: Queryable): Sight | undefined {
  return Reflect.get(db as object, sightKey) as Sight | undefined;
}

/** For what names nobody, and is the same for every caller. */
export function wholeBehind(db: Queryable): Queryable {
  return sightBehind(db)?.whole ?? db;
}

const mostRemits = 200;

export function createSights(whole: Db, url: string): Sights {
  const pool = createViewPool(url);
  const latest = bounded<{ stamp?: string; extent?: Extent; sight?: Promise<Sight> }>(mostRemits);

  function sightOf(extent: Extent): Sight {
    // Answers are cached by client, so none outlives the extent that it was made for.
    const db = createDb(pool.showing(extent), 'pg_temp');
    async function mask<Value>(value: Value, spoken: string[] = []): Promise<Value> {
      const [{ text }] = await db.$queryRaw<[{ text: string }]>`
        SELECT pg_temp.masked(${JSON.stringify(value)},
          current_setting('remit.places')::jsonb || (SELECT coalesce(jsonb_object_agg(word, false), '{}') FROM unnest(${spoken}::text[]) word),
          current_setting('remit.neighbours')::jsonb - ${spoken}::text[]) AS text`;
      return JSON.parse(text) as Value;
    }
    const sight = { ...extent, db, whole, mask };
    Reflect.set(db, sightKey, sight);
    return sight;
  }

  return {
    async of(remit) {
      // A project that moves or is relabelled gets a new period, in the same transaction.
      const [{ stamp }] = await whole.$queryRaw<[{ stamp: string }]>`
        SELECT concat((SELECT max(id) FROM "NodePeriod"), ' ', (SELECT max(id) FROM "Version")) AS stamp`;
      const held = latest(remit.map(selectorKey).join('\n'), () => ({}));
      if (held.sight && held.stamp === stamp) return held.sight;
      const earlier = held.sight;
      async function load(): Promise<Sight> {
        const extent = await loadExtent(whole, remit);
        const before = await earlier?.catch(() => undefined);
        const isUnchanged = before && same(held.extent, extent);
        held.extent = extent;
        return isUnchanged ? before : sightOf(extent);
      }
      const sight = load();
      Object.assign(held, { stamp, sight });
      sight.catch(() => (held.stamp = undefined));
      return sight;
    },
    close: pool.end,
  };
}
