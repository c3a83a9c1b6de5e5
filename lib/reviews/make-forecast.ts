import { describeChange } from '@/lib/core/effects';
import { findingId } from '@/lib/core/finding-id';
import { type Expectation, type Forecast, type ForetoldFinding, partsOf } from '@/lib/core/forecast';
import { nodeTypeOf } from '@/lib/core/names';
import { publicName } from '@/lib/core/node';
import { digestOf, patternOf } from '@/lib/core/patterns';
import { holdsSecrets } from '@/lib/core/secret-model';
import { rankOf } from '@/lib/core/severity';
import { holdsSymbol } from '@/lib/core/symbols';
import type { UndecidedEdit } from '@/lib/core/undecided-edits';
import { differencesIn, type Holding } from '@/lib/plans/draft/patch';
import type { Examined } from '@/lib/plans/review';
import { keyOf, severityOf } from '@/lib/plans/verdicts/compare';
import { unlessUndecided } from '@/lib/terraform/failures';
import { groupBy } from '@/lib/util/sets';

/** Only the review's own words are free of secrets. */
function plannedWords({ review, reword }: Examined): (kind: string, resource: string) => string {
  const summaries = new Map(
    review.changes.map(({ kind, resource, summary }) => [`${kind} ${resource}`, summary]),
  );
  return (kind, resource) => summaries.get(`${kind} ${reword(resource)}`) ?? `An edit of ${reword(resource)}`;
}

function expectationsOf(examined: Examined): Expectation[] {
  const { review, draft } = examined;
  const wordsOf = plannedWords(examined);
  // These were judged in each place that they could be in, and will land in one.
  const ambiguous = new Set(
    [...review.warnings, ...review.notReviewed].flatMap(({ code, address }) =>
      code === 'one-of-several' ? address : [],
    ),
  );

  function expectedIn(holding: Holding): Expectation[] {
    const patchesOn = groupBy(holding.patches, ({ resource }) => resource);
    return differencesIn(holding).map(({ node, kind, resource, before, after }) => {
      const isRoutine = !describeChange(kind.model, before, after);
      const edits = (patchesOn.get(resource) ?? []).map(({ source: { address }, implied, apply }) => ({
        address,
        apply,
        isOptional: isRoutine || implied || ambiguous.has(address),
      }));
      return {
        kind: kind.name,
        resource: patternOf(resource),
        owner: kind.name === nodeTypeOf(node.name) ? undefined : patternOf(publicName(node)),
        planned: wordsOf(kind.name, resource),
        parts: partsOf(kind.model, before, edits),
      };
    });
  }

  return [...draft.holdings.values()].flatMap(expectedIn).filter(({ parts }) => parts.length);
}

function findingsOf({ review, draft, opens, reword }: Examined): ForetoldFinding[] {
  return opens.flatMap((found): ForetoldFinding[] => {
    const { check, node, violation, sources, isSensitive } = found;
    const addresses = sources.map(({ address }) => address);
    const blocker = review.blockers.find(
      (each) =>
        each.checks.includes(check.id) && addresses.some((address) => each.addresses.includes(address)),
    );
    if (!blocker || !check.facts) return [];
    const base = { blockerId: blocker.id, addresses, rank: rankOf(severityOf(found)) };
    const key = keyOf(violation);
    if (!draft.made.has(node.name) && !holdsSymbol(key))
      return [{ ...base, id: findingId(check.id, node.name, key) }];
    const isSecret = isSensitive || reword(`${node.name} ${key}`).includes('(sensitive)');
    return isSecret ? [] : [{ ...base, check: check.id, owner: node.name, key }];
  });
}

const undecidedActions: Record<string, UndecidedEdit['action']> = { create: 'create', delete: 'delete' };

/** One that has made its edits in the draft is watched through those. */
function undecidedEditsOf({ draft, judged }: Examined): UndecidedEdit[] {
  const addresses = new Set(draft.undecided.map(({ address }) => address));
  return judged.bound.flatMap(({ type, source: { address, action }, partial, before, naming }) => {
    const values = addresses.has(address) && (partial ?? before);
    const target = values && unlessUndecided(() => type.target?.(values, naming));
    if (!target) return [];
    const mentions = (target.mentions ?? []).filter((name) => name && !holdsSymbol(name));
    // It edits some part of the document, and nothing tells which.
    if (target.mentions && !mentions.length) return [];
    return {
      address,
      action: undecidedActions[action] ?? 'update',
      kind: target.kind,
      resource: digestOf(target.resource),
      mentions: mentions.map(digestOf),
    };
  });
}

/** What later readings must show if the plan is applied. */
export function makeForecast(examined: Examined): Forecast {
  return {
    expectations: expectationsOf(examined),
    bindings: {},
    findings: findingsOf(examined),
    undecided: undecidedEditsOf(examined),
  };
}

/** Whether some of the forecast's digests may be of secrets. */
export function restsOnSecrets({ resources, draft }: Examined): boolean {
  return (
    resources.some(({ sensitive }) => sensitive.length) ||
    [...draft.holdings.values()].some(({ kind, patches }) => patches.length && holdsSecrets(kind.model))
  );
}
