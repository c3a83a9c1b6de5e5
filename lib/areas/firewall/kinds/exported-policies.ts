import * as z from 'zod';
import { needsOf } from '@/lib/areas/firewall/model/needs';
import { type Located, networkOfCluster } from '@/lib/areas/firewall/model/network-facts';
import { parsePolicy } from '@/lib/areas/firewall/model/policy';
import { parsePolicyLink } from '@/lib/areas/firewall/model/policy-names';
import type { Composed, Composition, Export, Kind } from '@/lib/core/kind';
import type { Asset } from '@/lib/core/asset';
import { lastSegment, projectOf, relativeName } from '@/lib/core/names';
import { type Placement, publicName } from '@/lib/core/node';
import * as wire from '@/lib/core/wire';
import { groupBy, sortedBy, sortedSet } from '@/lib/util/sets';
import { clusterKind } from './cluster';
import { firewallRuleKind } from './firewall-rule';
import { instanceKind } from './instance';
import { locate, policiesSignal } from './network-needs';

/** A policy at one folder, organization or network. */
interface Attachment {
  /** Its name, which orders those of equal priority. */
  association: string;
  target: string;
  region: string;
  /** As the effective firewalls give it. */
  policy: { type: string };
}

interface NetworkAsset {
  name: string;
  order: string;
  hasPolicy: boolean;
}

type Part = { attachments: Attachment[] } | { network: NetworkAsset };

const wireNetwork = z.object({ networkFirewallPolicyEnforcementOrder: wire.text, firewallPolicy: wire.text });

const wirePolicy = z.object({
  name: z.coerce.string().optional(),
  shortName: wire.text,
  displayName: wire.text,
  rules: wire.list(z.unknown()),
  packetMirroringRules: wire.list(z.unknown()),
  associations: wire.list(z.object({ name: wire.text, attachmentTarget: wire.link, priority: wire.integer })),
});

function partOf({ name, data }: Asset): Part {
  const link = parsePolicyLink(name);
  if (!link) {
    const { networkFirewallPolicyEnforcementOrder: order, firewallPolicy } = wireNetwork.parse(data);
    return { network: { name: relativeName(name), order, hasPolicy: Boolean(firewallPolicy) } };
  }
  const { associations, ...fields } = wirePolicy.parse(data);
  const { region = '', project } = link;
  const type = project ? (region ? 'NETWORK_REGIONAL' : 'NETWORK') : 'HIERARCHY';
  const policy = { ...fields, name: fields.name ?? link.name, type };
  // So that a fault is told with its line.
  parsePolicy(policy);
  return {
    attachments: associations.map(({ name: association, attachmentTarget: target, priority }) => ({
      association,
      target,
      region,
      policy: { ...policy, priority: project ? priority : undefined },
    })),
  };
}

/** The workloads of all projects, by the projects whose networks they use. */
function byHost<Body>(
  files: Export,
  kind: Kind<Body>,
  networksOf: (workload: Located<Body>) => string[],
): (host: string) => Located<Body>[] {
  const uses = files.nodes.flatMap((node) =>
    files.documents(node, kind).flatMap((document) => {
      const workload = locate(node, document, true);
      return networksOf(workload).map((network) => ({ host: projectOf(network), workload }));
    }),
  );
  const groups = groupBy(uses, ({ host }) => host);
  return (host) => groups.get(host)?.map(({ workload }) => workload) ?? [];
}

function compose(parts: Part[], files: Export): (node: Placement) => Composed | undefined {
  // An export of chosen types may have left policies out. One that holds networks is taken to be of every type.
  if (!parts.length || !files.holdsAny(firewallRuleKind)) return () => undefined;
  const attachments = parts.flatMap((part) => ('attachments' in part ? part.attachments : []));
  const attachedTo = groupBy(
    sortedBy(attachments, ({ association }) => association),
    ({ target }) => target,
  );
  const networksIn = groupBy(
    parts.flatMap((part) => ('network' in part ? part.network : [])),
    ({ name }) => projectOf(name),
  );
  const clustersOn = byHost(files, clusterKind, (cluster) => [networkOfCluster(cluster)]);
  const instancesOn = byHost(files, instanceKind, ({ body }) =>
    body.interfaces.map(({ network }) => network),
  );

  return (node) => {
    const host = node.projectId ?? '';
    const rules = files.documents(node, firewallRuleKind).map(({ body }) => body);
    const used = needsOf({ host, rules, clusters: clustersOn(host), instances: instancesOn(host) }).networks;
    const listed = [host, lastSegment(node.name)].flatMap((project) => networksIn.get(project) ?? []);
    const inherited = [node.name, ...node.ancestors].reverse().flatMap((name) => attachedTo.get(name) ?? []);
    const names = sortedSet([...used, ...listed].map(({ name }) => lastSegment(name)));

    const networks = names.map((network) => {
      const asset = listed.find(({ name }) => lastSegment(name) === network);
      const own = [...new Set([publicName(node), node.name])].flatMap(
        (project) => attachedTo.get(`${project}/global/networks/${network}`) ?? [],
      );
      const regions = [
        ...(used.find(({ name }) => name === network)?.regions ?? []),
        ...own.map(({ region }) => region),
      ];
      const items = sortedSet(['', ...regions]).map((region) => {
        const here = own.filter((attachment) => attachment.region === region);
        const firewallPolicys = [...(region ? [] : inherited), ...here].map(({ policy }) => policy);
        return {
          project: host,
          network,
          region,
          firewallPolicys,
          order: here.length ? asset?.order : undefined,
        };
      });
      // Only the network says whether its policies come before its VPC rules, and it may name one that is missing.
      return { items, partial: asset ? asset.hasPolicy && !own.length : own.length > 0 };
    });
    const items = networks.flatMap((network) => network.items);
    const partial = !files.coversOrganizationOf(node) || networks.some((network) => network.partial);
    return partial && !items.some(({ firewallPolicys }) => firewallPolicys.length)
      ? undefined
      : { items, partial };
  };
}

/** Works out what the effective firewalls would say, from the policies' associations. */
export const exportedPolicies: Composition<Part> = { types: policiesSignal.types, partOf, compose };
