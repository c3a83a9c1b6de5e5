import * as z from 'zod';
import { changeSchema } from '@/lib/api/changes';
import { pageOf, paging, project, subsetFilters, text } from '@/lib/api/fields';
import { policyLabelSchema, policyRuleSummarySchema } from '@/lib/areas/firewall/model/policy-summary';
import { endpoint } from '@/lib/core/endpoint';
import { findingFields, hitFields } from './api';

const orderedRule = policyRuleSummarySchema.extend({
  ...findingFields,
  unmeasured: z.string().nullable().describe('Why no hits are counted for it, or where some may be missing'),
  ...hitFields,
});
export type OrderedRule = z.output<typeof orderedRule>;

export const listFirewallPolicies = endpoint({
  method: 'GET',
  path: '/firewall-policies',
  summary: 'The hierarchical and network firewall policies that apply to some network',
  input: z.object({ project: project.optional(), ...subsetFilters, ...paging }),
  output: pageOf(
    policyLabelSchema.extend({
      projects: z.number(),
      networks: z.number(),
      rules: z.number().describe("Without Google's default rules"),
      failing: z.number().describe('The rules with a finding'),
      unknown: z.number().describe('The rules that could not be judged in full'),
    }),
  ),
});

export const getFirewallPolicy = endpoint({
  method: 'GET',
  path: '/firewall-policies/details',
  summary: "A firewall policy's rules in order, with their hits, and who changed it",
  input: z.object({ resource: text.describe('As in the list') }),
  output: policyLabelSchema.extend({
    networks: z.array(z.string()),
    rules: z.array(orderedRule),
    changes: z.array(changeSchema).describe('The latest, each once however many networks it reached'),
  }),
});

export const getFirewallOrder = endpoint({
  method: 'GET',
  path: '/projects/{project}/networks/{network}/firewall-order',
  summary: 'Every firewall rule on a network, in the order in which Google applies them',
  input: z.object({
    project,
    network: text,
    region: text.optional().describe('Without one, regional policies are left out'),
  }),
  output: z.object({
    regions: z.array(z.string()).describe('Those that are known to have a regional policy'),
    caveats: z.array(z.string()).describe('What could not be read'),
    layers: z.array(
      z.object({
        type: z.string().describe("A policy's type, or VPC"),
        name: z.string(),
        resource: z.string().nullable(),
        under: policyLabelSchema.shape.under,
        rules: z.array(orderedRule),
      }),
    ),
  }),
});
