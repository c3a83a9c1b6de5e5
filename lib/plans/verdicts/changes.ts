import type { PlannedChange } from '@/lib/api/plans';
import type { Undoable } from '@/lib/core/area';
import { type ChangeDescription, describeChange, describeEffects } from '@/lib/core/effects';
import { type Harm, ratedByHarms } from '@/lib/core/harms';
import type { Kind } from '@/lib/core/kind';
import type { Consequence } from '@/lib/core/model';
import { lastSegment } from '@/lib/core/names';
import { ratedBy } from '@/lib/core/overrides';
import { isPolled } from '@/lib/core/node';
import type { PlannedResource } from '@/lib/core/planned-resource';
import { plannedKinds, registry } from '@/lib/core/registry';
import type { Difference } from '@/lib/core/resource-type';
import { rulesFor } from '@/lib/core/rules';
import type { Said } from '@/lib/plans/draft/draft';
import { isSensitive } from '@/lib/plans/excerpt/secrets';
import { once } from '@/lib/util/memoize';
import { groupBy } from '@/lib/util/sets';
import { plural } from '@/lib/util/words';
import { sourcesOf } from './blame';
import { severityOf, type Views } from './compare';
import { type Found, titleOf } from './found';
import { paired, type Parts } from './pairs';
import type { Reached } from './reach';

export interface Change extends PlannedChange {
  /** Names the thing in a sentence. */
  label: string;
  /** Where the thing lies, if that is no project. */
  container?: string;
  /** Why it blocks whatever its severity. */
  harm?: string;
  /** The resources that it rests on afterwards. */
  needs?: string[];
}

/** What the areas need to weigh a plan's differences. */
interface Weighing {
  reachedBy: Map<Difference, { reached: Reached }[]>;
  batchOf(kinds: Kind[]): Undoable[];
}

function undoable({ node, kind, resource, before }: Difference): Undoable {
  return { owner: node.name, kind: kind.name, resource, before };
}

async function consequencesOf(
  views: Views,
  difference: Difference,
  { reachedBy, batchOf }: Weighing,
): Promise<Consequence[]> {
  const weighed = registry()
    .areas.flatMap(({ consequences }) => consequences ?? [])
    .filter(({ kinds }) => kinds.includes(difference.kind))
    .map(({ kinds, facts, effects }) => {
      const subjects = (reachedBy.get(difference) ?? [])
        .flatMap(({ reached }) => (reached.facts === facts && views.after.place(reached.node)) || [])
        .filter(isPolled)
        .map((subject) => ({ node: subject, rules: views.rules, now: views.now }));
      return effects(views.after, undoable(difference), subjects, batchOf(kinds));
    });
  return (await Promise.all(weighed)).flat();
}

function attributed(change: Omit<Change, 'addresses'>, sources: PlannedResource[]): Change {
  const addresses = sources.map(({ address }) => address);
  if (!sources.some(isSensitive)) return { ...change, addresses };
  const text = `${change.type}, in values that Terraform marks sensitive`;
  const effects = change.effects.slice(0, 1).map(({ severity }) => ({ severity, text }));
  return { ...change, addresses, summary: `${change.label}: ${text}`, effects };
}

async function changeOf(views: Views, parts: Parts, weighing: Weighing): Promise<Change | undefined> {
  const [difference, destroyed] = parts;
  const { kind, resource } = difference;
  const node = views.after.place(difference.node) ?? difference.node;
  const { absent, inEffect, ineffective } = plannedKinds().find((each) => each.kind === kind) ?? {};
  const [before, after] = await Promise.all(
    [(destroyed ?? difference).before ?? absent, difference.after].map((body) =>
      inEffect ? inEffect(views.after, node, body ?? absent) : body,
    ),
  );
  const effects = (await Promise.all(parts.map((part) => consequencesOf(views, part, weighing)))).flat();
  if (destroyed)
    effects.push({ severity: 'info', text: `takes the place of ${lastSegment(destroyed.resource)}` });
  const describe = (more: Consequence[]): ChangeDescription | undefined =>
    describeChange(kind.model, before, after, more, rulesFor(views.rules, node));
  const description = describe(effects) ?? (ineffective && describe([ineffective]));
  if (!description) return undefined;
  const label = kind.model.label(after ?? before);
  const rated = describeEffects(
    label,
    description.type,
    description.effects.map((each) => ratedBy(views.rules, node, each)),
  );
  const place = node.projectId ? { project: node.projectId } : { project: null, container: node.name };
  return attributed(
    { kind: kind.name, resource, label, ...place, ...description, ...rated },
    sourcesOf(parts),
  );
}

function toldChange({ source, isHarm, effects, ...told }: Said['told'][number]): Change[] {
  const type = !source.before ? 'created' : source.after ? 'updated' : 'deleted';
  const description = describeEffects(told.label, type, effects);
  const change = description && attributed({ ...told, ...description }, [source]);
  return change ? [{ ...change, harm: isHarm ? change.summary : undefined }] : [];
}

/** A firewall policy is stored wherever it applies, and one edit of it is one change. */
function folded(changes: Change[]): Change[] {
  const groups = groupBy(changes, ({ kind, type, addresses, effects }) =>
    JSON.stringify([kind, type, addresses, effects.map(({ severity, text }) => [severity, text])]),
  );
  return [...groups.values()].map(([first, ...others]) => ({
    ...first,
    project: others.every(({ project }) => project === first.project) ? first.project : null,
    summary: others.length
      ? `${first.summary} (and in ${plural(others.length, 'other place')})`
      : first.summary,
  }));
}

/** What the plan changes in meaning, in the words of the changes that a poll would then report. */
export async function changesOf(
  views: Views,
  differences: Difference[],
  reached: Reached[],
  told: Said['told'],
): Promise<{ changes: Change[]; weighty: Set<Difference> }> {
  const weighed = new Set(
    registry().areas.flatMap(({ consequences }) => [consequences ?? []].flat().map(({ facts }) => facts)),
  );
  const reachedBy = groupBy(
    reached.flatMap((each) =>
      weighed.has(each.facts) ? each.differences.map((by) => ({ by, reached: each })) : [],
    ),
    ({ by }) => by,
  );
  const batchOf = once((kinds: Kind[]) =>
    differences.filter(({ kind }) => kinds.includes(kind)).map(undoable),
  );
  const described = await Promise.all(
    paired(differences.filter(({ implied }) => !implied)).map(async (parts) => ({
      parts,
      change: await changeOf(views, parts, { reachedBy, batchOf }),
    })),
  );
  return {
    changes: [...folded(described.flatMap(({ change }) => change ?? [])), ...told.flatMap(toldChange)],
    weighty: new Set(
      described.flatMap(({ parts, change }) => (change && change.severity !== 'info' ? parts : [])),
    ),
  };
}

/** Gives each change the severity of the standing checks' findings that its resources open, as a poll would. */
export function ratedByFindings(changes: Change[], opens: Found[]): Change[] {
  const harms = opens
    .filter(({ check }) => check.facts && !check.restatesChanges)
    .flatMap((found) => {
      const harm: Harm = {
        check: found.check.id,
        severity: severityOf(found),
        resource: found.violation.resource,
        title: titleOf(found),
        onlySpreads: Boolean(found.spreadsTo && !found.check.spreadsHarm?.(found.spreadsTo)),
      };
      return found.sources.map(({ address }) => ({ address, harm }));
    });
  const byAddress = groupBy(harms, ({ address }) => address);
  return changes.map((change) => {
    const own = change.addresses.flatMap((address) => byAddress.get(address) ?? []).map(({ harm }) => harm);
    return ratedByHarms(change, own);
  });
}
