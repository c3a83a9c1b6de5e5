import { findingId } from '@/lib/core/finding-id';
import { type Forecast, keysOfChange, outcomeOf } from '@/lib/core/forecast';
import { verdictOf } from '@/lib/core/gate';
import { type Awaiting, matchChanges, type Observation } from '@/lib/core/match-changes';
import type { Effect } from '@/lib/core/model';
import { lastSegment } from '@/lib/core/names';
import { publicName } from '@/lib/core/node';
import { kindNamed } from '@/lib/core/registry';
import { replaceSymbols } from '@/lib/core/symbols';
import type { Queryable } from '@/lib/platform/db/client';
import type { Settings } from '@/lib/platform/settings/settings';
import { forecastColumns, openForecast, reviewVault, type StoredForecast } from '@/lib/store/forecasts';
import { findProject } from '@/lib/store/nodes';
import { feedReview } from '@/lib/store/reviews';
import type { Edit } from './accepted';
import type { SavedChange } from './changes';

type Loaded = Awaiting & {
  verdict: string;
  outcome: string;
  forecast: StoredForecast;
  isSealed?: boolean;
  /** The blockers whose approval had expired before any of the edits could have been made. */
  lapsed: string[];
};

/** The last instant at which an edit is known not to have been made yet. */
function earliestOf({ accepted: { before, reading } }: Edit): number {
  const { lag, startedAt, absentAt = 0 } = reading;
  if (!before?.lastOkAt) return lag ? 0 : absentAt;
  if (before.directAt) return Math.min(before.directAt, before.lastOkAt);
  return lag?.bounded ? before.lastOkAt - (startedAt - lag.caughtUpTo) : 0;
}

/** As with a withdrawal, an expiry does not reach a review whose apply has begun. */
function loadAwaiting(tx: Queryable, edits: Edit[], at: Date): Promise<Loaded[]> {
  const earliest = new Map<string, number>();
  for (const edit of edits)
    for (const key of keysOfChange(edit.accepted.reading.kind, edit.resource))
      earliest.set(key, Math.min(earliestOf(edit), earliest.get(key) ?? Infinity));
  const keys = [...earliest.keys()];
  return tx.$queryRaw<Loaded[]>`
    SELECT serial::float8, link, verdict, outcome, forecast, lapsed, ARRAY(
      SELECT jsonb_array_elements_text(shown -> 'addresses') FROM jsonb_array_elements(body -> 'blockers') shown
        JOIN "ReviewBlocker" b ON b."reviewSerial" = r.serial AND b.id = shown ->> 'id'
      WHERE b.mode = 'block' AND (b."approvalId" IS NULL OR b.id = ANY(lapsed))) AS blocked
    FROM "Review" r, LATERAL (SELECT ARRAY(
      SELECT b.id FROM "ReviewBlocker" b
      WHERE b."reviewSerial" = r.serial AND b."approvalId" IS NOT NULL AND r.outcome = 'pending' AND NOT EXISTS (
        SELECT FROM "Approval" a, unnest(${keys}::text[], ${[...earliest.values()]}::float8[]) AS edit(key, since)
        WHERE a.link = r.link AND b.id = ANY(a."blockerIds") AND key = ANY(r.awaits) AND a."expiresAt" > to_timestamp(since / 1000))
    ) AS lapsed) expiry
    WHERE "expiresAt" > ${at} AND awaits && ${keys}::text[] ORDER BY serial`;
}

/** Takes its expired approvals from a review that has been applied, and gives its verdict without them. */
async function dropLapsed(tx: Queryable, { serial, lapsed }: Loaded): Promise<string> {
  await tx.reviewBlocker.updateMany({
    where: { reviewSerial: serial, id: { in: lapsed } },
    data: { approvalId: null },
  });
  const select = { mode: true, approval: true };
  const verdict = verdictOf(await tx.reviewBlocker.findMany({ where: { reviewSerial: serial }, select }));
  await tx.review.updateMany({ where: { serial }, data: { verdict } });
  return verdict;
}

async function unsealed(reviews: Loaded[], settings: Settings): Promise<Loaded[]> {
  const opened = reviews.map(async (review) => {
    if (!review.forecast.sealed) return [review];
    const forecast = await openForecast(review.forecast.sealed, reviewVault(settings), review.link);
    return forecast ? [{ ...review, forecast, isSealed: true }] : [];
  });
  return (await Promise.all(opened)).flat();
}

function observationsOf(edits: Edit[], changes: SavedChange[]): Observation[] {
  const changeOf = new Map(changes.map((change) => [`${change.kind} ${change.resource}`, change]));
  return edits.map(({ resource, before, after, accepted: { node, reading } }) => ({
    kind: reading.kind,
    model: kindNamed(reading.kind).model,
    resource,
    owner: publicName(node),
    before: before?.body,
    after: after && (JSON.parse(after) as unknown),
    change: changeOf.get(`${reading.kind} ${resource}`),
  }));
}

/** Ties each finding to its blocker, once a resource that brings it about has been applied. */
async function saveFindings(tx: Queryable, serial: number, forecast: Forecast, at: Date): Promise<void> {
  const applied = new Set(
    forecast.expectations.flatMap(({ parts }) =>
      parts.flatMap(({ address, isMet }) => (isMet ? address : [])),
    ),
  );
  const bound = (text: string): string =>
    replaceSymbols(text, (symbol) => forecast.bindings[symbol] ?? symbol);
  const data = [];
  for (const finding of forecast.findings) {
    const { blockerId, addresses, rank } = finding;
    if (!addresses.some((address) => applied.has(address))) continue;
    const row = { reviewSerial: serial, blockerId, rank, appliedAt: at };
    if ('id' in finding) data.push({ ...row, findingId: finding.id });
    else {
      // A plan knows a new project by its id, and findings know it by its number.
      const owner = bound(finding.owner);
      const project = owner.startsWith('projects/') ? await findProject(tx, lastSegment(owner)) : undefined;
      data.push({ ...row, findingId: findingId(finding.check, project?.name ?? owner, bound(finding.key)) });
    }
  }
  await tx.reviewFinding.createMany({ data, skipDuplicates: true });
}

/** The alert is the change itself, which becomes high and says why. */
async function raiseAlert(tx: Queryable, changeId: string, text: string): Promise<void> {
  const effect: Effect = { severity: 'high', text };
  await tx.$executeRaw`
    UPDATE "Change" SET severity = CASE severity WHEN 'critical' THEN severity ELSE 'high' END,
      summary = summary || '; ' || ${effect.text}, effects = ${JSON.stringify([effect])}::jsonb || effects
    WHERE id = ${changeId}::bigint AND NOT effects @> ${JSON.stringify([effect])}::jsonb`;
}

function latestChangeOf({ expectations }: Forecast): string | undefined {
  const ids = expectations.flatMap(({ parts }) => parts.flatMap(({ changeId }) => changeId ?? []));
  return ids.sort((a, b) => Number(a) - Number(b)).at(-1);
}

/** Matches what has just been stored with the recorded reviews that foretold it. */
export async function confirmReviews(
  tx: Queryable,
  edits: Edit[],
  changes: SavedChange[],
  settings: Settings,
): Promise<void> {
  if (!edits[0] || !(await tx.review.findFirst({ select: { serial: true } }))) return;
  const at = new Date(edits[0].accepted.at);
  const awaiting = await unsealed(await loadAwaiting(tx, edits, at), settings);
  if (!awaiting.length) return;
  const { reviews, foretold, overridden, suspected } = matchChanges(awaiting, observationsOf(edits, changes));
  const before = new Map(awaiting.map((review) => [review.serial, review]));

  for (const { serial, forecast } of reviews) {
    const review = before.get(serial);
    const isBegun = forecast.expectations.some(({ parts }) => parts.some(({ isMet }) => isMet));
    if (review?.lapsed.length && isBegun) review.verdict = await dropLapsed(tx, review);
  }
  await tx.changeReview.createMany({
    data: [...foretold].map(([changeId, reviewSerial]) => ({
      changeId: BigInt(changeId),
      reviewSerial,
      verdict: before.get(reviewSerial)?.verdict ?? '',
    })),
  });
  for (const { serial, link, forecast } of reviews) {
    const outcome = outcomeOf(forecast.expectations);
    const vault = before.get(serial)?.isSealed ? reviewVault(settings) : undefined;
    await tx.review.updateMany({
      where: { serial },
      data: { outcome, ...(await forecastColumns(forecast, vault)) },
    });
    await saveFindings(tx, serial, forecast, at);
    if (outcome !== 'pending' && outcome !== before.get(serial)?.outcome)
      await feedReview(tx, `review.${outcome}`, BigInt(serial), at);
    for (const { changeId = latestChangeOf(forecast) } of overridden.filter((each) => each.serial === serial))
      if (changeId) await raiseAlert(tx, changeId, `applied although its plan was blocked (${link})`);
    for (const { changeId } of suspected.filter((each) => each.serial === serial))
      await raiseAlert(tx, changeId, `changed although a plan to change it was blocked (${link})`);
  }
}
