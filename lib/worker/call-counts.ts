import type { Db } from '@/lib/platform/db/client';

interface CallCounter {
  count(api: string, outcome: string): void;
  /** Adds to the totals that all workers share, which /metrics reports. */
  flush(): Promise<void>;
}

export function createCallCounter(db: Db): CallCounter {
  const counts = new Map<string, number>();
  const add = (key: string, count: number): void => void counts.set(key, (counts.get(key) ?? 0) + count);
  return {
    count: (api, outcome) => add(`${api} ${outcome}`, 1),
    async flush() {
      const taken = [...counts].filter(([, count]) => count > 0);
      if (!taken.length) return;
      await db.$executeRaw`
        INSERT INTO "CallCount" AS c SELECT split_part(key, ' ', 1), split_part(key, ' ', 2), value::bigint
        FROM json_each_text(${JSON.stringify(Object.fromEntries(taken))}::json) ORDER BY key
        ON CONFLICT (api, outcome) DO UPDATE SET count = c.count + excluded.count`;
      for (const [key, count] of taken) add(key, -count);
    },
  };
}
