import type { Check, Violation } from '@/lib/core/check';
import type { NetworkAnalysis } from '@/lib/areas/firewall/model/analysis';
import { restingOnPrivacy } from '@/lib/areas/firewall/model/cluster';
import {
  apiEgress,
  type Block,
  blocksOf,
  controlPlanePorts,
} from '@/lib/areas/firewall/model/cluster-traffic';
import { refWords } from '@/lib/areas/firewall/model/clauses';
import type { FixStep } from '@/lib/core/fix';
import { lastSegment } from '@/lib/core/names';
import { groupBy, sortedSet } from '@/lib/util/sets';
import { capitalize, listOf } from '@/lib/util/words';
import { allowRuleSteps, canBeOvertaken, overtakingNotes } from './allow-rule-steps';
import { networkFacts } from './network-facts';

interface Evidence {
  host: string;
  network: string;
  cluster: string;
  automaticTag: string;
  blocks: Block[];
}

function allowSteps(
  { host, network, cluster, automaticTag }: Evidence,
  blocks: [Block, ...Block[]],
): FixStep[] {
  const [{ what, direction }] = blocks;
  // Clusters in other places may have the same name, and each needs a rule of its own.
  const hash = /-([0-9a-f]{8})-node$/.exec(automaticTag)?.[1] ?? 'nodes';
  const purpose = what
    .replace(/ (its|the)/, '')
    .replaceAll(' ', '-')
    .toLowerCase();
  const ofControlPlane = direction === 'INGRESS' ? ['443', '10250'] : controlPlanePorts;
  return allowRuleSteps({
    what,
    host,
    network,
    name: `allow-${cluster.slice(0, 20)}-${hash}-${purpose}`,
    direction,
    ahead: blocks.map(({ rule }) => rule),
    ranges: sortedSet(blocks.flatMap((block) => block.ranges)),
    ports: what.includes('control plane') ? ofControlPlane : what === apiEgress ? ['443'] : [],
    targets: [automaticTag],
  });
}

export const clusterTrafficBlocked: Check<NetworkAnalysis, Evidence> = {
  id: 'firewall.cluster-traffic-blocked',
  revision: 3,
  expects: "A cluster's nodes, pods and control plane can reach each other, and private nodes Google's APIs",
  risk: 'Nodes may fail to register, and DNS, webhooks and kubectl logs may time out.',
  remedy: () => 'Allow the traffic that clusters need',
  severity: 'high',
  facts: networkFacts,
  inputs: ['firewall-rule', 'firewall-policy', 'cluster', 'subnet'],

  evaluate: ({ facts, networks }) => {
    // A policy that we cannot see could allow, or deny, anything.
    if (!facts.rulesFresh || !facts.policiesFresh) return { violations: [], unknown: 'all' };
    const [violations, unknown]: [Violation<Evidence>[], string[]] = [[], []];
    for (const network of networks) {
      for (const cluster of network.clusters) {
        const { resource, project, automaticTag, body } = cluster;
        const { blocks, undecided } = blocksOf(cluster, network, facts.subnets);
        if (!cluster.fresh || !automaticTag) unknown.push(resource);
        else if (blocks.length) {
          const title = `The cluster ${body.name} is denied ${listOf([...new Set(blocks.map(({ what }) => what))])}`;
          const evidence = {
            host: facts.host,
            network: lastSegment(network.name),
            cluster: body.name,
            automaticTag,
            blocks,
          };
          const affects = blocks.map(({ what }) => what);
          const basis = restingOnPrivacy(affects.every((what) => what === apiEgress) ? [body] : []);
          violations.push({ resource, project, title, affects, evidence, ...basis });
        } else if (undecided || !facts.subnetsFresh) unknown.push(resource);
      }
    }
    return { violations, unknown };
  },

  resolution: ({ facts }, { resource }) =>
    facts.clusters.some((cluster) => cluster.resource === resource) ? 'fixed' : 'gone',

  explain: ({ blocks }) =>
    blocks.map(
      ({ what, ranges, traffic, rule, pools }) =>
        `${capitalize(what)} (${listOf(ranges)}) on ${listOf(traffic)} is denied by ${rule ? refWords(rule) : 'the implied rule'}, for ${listOf(pools)}.`,
    ),

  fix: (evidence) => {
    const { blocks, automaticTag } = evidence;
    const mendable = blocks.filter(({ rule }) => canBeOvertaken(rule));
    const dnsNote =
      'The rule for Google APIs serves only where DNS sends them to private.googleapis.com or restricted.googleapis.com.';
    return {
      summary: `Allow this traffic for the nodes' own tag, ${automaticTag}, ahead of what denies it.`,
      notes: [
        ...overtakingNotes(blocks.map(({ rule }) => rule)),
        ...(mendable.some(({ what }) => what === apiEgress) ? [dnsNote] : []),
      ],
      steps: [...groupBy(mendable, ({ what }) => what).values()].flatMap((own) => allowSteps(evidence, own)),
    };
  },
};
