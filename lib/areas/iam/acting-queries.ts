import { lastSegment } from '@/lib/core/names';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { queryJson } from '@/lib/platform/db/json';
import { cached } from '@/lib/queries/cache';
import { inForce } from '@/lib/queries/subset';
import { groupBy, sortedSet } from '@/lib/util/sets';
import { domainSql, type GrantRow, isOneOf, loadGrants, type Question, spellingsOf } from './grant-rows';
import {
  accountAt,
  accountPath,
  actingPermissions,
  actingRoles,
  chainsFrom,
  homeOf,
  type Link,
} from './model/acting';
import { parseMember } from './model/members';
import { rolesWith } from './role-queries';

export type Chains = Map<string, Link<GrantRow>[]>;

/** An owner of the organization can act as every account in it, so a search stops at this many. */
export const mostAccounts = 100;

interface Home {
  name: string;
  projectId: string | null;
  lineage: string[];
}

/** Conditions on "Grant" for those that let their member act as some account. */
async function actingSql(db: Queryable, { at, departed }: Question): Promise<Prisma.Sql[]> {
  const defined = await cached(db, ['acting roles', at], () => rolesWith(db, actingPermissions, at));
  // The concatenation keeps to the indexes of places and members, which are the narrower.
  return [
    Prisma.sql`role || '' = ANY(${sortedSet([...actingRoles, ...defined])}::text[])`,
    Prisma.sql`(path = '' OR path LIKE 'serviceAccounts/%') AND owner <> ALL(${departed}::text[])`,
    inForce(at),
  ];
}

function loadHomes(db: Queryable, { at }: Question, where: Prisma.Sql): Promise<Home[]> {
  return queryJson(
    db,
    Prisma.sql`SELECT name, "projectId", p.ancestors || name AS lineage FROM "Node" JOIN "NodePeriod" p ON owner = name
      WHERE type = 'project' AND ${inForce(at)} AND ${where}`,
  );
}

const goesBy = ({ name, projectId }: Home): string[] => [lastSegment(name), projectId ?? []].flat();

/** Google's agents act as accounts to run workloads, and nobody can act as them. */
const isActor = ({ member }: GrantRow): boolean => !['agent', 'deleted'].includes(parseMember(member).type);

async function linksTo(db: Queryable, question: Question, accounts: string[]): Promise<Link<GrantRow>[]> {
  const projects = sortedSet(accounts.flatMap((account) => homeOf(account) ?? []));
  const named = Prisma.sql`("projectId" = ANY(${projects}::text[]) OR name = ANY(${projects.map((each) => `projects/${each}`)}::text[]))`;
  const homes = await loadHomes(db, question, named);
  const grants = await loadGrants(db, [
    Prisma.sql`owner = ANY(${sortedSet(homes.flatMap(({ lineage }) => lineage))}::text[])`,
    Prisma.sql`(path = '' OR path = ANY(${accounts.map(accountPath)}::text[]))`,
    ...(await actingSql(db, question)),
  ]);
  const byOwner = groupBy(grants.filter(isActor), ({ owner }) => owner);
  const lineages = new Map(homes.flatMap((home) => goesBy(home).map((name) => [name, home.lineage])));
  return accounts.flatMap((account) =>
    (lineages.get(homeOf(account) ?? '') ?? [])
      .flatMap((owner) => byOwner.get(owner) ?? [])
      .filter(({ path }) => !path || path === accountPath(account))
      .map((grant) => ({ ...grant, account })),
  );
}

/** Gives who can act as any one of these members, each by the shortest chain. */
export async function loadActors(
  db: Queryable,
  question: Question,
  members: string[],
): Promise<(member: string) => Chains> {
  const links = new Map<string, Link<GrantRow>[]>();
  const unasked = (some: string[]): string[] =>
    sortedSet(some).filter((each) => homeOf(each) && !links.has(each));
  for (let accounts = unasked(members); accounts.length;) {
    const found = await linksTo(db, question, accounts);
    const byAccount = groupBy(found, ({ account }) => account);
    for (const account of accounts) links.set(account, byAccount.get(account) ?? []);
    accounts = unasked(found.map(({ member }) => member));
  }
  return (member) => chainsFrom(member, (account) => links.get(account) ?? [], 'member');
}

/** Those of these members that hold a grant which the question asks for. */
async function holdersAmong(db: Queryable, question: Question, members: string[]): Promise<Set<string>> {
  const { placeSql, roleSql, at } = question;
  const [{ names }] = await db.$queryRaw<[{ names: string[] }]>`
    SELECT ARRAY(SELECT name FROM unnest(${members}::text[]) name, LATERAL (
      SELECT FROM (SELECT * FROM "Grant" WHERE ${domainSql} = split_part(name, '@', 2) AND member = name OFFSET 0) g
      WHERE ${placeSql} AND ${roleSql} AND ${inForce(at)} LIMIT 1) held) AS names`;
  return new Set(names);
}

/** Service accounts are not listed, so a project's are known by having been granted a role. */
async function accountsIn(db: Queryable, homes: Home[]): Promise<string[]> {
  if (!homes.length) return [];
  const ids = homes.flatMap(({ projectId }) => projectId?.replace(/^(.+):(.+)$/, '$2.$1') ?? []);
  const defaults = [
    ...ids.map((id) => `serviceAccount:${id}@appspot.gserviceaccount.com`),
    ...homes.map(({ name }) => `serviceAccount:${lastSegment(name)}-compute@developer.gserviceaccount.com`),
  ];
  // Steps through the index from one account to the next, since one may hold a role in every project.
  const [{ names }] = await db.$queryRaw<[{ names: string[] }]>`
    WITH RECURSIVE accounts AS (
      SELECT id || '.iam.gserviceaccount.com' AS domain, '' COLLATE "C" AS name FROM unnest(${ids}::text[]) id
      UNION ALL SELECT domain, member FROM accounts, LATERAL (
        SELECT member FROM "Grant" WHERE ${domainSql} = domain AND member > name ORDER BY member LIMIT 1) next
    )
    SELECT ARRAY(SELECT name FROM accounts WHERE name <> '' UNION SELECT member FROM "Grant" WHERE ${isOneOf(defaults)} ORDER BY 1) AS names`;
  return names;
}

async function linksFrom(
  db: Queryable,
  question: Question,
  members: string[],
): Promise<{ links: Link<GrantRow>[]; isCut: boolean }> {
  const grants = await loadGrants(
    db,
    [isOneOf(members), ...(await actingSql(db, question))],
    Prisma.sql`LIMIT ${mostAccounts + 1}`,
  );
  const onNodes = groupBy(
    grants.filter(({ path }) => !path),
    ({ owner }) => owner,
  );
  const nodes = [...onNodes.keys()];
  const beneath = nodes.some((node) => !node.startsWith('projects/'))
    ? Prisma.sql`(p.ancestors || name) && ${nodes}::text[]`
    : Prisma.sql`name = ANY(${nodes}::text[])`;
  // Where not all can be followed, the projects that the question is about come first.
  const first = Prisma.sql`${beneath} ORDER BY (${question.placeSql}) IS NOT TRUE, name LIMIT ${mostAccounts + 1}`;
  const homes = nodes.length ? await loadHomes(db, question, first) : [];
  const accounts = groupBy(await accountsIn(db, homes), homeOf);
  const links = [
    ...grants.flatMap((grant) => {
      const account = accountAt(grant.path);
      return account ? { ...grant, account } : [];
    }),
    ...homes.flatMap((home) => {
      const held = home.lineage.flatMap((owner) => onNodes.get(owner) ?? []);
      return goesBy(home)
        .flatMap((name) => accounts.get(name) ?? [])
        .flatMap((account) => held.map((grant) => ({ ...grant, account })));
    }),
  ];
  return { links, isCut: Math.max(grants.length, homes.length) > mostAccounts };
}

/** The accounts that a question's member can act as, and that hold a grant which the rest of it asks for. */
export async function loadActedAs(
  db: Queryable,
  question: Question & { member: string },
): Promise<{ chains: Chains; isCut: boolean }> {
  const starts = spellingsOf(question.member);
  const seen = new Set(starts);
  const links: Link<GrantRow>[] = [];
  let [members, isCut] = [starts, false];
  while (members.length && !isCut) {
    const found = await linksFrom(db, question, members);
    links.push(...found.links);
    members = sortedSet(found.links.map(({ account }) => account)).filter((account) => !seen.has(account));
    for (const account of members) seen.add(account);
    isCut = found.isCut || seen.size > starts.length + mostAccounts;
  }
  if (!links.length) return { chains: new Map(), isCut };
  const byMember = groupBy(links, ({ member }) => member);
  const chains = starts.flatMap((start) => [
    ...chainsFrom(start, (each) => byMember.get(each) ?? [], 'account'),
  ]);
  const holders = await holdersAmong(
    db,
    question,
    chains.map(([account]) => account),
  );
  return {
    chains: new Map(chains.filter(([account]) => holders.has(account)).slice(0, mostAccounts)),
    isCut,
  };
}
