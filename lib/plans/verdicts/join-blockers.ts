import type { Blocker } from '@/lib/api/plans';
import { planConflict } from '@/lib/core/conflict-check';
import { areaOfCheck } from '@/lib/core/registry';
import { worstFirst } from '@/lib/core/severity';
import { contentHash } from '@/lib/util/hash';
import { groupBy, sortedSet } from '@/lib/util/sets';

/** A change or a doubt, which is part of a finding's harm if the same edit brings both about. */
export interface Follower {
  blocker: Blocker;
  /** Those of the findings that it may be part of, besides what the plan destroys. */
  areas: string[];
  /** The resources that the changed one rests on. */
  needs?: string[];
}

const mostInTitle = 3;
const mostPoints = 20;

export const blockerId = (harm: unknown): string => contentHash(harm).slice(0, 16);

const areaOf = ({ checks: [check = ''] }: Blocker): string => areaOfCheck(check);
const causeOf = ({ addresses }: Blocker): string => addresses.toSorted().join();
const isOwnDoing = (blocker: Blocker): boolean => areaOf(blocker) === 'plan';
const isConflict = ({ checks }: Blocker): boolean => checks.includes(planConflict.id);

function firstOf(texts: string[], most: number): string[] {
  return texts.length > most ? [...texts.slice(0, most), `and ${texts.length - most} more`] : texts;
}

export const pointsOf = (texts: string[]): string[] => firstOf([...new Set(texts)], mostPoints);

/** The first is the lead, whose fix the whole has. */
function joined(all: [Blocker, ...Blocker[]]): Blocker {
  const [lead] = all;
  if (all.length === 1) return lead;
  return {
    ...lead,
    id: blockerId(all.map(({ id }) => id).sort()),
    severity: worstFirst([...all])[0]?.severity ?? lead.severity,
    title: firstOf([...new Set(all.map(({ title }) => title))], mostInTitle).join('; '),
    points: pointsOf(all.flatMap(({ type, points }) => (type === 'undecided' ? [] : points))),
    project: all.every(({ project, type }) => project === lead.project || type !== lead.type)
      ? lead.project
      : null,
    addresses: [...new Set(all.flatMap(({ addresses }) => addresses))],
    checks: [...new Set(all.flatMap(({ checks }) => checks))],
    projects: sortedSet(all.flatMap(({ projects }) => projects)),
    findings: all.reduce((sum, { findings }) => sum + findings, 0),
    explanation: [...new Set(all.flatMap(({ explanation }) => explanation))],
  };
}

/** What the plan itself does comes first, since the rest follows from it. */
function joinedBy(blockers: Blocker[], keyOf: (blocker: Blocker) => string): Blocker[] {
  const rank = (blocker: Blocker): number => Number(isConflict(blocker)) + Number(isOwnDoing(blocker));
  return [...groupBy(blockers, keyOf).values()].map((group) =>
    joined(group.sort((a, b) => rank(b) - rank(a))),
  );
}

/** The same resources may open several findings of one area, or some that follow from what the plan destroys. */
function joinedByCause(findings: Blocker[]): Blocker[] {
  const conflictAt = new Map(
    findings.filter(isConflict).flatMap((each) => each.addresses.map((address) => [address, causeOf(each)])),
  );
  const destructive = new Set(findings.filter(isOwnDoing).map(causeOf));
  return joinedBy(findings, (blocker) => {
    const cause = causeOf(blocker);
    return conflictAt.get(cause) ?? (destructive.has(cause) ? cause : `${cause} ${areaOf(blocker)}`);
  });
}

/** One edit may settle the findings of several resources, as a cluster's missing tag does those of its rules. */
function joinedByFix(findings: Blocker[]): Blocker[] {
  return joinedBy(findings, ({ id, checks, fix: { summary, steps } }) =>
    steps.length ? JSON.stringify([checks, summary, steps]) : id,
  );
}

/** One blocker for each thing to do. */
export function joinBlockers(findings: Blocker[], followers: Follower[]): Blocker[] {
  const groups = joinedByFix(joinedByCause(findings)).map((lead): [Blocker, ...Blocker[]] => [lead]);
  const byAddress = groupBy(
    groups.flatMap((group) => group[0].addresses.map((address) => ({ address, group }))),
    ({ address }) => address,
  );
  const byResource = new Map(groups.map((group) => [group[0].resource, group]));
  const alone: Follower[] = [];
  for (const follower of followers) {
    const { blocker, areas, needs = [] } = follower;
    const { addresses } = blocker;
    const candidates = [
      ...(byAddress.get(addresses[0] ?? '') ?? []).flatMap(({ group }) =>
        addresses.every((address) => group[0].addresses.includes(address)) ? [group] : [],
      ),
      ...needs.map((resource) => byResource.get(resource)),
    ];
    const home = candidates.find(
      (group) => group && (isOwnDoing(group[0]) || areas.includes(areaOf(group[0]))),
    );
    if (home) home.push(blocker);
    else alone.push(follower);
  }
  // One edit of a folder's firewall policy is a change on each network beneath.
  const byEdit = groupBy(alone, ({ blocker, areas }) =>
    blocker.type === 'change' && blocker.addresses.length
      ? `${causeOf(blocker)} ${areas.join()}`
      : blocker.id,
  );
  for (const [first, ...others] of byEdit.values())
    groups.push([first.blocker, ...others.map(({ blocker }) => blocker)]);
  return groups.map(joined);
}
