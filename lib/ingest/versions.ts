import { describeChange } from '@/lib/core/effects';
import { ratedByHarms } from '@/lib/core/harms';
import { currentFormat, withoutAdditions } from '@/lib/core/model';
import { referencesOf } from '@/lib/core/needs';
import { ratedBy } from '@/lib/core/overrides';
import { mayDiffer } from '@/lib/core/precedence';
import { kindNamed } from '@/lib/core/registry';
import { type Rules, rulesFor } from '@/lib/core/rules';
import type { Queryable } from '@/lib/platform/db/client';
import { recordset, timestamp } from '@/lib/platform/db/json';
import type { Settings } from '@/lib/platform/settings/settings';
import { loadJudgingRules } from '@/lib/store/config';
import { loadHoldings } from '@/lib/store/versions';
import { textHash } from '@/lib/util/hash';
import type { Accepted, Edit } from './accepted';
import { type NewChange, saveChanges } from './changes';
import { compareReading } from './compare';
import { confirmReviews } from './confirm';
import { type Aftermath, aftermathOf } from './consequences';

export type Comparison = ReturnType<typeof compareReading>;

async function endVersions(tx: Queryable, edits: Edit[]): Promise<void> {
  const rows = edits.flatMap(({ before, accepted }) => (before ? { id: before.id, at: accepted.at } : []));
  if (!rows.length) return;
  await tx.$executeRaw`
    UPDATE "Version" v SET "validTo" = ${timestamp('at')} FROM ${recordset(rows, 'id bigint, at float8')} WHERE v.id = given.id`;
}

async function startVersions(tx: Queryable, edits: Edit[]): Promise<void> {
  const documents = new Map<string, string>();
  const rows = edits.flatMap(({ resource, after, accepted: { node, reading, at } }) => {
    if (!after) return [];
    const { model } = kindNamed(reading.kind);
    const hash = textHash(after);
    documents.set(hash, `"${hash}":${after}`);
    const refs = referencesOf(model, JSON.parse(after));
    return { owner: node.name, kind: reading.kind, resource, hash, format: currentFormat(model), refs, at };
  });
  if (!rows.length) return;
  await tx.$executeRaw`
    WITH documents AS (
      INSERT INTO "Document" SELECT key, value FROM jsonb_each(${`{${[...documents.values()].join()}}`}::jsonb) ON CONFLICT DO NOTHING
    )
    INSERT INTO "Version" (owner, kind, resource, hash, format, refs, "validFrom")
    SELECT owner, kind, resource, hash, format, refs, ${timestamp('at')}
    FROM ${recordset(rows, 'owner text, kind text, resource text, hash text, format int, refs text[], at float8')}`;
}

/** A kind's first whole read is no change, and nor is a routine difference. */
function changeOf(
  { resource, before, after, accepted }: Edit,
  rules: Rules,
  { effects, harms }: Aftermath = { effects: [], harms: [] },
): NewChange[] {
  const { node, reading, at } = accepted;
  const previousReadAt = accepted.before?.lastOkAt ?? reading.absentAt;
  if (!previousReadAt) return [];
  const { model } = kindNamed(reading.kind);
  const body: unknown = after && JSON.parse(after);
  const [from, to] = [before?.body, body].map(
    (each) => each && withoutAdditions(model, each, accepted.before?.additions ?? 0),
  );
  const own = describeChange(model, from, to, effects, rulesFor(rules, node));
  if (!own) return [];
  const rated = own.effects.map((effect) => ratedBy(rules, node, effect));
  const description = ratedByHarms({ ...own, effects: rated }, harms);
  const subjects = (before && after && model.subjects?.(before.body, body)) || [];
  const place = { owner: node.name, project: node.projectId, kind: reading.kind, resource };
  return [
    { ...place, ...description, subjects, since: Math.min(previousReadAt, at), at, before: before?.id },
  ];
}

async function weighedChanges(tx: Queryable, edits: Edit[], readings: Accepted[]): Promise<NewChange[]> {
  if (!edits.length) return [];
  const rules = await loadJudgingRules(tx);
  const changes = edits.flatMap((edit) =>
    changeOf(edit, rules).map((change) => ({
      ...change,
      edit,
      node: edit.accepted.node,
      before: edit.before?.body,
    })),
  );
  if (!changes.length) return [];
  const aftermath = await aftermathOf(tx, changes, readings, rules);
  return changes.flatMap((change) => changeOf(change.edit, rules, aftermath(change)));
}

/** Compares the readings that may differ from what is stored, and writes the versions and changes that follow. */
export async function writeVersions(
  tx: Queryable,
  round: string,
  readings: Accepted[],
  settings: Settings,
): Promise<Map<Accepted, Comparison>> {
  const doubtful = readings.filter(({ before, reading }) => mayDiffer(before, reading));
  if (!doubtful.length) return new Map();
  const held = await loadHoldings(
    tx,
    doubtful.map(({ node, reading }) => ({ owner: node.name, kind: reading.kind })),
    'now',
  );
  const comparisons = new Map(
    doubtful.map((accepted, index) => {
      const { reading, before } = accepted;
      return [
        accepted,
        compareReading(kindNamed(reading.kind).model, held[index] ?? [], reading, Boolean(before?.lastOkAt)),
      ];
    }),
  );
  const edits = [...comparisons].flatMap(([accepted, { differences }]) =>
    differences.map((difference) => ({ accepted, ...difference })),
  );
  await endVersions(tx, edits);
  await startVersions(tx, edits);
  const changes = await saveChanges(tx, round, await weighedChanges(tx, edits, readings));
  await confirmReviews(tx, edits, changes, settings);
  return comparisons;
}
