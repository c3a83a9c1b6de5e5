import { records } from '@/lib/core/facts';
import type { DefaultRules } from '@/lib/core/rules';
import { currentFormat } from '@/lib/core/model';
import { evaluateAll } from '@/lib/evaluate/evaluate';
import { markStale } from '@/lib/ingest/marks';
import { type Acting, recordAction } from '@/lib/platform/db/admin-actions';
import type { Queryable } from '@/lib/platform/db/client';
import { lockEstate } from '@/lib/store/lock';
import { loadNodesByEitherName } from '@/lib/store/nodes';
import { UserError } from '@/lib/util/user-error';
import { declaredKinds } from './checks/drift-facts';
import type { DeclaredState } from './model/declared';

type Context = Acting & { settings: DefaultRules };

const round = 'baseline';

/** Judges drift at once, from what the last poll read. */
async function judgeAgain(tx: Queryable, settings: DefaultRules, owners: string[]): Promise<void> {
  const nodes = await loadNodesByEitherName(tx, owners);
  await markStale(
    tx,
    nodes.map((node) => ({ node, topics: [records.declared.name] })),
    round,
  );
  await evaluateAll(tx, { round, settings, at: new Date() }, { cause: round });
}

async function drop(tx: Queryable, name: string): Promise<string[]> {
  await lockEstate(tx);
  const declared = await tx.declared.findMany({ where: { baselineName: name }, select: { owner: true } });
  await tx.baseline.deleteMany({ where: { name } });
  return declared.map(({ owner }) => owner);
}

/** Replaces the baseline of this name. */
export async function saveBaseline(
  { db, actor, settings }: Context,
  name: string,
  { declared, skipped, otherTypes }: DeclaredState,
): Promise<void> {
  // An empty state is more likely the wrong workspace than a wish to stop checking.
  if (!declared.length)
    throw new UserError(
      'The state has no Cloud Armor policy, firewall rule, audit config or organization policy that can be compared.',
    );
  await db.$transaction(async (tx) => {
    const earlier = await drop(tx, name);
    await tx.baseline.create({ data: { name, skipped, otherTypes, uploadedAt: new Date() } });
    await tx.declared.createMany({
      data: declared.map((item) => ({
        ...item,
        baselineName: name,
        body: item.body as object,
        format: currentFormat(declaredKinds[item.kind].model),
        additions: declaredKinds[item.kind].model.additions?.length ?? 0,
      })),
    });
    await recordAction(tx, actor, 'baseline.uploaded', name);
    await judgeAgain(tx, settings, [...new Set([...earlier, ...declared.map(({ owner }) => owner)])]);
  });
}

export function removeBaseline({ db, actor, settings }: Context, name: string): Promise<boolean> {
  return db.$transaction(async (tx) => {
    const owners = await drop(tx, name);
    await judgeAgain(tx, settings, [...new Set(owners)]);
    if (owners.length) await recordAction(tx, actor, 'baseline.removed', name);
    return owners.length > 0;
  });
}
