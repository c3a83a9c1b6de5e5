import { clusterKind } from '@/lib/areas/firewall/kinds/cluster';
import { instanceKind } from '@/lib/areas/firewall/kinds/instance';
import { locatedIn, membersOf } from '@/lib/areas/firewall/kinds/network-needs';
import { type AgentNeed, agentNeedsIn } from '@/lib/areas/firewall/model/agent-needs';
import { accessKinds, accessTo, namedPoliciesOf } from '@/lib/areas/iam/checks/access';
import { namedPolicyKind } from '@/lib/areas/iam/kinds/named-policy';
import { meets } from '@/lib/areas/iam/model/access';
import { addGrantSteps } from '@/lib/areas/iam/model/grant-steps';
import { placeWords } from '@/lib/core/iam/resource-names';
import { type Check, grantName } from '@/lib/core/check';
import type { Facts } from '@/lib/core/facts';
import { groupBy, sortedSet } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';

type Judged = AgentNeed & ReturnType<typeof meets> & { key: string; users: string[] };

const keyOf = ({ agent, role, on }: Pick<AgentNeed, 'agent' | 'role' | 'on'>): string =>
  grantName(agent, role, on);

const mayMatter = (line: string): boolean =>
  /@(container-engine-robot|compute-system|cloudservices)\.|^-(roles\/(compute|container)|projects|organizations)\S* group:/.test(
    line,
  );

const agentFacts: Facts<Judged[]> = {
  name: 'agents',
  about: 'project',
  reads: { ancestors: accessKinds, network: [clusterKind, instanceKind, namedPolicyKind] },
  heeds: { 'iam-policy': mayMatter, 'resource-policy': mayMatter },
  async gather(estate, { node }) {
    const members = membersOf(node, await estate.referrers(node));
    const [clusters, instances] = await Promise.all([
      locatedIn(estate, members, clusterKind),
      locatedIn(estate, members, instanceKind),
    ]);
    const needs = groupBy(agentNeedsIn(node.projectId ?? '', clusters, instances), keyOf);
    if (!needs.size) return [];
    const named = (await Promise.all(members.map(({ name }) => namedPoliciesOf(estate, name)))).flat();
    const judged = [...needs].map(async ([key, alike]) => {
      const need = alike.find(({ fresh }) => fresh) ?? alike[0];
      const access = await accessTo(estate, need.agent, { node, name: need.on, named });
      return {
        ...need,
        ...meets(need.agent, need, access),
        key,
        users: sortedSet(alike.map(({ user }) => user)),
      };
    });
    return Promise.all(judged);
  },
};

type Evidence = Pick<Judged, 'agent' | 'role' | 'on' | 'lacking' | 'users' | 'project'>;

export const agentMissingRole: Check<Judged[], Evidence> = {
  id: 'iam.agent-missing-role',
  expects: "Google's agents hold what clusters, managed instance groups and Shared VPCs need",
  risk: 'What runs goes on running, but can no longer be scaled, repaired or upgraded.',
  remedy: ({ role }) => `Give ${role} back to Google's agents`,
  severity: 'high',
  facts: agentFacts,
  inputs: [
    'iam-policy',
    'resource-policy',
    'named-policy',
    'predefined-role',
    'custom-role',
    'cluster',
    'instance',
  ],

  evaluate(needs) {
    const doubtful = needs.filter(({ answer, fresh }) => answer === 'unknown' || (answer === 'no' && !fresh));
    return {
      violations: needs
        .filter(({ answer, fresh }) => answer === 'no' && fresh)
        .map(({ key, title, agent, role, on, lacking, users, project }) => ({
          key,
          resource: on,
          concerns: [project],
          cause: role,
          affects: users,
          title: `${title} of ${project} lacks ${role} on ${placeWords(on)}, for ${listOf(users)}`,
          evidence: { agent, role, on, lacking, users, project },
        })),
      unknown: doubtful.map(({ key }) => key),
      reasons: Object.fromEntries(doubtful.map(({ key, reasons }) => [key, reasons])),
      needOf(key) {
        const need = needs.find((each) => each.key === key);
        if (!need) return undefined;
        const { agent, role, on, users } = need;
        return {
          grant: key,
          resource: on,
          use: `the ${role} that ${agent} needs on ${placeWords(on)}, for ${listOf(users)}`,
        };
      },
    };
  },

  mayBeBrokenBy: (key, { kind, subjects }) =>
    kind === 'custom-role' ||
    subjects.some((line) => line.startsWith('-') && line.includes(key.split(' ')[0] ?? '')),

  resolution: (needs, { evidence }) => (needs.some(({ key }) => key === keyOf(evidence)) ? 'fixed' : 'gone'),

  explain: ({ agent, on, lacking, users }) => [
    `${agent} needs ${listOf(lacking)} on ${on}, for ${listOf(users)}.`,
    'No grant there or above gives it that.',
  ],

  fix: ({ agent, role, on }) => ({
    summary: `Grant ${role} on ${placeWords(on)} to the agent.`,
    notes: [
      'If an authoritative Terraform resource removed the grant, add it there, or the next apply will remove it again.',
    ],
    steps: addGrantSteps(on, { role, member: agent }),
  }),
};
