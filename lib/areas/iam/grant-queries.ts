import * as z from 'zod';
import { text } from '@/lib/api/fields';
import type { InputOf, OutputOf } from '@/lib/core/endpoint';
import { Prisma } from '@/lib/platform/db/generated/client';
import type { QueryContext } from '@/lib/queries/context';
import { readCursor, toPage } from '@/lib/queries/paging';
import { requireKept } from '@/lib/store/retention';
import { UserError } from '@/lib/util/user-error';
import { type Chains, loadActedAs, loadActors, mostAccounts } from './acting-queries';
import type { GrantItem, listGrants, ShownChain, ShownGrant, Unseen } from './grant-api';
import { type Authors, loadAuthors } from './grant-authors';
import { byRoleAndMember, type GrantRow, loadGrants, type Question, questionOf } from './grant-rows';
import type { Link } from './model/acting';
import { rolesEditedBetween } from './role-queries';
import { alwaysUnseen, loadUnseen } from './unseen-queries';

export type GrantAnswer = OutputOf<typeof listGrants>;

const cursorKey = z.tuple([text, text, z.int()]);

const cutShort: Unseen = {
  code: 'chains',
  text: `The search for accounts to act as stopped at ${mostAccounts} accounts or projects, so there may be more.`,
};

function shown(grant: GrantRow, authors: Authors): ShownGrant {
  const { member, role, on, condition, from, to } = grant;
  return {
    member,
    role,
    on,
    condition: condition ? { title: condition.title, expression: condition.expression } : null,
    since: new Date(from),
    until: to ? new Date(to) : null,
    grantedBy: authors.grantedBy(grant),
  };
}

function changeOf(
  grant: GrantRow,
  { changedSince, at }: Question,
  authors: Authors,
  editedRoles: string[],
): GrantItem['change'] {
  if (!changedSince) return null;
  if (grant.to && grant.to <= (at?.getTime() ?? Infinity)) return 'removed';
  if (grant.from > changedSince.getTime()) return authors.wasAdded(grant) ? 'added' : 'first-read';
  return editedRoles.includes(grant.role) ? 'role-edited' : null;
}

async function loadPage(
  { db }: QueryContext,
  question: Question,
  { cursor, limit }: InputOf<typeof listGrants>,
): Promise<{ grants: GrantRow[]; actors: Map<string, Chains>; nextCursor: string | null }> {
  const { placeSql, timeSql, memberSql, roleSql, permission, role } = question;
  const after = readCursor(cursor, cursorKey);
  const rest = after
    ? [Prisma.sql`(role, member, id) > (${after[0]}, ${after[1]}, ${after[2]}::bigint)`]
    : [];
  const rows = await loadGrants(
    db,
    [placeSql, timeSql, memberSql, roleSql, ...rest],
    Prisma.sql`${byRoleAndMember} LIMIT ${limit + 1}`,
  );
  const { items: grants, nextCursor } = toPage(rows, limit, (row) => [row.role, row.member, row.id]);
  const holders = permission || role ? [...new Set(grants.map(({ member }) => member))] : [];
  const actorsOf = await loadActors(db, question, holders);
  return { grants, nextCursor, actors: new Map(holders.map((holder) => [holder, actorsOf(holder)])) };
}

export async function queryGrants(
  context: QueryContext,
  input: InputOf<typeof listGrants>,
): Promise<GrantAnswer> {
  const { db } = context;
  const { member, at, changedSince, cursor } = input;
  if (at && changedSince && changedSince > at) throw new UserError('changedSince must not be later than at.');
  await requireKept(db, at, changedSince);
  const question = await questionOf(db, input);
  const [{ grants, actors, nextCursor }, actedAs, unseen, editedRoles] = await Promise.all([
    loadPage(context, question, input),
    member && !cursor ? loadActedAs(db, { ...question, member }) : undefined,
    loadUnseen(context, question),
    changedSince ? rolesEditedBetween(db, changedSince, at) : [],
  ]);
  const links = [...actors.values(), ...(actedAs ? [actedAs.chains] : [])].flatMap((chains) =>
    [...chains.values()].flat(),
  );
  const named = [...new Map([...grants, ...links].map((grant) => [grant.id, grant])).values()];
  const authors = await loadAuthors(db, named);
  const shownChain = (chain: Link<GrantRow>[]): ShownChain =>
    chain.map((link) => ({ ...shown(link, authors), account: link.account }));

  return {
    items: grants.map((grant) => {
      const change = changeOf(grant, question, authors, editedRoles);
      const chains = change === 'removed' ? [] : [...(actors.get(grant.member) ?? [])];
      return {
        ...shown(grant, authors),
        actors: chains.map(([actor, chain]) => ({ member: actor, chain: shownChain(chain) })),
        change,
        removedBy: authors.removedBy(grant),
      };
    }),
    nextCursor,
    actsAs: [...(actedAs?.chains ?? [])].map(([account, chain]) => ({ account, chain: shownChain(chain) })),
    unseen: [
      ...unseen,
      ...(actedAs?.isCut ? [cutShort] : []),
      ...alwaysUnseen(named.map((grant) => grant.member)),
    ],
  };
}

/** Every page of an answer. */
export async function* eachPage(
  context: QueryContext,
  filters: Omit<InputOf<typeof listGrants>, 'limit' | 'cursor'>,
): AsyncGenerator<GrantAnswer> {
  let cursor: string | undefined;
  do {
    const page = await queryGrants(context, { ...filters, cursor, limit: 1000 });
    yield page;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}
