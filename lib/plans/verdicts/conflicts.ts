import { type Conflict, planConflict } from '@/lib/core/conflict-check';
import type { Estate } from '@/lib/core/estate';
import { neverRead } from '@/lib/core/node';
import { isChanged, type Values } from '@/lib/core/planned-resource';
import type { Claim, PlanFinding } from '@/lib/core/resource-type';
import type { BoundResource } from '@/lib/plans/bind/bind';
import { isDestroyed } from '@/lib/plans/bind/destroys';
import { unlessUndecided } from '@/lib/terraform/failures';
import { isSensitive } from '@/lib/plans/excerpt/secrets';
import { same } from '@/lib/util/same';
import { groupBy } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';
import { type Clash, clashesAmong, type Stake } from './clashes';

type Held = Stake<BoundResource>;

function claimsOf({ type, naming, source }: BoundResource, values: Values): Claim[] {
  const claims = unlessUndecided((): Claim[] | undefined => {
    const thing = type.claims ? undefined : type.identity?.(values, naming);
    // Google refuses a namesake, so two that stand for one thing disagree whatever they say.
    return thing ? [{ thing, part: [], contents: [[source.id]] }] : type.claims?.(values, naming);
  });
  return claims ?? [];
}

function stakesOf(holder: BoundResource): Held[] {
  const { source, before, after, variants } = holder;
  const held = after && variants.length === 1 && source.action !== 'read' ? claimsOf(holder, after) : [];
  const isSent = before && isDestroyed(holder) && before.deletion_policy !== 'PREVENT' && holder.type.remove;
  return [
    ...held.map((claim) => ({ ...claim, holder, isReleased: false })),
    ...(isSent ? claimsOf(holder, before) : []).map((claim) => ({ ...claim, holder, isReleased: true })),
  ];
}

const isWhole = ({ holder }: Held): boolean => !holder.type.claims;

function howOf({ first, second }: Clash<BoundResource>): Conflict['how'] | undefined {
  const [one, other] = [first.holder.source, second.holder.source];
  // A thing's policy goes by the thing's name. Its grants are no rivals of it, but they are lost when it is destroyed.
  if (isWhole(first) !== isWhole(second))
    return isWhole(first) && first.isReleased && !isChanged(other) ? 'lost' : undefined;
  if (one === other)
    return first.isReleased && one.createsFirst && first.holder.type.isIdempotent ? 'undone' : undefined;
  if (!first.isReleased) return isChanged(one) || isChanged(other) ? 'rivals' : undefined;
  if (!isChanged(other)) return 'declared';
  const isRenamed =
    one.type === other.type &&
    one.action === 'delete' &&
    other.action === 'create' &&
    same(first.part, second.part);
  return isRenamed ? 'renamed' : 'unordered';
}

function stakeWords(clashes: [Clash<BoundResource>, ...Clash<BoundResource>[]]): string {
  const [{ first }] = clashes;
  const parts = clashes.flatMap((clash) => {
    const part = clash.first.part.length > clash.second.part.length ? clash.first.part : clash.second.part;
    return part.length ? part.join(' for ') : [];
  });
  return parts.length ? `${listOf([...new Set(parts)], 3)} on ${first.thing}` : first.thing;
}

/** Resources whose claims overlap. One that destroys, or claims more, gives one finding however many it meets. */
export function conflictsIn(estate: Estate, resources: BoundResource[]): Promise<PlanFinding[]> {
  const clashes = clashesAmong(resources.flatMap(stakesOf)).flatMap((clash) => {
    const how = howOf(clash);
    return how ? { ...clash, how } : [];
  });
  const groups = groupBy(clashes, ({ first, how }) => `${how} ${first.holder.source.id} ${first.thing}`);
  const found = [...groups.values()].map(async (group): Promise<PlanFinding[]> => {
    const [{ first, how }] = group;
    const others = [...new Set(group.map(({ second }) => second.holder.source))];
    const owner = /^(projects|folders|organizations)\/[^/ ]+/.exec(first.thing)?.[0] ?? '';
    const node = (await estate.node(owner)) ?? neverRead(owner);
    const sources = [...new Set([first.holder.source, ...others])];
    const { violations } = planConflict.evaluate({
      how,
      first: first.holder.source.address,
      second: listOf(others.map(({ address }) => address)),
      what: stakeWords(group),
    });
    return violations.map((violation) => ({
      check: planConflict,
      violation: { ...violation, resource: first.thing, key: violation.resource, cause: violation.evidence },
      node,
      sources,
      isSensitive: sources.some(isSensitive),
    }));
  });
  return Promise.all(found).then((all) => all.flat());
}
