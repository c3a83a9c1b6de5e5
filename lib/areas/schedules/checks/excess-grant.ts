import type { Check } from '@/lib/core/check';
import type { FixStep } from '@/lib/core/fix';
import type { Condition } from '@/lib/core/iam/policy';
import { joinedSteps, removeGrantSteps } from '@/lib/areas/iam/model/grant-steps';
import type { Holding } from '@/lib/areas/iam/model/holdings';
import type { Level } from '@/lib/areas/iam/model/level';
import { accessOf, grantsAt, type ScheduleFacts } from '@/lib/areas/schedules/model/access';
import {
  confirmNote,
  narrowGrantSteps,
  projectLevelNote,
  type ScheduledVm,
} from '@/lib/areas/schedules/model/fixes';
import { listOf } from '@/lib/util/words';
import { scheduleFacts } from './schedule-facts';

interface Evidence {
  project: string;
  agent: string;
  excess: Pick<Holding, 'role' | 'on' | 'conditional' | 'condition'>[];
  /** The agent's other roles, if they already suffice. */
  sufficient: string[] | null;
  vm: ScheduledVm;
  /** Each needs a grant of its own before the admin role can go. */
  otherVms?: ScheduledVm[];
}

const adminRole = /^roles\/(owner|editor|admin|writer|compute\.(admin|editor|instanceAdmin(\.v1)?))$/;

function withoutAdminRoles({ policy, ...level }: Level): Level {
  const bindings = policy?.bindings.filter(({ role }) => !adminRole.test(role)) ?? [];
  return { ...level, policy: policy && { ...policy, bindings } };
}

/** Stands in where the evidence does not hold the condition. */
const itsCondition: Condition = { expression: 'EXPRESSION', title: 'TITLE', description: '' };

function dropSteps({ agent, excess }: Evidence): FixStep[] {
  const steps = excess.flatMap(({ role, on, conditional, condition = itsCondition }) =>
    removeGrantSteps(on, { role, member: agent, condition: conditional ? condition : undefined }),
  );
  return joinedSteps(steps)
    .toReversed()
    .map((step) => ({ ...step, title: `Drop the admin role: ${step.title}` }));
}

export const excessGrant: Check<ScheduleFacts, Evidence> = {
  id: 'schedule.excess-grant',
  expects: 'The Compute service agent holds no admin role for the sake of a schedule',
  risk: 'A schedule needs two permissions, and the role gives hundreds, on every VM.',
  remedy: () => "Replace the Compute service agent's admin roles with the two permissions that it needs",
  severity: 'medium',
  facts: scheduleFacts,
  inputs: ['instance', 'schedule', 'iam-policy', 'role'],

  evaluate: (facts) => {
    const { project, agent, lineage, scheduled } = facts;
    if (!facts.fresh) return { violations: [], unknown: 'all' };
    const held = (fresh: boolean): Holding[] =>
      lineage
        .filter(({ policyFresh }) => policyFresh === fresh)
        .flatMap(({ name, policy }) => grantsAt(facts, name, policy));
    const excess = held(true).filter(({ role }) => adminRole.test(role));
    const [vm, ...otherVms] = scheduled.map(({ instance: { zone, name }, schedule }) => ({
      zone,
      name,
      schedule: schedule.name,
    }));
    if (!vm) return { violations: [] };
    if (!excess.length)
      return { violations: [], unknown: held(false).some(({ role }) => adminRole.test(role)) ? 'all' : [] };

    const others = held(true).filter(({ role, permissions }) => !adminRole.test(role) && permissions?.length);
    const narrowed = { ...facts, lineage: lineage.map(withoutAdminRoles) };
    const suffices = scheduled.every((entry) => !accessOf(narrowed, entry).lacking.length);
    const evidence = {
      ...{ project, agent, sufficient: suffices ? others.map(({ role }) => role) : null },
      excess: excess.map(({ role, on, conditional, condition }) => ({ role, on, conditional, condition })),
      vm,
      ...(otherVms.length > 0 && { otherVms }),
    };
    const title = `The Compute service agent holds ${listOf(excess.map(({ role }) => role))}, more than its schedules need`;
    return { violations: [{ resource: `projects/${project}`, title, evidence }] };
  },

  // With the last schedule gone, the agent's roles are no longer looked at.
  resolution: ({ scheduled }) => (scheduled.length ? 'fixed' : 'gone'),

  explain: ({ agent, excess, sufficient }) => [
    `${agent} holds ${listOf(
      excess.map(({ role, on }) => `${role} on ${on}`),
      10,
    )}.`,
    ...(sufficient
      ? [`It can already start and stop the VMs through ${listOf(sufficient) || 'their own policies'}.`]
      : []),
  ],

  fix: (evidence) =>
    evidence.sufficient
      ? {
          summary: "Drop the admin role: the agent's other roles already suffice.",
          notes: [confirmNote],
          steps: dropSteps(evidence),
        }
      : {
          summary:
            'Grant a custom role that only starts and stops VMs, on the project or on each scheduled VM, and then drop the admin role.',
          notes: [projectLevelNote, confirmNote],
          steps: [
            ...narrowGrantSteps(evidence.project, evidence.agent, [
              evidence.vm,
              ...(evidence.otherVms ?? []),
            ]),
            ...dropSteps(evidence),
          ],
        },
};
