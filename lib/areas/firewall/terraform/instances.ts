import { instanceKind } from '@/lib/areas/firewall/kinds/instance';
import { type Instance, instanceModel } from '@/lib/areas/firewall/model/instance';
import { instancePolicyKind } from '@/lib/areas/iam/kinds/instance-policy';
import { pendingLabels } from '@/lib/areas/project/terraform/labels';
import * as argument from '@/lib/core/arguments';
import { lastSegment, regionOf } from '@/lib/core/names';
import { type Placement, publicName } from '@/lib/core/node';
import { Undecided } from '@/lib/core/remarks';
import { type Editor, type Naming, resourceType } from '@/lib/core/resource-type';
import { isSymbol } from '@/lib/core/symbols';
import { ownerOf, putDocument, removeDocument } from '@/lib/terraform/documents';
import { linkIn, networkIn, projectName } from '@/lib/terraform/names';
import { requireOtherServer } from './last-servers';
import { hostOf, joinNetwork, rulesOf } from './networks';
import { exposes } from './rules';
import { networkOfSubnet } from './subnets';

const optionalLink = (names: string): argument.Argument<string> =>
  argument.text({ names, ifOmitted: 'computed', ifUnknown: 'ignored' });

/** Those that a template has too. */
export const machineArguments = {
  tags: argument.texts({ ifUnknown: 'symbol' }),
  machine_type: argument.text({ ifUnknown: 'symbol' }),
  can_ip_forward: argument.flag({ ifOmitted: 'defaulted' }),
  labels: argument.labels({ ifUnknown: 'ignored' }),
  effective_labels: argument.labels({ ifUnknown: 'ignored' }),
  resource_policies: argument.texts({ names: 'schedule' }),
  service_account: argument.blocks({
    email: argument.text({ names: 'account', ifOmitted: 'computed', ifUnknown: 'symbol' }),
  }),
  network_interface: argument.blocks({
    network: optionalLink('network'),
    subnetwork: optionalLink('subnet'),
    subnetwork_project: optionalLink('project'),
    network_ip: argument.note,
    ipv6_address: argument.note,
    access_config: argument.blocks({ network_tier: argument.note }),
    ipv6_access_config: argument.blocks({ external_ipv6: argument.note }),
    alias_ip_range: argument.blocks({ ip_cidr_range: argument.note }, { ifUnknown: 'ignored' }),
  }),
};

const instanceArguments = {
  project: argument.project,
  zone: argument.zone,
  name: argument.ownName,
  ...machineArguments,
};

type InstanceValues = argument.ValuesOf<typeof instanceArguments>;

export function scheduleName(given: string, project: string, zone: string): string {
  return linkIn(given, `${projectName(project)}/regions/${regionOf(zone)}/resourcePolicies`);
}

function instanceName({ project, zone, name }: InstanceValues): string {
  return `${projectName(project)}/zones/${lastSegment(zone)}/instances/${name}`;
}

function instanceIn(values: InstanceValues, { projectNumber }: Naming, pending = {}): Instance {
  const { name, project, tags, service_account, network_interface, resource_policies } = values;
  const zone = lastSegment(values.zone);
  return instanceModel.parse({
    name,
    zone,
    tags: { items: tags },
    machineType: values.machine_type,
    canIpForward: values.can_ip_forward,
    labels: { ...values.effective_labels, ...values.labels, ...pending },
    serviceAccounts: service_account.map(({ email }) => ({
      email:
        email && email !== 'default'
          ? email
          : `${projectNumber(project)}-compute@developer.gserviceaccount.com`,
    })),
    resourcePolicies: resource_policies.map((link) => scheduleName(link, project, zone)),
    networkInterfaces: network_interface.map((nic) => ({
      network: networkIn(nic.network, project),
      subnetwork: linkIn(
        nic.subnetwork,
        `${projectName(nic.subnetwork_project || project)}/regions/${regionOf(zone)}/subnetworks`,
      ),
      networkIP: nic.network_ip,
      ipv6Address: nic.ipv6_address,
      accessConfigs: nic.access_config,
      ipv6AccessConfigs: nic.ipv6_access_config.map(({ external_ipv6 }) => ({ externalIpv6: external_ipv6 })),
      // A new VM may be given just the size of its range, such as /24.
      aliasIpRanges: nic.alias_ip_range.flatMap(({ ip_cidr_range }) =>
        /^\w/.test(ip_cidr_range) ? { ipCidrRange: ip_cidr_range } : [],
      ),
    })),
  });
}

type Interface = Instance['interfaces'][number];

/** A module's outputs do not show which of its subnets is meant, but they are mostly on one network. */
async function sharedNetworkOf(editor: Editor, node: Placement, subnets: string[]): Promise<string> {
  const networks = await Promise.all(subnets.map((subnet) => networkOfSubnet(editor, node, subnet)));
  return (new Set(networks).size === 1 && networks[0]) || '';
}

/** An interface whose network the plan does not state is on its subnet's. */
async function connected(
  editor: Editor,
  node: Placement,
  nic: Interface,
  naming: Naming,
  path: string,
): Promise<Interface> {
  const isStated = (name: string): boolean => !naming.source.symbols[`${path}.${name}`];
  const bySubnet = nic.subnetwork && !(nic.network && isStated('network'));
  const inferred = bySubnet && isStated('subnetwork') ? '' : nic.network;
  const network =
    (bySubnet && (await networkOfSubnet(editor, node, nic.subnetwork))) ||
    inferred ||
    (await sharedNetworkOf(editor, node, naming.candidatesAt(`${path}.subnetwork`, 'subnet')));
  if (network) await joinNetwork(editor, network);
  else if (!nic.external)
    editor.remark('other-part', 'the firewall rules that apply to it, since its network is not known');
  else
    throw new Undecided(
      'unknown-value',
      'it has an outside address, and nothing tells which network it is on',
    );
  return { ...nic, network };
}

/** `naming` is that of the resource whose values these are. */
export async function connectedInstance(
  editor: Editor,
  node: Placement,
  values: InstanceValues,
  naming: Naming = editor,
): Promise<Instance> {
  const given = instanceIn(values, editor, pendingLabels(editor));
  const interfaces = await Promise.all(
    given.interfaces.map((nic, index) => connected(editor, node, nic, naming, `network_interface.${index}`)),
  );
  return { ...given, interfaces };
}

/** An unknown tag or account matters where a rule would expose the VM for having the right one. */
async function requireUntargeted(
  editor: Editor,
  { tags, serviceAccounts, interfaces }: Instance,
): Promise<void> {
  const [hasTag, hasAccount] = [tags.some(isSymbol), serviceAccounts.some(isSymbol)];
  for (const { network } of hasTag || hasAccount ? interfaces.filter((nic) => nic.network) : []) {
    const rule = (await rulesOf(editor, await hostOf(editor, network))).find(
      (each) =>
        each.network === network &&
        ((hasTag && each.targetTags.length > 0) || (hasAccount && each.targetServiceAccounts.length > 0)) &&
        exposes(each),
    );
    const what = rule?.targetTags.length ? 'its tags are' : 'its service account is';
    if (rule)
      throw new Undecided(
        'unknown-value',
        `${what} unknown until apply, and ${rule.name} may open it to the internet`,
      );
  }
}

export const instances = resourceType({
  matches: /^google_compute_instance$/,
  arguments: instanceArguments,
  identity: instanceName,
  target: (values) => ({ kind: instanceKind.name, resource: instanceName(values) }),
  offers: { instance: instanceName, range: (_, { symbol }) => symbol('the address') },
  async put(editor, values, before) {
    const node = await ownerOf(editor, values);
    const instance = await connectedInstance(editor, node, values);
    await requireUntargeted(editor, instance);
    await putDocument(editor, node, instanceKind, instance, before && instanceIn(before, editor));
    if (before || !(await editor.isRead(node, instancePolicyKind))) return;
    const path = instanceModel.path?.(instance) ?? '';
    const policy = { instance: path, bindings: [], auditConfigs: [] };
    await editor.edit(node, instancePolicyKind, path, () => policy, { implied: true });
  },
  async remove(editor, values) {
    const node = await ownerOf(editor, values);
    await removeDocument(editor, node, instanceKind, instanceIn(values, editor));
    requireOtherServer(editor, node, instanceName({ ...values, project: publicName(node) }));
  },
});
