import { readsAny, records, wholeEstate } from '@/lib/core/facts';
import { type DefaultRules, type Rules, rulesOf } from '@/lib/core/rules';
import { checksOf, familyOf, registry } from '@/lib/core/registry';
import { isAbout, type Mark } from '@/lib/core/stale';
import { saveMarks } from '@/lib/ingest/marks';
import type { Queryable } from '@/lib/platform/db/client';
import { type Evaluator, Prisma } from '@/lib/platform/db/generated/client';
import { recordset, timestamp } from '@/lib/platform/db/json';
import { contentHash } from '@/lib/util/hash';
import { sortedSet, without } from '@/lib/util/sets';
import { version } from '@/lib/version';
import type { Result } from './result';

/** Which marks to clear. Each field narrows it. */
export interface Selection {
  owners?: string[];
  facts?: string[];
  cause?: string;
}

/** Those that read the rules, and those of any check that a version of the configuration has overridden. */
export async function factsUnderRules(tx: Queryable): Promise<string[]> {
  const overridden = await tx.$queryRaw<{ id: string }[]>`
    SELECT DISTINCT jsonb_array_elements(body -> 'overrides') ->> 'check' AS id FROM "Config"`;
  const isOverridden = (check: { id: string }): boolean => overridden.some(({ id }) => id === check.id);
  return [...registry().facts.values()].flatMap((facts) =>
    readsAny(facts, [records.rules.name]) || checksOf(facts).some(isOverridden) ? facts.name : [],
  );
}

async function markEverywhere(tx: Queryable, facts: string[], firstSeen: string[]): Promise<void> {
  const nodes = await tx.node.findMany({ where: { inScope: true }, select: { name: true } });
  const wanted = [...registry().facts.values()].filter(({ name }) => facts.includes(name));
  const marks = [wholeEstate, ...nodes.map(({ name }) => name)].flatMap((owner) =>
    wanted.flatMap((each) => (isAbout(each, owner) ? { owner, facts: each.name, firstSeen } : [])),
  );
  await saveMarks(tx, marks);
}

/** The organization's own checks have a word to themselves, since no other check turns on them. */
function digestOf({ checks, ...others }: Rules): string {
  return [others, ...(checks ? [checks] : [])].map((part) => contentHash(part)).join(' ');
}

async function factsBetween(tx: Queryable, digests: string[]): Promise<string[]> {
  const [before, after] = digests.map((digest) => digest.split(' ')[0]);
  if (before !== after) return factsUnderRules(tx);
  return [...registry().facts.values()].flatMap((facts) => (familyOf(facts) ? facts.name : []));
}

/**
 * Gives the rules in force, having marked whatever they, or other checks, could judge otherwise than the last.
 * What a new or stricter check, or a new rule, finds is pre-existing.
 */
export async function adoptRules(tx: Queryable, { requiredLogTypes }: DefaultRules): Promise<Rules> {
  const [last] = await tx.$queryRaw<[Evaluator & { config: Partial<Rules> | null }]>`
    SELECT *, (SELECT body FROM "Config" ORDER BY version DESC LIMIT 1) AS config FROM "Evaluator"`;
  const rules = rulesOf(last.config ?? {}, { requiredLogTypes });
  const checks = [...registry().checks.values()].map(({ id, revision }) =>
    revision ? `${id}@${revision}` : id,
  );
  const facts = [...registry().facts.keys()];
  const [digest, rulesDigest] = [contentHash([version, checks, facts]), digestOf(rules)];
  if (last.digest === digest && last.rulesDigest === rulesDigest) return rules;

  const newChecks = without(checks, last.checks).map((check) => check.replace(/@.*/, ''));
  if (last.digest !== digest) await markEverywhere(tx, facts, newChecks);
  if (last.rulesDigest && last.rulesDigest !== rulesDigest)
    await markEverywhere(tx, await factsBetween(tx, [last.rulesDigest, rulesDigest]), [records.rules.name]);
  await tx.evaluator.updateMany({
    data: { digest, rulesDigest, requiredLogTypes, checks: sortedSet([...last.checks, ...checks]) },
  });
  return rules;
}

export function takeMarks(
  tx: Queryable,
  { owners, facts, cause }: Selection,
  at: Date,
  limit: number,
): Promise<Mark[]> {
  const conditions = [
    Prisma.sql`("dueAt" IS NULL OR "dueAt" <= ${at})`,
    owners && Prisma.sql`owner = ANY(${owners})`,
    facts && Prisma.sql`facts = ANY(${facts})`,
    cause && Prisma.sql`cause = ${cause}`,
  ];
  return tx.$queryRaw`
    DELETE FROM "Mark" WHERE ctid = ANY(ARRAY(
      SELECT ctid FROM "Mark" WHERE ${Prisma.join(conditions.filter(Boolean), ' AND ')} ORDER BY owner LIMIT ${limit}))
    RETURNING owner, facts, "firstSeen"`;
}

/** All that a project holds which appeared in this round is news, though it is being read for the first time. */
export async function withNewProjectsAsNews(tx: Queryable, marks: Mark[], round: string): Promise<Mark[]> {
  if (!marks.some(({ firstSeen }) => firstSeen.length)) return marks;
  const created = await tx.$queryRaw<{ owner: string }[]>`
    SELECT owner FROM "Change" WHERE "pollId" = ${round} AND kind = 'project' AND type = 'created'`;
  const owners = new Set(created.map(({ owner }) => owner));
  return marks.map((mark) => (owners.has(mark.owner) ? { ...mark, firstSeen: [] } : mark));
}

/** Marks for later the verdicts that the clock alone could alter. */
export async function markForLater(tx: Queryable, results: Result[], at: Date): Promise<void> {
  const rows = results.flatMap(({ node, facts, judged }) => {
    const due = Math.min(...(judged?.judgements ?? []).map(({ recheckAt }) => recheckAt ?? Infinity));
    return due < Infinity
      ? { owner: node.name, facts: facts.name, due: Math.max(due, at.getTime() + 1) }
      : [];
  });
  if (!rows.length) return;
  await tx.$executeRaw`
    INSERT INTO "Mark" (owner, facts, "dueAt", "firstSeen")
    SELECT owner, facts, ${timestamp('due')}, '{}' FROM ${recordset(rows, 'owner text, facts text, due float8')}`;
}
