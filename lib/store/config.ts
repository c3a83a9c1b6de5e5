import type { Config } from '@/lib/api/config';
import type { LogType } from '@/lib/core/log-types';
import { type DefaultRules, type Rules, rulesOf } from '@/lib/core/rules';
import type { Queryable } from '@/lib/platform/db/client';

/** The configuration in force now, or at an instant. Empty and without a version where none had been applied. */
export async function loadAppliedConfig(
  db: Queryable,
  at?: Date,
): Promise<{ config: Config; version?: number }> {
  const row = await db.config.findFirst({ where: { appliedAt: { lte: at } }, orderBy: { version: 'desc' } });
  return { config: (row?.body ?? {}) as Config, version: row?.version };
}

export async function loadConfig(db: Queryable, at?: Date): Promise<Config> {
  return (await loadAppliedConfig(db, at)).config;
}

export async function loadRules(db: Queryable, defaults: DefaultRules, at?: Date): Promise<Rules> {
  return rulesOf(await loadConfig(db, at), defaults);
}

/** Those by which findings were last judged, for work that has no settings of its own. */
export async function loadJudgingRules(db: Queryable): Promise<Rules> {
  const { requiredLogTypes } = await db.evaluator.findFirstOrThrow();
  return loadRules(db, { requiredLogTypes: requiredLogTypes as LogType[] });
}
