import { publicName } from '@/lib/core/node';
import { Prisma } from '@/lib/platform/db/generated/client';
import { cached } from '@/lib/queries/cache';
import type { QueryContext } from '@/lib/queries/context';
import { loadLastReadAt } from '@/lib/queries/last-read';
import { allOf, inForce } from '@/lib/queries/subset';
import { readingLifetime } from '@/lib/store/reads';
import { sortedSet } from '@/lib/util/sets';
import { listOf, plural } from '@/lib/util/words';
import type { Unseen } from './grant-api';
import { appliesSql, isOneOf, type Question, spellingsOf } from './grant-rows';
import { iamPolicyKind } from './kinds/iam-policy';
import { resourcePolicyKind } from './kinds/resource-policy';
import { parseMember } from './model/members';
import { rolesReadAfter, undefinedRoles } from './role-queries';

type Finder = (context: QueryContext, question: Question) => Promise<Unseen[]>;

const unseenIf = (found: unknown, code: Unseen['code'], text: string): Unseen[] =>
  found ? [{ code, text }] : [];

const wholePolls = Prisma.sql`"Poll" WHERE state = 'done' AND error IS NULL`;

/** A pause between two polls shows as policies that were not read. */
const staleness: Finder = async ({ db, settings }, { at = new Date(), project, owners, departed }) => {
  const [period, last] = await Promise.all([
    db.readPeriod.findFirst({ select: { validFrom: true }, orderBy: { id: 'asc' } }),
    loadLastReadAt(db, { owner: owners?.find((name) => project && name.startsWith('projects/')) }, [
      iamPolicyKind.name,
    ]),
  ]);
  if (!period || period.validFrom > at)
    return [{ code: 'stale', text: 'Nothing had been read by then, so the answer is unknown.' }];
  const isOld = last && at.getTime() - last.getTime() > readingLifetime(settings);
  return [
    ...unseenIf(isOld, 'stale', `The last reading is from ${last?.toISOString()}.`),
    ...unseenIf(
      project && owners?.some((owner) => departed.includes(owner)),
      'stale',
      `Polls no longer reach ${project}, so these are the grants that were last read.`,
    ),
  ];
};

/** The nodes in which a kind was not read, by their public names. */
async function unreadIn({ db }: QueryContext, question: Question, kind: string): Promise<string[]> {
  const { at, owners, placeSql } = question;
  const load = async (): Promise<string[]> => {
    // A project that was first read later may not have existed, so it counts only where it is asked for by name.
    const existed =
      at &&
      !question.project &&
      Prisma.sql`EXISTS (SELECT FROM "ReadPeriod" p WHERE p.owner = n.owner AND "validFrom" <= ${at})`;
    const nodes = await db.$queryRaw<{ name: string; projectId: string | null }[]>`
      SELECT owner AS name, "projectId" FROM (SELECT name AS owner, "projectId", type FROM "Node") n
      WHERE ${allOf([placeSql, existed, kind === resourcePolicyKind.name && Prisma.sql`type = 'project'`])} AND NOT EXISTS (
        SELECT FROM "ReadPeriod" p WHERE p.owner = n.owner AND kind = ${kind} AND state = 'ok' AND ${inForce(at)})`;
    return sortedSet(nodes.map(publicName));
  };
  return owners ? load() : cached(db, ['unread policies', kind, at], load);
}

const unreadPolicies: Finder = async (context, question) => {
  const [nodes, projects] = await Promise.all([
    unreadIn(context, question, iamPolicyKind.name),
    unreadIn(context, question, resourcePolicyKind.name),
  ]);
  const outcome = 'Their grants are as last read, or missing.';
  return [
    ...unseenIf(nodes.length, 'policies', `The IAM policies of ${listOf(nodes)} were not read. ${outcome}`),
    ...unseenIf(
      projects.length,
      'resource-policies',
      `The policies of the resources in ${listOf(projects)} were not read. ${outcome}`,
    ),
  ];
};

const unknownRoles: Finder = async ({ db }, { permission, at, placeSql, timeSql, memberSql, roles }) => {
  if (!permission) return [];
  const [candidates, readAt] = await Promise.all([undefinedRoles(db, at), rolesReadAfter(db, at)]);
  const [{ names }] = await db.$queryRaw<[{ names: string[] }]>`
    SELECT ARRAY(SELECT name FROM unnest(${candidates}::text[]) name WHERE EXISTS (
      SELECT FROM "Grant" WHERE role = name AND ${allOf([placeSql, timeSql, memberSql, appliesSql(permission)])}) ORDER BY 1) AS names`;
  return [
    ...unseenIf(!roles?.length, 'roles', `No role that was read holds ${permission}. Check its spelling.`),
    ...unseenIf(
      names.length,
      'roles',
      `The definitions of ${listOf(names)} were not read, so it is unknown whether their holders have ${permission}.`,
    ),
    ...unseenIf(
      readAt,
      'later-roles',
      `Predefined roles are taken as they were first read, at ${readAt?.toISOString()}.`,
    ),
  ];
};

/** Polls see states, so a policy that differs from one read to the next changed at some time between them. */
const changesUnderWay: Finder = async ({ db }, { at, placeSql }) => {
  if (!at) return [];
  const changes = await db.$queryRaw<{ resource: string }[]>`
    SELECT DISTINCT resource FROM "Change" WHERE kind IN ('iam-policy', 'resource-policy', 'custom-role') AND ${placeSql}
      AND "previousReadAt" < ${at} AND "observedAt" > ${at}
      AND "observedAt" <= coalesce((SELECT min("finishedAt") FROM ${wholePolls} AND "requestedAt" > ${at}), 'infinity') ORDER BY 1`;
  const names = listOf(changes.map(({ resource }) => resource));
  return unseenIf(
    changes.length,
    'between-reads',
    `${names} changed between the reads before and after this instant. The earlier read is shown.`,
  );
};

const moves: Finder = async ({ db }, { changedSince, at, placeSql }) => {
  if (!changedSince) return [];
  const moved = await db.$queryRaw<{ name: string; projectId: string | null }[]>`
    SELECT name, "projectId" FROM "Node" WHERE name IN (
      SELECT owner FROM (SELECT owner, ancestors FROM "NodePeriod" WHERE ${placeSql} AND ${inForce(at)}) later
      JOIN (SELECT owner, ancestors FROM "NodePeriod" WHERE ${inForce(changedSince)}) earlier USING (owner)
      WHERE later.ancestors <> earlier.ancestors)`;
  return unseenIf(
    moved.length,
    'moved',
    `${listOf(sortedSet(moved.map(publicName)))} moved since then, which changed the inherited grants. Those are not marked.`,
  );
};

const everyone = ['allUsers', 'allAuthenticatedUsers'];

/** A question about one member lists only the grants that name it. */
const widerMembers: Finder = async ({ db }, { member, placeSql, timeSql, roleSql }) => {
  if (!member) return [];
  const domain = member.includes('@') ? [`domain:${member.split('@')[1]?.toLowerCase()}`] : [];
  const wider = [...everyone, ...domain].filter((each) => !spellingsOf(member).includes(each));
  const [{ names }] = await db.$queryRaw<[{ names: string[] }]>`
    SELECT ARRAY(SELECT DISTINCT member FROM "Grant" WHERE ${allOf([isOneOf(wider), placeSql, timeSql, roleSql])} ORDER BY 1) AS names`;
  return [
    ...unseenIf(
      !everyone.includes(member),
      'groups',
      `Who is in a group is not read, so ${member} may hold more through one.`,
    ),
    ...unseenIf(names.length, 'wider-members', `What is granted to ${listOf(names)} applies too.`),
  ];
};

function setsAmong(members: string[]): Unseen[] {
  const isSet = (member: string): boolean =>
    member.startsWith('principalSet:') || ['group', 'domain', 'derived'].includes(parseMember(member).type);
  const sets = sortedSet(members).filter(isSet);
  const count = sets.length > 4 ? `${plural(sets.length, 'group')}, such as ${sets[0]},` : listOf(sets);
  return unseenIf(sets.length, 'groups', `Who is in ${count} is not read.`);
}

const neverRead: Unseen = {
  code: 'never-read',
  text: 'Deny policies, object ACLs and the policies of other types of resource are not read, and conditions are not evaluated.',
};

const finders = [staleness, unreadPolicies, unknownRoles, changesUnderWay, moves, widerMembers];

/** What an answer could not see, whichever its page. */
export async function loadUnseen(context: QueryContext, question: Question): Promise<Unseen[]> {
  return (await Promise.all(finders.map((find) => find(context, question)))).flat();
}

/** What no poll can see of an answer that names these members. */
export function alwaysUnseen(members: string[]): Unseen[] {
  return [...setsAmong(members), neverRead];
}
