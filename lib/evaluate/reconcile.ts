import type { Check, Judgement, Violation } from '@/lib/core/check';
import { records } from '@/lib/core/facts';
import { findingId } from '@/lib/core/finding-id';
import type { Resolution } from '@/lib/core/lifecycle';
import type { Placement } from '@/lib/core/node';
import { naming, overrideIn } from '@/lib/core/overrides';
import { allChecks, checksOf, familyOf, findCheck } from '@/lib/core/registry';
import { rankOf } from '@/lib/core/severity';
import type { Queryable } from '@/lib/platform/db/client';
import { Prisma } from '@/lib/platform/db/generated/client';
import { queryJson } from '@/lib/platform/db/json';
import { contentHash } from '@/lib/util/hash';
import { once } from '@/lib/util/memoize';
import { same } from '@/lib/util/same';
import { groupBy, sortedSet } from '@/lib/util/sets';
import { oneLine } from '@/lib/util/words';
import { type Period, periodColumns, type Stamp, startPeriods } from './periods';
import type { Result } from './result';
import { outOfView, resumeReturning } from './returns';

type Content = Pick<Period, 'resource' | 'rank' | 'title' | 'evidence' | 'stale' | 'cause' | 'concerns'>;

function resolved(finding: Period, resolution: Resolution): Period {
  return { ...finding, resolution, stale: false };
}

/** What a check finds when it, a rule, or a kind that it rests on, is first seen was there all along. */
function isPreexisting(
  check: Check<unknown, unknown>,
  { restsOn }: Violation<unknown>,
  firstSeen: string[],
): boolean {
  const isFirst = (name: string): boolean => firstSeen.includes(name);
  return (
    isFirst(check.id) ||
    isFirst(records.rules.name) ||
    (restsOn ? restsOn.every(isFirst) : check.inputs.some(isFirst))
  );
}

/** What puts a finding in one fix, and on other teams' lists. */
export function groupsOf(
  { cause, concerns = [], project }: Violation<unknown>,
  own: string | null,
): Pick<Period, 'cause' | 'concerns'> {
  return {
    cause: cause === undefined ? '' : contentHash(cause).slice(0, 12),
    concerns: sortedSet([...concerns, project ?? own ?? ''].filter((id) => id && id !== own)),
  };
}

function contentOf(check: Check<unknown, unknown>, violation: Violation<unknown>, node: Placement): Content {
  const { resource, severity = check.severity, title, evidence } = violation;
  return {
    resource,
    rank: rankOf(severity),
    title: oneLine(title),
    evidence,
    stale: false,
    ...groupsOf(violation, node.projectId),
  };
}

function opened(
  id: string,
  check: Check<unknown, unknown>,
  violation: Violation<unknown>,
  { node, firstSeen }: Result,
  { at, round }: Stamp,
): Period {
  const baseline = isPreexisting(check, violation, firstSeen);
  return {
    id,
    check: check.id,
    owner: node.name,
    project: violation.project ?? node.projectId,
    ...contentOf(check, violation, node),
    resolution: null,
    baseline,
    isOldNews: baseline,
    openedAt: at.toISOString(),
    openedIn: round,
  };
}

function continued(
  finding: Period,
  check: Check<unknown, unknown>,
  violation: Violation<unknown>,
  { node, facts, firstSeen }: Result,
  { round }: Stamp,
): Period[] {
  const next = { ...finding, ...contentOf(check, violation, node) };
  if (violation.isCautious && !overrideIn(finding.evidence).length)
    next.rank = Math.max(next.rank, finding.rank);
  if (same(finding, next)) return [];
  // A first poll judges a node again as it reads the node's neighbours.
  const isStillPreexisting = finding.baseline && finding.openedIn === round;
  const isRated = familyOf(facts) || [finding, next].some(({ evidence }) => overrideIn(evidence).length);
  const isRerated = Boolean(isRated) && firstSeen.includes(records.rules.name);
  const isNewlySeen =
    firstSeen.includes(check.id) ||
    Boolean(violation.restsOn?.length && isPreexisting(check, violation, firstSeen));
  return [{ ...next, isOldNews: isStillPreexisting || isRerated || isNewlySeen }];
}

/** The periods that bring one check's findings in a node in line with its judgement. What it could not judge stays open. */
function nextPeriods(
  result: Result,
  { check, violations, unknown = [], override }: Judgement,
  unresolved: Period[],
  stamp: Stamp,
): Period[] {
  if (override?.severity === 'off')
    return unresolved.map((finding) =>
      resolved({ ...finding, evidence: naming(override, finding.evidence) }, 'rules'),
    );
  const idOf = (key: string): string => findingId(check.id, result.node.name, key);
  const stored = new Map(unresolved.map((finding) => [finding.id, finding]));
  // A state may declare one resource twice, and a finding has one period at a time.
  const found = groupBy(violations, ({ resource, key = resource }) => idOf(key));
  const periods = [...found].flatMap(([id, [violation]]) => {
    const finding = stored.get(id);
    return finding
      ? continued(finding, check, violation, result, stamp)
      : opened(id, check, violation, result, stamp);
  });

  const missing = unresolved.filter(({ id }) => !found.has(id));
  if (!missing.length) return periods;
  const facts = result.judged?.value;
  const undecided = new Set(unknown === 'all' ? stored.keys() : unknown.map(idOf));
  const opening = [...found].flatMap(([id, [violation]]) => (stored.has(id) ? [] : violation));
  const endings = missing.flatMap((finding) => {
    if (!undecided.has(finding.id)) return resolved(finding, check.resolution(facts, finding, opening));
    if (check.isOutdated?.(facts, finding)) return resolved(finding, 'superseded');
    return finding.stale ? [] : { ...finding, stale: true };
  });
  return [...periods, ...endings];
}

export async function reconcileFindings(tx: Queryable, results: Result[], stamp: Stamp): Promise<void> {
  const checked = results.map((result) => ({ result, ids: checksOf(result.facts).map(({ id }) => id) }));
  const checks = [...new Set(checked.flatMap(({ ids }) => ids))];
  const hasFamily = results.some(({ facts }) => familyOf(facts));
  if (!checks.length && !hasFamily) return;
  const builtIn = allChecks().map(({ id }) => id);
  const owners = [...new Set(results.map(({ node }) => node.name))];
  const unresolved = await queryJson<Period>(
    tx,
    Prisma.sql`SELECT ${periodColumns} FROM unnest(${owners}::text[]) AS given(name), LATERAL (
      SELECT * FROM "Finding" WHERE owner = given.name AND "validTo" IS NULL OFFSET 0
    ) f WHERE state <> 'resolved' AND ("check" = ANY(${checks}) OR (${hasFamily} AND "check" <> ALL(${builtIn})))`,
  );
  const held = groupBy(unresolved, ({ owner }) => owner);
  const factsOf = once((check: string) => findCheck(check)?.facts);
  const periods = checked.flatMap(({ result, ids }) => {
    const { node, facts, judged } = result;
    const own = (held.get(node.name) ?? []).filter(
      ({ check }) => ids.includes(check) || factsOf(check) === facts,
    );
    if (!judged) return own.map(outOfView);
    const heldBy = groupBy(own, ({ check }) => check);
    const inForce = new Set(judged.judgements.map(({ check }) => check.id));
    return [
      ...judged.judgements.flatMap((judgement) =>
        nextPeriods(result, judgement, heldBy.get(judgement.check.id) ?? [], stamp),
      ),
      ...own.flatMap((finding) => (inForce.has(finding.check) ? [] : resolved(finding, 'rules'))),
    ];
  });
  await startPeriods(tx, await resumeReturning(tx, periods, stamp), stamp);
}
