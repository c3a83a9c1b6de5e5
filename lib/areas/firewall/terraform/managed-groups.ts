import { backendGroupKind } from '@/lib/areas/firewall/kinds/backend-group';
import { firewallPolicyKind } from '@/lib/areas/firewall/kinds/firewall-policy';
import { instanceKind } from '@/lib/areas/firewall/kinds/instance';
import { backendGroupModel, groupPath } from '@/lib/areas/firewall/model/backend-group';
import { isNamedFor } from '@/lib/areas/firewall/model/group-servers';
import { type Instance, instanceModel } from '@/lib/areas/firewall/model/instance';
import * as argument from '@/lib/core/arguments';
import { lastSegment, regionOf } from '@/lib/core/names';
import type { Placement } from '@/lib/core/node';
import { type Editor, resourceType } from '@/lib/core/resource-type';
import { holdsSymbol, isSymbol } from '@/lib/core/symbols';
import { asUndecided } from '@/lib/terraform/failures';
import { same } from '@/lib/util/same';
import { associations } from './associations';
import { connectedInstance, machineArguments } from './instances';
import { hostOf, rulesOf } from './networks';
import { policyRules } from './policies';

// A managed group's VMs are Google's doing, and are as the group's template says.

export const templates = resourceType({
  matches: /^google_compute_(region_)?instance_template$/,
  arguments: { name: argument.ownName, ...machineArguments },
  isConsulted: true,
  offers: { template: ({ name }) => name },
});

export const managerArguments = {
  base_instance_name: argument.note,
  target_size: argument.number({ ifUnknown: 'ignored' }),
  version: argument.blocks(
    { instance_template: argument.text({ names: 'template', ifUnknown: 'symbol' }) },
    { ifUnknown: 'ignored' },
  ),
};

type Manager = argument.ValuesOf<typeof managerArguments> & { project: string; name: string };

/** Whether some rule on a network may pick its VMs by their service account. */
async function mayGoByAccount(editor: Editor, network: string): Promise<boolean> {
  const host = await hostOf(editor, network);
  // The plan's policy rules are laid over the network only after its groups.
  if (editor.planned(policyRules).length || editor.planned(associations).length) return true;
  const inPolicies = (await editor.held(host, firewallPolicyKind))
    .filter(({ body }) => body.network === lastSegment(network))
    .flatMap(({ body }) => body.policies.flatMap(({ rules }) => rules));
  const own = (await rulesOf(editor, host)).filter((rule) => rule.network === network);
  return [...own, ...inPolicies].some(({ targetServiceAccounts }) => targetServiceAccounts.length);
}

/** `place` is `zones/Z` or `regions/R`. Undefined unless the plan shows the group's one template. */
async function memberOf(
  editor: Editor,
  node: Placement,
  { project, version, base_instance_name: baseName }: Manager,
  place: string,
): Promise<Instance | undefined> {
  const wanted = version.length === 1 && lastSegment(version[0]?.instance_template ?? '').split('?')[0];
  const { after: template, naming } =
    editor.planned(templates).find(({ after }) => after?.name === wanted) ?? {};
  if (!template || !baseName || holdsSymbol(place)) return undefined;
  const zone = lastSegment(place) + (place.startsWith('regions/') ? '-a' : '');
  const name = baseName.includes('-#') ? baseName.replace(/-#.*/, '-1') : `${baseName}-xxxx`;
  const member = await connectedInstance(editor, node, { ...template, project, zone, name }, naming);
  const network = member.interfaces[0]?.network;
  if (!network || member.tags.some(isSymbol)) return undefined;
  const isKnown = !member.serviceAccounts.some(isSymbol) || !(await mayGoByAccount(editor, network));
  // It does not count as managed, since Google grants its agents their roles only once a group exists.
  return isKnown ? member : undefined;
}

const pathOf = (vm: Instance): string => instanceModel.path?.(vm) ?? '';
const implied = { implied: true };

async function addGroup(
  editor: Editor,
  node: Placement,
  { name, base_instance_name: baseName, target_size: size }: Manager,
  fields: { place: string; namedPorts: string[] },
  member: Instance,
): Promise<void> {
  const { network = '', subnetwork = '' } = member.interfaces[0] ?? {};
  const group = { ...backendGroupModel.parse({ name }), ...fields, network, subnetwork, baseName, size };
  if (size !== 0) await editor.edit(node, instanceKind, pathOf(member), () => member, implied);
  if (await editor.isRead(node, backendGroupKind))
    await editor.edit(node, backendGroupKind, groupPath(group), () => group, implied);
}

/** A VM that stays on its subnet is taken to keep its addresses. Its group may give it labels too. */
function remade(vm: Instance, member: Instance): Instance {
  const { tags, serviceAccounts, machineType = vm.machineType, canIpForward } = member;
  const interfaces = member.interfaces.map((nic, index) => {
    const old = vm.interfaces[index];
    const stays = old?.network === nic.network && [old.subnetwork, ''].includes(nic.subnetwork);
    return stays ? { ...old, external: nic.external } : nic;
  });
  const labels = member.labels ? { ...vm.labels, ...member.labels } : vm.labels;
  return { ...vm, tags, serviceAccounts, interfaces, machineType, canIpForward, labels };
}

/** The group replaces its VMs, at once or over time. */
async function remakeMembers(
  editor: Editor,
  node: Placement,
  manager: Manager,
  place: string,
  member: Instance,
): Promise<void> {
  for (const { body } of await editor.held(node, instanceKind)) {
    const isNear = [body.zone, regionOf(body.zone)].includes(lastSegment(place));
    if (isNear && isNamedFor(body.name, manager.base_instance_name))
      await editor.edit(node, instanceKind, pathOf(body), (vm) => vm && remade(vm, member), implied);
  }
}

/** Gives a new group its VMs, or a live one's VMs their new template. False where they cannot be worked out. */
export async function applyTemplate(
  editor: Editor,
  node: Placement,
  manager: Manager,
  fields: { place: string; namedPorts: string[] },
  before?: Manager,
): Promise<boolean> {
  if (before && same(before.version, manager.version)) return true;
  try {
    const member = await memberOf(editor, node, manager, fields.place);
    if (!member) return false;
    if (before) await remakeMembers(editor, node, manager, fields.place, member);
    else await addGroup(editor, node, manager, fields, member);
    return true;
  } catch (error) {
    asUndecided(error);
    return false;
  }
}
