import type { NetworkAnalysis } from '@/lib/areas/firewall/model/analysis';
import { restingOnPrivacy } from '@/lib/areas/firewall/model/cluster';
import { type Exposed, type Exposure, exposureOf } from '@/lib/areas/firewall/model/exposure';
import { iapRange, sensitiveTraffic, servicesOn } from '@/lib/areas/firewall/model/internet';
import { type FirewallRule, isGkeManaged } from '@/lib/areas/firewall/model/rule';
import { refWords } from '@/lib/areas/firewall/model/clauses';
import { type Check, fixedOnPassing } from '@/lib/core/check';
import { addressSet, formatRanges, publicPart } from '@/lib/core/net/addresses';
import { intersect, subtract, union } from '@/lib/core/net/spans';
import { formatTraffic, trafficSet } from '@/lib/core/net/traffic';
import type { Severity } from '@/lib/core/severity';
import { listOf } from '@/lib/util/words';
import { everyRule, asPreexisting } from './each-policy-rule';
import type { RuleEvidence, RuleVerdict } from './each-rule';
import { networkFacts } from './network-facts';
import { disablingSteps, sourceSteps } from './rule-steps';

interface Evidence extends RuleEvidence {
  sources: string[];
  services: string[];
  ports: string[];
  /** What else the rule lets in. */
  otherPorts: string[];
  /** Those with an outside address come first. */
  reached: Exposed[];
  more: number;
  /** Some VMs or clusters on the network could not be seen. */
  incomplete: boolean;
  mayBeStoppedBy: string[];
  gkeManaged: boolean;
}

const mostListed = 50;

function severityOf({ reached, incomplete, mayBeStoppedBy }: Omit<Evidence, keyof RuleEvidence>): Severity {
  if (reached[0]?.external) return mayBeStoppedBy.length ? 'high' : 'critical';
  if (incomplete) return 'high';
  return reached.length ? 'medium' : 'low';
}

function namesOf(reached: Exposed[], host: string): string {
  return listOf(
    reached.map(({ name, project }) => (project === host ? name : `${name} (${project})`)),
    10,
  );
}

/** Those of its sources that are not the internet: the private ranges and IAP's tunnels. */
function sourcesToKeep(sources: string[]): string[] {
  const all = addressSet(sources);
  return formatRanges(union([...subtract(all, publicPart(all)), ...intersect(all, addressSet([iapRange]))]));
}

const outsideAddress = 'the outside address of';

function waysInto({ name, project, external }: Exposed): string[] {
  return [`${name} in ${project}`, ...(external ? [`${outsideAddress} ${name}`] : [])];
}

function violationOf(
  rule: Pick<FirewallRule, 'name' | 'sourceRanges' | 'traffic'>,
  exposure: Exposure,
  circumstances: Pick<Evidence, 'incomplete' | 'gkeManaged'>,
): Extract<RuleVerdict<Evidence>, object> {
  const evidence = {
    sources: rule.sourceRanges,
    services: servicesOn(exposure.traffic),
    ports: formatTraffic(exposure.traffic),
    otherPorts: rule.traffic.includes('all')
      ? ['all']
      : formatTraffic(subtract(trafficSet(rule.traffic), sensitiveTraffic)),
    reached: exposure.reached.slice(0, mostListed),
    more: Math.max(exposure.reached.length - mostListed, 0),
    mayBeStoppedBy: exposure.doubts.map(({ ref }) => refWords(ref)),
    ...circumstances,
  };
  const [first] = evidence.reached;
  const what = rule.traffic.includes('all') ? 'every port' : listOf(evidence.services, 3);
  const where = first
    ? ` on ${listOf(
        exposure.reached.map(({ name }) => name),
        2,
      )}`
    : '';
  return {
    severity: severityOf(evidence),
    isCautious: evidence.incomplete && !first?.external,
    title: `${rule.name} opens ${what}${where} to the internet`,
    affects: [...evidence.services, ...exposure.reached.flatMap(waysInto)],
    concerns: exposure.reached.map(({ project }) => project),
    cause: first?.external ? evidence.services : undefined,
    evidence,
    ...restingOnPrivacy(exposure.publicClusters),
  };
}

export const openToInternet: Check<NetworkAnalysis, Evidence> = {
  id: 'firewall.open-to-internet',
  revision: 2,
  expects: 'No rule lets the whole internet reach an admin or database port',
  risk: 'Scanners find an open port within minutes, and only the login of the service stands in their way.',
  remedy: ({ reached, services }) =>
    reached[0]?.external
      ? `Close ${listOf(services, 3)} to the internet`
      : 'Narrow the rules that would open admin and database ports to the internet',
  severity: 'critical',
  facts: networkFacts,
  inputs: ['firewall-rule', 'firewall-policy', 'instance', 'cluster'],

  ...everyRule<Evidence>({
    ending: fixedOnPassing,
    vpc(analysis, { facts }) {
      const { rule, network } = analysis;
      const exposure = exposureOf(analysis);
      if (exposure)
        return violationOf(rule, exposure, {
          incomplete: facts.blindSpots.length > 0,
          gkeManaged: isGkeManaged(rule),
        });
      const leansOnPolicy =
        !facts.policiesFresh &&
        exposureOf({ ...analysis, network: { ...network, clausesIn: () => network.vpcClauses } });
      return leansOnPolicy ? 'unknown' : undefined;
    },
    policy({ rule, clause, exposure }, policy) {
      if (typeof exposure !== 'object') return exposure;
      const named = { name: refWords(clause.ref), ...rule };
      return asPreexisting<Evidence>(
        violationOf(named, exposure, { incomplete: policy.incomplete, gkeManaged: false }),
        policy,
      );
    },
  }),

  spreadsHarm: (added) => added.some((way) => way.startsWith(outsideAddress)),

  explain: ({ project, sources, services, ports, reached, more, incomplete, mayBeStoppedBy }) => {
    const [outside, inside] = [true, false].map((wanted) =>
      reached.filter(({ external }) => external === wanted),
    );
    return [
      `It lets ${listOf(sources)} reach ${listOf(services, 6)} (${listOf(ports, 6)}).`,
      ...(outside?.length
        ? [`With an outside address, so reachable now: ${namesOf(outside, project)}.`]
        : []),
      ...(inside?.length
        ? [
            `With no outside address, so reachable only through a passthrough load balancer: ${namesOf(inside, project)}.`,
          ]
        : []),
      ...(more ? [`It reaches ${more} more.`] : []),
      ...(reached.length
        ? []
        : ['It reaches nothing that Plumbline can see, but will apply to the next VM that matches.']),
      ...(incomplete ? ['Some projects on this network could not be seen, so it may reach more.'] : []),
      ...(mayBeStoppedBy.length
        ? [`Plumbline cannot tell how much of this ${listOf(mayBeStoppedBy)} stops.`]
        : []),
    ];
  },

  fix: (evidence) => {
    if (evidence.gkeManaged) {
      return {
        summary:
          'Set loadBalancerSourceRanges on the Kubernetes Service, or make its load balancer internal.',
        notes: ['GKE manages this rule, and would undo an edit.'],
        steps: [],
      };
    }
    const kept = sourcesToKeep(evidence.sources);
    const others = evidence.otherPorts.includes('all') ? 'every other port' : listOf(evidence.otherPorts, 6);
    return {
      summary: `Take the internet out of the sources of ${evidence.rule}.`,
      notes: [
        ...(kept.length
          ? [`Its private sources stay, and people can still connect through IAP (${iapRange}).`]
          : []),
        ...(others
          ? [
              `This also closes ${others} to the internet. Give what should stay public a rule of its own first.`,
            ]
          : []),
      ],
      steps: kept.length ? sourceSteps(evidence, kept) : disablingSteps(evidence),
    };
  },
};
