import * as z from 'zod';
import type { Instance } from '@/lib/areas/firewall/model/instance';
import { type Access, holds } from '@/lib/areas/iam/model/access';
import { type Holding, holdingSchema, holdingsOf } from '@/lib/areas/iam/model/holdings';
import type { Level } from '@/lib/areas/iam/model/level';
import { type Role, vmPermissions } from '@/lib/areas/iam/model/role';
import type { IamPolicy } from '@/lib/core/iam/policy';
import { lastSegment, regionOf } from '@/lib/core/names';
import { sortedSet } from '@/lib/util/sets';
import { expiryOf, type Schedule } from './schedule';

/** Whether a line of a delta names the agent, or takes a role that may start VMs from a group that it may be in. */
export function namesAgent(text: string): boolean {
  return (
    text.includes('@compute-system.') || /^-(roles\/compute|projects|organizations)\S* group:/.test(text)
  );
}

export function scheduleOf(instance: Instance, schedules: Schedule[]): Schedule | undefined {
  return schedules.find(
    ({ name, region }) =>
      region === regionOf(instance.zone) &&
      instance.resourcePolicies.some((link) => lastSegment(link) === name),
  );
}

export interface ScheduleFacts {
  project: string;
  agent: string;
  lineage: Level[];
  scheduled: { resource: string; instance: Instance; schedule: Schedule; policy?: IamPolicy }[];
  /** The VMs and the schedules were both just read. */
  fresh: boolean;
  roles: Role[];
  now: number;
}

export const scheduleAccessSchema = z.object({
  project: z.string(),
  resource: z.string(),
  schedule: z.object({ name: z.string(), start: z.string(), stop: z.string(), timeZone: z.string() }),
  state: z.enum(['healthy', 'missing', 'unknown', 'expired']),
  lacking: z.array(z.string()),
  reasons: z.array(z.string()).describe('Why it is unknown, or when it expired'),
  grants: z.array(holdingSchema).describe("The agent's roles, and which of start and stop each holds"),
});
export type ScheduleAccess = z.output<typeof scheduleAccessSchema>;

export function grantsAt(
  { agent, roles }: ScheduleFacts,
  on: string,
  policy: IamPolicy | undefined,
): Holding[] {
  return holdingsOf(agent, on, policy, roles);
}

function neededBy(schedule: Schedule): string[] {
  return (['start', 'stop'] as const)
    .filter((action) => schedule[action])
    .map((action) => vmPermissions[action]);
}

/** The grants that are known to bear on a VM. */
function accessToVm({ lineage, roles }: ScheduleFacts, vmPolicy: IamPolicy | undefined): Access {
  const inherited = lineage.flatMap(({ policy, policyFresh }) => (policyFresh ? policy : []));
  const bindings = [vmPolicy, ...inherited].flatMap((policy) => policy?.bindings ?? []);
  return {
    policies: [{ on: '', bindings }],
    roles: new Map(
      roles.flatMap(({ name, permissions }) => (permissions ? [[name, new Set(permissions)]] : [])),
    ),
  };
}

export function accessOf(
  facts: ScheduleFacts,
  { resource, schedule, policy }: ScheduleFacts['scheduled'][number],
): ScheduleAccess {
  const grants = [
    ...grantsAt(facts, resource, policy),
    ...facts.lineage
      .filter(({ policyFresh }) => policyFresh)
      .flatMap((level) => grantsAt(facts, level.name, level.policy)),
  ];
  const access = accessToVm(facts, policy);
  const unmet = neededBy(schedule)
    .map((permission) => ({ permission, ...holds(facts.agent, permission, access) }))
    .filter(({ answer }) => answer !== 'yes');
  const lacking = unmet.map(({ permission }) => permission);
  const doubts = [
    ...(policy ? [] : ["the VM's own policy could not be read"]),
    ...facts.lineage
      .filter(({ policyFresh, parentFresh }) => !policyFresh || !parentFresh)
      .map(({ name }) => `${name} could not be read`),
    ...unmet.flatMap(({ reasons }) => reasons),
  ];
  const expired = facts.fresh && expiryOf(schedule) <= facts.now;
  const reasons = expired
    ? [`the schedule expired on ${schedule.expiresAt.slice(0, 10)} (UTC)`]
    : sortedSet([
        ...(schedule.invalid ? ['Google reports the schedule as invalid'] : []),
        ...(facts.fresh ? [] : ['the VMs or their schedules could not be read']),
        ...(lacking.length ? doubts : []),
      ]);
  const { name, start, stop, timeZone } = schedule;
  return {
    ...{
      project: facts.project,
      resource,
      schedule: { name, start, stop, timeZone },
      lacking,
      reasons,
      grants,
    },
    state: expired ? 'expired' : reasons.length ? 'unknown' : lacking.length ? 'missing' : 'healthy',
  };
}
