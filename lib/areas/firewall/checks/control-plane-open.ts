import { clusterKind } from '@/lib/areas/firewall/kinds/cluster';
import { locatedIn } from '@/lib/areas/firewall/kinds/network-needs';
import type { Cluster } from '@/lib/areas/firewall/model/cluster';
import { admissionAddition, isOpen, openingCheck } from '@/lib/areas/firewall/model/control-plane';
import type { Located } from '@/lib/areas/firewall/model/network-facts';
import type { Check, Violation } from '@/lib/core/check';
import type { Facts } from '@/lib/core/facts';
import { hclBlock } from '@/lib/core/fix';
import { shellWord } from '@/lib/util/quote';
import { listOf } from '@/lib/util/words';

/** `wasClosed` is known only of a cluster that has no list. */
type Watched = Located<Cluster> & { wasClosed: boolean };

const clusterFacts: Facts<Watched[]> = {
  name: 'clusters',
  about: 'project',
  reads: { node: [clusterKind] },
  async gather(estate, { node }) {
    const clusters = await locatedIn(estate, [node], clusterKind);
    const hasUnlisted = clusters.some(({ body }) => body.admits === 'anyone');
    const versions = hasUnlisted ? (await estate.history(node.name, clusterKind)).versions : [];
    const closed = versions.filter(({ body }) => body.admits && !isOpen(body.admits));
    return clusters.map((cluster) => ({
      ...cluster,
      wasClosed: closed.some(
        ({ resource, body }) => resource === cluster.resource && body.id === cluster.body.id,
      ),
    }));
  },
};

interface Evidence {
  project: string;
  cluster: string;
  location: string;
  ranges: string[];
}

function violationOf({ resource, project, body, fresh, wasClosed }: Watched): Violation<Evidence> | [] {
  if (!fresh || !isOpen(body.admits)) return [];
  const ranges = Array.isArray(body.admits) ? body.admits : [];
  // GKE makes every cluster without a list, unless it is given one.
  const isDefault = !ranges.length && !wasClosed;
  if (isDefault && body.controlPlane.privateNodes) return [];
  const why = ranges.length
    ? `its authorized networks hold ${listOf(ranges, 3)}`
    : `it has no authorized networks${wasClosed ? ' any more' : ''}, which equals 0.0.0.0/0`;
  return {
    resource,
    title: `The control plane of cluster ${body.name} admits the whole internet: ${why}`,
    ...(isDefault && { severity: 'low' }),
    restsOn: [admissionAddition],
    evidence: { project, cluster: body.name, location: body.location, ranges },
  };
}

export const controlPlaneOpen: Check<Watched[], Evidence> = {
  id: openingCheck,
  expects: "A cluster's public endpoint admits only the networks that need it",
  risk: 'Anyone can reach the Kubernetes API, so a leaked credential works from anywhere.',
  remedy: () => "Limit who can reach clusters' control planes",
  severity: 'high',
  facts: clusterFacts,
  inputs: ['cluster'],
  toleratesDoubt: true,

  evaluate(clusters) {
    const unknown = clusters
      .filter(({ fresh, body }) => !fresh || !body.admits)
      .map(({ resource }) => resource);
    return {
      violations: clusters.flatMap(violationOf),
      unknown,
      reasons: Object.fromEntries(unknown.map((key) => [key, ['its authorized networks are not known']])),
    };
  },

  resolution: (clusters, { resource }) =>
    clusters.some((each) => each.resource === resource) ? 'fixed' : 'gone',

  explain: ({ ranges }) => [
    `Its public endpoint is on, and ${ranges.length ? `its authorized networks are ${listOf(ranges)}` : 'no list of authorized networks limits it'}.`,
  ],

  fix: ({ project, cluster, location }) => ({
    summary: 'List only the ranges that people and pipelines connect from.',
    notes: ['Put your own ranges in place of YOUR_RANGES. Whoever is not listed loses access at once.'],
    steps: [
      {
        title: 'Terraform: in the cluster',
        tool: 'terraform',
        code: hclBlock(
          'master_authorized_networks_config',
          {},
          hclBlock('cidr_blocks', { cidr_block: '"YOUR_RANGES"' }),
        ).join('\n'),
      },
      {
        title: 'gcloud',
        tool: 'gcloud',
        code: [
          `gcloud container clusters update ${shellWord(cluster)} --project=${shellWord(project)} --location=${shellWord(location)}`,
          '--enable-master-authorized-networks --master-authorized-networks=YOUR_RANGES',
        ].join(' \\\n  '),
      },
    ],
  }),
};
