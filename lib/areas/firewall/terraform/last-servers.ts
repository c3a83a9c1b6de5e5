import { balancersIn } from '@/lib/areas/firewall/checks/balancer-facts';
import { instanceKind } from '@/lib/areas/firewall/kinds/instance';
import { locatedIn } from '@/lib/areas/firewall/kinds/network-needs';
import { holdsVms } from '@/lib/areas/firewall/model/backend-group';
import { type Balancer, mayServe } from '@/lib/areas/firewall/model/balancer';
import { serversOf } from '@/lib/areas/firewall/model/group-servers';
import { breaks, verbOf } from '@/lib/areas/project/terraform/losses';
import type { Estate } from '@/lib/core/estate';
import { lastSegment } from '@/lib/core/names';
import type { Placement } from '@/lib/core/node';
import type { Editor, Outlook } from '@/lib/core/resource-type';
import { sharedAnswer } from '@/lib/core/shared-answers';
import { same } from '@/lib/util/same';

interface Served extends Balancer {
  /** The VMs that it does or may serve from. Undefined where it may serve from something else too. */
  vms?: string[];
}

function servedIn(estate: Estate, node: Placement): Promise<Served[]> {
  return sharedAnswer(estate, `served in ${node.name}`, async () => {
    const balancers = await balancersIn(estate, node);
    const all = balancers.length ? await locatedIn(estate, [node], instanceKind) : [];
    return balancers.map((balancer) => {
      const serving = balancer.parts.filter((part) => mayServe(part) || !part.group || !holdsVms(part.group));
      const found = serving.map(({ group, members }) => {
        const instances = all.filter(({ body }) =>
          body.interfaces.some((nic) => nic.network === group?.network),
        );
        const { servers = [] } = group ? serversOf(group, members, { instances, clusters: [] }) : {};
        return servers.map(({ resource }) => resource);
      });
      return {
        ...balancer,
        vms: found.every(({ length }) => length) ? [...new Set(found.flat())] : undefined,
      };
    });
  });
}

async function judgeLoss(editor: Editor, outlook: Outlook, node: Placement, vm: string): Promise<void> {
  const remaining = await servedIn(outlook.after, node);
  for (const { resource, body, parts, vms } of await servedIn(outlook.before, node)) {
    // A backend service that goes too, or gets other groups, does not rest on this VM.
    const stays = remaining.some(
      (other) => other.resource === resource && same(other.body.groups, body.groups),
    );
    if (!stays || !vms?.includes(vm)) continue;
    if (vms.every(outlook.isRemade))
      breaks(editor, node, {
        resource: vm,
        act: `${verbOf(editor)} VM ${lastSegment(vm)}`,
        needs: [`backend service ${body.name} has no other VM to serve from`],
        outcome: 'No request to it can be served until a VM is back in its group and healthy.',
        advice: 'Add another VM to the backend service first, in an apply of its own.',
      });
    else if (parts.some(({ group, members }) => !members && !group?.baseName))
      editor.remark(
        'doubt-tolerated',
        `whether backend service ${body.name} has another VM, since the members of its groups were not read`,
      );
  }
}

/** Blocks a plan that takes away all the VMs behind a live backend service. */
export function requireOtherServer(editor: Editor, node: Placement, vm: string): void {
  if (!editor.source.createsFirst) editor.afterwards((outlook) => judgeLoss(editor, outlook, node, vm));
}

/** Blocks a plan that empties the only group of a live backend service. */
export function requireOtherGroup(editor: Editor, node: Placement, group: string): void {
  editor.afterwards(async ({ before, after }) => {
    const live = new Set((await balancersIn(before, node)).map(({ resource }) => resource));
    for (const { resource, body } of await balancersIn(after, node))
      if (live.has(resource) && same(body.groups, [group]))
        breaks(editor, node, {
          resource,
          act: `takes the last VM from instance group ${lastSegment(group)}`,
          needs: [`backend service ${body.name} has no other group to serve from`],
          outcome: 'No request to it can be served.',
          advice: 'Keep a VM in the group. If something else adds the VMs, add instances to ignore_changes.',
        });
  });
}
