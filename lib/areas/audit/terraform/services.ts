import { servicesKind } from '@/lib/areas/audit/kinds/services';
import { takesAway } from '@/lib/areas/project/terraform/losses';
import * as argument from '@/lib/core/arguments';
import { publicName } from '@/lib/core/node';
import type { PlanRules } from '@/lib/core/plan-rules';
import { type Editor, resourceType } from '@/lib/core/resource-type';
import { ownerOf } from '@/lib/terraform/documents';
import { projectName } from '@/lib/terraform/names';
import { sortedSet, without } from '@/lib/util/sets';

async function turn(
  editor: Editor,
  values: { project: string; service: string },
  on: boolean,
): Promise<void> {
  const { service } = values;
  await editor.edit(await ownerOf(editor, values), servicesKind, '', (live) => {
    const others = without(live?.enabled ?? [], [service]);
    return { enabled: on ? sortedSet([...others, service]) : others };
  });
}

const services = resourceType({
  matches: /^google_project_service$/,
  arguments: {
    project: argument.project,
    service: argument.text(),
    disable_on_destroy: argument.flag({ ifUnknown: 'ignored' }),
    disable_dependent_services: argument.flag({ ifUnknown: 'ignored' }),
  },
  isIdempotent: true,
  claims: ({ project, service }) => [{ thing: projectName(project), part: [service], contents: [[service]] }],
  target: ({ project, service }) => ({
    kind: servicesKind.name,
    resource: projectName(project),
    mentions: [service],
  }),
  outlives: ({ disable_on_destroy }) => !disable_on_destroy,
  put: (editor, values) => turn(editor, values, true),
  async remove(editor, values) {
    await turn(editor, values, false);
    const project = await ownerOf(editor, values);
    takesAway(editor, project, {
      resource: `${publicName(project)}/services/${values.service}`,
      act: `turns off ${values.service} in ${project.projectId}`,
      outcome: 'Google either stops what runs on the API, or refuses, which stops the apply part-way.',
      advice: 'Set disable_on_destroy = false, and apply that before removing the resource.',
    });
    if (values.disable_dependent_services)
      editor.remark('other-part', 'the APIs that depend on it, which are disabled too');
  },
});

export const auditPlanRules: PlanRules = {
  types: [services],
  kinds: [{ kind: servicesKind, absent: { enabled: [] } }],
};
