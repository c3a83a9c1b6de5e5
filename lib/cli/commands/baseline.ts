import { baselineName } from '@/lib/areas/drift/api';
import { exitCodes } from '@/lib/cli/support/exit-codes';
import { printJson } from '@/lib/cli/support/output';
import { interpretFile } from '@/lib/cli/support/interpret-file';
import { commandActor, loadSettings } from '@/lib/cli/support/startup';
import { withDatabase } from '@/lib/cli/support/with-database';
import { removeBaseline, saveBaseline } from '@/lib/areas/drift/baselines';
import { queryBaselines } from '@/lib/areas/drift/queries';
import type { Acting } from '@/lib/platform/db/admin-actions';
import type { QueryContext } from '@/lib/queries/context';
import { declaredResources } from '@/lib/areas/drift/declared-state';
import { UserError } from '@/lib/util/user-error';
import { listOf, oneLine, plural } from '@/lib/util/words';

function thenList(
  json: boolean | undefined,
  act: (context: Acting & QueryContext) => Promise<unknown>,
): Promise<number> {
  const settings = loadSettings();
  return withDatabase(settings, async (db) => {
    const context = { settings, actor: commandActor, db };
    await act(context);
    const list = await queryBaselines(context);
    if (json) printJson(list);
    else if (!list.items.length) console.log('No state has been uploaded.');
    for (const { name, resources, drifted, unchecked, skipped, otherTypes } of json ? [] : list.items) {
      const left = [...unchecked, ...skipped];
      console.log(
        `${name}: ${plural(resources, 'resource')}, ${drifted} drifted${left.length ? `; not checked: ${listOf(left)}` : ''}`,
      );
      if (otherTypes.length) console.log(oneLine(`  Types that are not compared: ${listOf(otherTypes, 20)}`));
    }
    return exitCodes.quiet;
  });
}

export async function set(name: string, file: string, { json }: { json?: boolean }): Promise<number> {
  const { error } = baselineName.safeParse(name);
  if (error) throw new UserError(`The name ${error.issues[0]?.message}.`);
  const state = await interpretFile(file, declaredResources);
  return thenList(json, (context) => saveBaseline(context, name, state));
}

export function remove(name: string, { json }: { json?: boolean }): Promise<number> {
  return thenList(json, async (context) => {
    if (!(await removeBaseline(context, name))) throw new UserError(`There is no baseline ${name}.`);
  });
}

export function list({ json }: { json?: boolean }): Promise<number> {
  return thenList(json, () => Promise.resolve());
}
