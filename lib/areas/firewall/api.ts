import * as z from 'zod';
import { ruleSummarySchema, ruleVerdicts } from '@/lib/areas/firewall/model/rule-summary';
import { download, endpoint } from '@/lib/core/endpoint';
import { instant, pageOf, paging, project, subsetFilters, text } from '@/lib/api/fields';
import { findingSchema } from '@/lib/api/findings';
import { readSchema } from '@/lib/api/projects';

export const hitFields = {
  hits: z.number().nullable().describe('Within the last 30 days; null where the rule is not being measured'),
  hitDays: z.array(z.number()).describe('Each of the last 30 UTC days, ending with today'),
  lastHit: instant.nullable().describe('The start of the day of its last hit'),
};

export const findingFields = {
  findingId: z.string().nullable().describe('The finding behind the worst verdict'),
  findingIds: z.array(z.string()).describe('The findings behind the verdicts, in their order'),
};

const ruleSchema = ruleSummarySchema.extend({
  project: z.string(),
  resource: z.string(),
  policy: z
    .string()
    .optional()
    .describe('Among candidates for removal: the firewall policy that the rule is in'),
  ...findingFields,
  ...hitFields,
});
export type FirewallRow = z.output<typeof ruleSchema>;

export const listProjectFirewallRules = endpoint({
  method: 'GET',
  path: '/projects/{project}/firewall-rules',
  summary: "A project's VPC firewall rules, with what each reaches and its hits",
  input: z.object({ project, ...paging }),
  output: pageOf(ruleSchema).extend({ read: readSchema.nullable() }),
});

export const listSharedVpcRules = endpoint({
  method: 'GET',
  path: '/projects/{project}/shared-vpc-rules',
  summary: "The rules of other projects' networks that reach a project's VMs and clusters, or aim at them",
  input: z.object({ project }),
  output: z.object({
    networks: z.array(
      z.object({
        name: z.string(),
        caveats: z.array(z.string()).describe('What could not be read'),
        rules: z.array(ruleSchema),
      }),
    ),
  }),
});

const ruleFilters = z.object({
  project: project.optional(),
  ...subsetFilters,
  q: text.optional().describe('Part of a rule name, tag or project id'),
  verdict: z.enum([...ruleVerdicts, 'any-finding', 'removal-candidate']).optional(),
  usage: z.enum(['hits', 'zero', 'unmeasured']).optional(),
});
export type RuleFilters = z.output<typeof ruleFilters>;

export const listFirewallRules = endpoint({
  method: 'GET',
  path: '/firewall-rules',
  summary: 'VPC firewall rules across projects. Candidates for removal end with the rules of policies',
  input: ruleFilters.extend(paging),
  output: pageOf(ruleSchema),
});

export const exportFirewallRules = endpoint({
  method: 'GET',
  path: '/firewall-rules/export',
  summary: 'The same, as CSV',
  input: ruleFilters,
  ...download('text/csv'),
});

const clusterLabel = z.object({
  project: z.string(),
  resource: z.string(),
  name: z.string(),
  location: z.string(),
  autopilot: z.boolean(),
});

export const listClusters = endpoint({
  method: 'GET',
  path: '/clusters',
  summary: 'GKE clusters',
  input: z.object({ project: project.optional(), ...subsetFilters, ...paging }),
  output: pageOf(clusterLabel.extend({ network: z.string() })),
});

export const getCluster = endpoint({
  method: 'GET',
  path: '/projects/{project}/clusters/{location}/{name}',
  summary: "A cluster's tags, and the rules that reach or just miss its nodes",
  input: z.object({ project, location: text, name: text }),
  output: clusterLabel.extend({
    network: z.string(),
    caveats: z.array(z.string()).describe('What could not be read'),
    findings: z.array(findingSchema).describe('Its own, and those of the rules that miss it'),
    identities: z.array(z.object({ value: z.string(), source: z.string(), pools: z.array(z.string()) })),
    rules: z.array(
      ruleSchema.extend({
        relation: z.enum(['near-miss', 'partial', 'targeted', 'network-wide']),
        via: z
          .array(z.string())
          .describe('The identities that it matches, or for a near miss the one that it should'),
      }),
    ),
  }),
});

const ruleRef = z.object({
  policy: z.string().nullable(),
  name: z.string(),
  priority: z.number(),
  action: z.string(),
});

export const getReach = endpoint({
  method: 'GET',
  path: '/reach',
  summary: 'Whether the firewall lets a source connect to a cluster or VM',
  input: z.object({
    source: text.describe(
      "An address or range; a VM or cluster on the same network; or the target cluster's control-plane, pods or nodes",
    ),
    target: text.describe(
      'A cluster or VM: its resource name, its own name where that is unique, or an internal address of a VM',
    ),
    interface: text
      .optional()
      .describe(
        "One of a VM's interfaces, as nic1 or by its network's name. By default, each that the source can come by",
      ),
    protocol: text.default('tcp'),
    port: z.coerce.number<number>().int().min(0).max(65535).optional(),
  }),
  output: z.object({
    target: z.string().describe('Its resource name'),
    outcome: z
      .enum(['allow', 'deny', 'mixed', 'unknown'])
      .describe('`mixed` depends on the address, interface or port'),
    caveats: z.array(z.string()),
    legs: z.array(
      z.object({
        direction: z.enum(['INGRESS', 'EGRESS']),
        at: z.string(),
        peer: z.string(),
        decisions: z.array(
          z.object({
            outcome: z.enum(['allow', 'deny', 'unknown']),
            rule: ruleRef.nullable(),
            ranges: z.array(z.string()),
            doubts: z.array(z.string()),
          }),
        ),
        passedOver: z.array(ruleRef.extend({ why: z.string() })),
      }),
    ),
  }),
});
