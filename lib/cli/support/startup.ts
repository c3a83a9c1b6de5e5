import { registerAreas } from '@/lib/areas';
import { type Database, openDatabase } from '@/lib/platform/db/open';
import { configuredClient } from '@/lib/sources/google/credentials';
import { log } from '@/lib/log';
import type { QueryContext } from '@/lib/queries/context';
import { queryStatus } from '@/lib/queries/polls';
import { readEnvironment } from '@/lib/platform/settings/environment';
import { parseSettings, type Settings } from '@/lib/platform/settings/settings';
import { UserError } from '@/lib/util/user-error';
import type { Lifetime } from './lifetime';

/** A command signs in as nobody: it has the database itself. */
export const commandActor = 'command line';

/** Where every command that reads the cloud or the database begins. One that keeps running logs what it does; one that ends logs only trouble. */
export function loadSettings({ lasting = false } = {}): Settings {
  registerAreas();
  const settings = parseSettings(readEnvironment());
  log.level = settings.logLevel ?? (lasting ? 'info' : 'warn');
  for (const warning of settings.warnings) log.warn(warning);
  // A bad key file stops the start, rather than the first poll.
  if (settings.scopes.length) configuredClient(settings.google);
  return settings;
}

export function requireScopes({ scopes }: Settings): void {
  if (scopes.length) return;
  throw new UserError(
    'Set PLUMBLINE_SCOPES to what should be read, such as organizations/123 or projects/my-project.',
  );
}

/** Long enough to sit out a restart of Postgres. */
const databasePatience = 10_000;

export async function useDatabase(lifetime: Lifetime, settings: Settings): Promise<Database> {
  const database = await openDatabase(settings.storage, databasePatience);
  lifetime.defer(database.close);
  return database;
}

/** A database that was never filled must not pass for a clean result. */
export async function requireData(context: QueryContext): Promise<void> {
  const { lastDoneAt } = await queryStatus(context);
  if (!lastDoneAt)
    throw new UserError(
      'No poll has completed yet. Run plumbline poll first, or plumbline import FILE… with an export.',
    );
}
