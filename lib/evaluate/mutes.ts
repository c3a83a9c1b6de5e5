import { randomUUID } from 'node:crypto';
import { type Db, type Queryable } from '@/lib/platform/db/client';
import { type Mute, Prisma } from '@/lib/platform/db/generated/client';
import { queryJson } from '@/lib/platform/db/json';
import { lockEstate } from '@/lib/store/lock';
import { type Acting, recordAction } from '@/lib/platform/db/admin-actions';
import { loadMuteIds } from '@/lib/store/mutes';
import { findProject, noSuchProject, requireContainer } from '@/lib/store/nodes';
import { without } from '@/lib/util/sets';
import { plural } from '@/lib/util/words';
import { noSuchCheck } from '@/lib/core/registry';
import { muteScopeWords } from '@/lib/core/mute-scope';
import type { Mutable } from '@/lib/core/mutes';
import type { Rules } from '@/lib/core/rules';
import { loadRules } from '@/lib/store/config';
import { UserError } from '@/lib/util/user-error';
import { type Period, periodColumns, startPeriods } from './periods';

type Scope = Pick<Mute, 'check'> &
  Partial<Pick<Mute, 'findingId' | 'rank' | 'service' | 'resource' | 'project' | 'folder' | 'label'>>;
type MuteRequest = Partial<Record<Exclude<keyof Scope, 'rank'>, string>> &
  Pick<Mute, 'reason' | 'expiresAt'> & { findingIds?: string[] };

/** Mutes and reopens findings, until each is in the state that the mutes in force give it. */
export async function applyMutes(tx: Queryable, pollId: string, at: Date): Promise<void> {
  const [{ needed }] = await tx.$queryRaw<[{ needed: boolean }]>`
    SELECT EXISTS (SELECT FROM "Mute" WHERE "endedAt" IS NULL OR "endedAt" = ${at}) AS needed`;
  if (!needed) return;
  await lockEstate(tx);
  const mutable = await queryJson<Mutable & { serial: number; muteId: string | null }>(
    tx,
    Prisma.sql`SELECT serial, id, "check", owner, project, resource, rank, "muteId" FROM "Finding"
      WHERE "validTo" IS NULL AND (state = 'muted' OR (state = 'open' AND (
        "check" IN (SELECT "check" FROM "Mute" WHERE "endedAt" IS NULL AND "findingId" IS NULL)
        OR id IN (SELECT "findingId" FROM "Mute" WHERE "endedAt" IS NULL))))`,
  );
  const muteIdOf = await loadMuteIds(tx, mutable, at);
  const turned = mutable.flatMap((finding) => (muteIdOf(finding) === finding.muteId ? [] : finding.serial));
  const periods = await queryJson<Period>(
    tx,
    Prisma.sql`SELECT ${periodColumns} FROM "Finding" WHERE serial = ANY(${turned}::bigint[])`,
  );
  await startPeriods(tx, periods, { round: pollId, at });
  await tx.$executeRaw`UPDATE "Mute" SET "endedAt" = "expiresAt" WHERE "endedAt" IS NULL AND "expiresAt" <= ${at}`;
}

export async function endExpiredMutes(db: Db, now: Date): Promise<void> {
  const expired = await db.mute.findFirst({ where: { endedAt: null, expiresAt: { lte: now } } });
  if (expired) await db.$transaction((tx) => applyMutes(tx, expired.id, now));
}

/** Refuses a scope that no finding could ever have. */
export function checkScope({ check, service }: Scope, rules: Rules): void {
  const fault = noSuchCheck(check, rules);
  if (fault) throw new UserError(fault);
  if (service && !['audit.missing-logs', 'audit.exempted-members'].includes(check))
    throw new UserError(`The findings of ${check} are not about a service.`);
}

async function findingSubsets(db: Queryable, ids: string[]): Promise<Scope[]> {
  const findings = await db.finding.findMany({
    where: { id: { in: ids }, validTo: null },
    select: { id: true, check: true, project: true, rank: true },
  });
  const [unknown] = without(
    ids,
    findings.map(({ id }) => id),
  );
  if (unknown) throw new UserError(`There is no finding ${unknown}.`);
  return findings.map(({ id, ...scope }) => ({ ...scope, findingId: id }));
}

export async function resolveScopes(db: Queryable, request: MuteRequest): Promise<Scope[]> {
  const { findingId, findingIds = [], check, service, resource, project, folder, label } = request;
  const ids = [...(findingId ? [findingId] : []), ...findingIds];
  if (ids.length) {
    if (check ?? service ?? resource ?? project ?? folder ?? label)
      throw new UserError('Give a findingId, or a check and its scope, but not both.');
    return findingSubsets(db, ids);
  }
  if (!check) throw new UserError('Give a findingId, or a check.');
  checkScope({ check, service }, await loadRules(db, { requiredLogTypes: [] }));
  const node = project && (await findProject(db, project));
  if (project && !node) throw new UserError(await noSuchProject(db, project));
  return [
    {
      check,
      service: service ? service.replace(/^[\w-]+$/, '$&.googleapis.com') : null,
      resource: resource || null,
      project: node ? node.projectId : null,
      folder: folder ? await requireContainer(db, folder) : null,
      label: label || null,
    },
  ];
}

/** Several findings get a mute each, so that each can be ended by itself. Gives the id of the first. */
export async function createMute({ db, actor }: Acting, request: MuteRequest): Promise<{ id: string }> {
  const { reason, expiresAt } = request;
  const [id, createdAt] = [randomUUID(), new Date()];
  if (expiresAt <= createdAt) throw new UserError('The end of a mute must be in the future.');
  const scopes = await resolveScopes(db, request);
  const data = scopes.map((scope, index) => ({
    id: index ? randomUUID() : id,
    ...scope,
    reason,
    expiresAt,
    createdAt,
    createdBy: actor,
  }));
  const what = scopes.length > 1 ? plural(scopes.length, 'finding') : scopes.map(muteScopeWords).join();
  await db.$transaction(async (tx) => {
    await tx.mute.createMany({ data });
    await applyMutes(tx, id, createdAt);
    await recordAction(tx, actor, 'mute.created', `${what}, until ${expiresAt.toISOString()}: ${reason}`);
  });
  return { id };
}

/** False if no such mute is in force. */
export function endMute({ db, actor }: Acting, id: string): Promise<boolean> {
  return db.$transaction(async (tx) => {
    const endedAt = new Date();
    await lockEstate(tx);
    const [mute] = await tx.mute.updateManyAndReturn({ where: { id, endedAt: null }, data: { endedAt } });
    if (!mute) return false;
    if (mute.configured)
      throw new UserError('This mute comes from the configuration. Remove it there, and apply that.');
    await applyMutes(tx, id, endedAt);
    await recordAction(tx, actor, 'mute.ended', muteScopeWords(mute));
    return true;
  });
}
