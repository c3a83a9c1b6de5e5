import type { Check, Judgement, NeededGrant, Violation } from '@/lib/core/check';
import { isPolled } from '@/lib/core/node';
import { checksOf } from '@/lib/core/registry';
import { rankOf, type Severity } from '@/lib/core/severity';
import { judge } from '@/lib/evaluate/judge';
import type { Live } from '@/lib/plans/draft/live';
import type { PlannedEstate } from '@/lib/plans/draft/planned-estate';
import type { Patch } from '@/lib/plans/draft/patch';
import { without } from '@/lib/util/sets';
import type { Reached } from './reach';

/** The estate with none, some or all of a plan's patches taken. */
export interface Views extends Pick<Live, 'rules' | 'now' | 'mayFindIn'> {
  before: PlannedEstate;
  after: PlannedEstate;
  with(includes: (patch: Patch) => boolean): PlannedEstate;
}

/** One key of one check in one node, or `all` of them. */
export interface Question {
  reached: Reached;
  check: Check<unknown, unknown>;
  key: string;
}

export interface Shift extends Question {
  violation: Violation<unknown>;
  was?: Severity;
  spreadsTo?: string[];
}

export interface Comparison {
  opens: Shift[];
  closes: Shift[];
  /** What cannot be judged after the plan. */
  doubts: (Question & { isNew: boolean; reasons?: string[]; need?: NeededGrant; wasMet?: boolean })[];
}

export const keyOf = ({ key, resource }: Violation<unknown>): string => key ?? resource;

export function severityOf({
  check,
  violation,
}: Pick<Shift, 'violation'> & { check: { severity: Severity } }): Severity {
  return violation.severity ?? check.severity;
}

export function isUnknown({ unknown = [] }: Partial<Judgement> = {}, key: string): boolean {
  return unknown === 'all' || unknown.includes(key);
}

/** None for a node that does not exist there, or is not polled. */
export async function judgementsIn(
  estate: PlannedEstate,
  { rules, now }: Views,
  { node: stored, facts }: Reached,
  checks: Check<unknown, unknown>[],
): Promise<Judgement[]> {
  const node = estate.place(stored);
  return node && isPolled(node) ? (await judge(estate, facts, { node, rules, now }, checks)).judgements : [];
}

function isClean({ violations, unknown = [] }: Judgement): boolean {
  return !violations.length && !unknown.length;
}

/** Runs the checks before and after the plan, and gives what differs. */
export async function compare(views: Views, reached: Reached): Promise<Comparison> {
  const { opens, closes, doubts }: Comparison = { opens: [], closes: [], doubts: [] };
  const checks = checksOf(reached.facts, views.rules);
  const after = await judgementsIn(views.after, views, reached, checks);
  const unclean = new Map(after.filter((each) => !isClean(each)).map((each) => [each.check, each]));
  const mayFind = await views.mayFindIn(reached.node, reached.facts);
  const mayDiffer = checks.filter((check) => unclean.has(check) || mayFind(check.id));
  const before = mayDiffer.length ? await judgementsIn(views.before, views, reached, mayDiffer) : [];
  for (const [index, check] of mayDiffer.entries()) {
    const [was, is] = [before[index], unclean.get(check)];
    const standing = new Map(was?.violations.map((violation) => [keyOf(violation), violation]));
    for (const violation of is?.violations ?? []) {
      const [key, old] = [keyOf(violation), standing.get(keyOf(violation))];
      const earlier = old && severityOf({ check, violation: old });
      if (!earlier || rankOf(severityOf({ check, violation })) < rankOf(earlier))
        opens.push({ reached, check, key, violation, was: earlier });
      else {
        const spreadsTo = without(violation.affects ?? [], old?.affects ?? []);
        if (spreadsTo.length) opens.push({ reached, check, key, violation, spreadsTo });
      }
      standing.delete(key);
    }
    for (const [key, violation] of standing)
      if (!isUnknown(is, key)) closes.push({ reached, check, key, violation });
    for (const key of [is?.unknown ?? []].flat()) {
      const isNew = !isUnknown(was, key);
      const need = is?.needOf?.(key);
      const wasMet = need && isNew && !standing.has(key) && was?.needOf?.(key)?.grant === need.grant;
      doubts.push({ reached, check, key, isNew, reasons: is?.reasons?.[key], need, wasMet });
    }
  }
  return { opens, closes, doubts };
}
