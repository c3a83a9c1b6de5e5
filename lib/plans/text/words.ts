import type { Blocker, PlannedFinding, PlannedProblem, PlanReview, Remarks } from '@/lib/api/plans';
import { atLeast } from '@/lib/core/severity';
import { groupBy, sortedSet } from '@/lib/util/sets';
import { day, hour } from '@/lib/util/time';
import { listOf, plural } from '@/lib/util/words';
import { minuteWords } from './gate-words';

export function headline({ verdict, blockers, reviewed, notReviewed }: PlanReview): string {
  const standing = blockers.filter(({ approval }) => !approval);
  if (verdict === 'block')
    return `Risky: this plan is blocked, with ${plural(standing.filter(({ mode }) => mode !== 'warn').length, 'thing')} to settle.`;
  if (verdict === 'warn')
    return `Warning: this plan has ${plural(standing.length, 'thing')} to settle, but the gate only warns here.`;
  if (verdict === 'approved')
    return `Approved: this plan may go ahead, with ${plural(blockers.length, 'approved risk')}.`;
  const left = new Set(notReviewed.map(({ address }) => address)).size;
  const rest = left
    ? ` ${plural(left, 'resource was', 'resources were')} not reviewed, or only in part.`
    : '';
  return reviewed.length
    ? `No risk found in ${plural(reviewed.length, 'reviewed resource')}.${rest}`
    : `This plan changes nothing that Plumbline reviews.${rest}`;
}

/** The findings that a plan opens, and that block nothing. */
export function lesserProblems({ problems, blockers }: PlanReview): PlannedProblem[] {
  const blocking = new Set(
    blockers.flatMap(({ checks, addresses }) =>
      checks.flatMap((check) => addresses.map((address) => `${check} ${address}`)),
    ),
  );
  return problems.filter(
    ({ severity, checks: [check], addresses: [address] }) =>
      !atLeast('medium').includes(severity) || !blocking.has(`${check} ${address}`),
  );
}

export const alsoWords = 'What else it does';
/** More than these are folded away. */
export const mostOpenPoints = 4;

export const lesserHeading = 'Worth a look, though they block nothing';

/** What lies beneath the blockers, as counts. */
export function detailWords(review: PlanReview): string {
  const { changes, closes, warnings, notReviewed } = review;
  const counts: [number, string, string?][] = [
    [changes.length, 'change'],
    [lesserProblems(review).length, 'lesser finding'],
    [closes.length, 'finding closed', 'findings closed'],
    [warnings.length, 'warning'],
    [notReviewed.length, 'thing not reviewed', 'things not reviewed'],
  ];
  return counts.flatMap((count) => (count[0] ? plural(...count) : [])).join(', ');
}

function ageWords(age: number): string {
  if (age >= 2 * day) return plural(Math.floor(age / day), 'day');
  return age >= 2 * hour
    ? plural(Math.floor(age / hour), 'hour')
    : plural(Math.max(1, Math.round(age / 60_000)), 'minute');
}

export function basisWords({ liveAt, confirmedUntil, reviewedAt, muted, otherProjects }: PlanReview): string {
  const age = ageWords(Date.parse(reviewedAt) - Date.parse(liveAt));
  const mutes = muted.length ? ` Mutes cover ${plural(muted.length, 'further finding')}.` : '';
  const others = otherProjects ? ` It also affects ${plural(otherProjects, 'project')} of other teams.` : '';
  const confirmed = confirmedUntil
    ? `, and confirmed by the Admin Activity log until ${minuteWords(confirmedUntil)}`
    : '';
  return `Compared with live data that is ${age} old (${minuteWords(liveAt)})${confirmed}.${mutes}${others}`;
}

/** Follows its title, which is that of one finding. */
export function extentWords({ findings, projects }: PlannedProblem | Blocker): string {
  const place = projects.length > 3 ? plural(projects.length, 'project') : listOf(projects);
  return [findings > 1 && plural(findings, 'finding'), place && `in ${place}`].filter(Boolean).join(' ');
}

/** One line for each check. */
export function closedLines(closes: PlannedFinding[]): string[] {
  return [...groupBy(closes, ({ check }) => check)].map(([check, [first, ...others]]) => {
    const projects = listOf(sortedSet([first, ...others].flatMap(({ project }) => project ?? [])), 3);
    return `${check}: ${others.length ? plural(others.length + 1, 'finding') : first.title}${projects && `, in ${projects}`}`;
  });
}

const remarkHeadings: Record<keyof Remarks, string> = {
  undecided: 'Undecided',
  warnings: 'The apply may not go as planned',
  notReviewed: 'Not reviewed',
};

export interface RemarkSection {
  list: keyof Remarks;
  heading: string;
  groups: { reason: string; addresses: string[] }[];
}

/** Those that have any, with the addresses that share a reason together. */
export function remarkSections(review: PlanReview, ...lists: (keyof Remarks)[]): RemarkSection[] {
  return lists
    .filter((list) => review[list].length)
    .map((list) => ({
      list,
      heading: remarkHeadings[list],
      groups: [...groupBy(review[list], ({ reason }) => reason)].map(([reason, own]) => ({
        reason,
        addresses: own.map(({ address }) => address),
      })),
    }));
}

/** The Cloud Armor resources that Terraform would rewrite to no effect. */
export function armorNoise({ armor }: PlanReview): string[] {
  return armor.policies.flatMap(({ address, real }) => (real ? [] : address));
}

export const armorNoiseHeading = 'Cloud Armor, with no live request treated differently';
