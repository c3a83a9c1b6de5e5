import type { Blocker } from '@/lib/api/plans';
import type { Fix } from '@/lib/core/fix';
import type { Effect } from '@/lib/core/model';
import type { PlannedResource } from '@/lib/core/planned-resource';
import { documentKinds, registry } from '@/lib/core/registry';
import { type Remark, undecidedAdvice, type UndecidedCode } from '@/lib/core/remarks';
import { atLeast, type Severity, worstFirst } from '@/lib/core/severity';
import { isSensitive } from '@/lib/plans/excerpt/secrets';
import { groupBy, sortedSet } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';
import type { Change } from './changes';
import { keyOf, severityOf } from './compare';
import { type Found, projectOfFinding, titleOf } from './found';
import { blockerId, type Follower, joinBlockers, pointsOf } from './join-blockers';
import type { Problem } from './problems';

// A blocker's id is made of its harm alone, so it stays while the harm does, and differs once the harm is wider.

const advice = (summary: string): Fix => ({ summary, notes: [], steps: [] });

export const isBlockingFinding = ({ severity }: { severity: Severity }): boolean =>
  atLeast('medium').includes(severity);
const isGrave = ({ severity }: Effect): boolean => atLeast('high').includes(severity);

function harmOf(found: Found): string {
  const { check, node, violation } = found;
  return JSON.stringify([
    check.id,
    node.name,
    keyOf(violation),
    severityOf(found),
    violation.affects?.toSorted(),
  ]);
}

function findingBlocker({ members, ...problem }: Problem, editsBehind: (found: Found) => string[]): Blocker {
  const { severity, title, addresses, explanation, checks, projects, findings } = problem;
  const own = new Set(members.map(projectOfFinding));
  // One edit may close findings that read differently, and the author must see each of them.
  const points = pointsOf([title, ...members.map(titleOf)]);
  return {
    id: blockerId(members.flatMap((found) => [harmOf(found), ...editsBehind(found)]).sort()),
    type: 'finding',
    severity,
    title:
      projects.some((project) => title.includes(project)) || !projects.length
        ? title
        : `${title} (in ${listOf(projects, 3)})`,
    project: own.size === 1 ? projectOfFinding(members[0]) : null,
    resource: members[0].violation.resource,
    addresses,
    fix: problem.fix ?? advice(`${members[0].check.expects}. Change the plan so that this holds.`),
    ...{ checks, projects, findings, points, explanation },
  };
}

/** Gives whether an effect of a change is told already, by a finding that one of its resources opens. */
function toldBy(opened: Found[]): (change: Change, effect: Effect) => boolean {
  const told = new Set(
    opened.flatMap(({ check, sources }) => sources.map(({ address }) => `${check.id} ${address}`)),
  );
  return ({ addresses }, { check }) =>
    Boolean(check) && addresses.some((address) => told.has(`${check} ${address}`));
}

/** Words that withhold a value, or shorten a list, would be the same for another harm. */
function valuesBehind({ addresses }: Change, texts: string[], resources: PlannedResource[]): unknown[] {
  const sources = resources.filter(({ address }) => addresses.includes(address));
  const isVague = sources.some(isSensitive) || texts.some((text) => / and [\d,]+ more\b/.test(text));
  return isVague ? sources.map(({ after }) => after) : [];
}

/** Without what was measured, as in "(the rule had 12 hits in 30 days)", which moves with each poll. */
const unmeasured = (text: string): string => text.replace(/ \([^()]* in \d+ days\)$/, '');

function harmIn(change: Change, effects: Effect[], resources: PlannedResource[]): unknown[] {
  const texts = effects.map(({ text }) => unmeasured(text));
  return [texts, ...valuesBehind(change, texts, resources)];
}

/** Gives the effects that a finding stands in for. They may say more than it does, such as a rule's other ports. */
function editFinder({ changes, resources }: Grounds): (found: Found) => string[] {
  const weighed = changes.flatMap((change) =>
    change.effects.flatMap((effect: Effect) => (effect.weighedBy ? { change, effect } : [])),
  );
  const byFinding = groupBy(weighed, ({ effect }) => `${effect.check} ${effect.weighedBy}`);
  return ({ check, violation }) =>
    sortedSet(
      (byFinding.get(`${check.id} ${violation.resource}`) ?? []).map(({ change, effect }) =>
        JSON.stringify(harmIn(change, [effect], resources)),
      ),
    );
}

function changeBlocker(change: Change, effects: Effect[], resources: PlannedResource[]): Blocker {
  const { kind, label, project, container, resource, addresses, harm } = change;
  const place = project ?? container;
  const texts = effects.map(({ text }) => text);
  const title =
    harm ?? `${label}${place && !label.includes(place) ? ` (${place})` : ''}: ${listOf(texts, 3)}`;
  return {
    id: blockerId([kind, resource, harm, ...harmIn(change, effects, resources)]),
    type: 'change',
    severity: worstFirst<Pick<Effect, 'severity'>>([...effects, { severity: 'high' }])[0]?.severity ?? 'high',
    title,
    points: [title],
    project,
    resource,
    addresses,
    fix: advice('Take this edit out of the plan, or narrow it.'),
    checks: [],
    projects: project ? [project] : [],
    findings: 0,
    explanation: [
      ...(texts.length > 3 ? texts : []),
      ...effects.flatMap(({ example }) => (example ? `For example, ${example}` : [])),
    ],
  };
}

interface Grounds {
  problems: Problem[];
  /** Those that block or are muted. */
  opened: Found[];
  changes: Change[];
  undecided: Remark[];
  resources: PlannedResource[];
}

function changeBlockers({ changes, opened, resources }: Grounds): Follower[] {
  const isTold = toldBy(opened);
  return changes.flatMap((change) => {
    const owners = registry().areas.filter(({ kinds }) => kinds.some(({ name }) => name === change.kind));
    const isShared = documentKinds().some(({ name, model }) => name === change.kind && model.isShared);
    const telling = change.effects.filter((effect) =>
      change.harm ? effect.severity !== 'info' : isGrave(effect),
    );
    const effects = telling.filter((effect) => !isTold(change, effect));
    // A harm is the worst that its change does, unless each entry of the resource is a matter of its own.
    const [worst] = worstFirst(telling);
    const isHarmTold = worst && !isShared && !effects.some(({ severity }) => severity === worst.severity);
    if (change.harm ? isHarmTold : !effects.length) return [];
    const areas = owners.map(({ name }) => name);
    return { blocker: changeBlocker(change, effects, resources), areas, needs: change.needs };
  });
}

/** One for each cause, with the resources that only wait on it. */
function undecidedBlockers({ undecided, resources }: Grounds): Follower[] {
  const remarkAt = new Map(undecided.map((remark) => [remark.address, remark]));
  const sourceAt = new Map(resources.map((source) => [source.address, source]));
  function rootOf(remark: Remark, depth = 0): Remark {
    const cause = remarkAt.get(remark.dependsOn ?? '');
    return cause && depth < 20 ? rootOf(cause, depth + 1) : remark;
  }
  const groups = groupBy(undecided, (remark) => `${rootOf(remark).code} ${rootOf(remark).reason}`);
  return [...groups.values()].map((group) => {
    const { address, code, reason } = rootOf(group[0]);
    const addresses = sortedSet(group.map((remark) => remark.address));
    const roots = sortedSet(group.map((remark) => rootOf(remark).address));
    // What could not be judged may hide any harm, so another value is another blocker.
    const values = addresses
      .map((each) => sourceAt.get(each))
      .map((source) => source && [source.action, source.after]);
    const title = `${listOf(roots, 2)}${code === 'not-judged' ? '' : ' cannot be judged'}: ${reason}`;
    const blocker: Blocker = {
      id: blockerId([code, addresses, values]),
      type: 'undecided',
      severity: 'medium',
      title,
      points: [`Plumbline cannot tell whether ${listOf(roots, 2)} ${roots.length > 1 ? 'are' : 'is'} safe`],
      project: null,
      resource: address,
      addresses,
      fix: advice(undecidedAdvice[code as UndecidedCode]),
      ...{ checks: [], projects: [], findings: 0, explanation: [`For ${listOf(roots, 2)}, ${reason}.`] },
    };
    // What the plan destroys cannot be judged any more, and that is no second harm.
    return { blocker, areas: [] };
  });
}

/** The whole reason for a block: one for each harm, worst first. */
export function blockersOf(grounds: Grounds): Blocker[] {
  const editsBehind = editFinder(grounds);
  const findings = grounds.problems
    .filter(isBlockingFinding)
    .map((each) => findingBlocker(each, editsBehind));
  return worstFirst(joinBlockers(findings, [...changeBlockers(grounds), ...undecidedBlockers(grounds)]));
}
