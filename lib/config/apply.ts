import { randomUUID } from 'node:crypto';
import { type ConfigOutcome, mostEntries } from '@/lib/api/config';
import type { LogType } from '@/lib/core/log-types';
import { severityAt } from '@/lib/core/severity';
import { evaluateAll, type Evaluation } from '@/lib/evaluate/evaluate';
import { factsUnderRules } from '@/lib/evaluate/marks';
import { applyMutes } from '@/lib/evaluate/mutes';
import { type Acting, recordAction } from '@/lib/platform/db/admin-actions';
import { type Queryable, rehearse } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { queryJson } from '@/lib/platform/db/json';
import type { QueryContext } from '@/lib/queries/context';
import { loadAppliedConfig } from '@/lib/store/config';
import { lockEstate } from '@/lib/store/lock';
import { same } from '@/lib/util/same';
import { hour } from '@/lib/util/time';
import { doubtCollector, requireSoundChecks } from './checks';
import { syncMutes } from './mutes';
import type { ConfigFile } from './parse';
import { syncWebhooks } from './sync-webhooks';
import { warningsOf } from './warnings';
import { resolveWebhooks } from './webhooks';

type Effects = Pick<ConfigOutcome, 'opens' | 'openCount' | 'closes' | 'closeCount'>;

/** The findings that are open now and were not at `serial`, and the reverse. */
async function effectsSince(tx: Queryable, serial: bigint): Promise<Effects> {
  const rows = await queryJson<
    Omit<Effects['opens'][number], 'severity'> & { rank: number; isOpen: boolean }
  >(
    tx,
    Prisma.sql`SELECT id, "check", rank, project, resource, title, state = 'open' AS "isOpen" FROM "Finding" f
      WHERE serial > ${serial} AND "validTo" IS NULL AND (state = 'open') <> coalesce(
        (SELECT state = 'open' FROM "Finding" WHERE id = f.id AND serial + 0 <= ${serial} ORDER BY serial + 0 DESC LIMIT 1), false)
      ORDER BY rank, project, resource`,
  );
  const [opens = [], closes = []] = [true, false].map((wanted) =>
    rows.flatMap(({ rank, isOpen, ...row }) =>
      isOpen === wanted ? { ...row, severity: severityAt(rank) } : [],
    ),
  );
  return {
    opens: opens.slice(0, mostEntries),
    openCount: opens.length,
    closes: closes.slice(0, mostEntries),
    closeCount: closes.length,
  };
}

/** Applies a configuration, whole or not at all, and judges again at once. A dry run does all that and keeps none of it. */
export async function applyConfig(
  { db, actor, settings }: Acting & QueryContext,
  file: ConfigFile,
  { dryRun = false, at = new Date() } = {},
): Promise<ConfigOutcome> {
  requireSoundChecks(file);
  const webhooks = await resolveWebhooks(settings, file);
  const warnings = await warningsOf(db, file, at);
  const round = `config-${randomUUID()}`;

  async function apply(tx: Queryable): Promise<ConfigOutcome> {
    await lockEstate(tx);
    // A command beside a server need not have its settings, and must not judge by other ones.
    const { requiredLogTypes } = await tx.evaluator.findFirstOrThrow();
    const defaults = requiredLogTypes.length ? { requiredLogTypes: requiredLogTypes as LogType[] } : settings;
    const judge = async (observe?: Evaluation['observe']): Promise<void> =>
      evaluateAll(tx, { round, at, settings: defaults, observe }, { facts: await factsUnderRules(tx) });
    // First under the old rules, so that what follows is the new ones' doing alone.
    await judge();
    const { serial } = (await tx.finding.aggregate({ _max: { serial: true } }))._max;

    const last = await loadAppliedConfig(tx);
    const isNew = !same(last.config, file.config);
    const version = (last.version ?? 0) + Number(isNew);
    if (isNew)
      await tx.config.create({
        data: { version, body: file.config as Prisma.InputJsonObject, appliedBy: actor, appliedAt: at },
      });
    const endedMutes = await syncMutes(tx, file, actor, at);
    const { resealed, removedWebhooks } = await syncWebhooks(tx, settings, webhooks, at);
    const changed = resealed || isNew;
    const doubts = doubtCollector(file);
    await judge(doubts.observe);
    await applyMutes(tx, round, at);
    if (changed) await recordAction(tx, actor, 'config.applied', `Version ${version}`);
    return {
      changed,
      version: (dryRun ? last.version : version) || null,
      warnings: [...warnings, ...doubts.warnings()],
      removedWebhooks,
      endedMutes,
      ...(await effectsSince(tx, serial ?? 0n)),
    };
  }

  return dryRun ? rehearse(db, apply, { timeout: hour }) : db.$transaction(apply, { timeout: hour });
}
