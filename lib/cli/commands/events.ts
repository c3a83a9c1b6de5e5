import { setTimeout as sleep } from 'node:timers/promises';
import { listEvents } from '@/lib/api/events';
import { exitCodes } from '@/lib/cli/support/exit-codes';
import { withLifetime } from '@/lib/cli/support/lifetime';
import { printJsonLines } from '@/lib/cli/support/json-lines';
import { loadSettings, requireData, useDatabase } from '@/lib/cli/support/startup';
import { log } from '@/lib/log';
import { queryEvents } from '@/lib/queries/events';
import { requireKnownFilters } from '@/lib/queries/known-filters';
import { UserError } from '@/lib/util/user-error';
import { messageOf } from '@/lib/util/words';

interface Options {
  after?: string;
  follow?: boolean;
  updates?: boolean;
  format: string;
  folder?: string;
  label?: string;
}

const pause = 1000;

export function run({ follow, updates = false, ...options }: Options): Promise<number> {
  return withLifetime(async (lifetime) => {
    const settings = loadSettings();
    const { data: input, error } = listEvents.input.safeParse({
      ...options,
      updates: `${updates}`,
      limit: 1000,
    });
    if (error) throw new UserError(`--${String(error.issues[0]?.path[0])} ${error.issues[0]?.message}.`);
    const context = { settings, db: (await useDatabase(lifetime, settings)).db };
    if (!follow) await requireData(context);
    await requireKnownFilters(context.db, input);

    const { signal } = lifetime;
    for (let { after } = input; !signal.aborted;) {
      const page = await queryEvents(context, { ...input, after }).catch((cause: unknown) => {
        if (!follow || cause instanceof UserError) throw cause;
        log.warn(`The feed could not be read, and will be tried again: ${messageOf(cause)}`);
      });
      if (page && !(await printJsonLines(page.items))) break;
      after = page?.lastId ?? after;
      if (page?.nextCursor) continue;
      if (!follow) break;
      await sleep(pause, undefined, { signal }).catch(() => undefined);
    }
    return exitCodes.quiet;
  });
}
