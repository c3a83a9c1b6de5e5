import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { stringify } from 'csv-stringify';
import { actorWords } from '@/lib/api/changes';
import { reviewColumns, reviewRows } from '@/lib/areas/iam/access-review';
import {
  exportGrants,
  type GrantFilters,
  type GrantItem,
  type ShownChain,
  type ShownGrant,
} from '@/lib/areas/iam/grant-api';
import { eachPage, type GrantAnswer } from '@/lib/areas/iam/grant-queries';
import { exitCodes } from '@/lib/cli/support/exit-codes';
import { withLifetime } from '@/lib/cli/support/lifetime';
import { printJson } from '@/lib/cli/support/output';
import { loadSettings, requireData, useDatabase } from '@/lib/cli/support/startup';
import type { QueryContext } from '@/lib/queries/context';
import { requireKnownFilters } from '@/lib/queries/known-filters';
import { csvOptions } from '@/lib/util/csv';
import { printable } from '@/lib/util/printable';
import { UserError } from '@/lib/util/user-error';
import { oneLine, plural } from '@/lib/util/words';

type Options = Partial<Record<keyof GrantFilters, string>> & { json?: boolean; csv?: boolean };

/** A bare date is its first instant, in UTC. */
const asInstant = (given?: string): string | undefined => given?.replace(/^[\d-]{10}$/, '$&T00:00:00Z');

function filtersOf({ at, changedSince, ...options }: Options): GrantFilters {
  const { data, error } = exportGrants.input.safeParse({
    ...options,
    at: asInstant(at),
    changedSince: asInstant(changedSince),
  });
  if (data) return data;
  const option = String(error.issues[0]?.path[0]).replace('changedSince', 'changed-since');
  throw new UserError(`--${option} ${error.issues[0]?.message}.`);
}

async function wholeAnswer(context: QueryContext, filters: GrantFilters): Promise<GrantAnswer> {
  const pages: GrantAnswer[] = [];
  for await (const page of eachPage(context, filters)) pages.push(page);
  const unseen = new Map(pages.flatMap((page) => page.unseen.map((each) => [each.text, each])));
  return {
    items: pages.flatMap(({ items }) => items),
    nextCursor: null,
    actsAs: pages.flatMap(({ actsAs }) => actsAs),
    unseen: [...unseen.values()],
  };
}

function grantWords({ member, role, on, condition, since, grantedBy }: ShownGrant): string {
  const columns = [
    member,
    role,
    on,
    condition && `if ${condition.expression || condition.title}`,
    `since ${since.toISOString()}`,
    grantedBy && `by ${actorWords(grantedBy)}`,
  ];
  return columns.flatMap((column) => (column ? oneLine(column) : [])).join('  ');
}

const chainLines = (chain: ShownChain): string[] => chain.map((link) => `    ${grantWords(link)}`);

function itemLines(item: GrantItem): string[] {
  return [
    grantWords(item) + (item.change ? `  (${item.change})` : ''),
    ...item.actors.flatMap(({ member, chain }) => [`  ${member} can act as it:`, ...chainLines(chain)]),
  ];
}

function print({ items, actsAs, unseen }: GrantAnswer): void {
  const lines = [
    ...items.flatMap(itemLines),
    ...actsAs.flatMap(({ account, chain }) => [`Can act as ${account}:`, ...chainLines(chain)]),
    items.length ? `${plural(items.length, 'grant')}.` : 'No grant was found in what was read.',
    ...unseen.map(({ text }) => text),
  ];
  for (const line of lines) console.log(printable(line));
}

async function printCsv(context: QueryContext, filters: GrantFilters): Promise<void> {
  const rows = Readable.from(reviewRows(context, filters));
  try {
    await pipeline(rows, stringify(csvOptions(reviewColumns)), process.stdout, { end: false });
  } catch (error) {
    // A reader such as `head` has had enough.
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}

export function run({ json, csv, ...options }: Options): Promise<number> {
  return withLifetime(async (lifetime) => {
    const settings = loadSettings();
    const filters = filtersOf(options);
    const context = { settings, db: (await useDatabase(lifetime, settings)).db };
    await requireData(context);
    await requireKnownFilters(context.db, filters);
    if (csv) await printCsv(context, filters);
    else (json ? printJson : print)(await wholeAnswer(context, filters));
    return exitCodes.quiet;
  });
}
