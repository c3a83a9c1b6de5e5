import { type Balancer, deliveriesOf, type Delivery } from '@/lib/areas/firewall/model/balancer';
import type { Denial, Sender } from '@/lib/areas/firewall/model/balancer-traffic';
import { refWords } from '@/lib/areas/firewall/model/clauses';
import type { Check, Violation } from '@/lib/core/check';
import type { Fix } from '@/lib/core/fix';
import { lastSegment } from '@/lib/core/names';
import { textHash } from '@/lib/util/hash';
import { groupBy, sortedSet } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';
import { allowRuleSteps, canBeOvertaken, overtakingNotes } from './allow-rule-steps';
import { type BalancerFacts, balancerFacts } from './balancer-facts';

interface Evidence {
  host: string;
  network: string;
  backend: string;
  resource: string;
  denials: Denial[];
}

const senders: Sender[] = ['health checks', 'proxies'];

/** Apart, so that mended health checks end their finding even where the serving ports are not known. */
const keyOf = (resource: string, sender: Sender): string =>
  sender === 'proxies' ? `${resource}'s proxies` : resource;

const portsOf = (denials: Denial[]): string[] => sortedSet(denials.flatMap(({ ports }) => ports.map(String)));

function portWords(denials: Denial[]): string {
  return denials.every(({ ports }) => ports.length) ? `tcp/${portsOf(denials).join()}` : 'any TCP port';
}

function denierWords(denials: Denial[]): string {
  const rules = sortedSet(denials.flatMap(({ rule }) => (rule ? refWords(rule) : [])));
  return rules.length ? `they are denied by ${listOf(rules, 2)}` : 'no rule admits them';
}

function violationOf(host: string, balancer: Balancer, deliveries: Delivery[]): Violation<Evidence>[] {
  const { resource, project, body } = balancer;
  const blocked = deliveries.filter(({ denials }) => denials.length);
  const all = blocked.flatMap(({ denials }) => denials);
  const denials = [...groupBy(all, (denial) => JSON.stringify(denial)).values()].map(([first]) => first);
  const sender = senders.find((each) => denials.some((denial) => denial.sender === each));
  if (!sender) return [];
  const own = denials.filter((denial) => denial.sender === sender);
  const servers = sortedSet(own.map(({ server }) => server));
  const network = lastSegment(blocked[0]?.network ?? '');
  return [
    {
      resource,
      project,
      key: keyOf(resource, sender),
      title: `The ${sender} of backend service ${body.name} cannot reach ${listOf(servers, 2)} on ${portWords(own)}: ${denierWords(own)}`,
      affects: servers,
      evidence: { host, network, backend: body.name, resource, denials },
    },
  ];
}

function fixOf({ host, network, backend, resource, denials }: Evidence): Fix {
  const mendable = denials.filter(({ rule }) => canBeOvertaken(rule));
  const known = mendable.filter(({ ranges, ports }) => ranges.length && ports.length);
  // A rule takes tags or service accounts, and not both.
  const byAim = groupBy(known, ({ target }) => (target.includes('@') ? 'sa' : target ? 'tag' : 'all'));
  const unstated = mendable.filter((denial) => !known.includes(denial));
  return {
    summary: "Allow the load balancer's traffic to its backends, ahead of what denies it.",
    notes: [
      ...overtakingNotes(denials.map(({ rule }) => rule)),
      ...sortedSet(
        unstated.map(
          ({ sender, ranges }) =>
            `Allow ${listOf(ranges) || "the region's proxy-only subnet"} on the ports that its ${sender} use.`,
        ),
      ),
      ...(byAim.has('all')
        ? ['Some backends have no tag or service account, so a rule is for every VM.']
        : []),
    ],
    steps: [...byAim].flatMap(([aim, own]) =>
      allowRuleSteps({
        what: `admit the load balancer of ${backend}`,
        host,
        network,
        // Other projects on the network may have a backend service of this name.
        name: `allow-lb-${backend.slice(0, 40)}-${textHash(resource + aim).slice(0, 6)}`,
        direction: 'INGRESS',
        ahead: own.map(({ rule }) => rule),
        ranges: sortedSet(own.flatMap(({ ranges }) => ranges)),
        ports: portsOf(own),
        targets: sortedSet(own.flatMap(({ target }) => target || [])),
      }),
    ),
  };
}

export const healthChecksBlocked: Check<BalancerFacts, Evidence> = {
  id: 'firewall.health-checks-blocked',
  expects: "A load balancer's health checks and proxies can reach its backends",
  risk: 'The backends count as unhealthy or cannot be reached, and requests to them fail.',
  remedy: () => "Admit load balancers' health checks and proxies",
  severity: 'high',
  facts: balancerFacts,
  inputs: [
    'firewall-rule',
    'firewall-policy',
    'backend',
    'health-check',
    'backend-group',
    'cluster',
    'instance',
  ],
  toleratesDoubt: true,

  evaluate({ host, balancers, unread, network }) {
    const violations: Violation<Evidence>[] = [];
    const reasons: Record<string, string[]> = Object.fromEntries(
      unread.map((project) => [`projects/${project}`, [`the backends of ${project} were not read`]]),
    );
    for (const balancer of balancers) {
      const deliveries = deliveriesOf(balancer, host, network);
      const found = violationOf(host, balancer, deliveries);
      violations.push(...found);
      for (const sender of found.length ? [] : senders) {
        const doubts = deliveries.flatMap((each) => ((each.sender ?? sender) === sender && each.doubt) || []);
        if (doubts.length) reasons[keyOf(balancer.resource, sender)] = sortedSet(doubts);
      }
    }
    return { violations, unknown: Object.keys(reasons), reasons };
  },

  resolution({ balancers }, { resource }, opening) {
    if (opening.some((violation) => violation.resource === resource)) return 'superseded';
    return balancers.some((balancer) => balancer.resource === resource) ? 'fixed' : 'gone';
  },

  explain: ({ denials }) =>
    [...groupBy(denials, ({ sender, rule }) => JSON.stringify([sender, rule])).values()].map((alike) => {
      const [{ sender, ranges }] = alike;
      const servers = listOf(sortedSet(alike.map(({ server }) => server)));
      return `Its ${sender} come from ${listOf(ranges) || 'a proxy-only subnet'} to ${servers} on ${portWords(alike)}, and ${denierWords(alike)}.`;
    }),

  fix: fixOf,
};
