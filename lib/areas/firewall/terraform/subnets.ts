import { clusterKind } from '@/lib/areas/firewall/kinds/cluster';
import { instanceKind } from '@/lib/areas/firewall/kinds/instance';
import { subnetKind } from '@/lib/areas/firewall/kinds/subnet';
import type { Cluster } from '@/lib/areas/firewall/model/cluster';
import type { Instance } from '@/lib/areas/firewall/model/instance';
import { refusedWhileInUse, takesAway, verbOf } from '@/lib/areas/project/terraform/losses';
import * as argument from '@/lib/core/arguments';
import type { Dependent } from '@/lib/core/dependents';
import { lastSegment } from '@/lib/core/names';
import { addressSet } from '@/lib/core/net/addresses';
import { overlaps } from '@/lib/core/net/spans';
import type { Placement } from '@/lib/core/node';
import { type Editor, resourceType } from '@/lib/core/resource-type';
import { ownerOf, plannedAs } from '@/lib/terraform/documents';
import { networkIn, projectName } from '@/lib/terraform/names';
import { without } from '@/lib/util/sets';
import { hostOf, rulesOf } from './networks';

const subnetArguments = {
  project: argument.project,
  region: argument.region,
  name: argument.ownName,
  description: argument.note,
  network: argument.text({ names: 'network', ifUnknown: 'ignored' }),
  ip_cidr_range: argument.note,
  secondary_ip_range: argument.blocks(
    { range_name: argument.note, ip_cidr_range: argument.note },
    { ifUnknown: 'ignored' },
  ),
};

export type SubnetValues = argument.ValuesOf<typeof subnetArguments>;

function subnetName({ project, region, name }: SubnetValues): string {
  return `${projectName(project)}/regions/${lastSegment(region)}/subnetworks/${name}`;
}

/** Stores a subnet's range beside the rules, where the checks of its clusters look for it. */
export async function setSubnetRange(editor: Editor, values: SubnetValues): Promise<void> {
  const { name, region, ip_cidr_range } = values;
  const subnet = subnetKind.model.parse({ name, region, ipCidrRange: ip_cidr_range });
  const path = subnetKind.model.path?.(subnet) ?? '';
  await editor.edit(await ownerOf(editor, values), subnetKind, path, (live) => ({ ...live, ...subnet }));
}

function secondaryRangesOf({ kind, body }: Dependent): string[] {
  if (kind === clusterKind) return (body as Cluster).podRanges;
  return kind === instanceKind ? (body as Instance).interfaces.flatMap(({ aliasRanges }) => aliasRanges) : [];
}

async function dropRanges(editor: Editor, values: SubnetValues, before: SubnetValues): Promise<void> {
  const { symbols, omitted } = editor.source;
  if (
    [...omitted, ...Object.keys(symbols)].some((path) => /^secondary_ip_range($|.*ip_cidr_range)/.test(path))
  )
    return;
  const [was = [], is = []] = [before, values].map((each) =>
    each.secondary_ip_range.map(({ ip_cidr_range }) => ip_cidr_range),
  );
  for (const range of without(was, is))
    takesAway(editor, await ownerOf(editor, values), {
      resource: subnetName(values),
      act: `drops the range ${range} from subnet ${values.name}`,
      outcome: refusedWhileInUse,
      concerns: (dependent) => overlaps(addressSet(secondaryRangesOf(dependent)), addressSet([range])),
    });
}

export const subnets = resourceType({
  matches: /^(data\.)?google_compute_subnetwork$/,
  arguments: subnetArguments,
  identity: subnetName,
  offers: {
    subnet: subnetName,
    range: ({ ip_cidr_range }, { symbol }) => ip_cidr_range || symbol('the range'),
  },
  async put(editor, values, before) {
    if (!before) return;
    if (values.ip_cidr_range && values.ip_cidr_range !== before.ip_cidr_range)
      await setSubnetRange(editor, values);
    await dropRanges(editor, values, before);
  },
  remove: async (editor, values) =>
    takesAway(editor, await ownerOf(editor, values), {
      resource: subnetName(values),
      act: `${verbOf(editor)} subnet ${values.name}`,
      outcome: refusedWhileInUse,
    }),
});

/** An address that a plan reserves is one host's, and never the whole internet. */
export const addresses = resourceType({
  matches: /^google_compute_(global_)?address$/,
  arguments: { address: argument.note },
  offers: { range: ({ address }, { symbol }) => address || symbol('') },
});

/** By the plan, by what else is on the subnet, or because its project's rules are all about one network. */
export async function networkOfSubnet(
  editor: Editor,
  user: Placement,
  subnet: string,
): Promise<string | undefined> {
  const planned = plannedAs(editor, subnets, subnet)?.after;
  if (planned?.network) return networkIn(planned.network, planned.project);
  const { live } = editor;
  const host = await hostOf(editor, subnet);
  if (editor.isNew(host) && lastSegment(subnet) === 'default') return networkIn('default', host.name);
  const networks = new Set((await rulesOf(editor, host)).map(({ network }) => network));
  const neighbours = networks.size > 1 ? await live.referrers(host) : [];
  const uses = await Promise.all(
    [user, ...neighbours].map(async ({ name }) => [
      ...(await live.documents(name, instanceKind)).flatMap(({ body }) => body.interfaces),
      ...(await live.documents(name, clusterKind)).map(({ body }) => body),
    ]),
  );
  const seen = uses.flat().find(({ subnetwork, network }) => subnetwork === subnet && network.includes('/'));
  return seen?.network ?? (networks.size === 1 ? [...networks][0] : undefined);
}
