import * as z from 'zod';
import { reviewSchema } from '@/lib/areas/armor/model/review-schema';
import { requestSchema, simulationSchema } from '@/lib/areas/armor/model/simulation-schema';
import { replaySchema, ruleHitsSchema } from '@/lib/areas/armor/model/traffic-schema';
import { endpoint } from '@/lib/core/endpoint';
import { instant, pageOf, paging, project, subsetFilters, serial, text } from '@/lib/api/fields';

export const listArmorPolicies = endpoint({
  method: 'GET',
  path: '/armor-policies',
  summary: 'Cloud Armor policies, with the backends that they guard',
  input: z.object({ project: project.optional(), resource: text.optional(), ...subsetFilters, ...paging }),
  output: pageOf(
    z.object({
      resource: z.string(),
      project: z.string(),
      name: z.string(),
      region: z.string(),
      type: z.string(),
      rules: z.number(),
      previewRules: z.number(),
      defaultAction: z.string(),
      attachments: z.array(z.string()),
      fresh: z.boolean().describe("The last poll read the project's policies and backends"),
      changedAt: instant,
    }),
  ),
});

export const reviewArmorPlan = endpoint({
  method: 'POST',
  path: '/armor-plans',
  summary: 'Review the Cloud Armor changes in the output of terraform show -json PLANFILE. Nothing is stored',
  input: z.object({}),
  upload: true,
  output: reviewSchema,
});

export const simulateArmorRequest = endpoint({
  method: 'POST',
  path: '/armor-simulations',
  summary: 'What a stored version of a Cloud Armor policy would do with a request. Nothing is stored',
  input: requestSchema.extend({ version: serial.describe('The id of a version of the policy') }),
  forViewers: true,
  output: simulationSchema,
});

const policyName = z.object({ resource: text.describe('Such as projects/ID/global/securityPolicies/NAME') });
const failure = z.string().nullable().describe('Why the request log could not be read');
const sample = ruleHitsSchema
  .extend({ version: z.string().describe('Of the policy'), sampledAt: instant })
  .nullable();
const sampledReplay = z.object({ replay: replaySchema.nullable(), failure });

export const getArmorTraffic = endpoint({
  method: 'GET',
  path: '/armor-traffic',
  summary: "The counts of the last sample of a policy's requests",
  input: policyName,
  output: z.object({ sample }),
});

export const sampleArmorTraffic = endpoint({
  method: 'POST',
  path: '/armor-traffic',
  summary:
    "Count each rule's hits in a policy's last 10,000 requests. The counts are stored, and the examples are not",
  input: policyName,
  output: z.object({ sample, failure }),
});

export const replayArmorChange = endpoint({
  method: 'POST',
  path: '/changes/{id}/replay',
  summary: 'Replay the last 10,000 requests before an edit of a Cloud Armor policy through its new version',
  input: z.object({ id: serial }),
  output: sampledReplay,
});

export const replayArmorPlan = endpoint({
  method: 'POST',
  path: '/armor-plans/replay',
  summary: "Replay a live policy's last 10,000 requests through its version in a plan, state or policy file",
  input: z.object({
    policy: text.optional().describe('A name or resource name, where the file holds several'),
  }),
  upload: true,
  output: sampledReplay,
});
