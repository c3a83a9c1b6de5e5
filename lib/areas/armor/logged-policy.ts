import { stringify } from 'safe-stable-stringify';
import { type Backend, isGuardedBy } from '@/lib/areas/armor/model/backend';
import type { BackendRates } from '@/lib/areas/armor/model/coverage';
import { type ArmorPolicy, type ArmorRule, matcherOf, treatmentOf } from '@/lib/areas/armor/model/policy';
import { unbrokenSince } from '@/lib/core/unbroken-since';
import { auditLogKind } from '@/lib/core/walk-kinds';
import type { Queryable } from '@/lib/platform/db/client';
import { loadHoldings, findVersions, ofKind, type StoredVersion } from '@/lib/store/versions';
import { loadReads } from '@/lib/store/reads';
import { contentHash } from '@/lib/util/hash';
import { armorPolicyKind } from './kinds/armor-policy';
import { backendKind } from './kinds/backend';

/** A stored version of a policy, with what its request log has to be read by. Times are epoch milliseconds. */
interface LoggedPolicy {
  policy: ArmorPolicy;
  backends: BackendRates;
  /** Since when it has treated requests as it does, and since when one rule has been as it is. */
  since: number;
  sinceOf(rule: ArmorRule): number;
}

const mostVersions = 100;

const ruleTrait = (rule: ArmorRule): string =>
  contentHash([rule.priority, matcherOf(rule), treatmentOf(rule), rule.preview]);
const wholeTrait = ({ rules, settings }: ArmorPolicy): string =>
  stringify([rules.map(ruleTrait), settings]) ?? '';

export async function findCurrentPolicy(
  db: Queryable,
  resource: string,
): Promise<StoredVersion<ArmorPolicy> | undefined> {
  const where = { resource, kind: armorPolicyKind.name, validTo: null };
  return ofKind(await findVersions(db, { where }), armorPolicyKind)[0];
}

/** Before a policy was first read, only the Admin Activity log tells when it was edited. */
async function editedBefore(db: Queryable, { owner, resource, validFrom }: StoredVersion): Promise<number> {
  const [[log], { _max: last }] = await Promise.all([
    loadReads(db, [owner], [auditLogKind.name]),
    db.logEvent.aggregate({
      where: { resource, failed: false, at: { lt: validFrom } },
      _max: { endedAt: true },
    }),
  ]);
  const readFrom = log?.lastOkAt ? log.coveredFrom : null;
  return Math.min(validFrom.getTime(), Math.max(readFrom ?? Infinity, last.endedAt?.getTime() ?? 0));
}

async function ratesOf(
  db: Queryable,
  { owner, resource }: StoredVersion,
  at: Date | 'now',
): Promise<BackendRates> {
  const [held = []] = await loadHoldings(db, [{ owner, kind: backendKind.name }], at);
  const guarded = held.map(({ body }) => body as Backend).filter((backend) => isGuardedBy(backend, resource));
  // Buckets always log.
  return new Map(guarded.map(({ name, type, logRate }) => [name, type === 'bucket' ? 1 : (logRate ?? null)]));
}

/** `at` is when to take its backends from. */
export async function loadLoggedPolicy(
  db: Queryable,
  version: StoredVersion<ArmorPolicy>,
  at: Date | 'now',
): Promise<LoggedPolicy> {
  const { resource, id, body: policy } = version;
  const where = { resource, kind: armorPolicyKind.name, id: { lte: id } };
  const stored = ofKind(
    await findVersions(db, { where, orderBy: { id: 'desc' }, take: mostVersions }),
    armorPolicyKind,
  );
  const versions = stored.map((one) => ({
    ...{ resource, body: one.body, from: one.validFrom.getTime() },
    to: one.id === id ? null : (one.validTo?.getTime() ?? null),
  }));
  const seen = unbrokenSince({ versions, gaps: [] }, (body) => [
    wholeTrait(body),
    ...body.rules.map(ruleTrait),
  ]);
  const oldest = stored.at(-1) ?? version;
  const start = stored.length < mostVersions ? await editedBefore(db, oldest) : oldest.validFrom.getTime();
  function sinceOfTrait(trait: string): number {
    const since = seen.get(`${resource} ${trait}`) ?? version.validFrom.getTime();
    return since === oldest.validFrom.getTime() ? start : since;
  }
  return {
    policy,
    backends: await ratesOf(db, version, at),
    since: sinceOfTrait(wholeTrait(policy)),
    sinceOf: (rule) => sinceOfTrait(ruleTrait(rule)),
  };
}
