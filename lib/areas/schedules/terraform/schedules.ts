import { instanceKind } from '@/lib/areas/firewall/kinds/instance';
import { findInstance, instancePlace } from '@/lib/areas/firewall/terraform/instance-grants';
import { scheduleName } from '@/lib/areas/firewall/terraform/instances';
import { refusedWhileInUse, takesAway, verbOf } from '@/lib/areas/project/terraform/losses';
import { scheduleKind } from '@/lib/areas/schedules/kinds/schedule';
import { scheduleModel } from '@/lib/areas/schedules/model/schedule';
import * as argument from '@/lib/core/arguments';
import { lastSegment } from '@/lib/core/names';
import type { PlanRules } from '@/lib/core/plan-rules';
import { isChanged } from '@/lib/core/planned-resource';
import { type Editor, resourceType } from '@/lib/core/resource-type';
import { ownerOf, putDocument, removeDocument } from '@/lib/terraform/documents';
import { sortedSet } from '@/lib/util/sets';

const cron = argument.block({ schedule: argument.text() });

const scheduleArguments = {
  project: argument.project,
  region: argument.region,
  name: argument.ownName,
  description: argument.note,
  instance_schedule_policy: argument.block({
    vm_start_schedule: cron,
    vm_stop_schedule: cron,
    time_zone: argument.text(),
    start_time: argument.text(),
    expiration_time: argument.text(),
  }),
};

type ScheduleValues = argument.ValuesOf<typeof scheduleArguments>;

const ownName = ({ name, project, region }: ScheduleValues): string =>
  scheduleName(name, project, lastSegment(region));

/** Snapshot schedules and placement policies are of the same type. */
async function editSchedule(editor: Editor, values: ScheduleValues): Promise<void> {
  const { name, region, description, instance_schedule_policy: policy } = values;
  if (!policy) return editor.remark('other-part', 'not an instance schedule');
  const schedule = scheduleModel.parse({
    name,
    region,
    description,
    instanceSchedulePolicy: {
      vmStartSchedule: policy.vm_start_schedule,
      vmStopSchedule: policy.vm_stop_schedule,
      timeZone: policy.time_zone,
      startTime: policy.start_time,
      expirationTime: policy.expiration_time,
    },
  });
  const edit = editor.isRemoving ? removeDocument : putDocument;
  await edit(editor, await ownerOf(editor, values), scheduleKind, schedule);
}

const schedules = resourceType({
  matches: /^google_compute_resource_policy$/,
  arguments: scheduleArguments,
  identity: ownName,
  offers: { schedule: ownName },
  put: editSchedule,
  async remove(editor, values) {
    await editSchedule(editor, values);
    takesAway(editor, await ownerOf(editor, values), {
      resource: ownName(values),
      act: `${verbOf(editor)} resource policy ${values.name}`,
      outcome: refusedWhileInUse,
      // The plan takes it off the VM first, and puts the new one on.
      concerns: ({ resource }) =>
        !editor
          .planned(attachments)
          .some(
            ({ source, before }) =>
              isChanged(source) && lastSegment(before?.instance ?? '') === lastSegment(resource),
          ),
    });
  },
});

const attachmentArguments = {
  ...instancePlace,
  name: argument.text({ names: 'schedule' }),
  instance: argument.text({ names: 'instance' }),
};

async function editAttachment(
  editor: Editor,
  values: argument.ValuesOf<typeof attachmentArguments>,
): Promise<void> {
  const { node, path, zone } = await findInstance(editor, values.instance, values);
  const schedule = scheduleName(values.name, node.projectId ?? '', zone);
  const held = await editor.held(node, instanceKind);
  if (!editor.isRemoving && !held.some(({ resource }) => resource.endsWith(`/${path}`)))
    editor.remark('not-live', `the live data lacks its VM, ${path}`);
  await editor.edit(node, instanceKind, path, (instance) => {
    const others =
      instance?.resourcePolicies.filter((link) => lastSegment(link) !== lastSegment(schedule)) ?? [];
    return (
      instance && {
        ...instance,
        resourcePolicies: sortedSet(editor.isRemoving ? others : [...others, schedule]),
      }
    );
  });
}

const attachments = resourceType({
  matches: /^google_compute_resource_policy_attachment$/,
  arguments: attachmentArguments,
  put: editAttachment,
  remove: editAttachment,
});

export const schedulesPlanRules: PlanRules = { types: [schedules, attachments] };
