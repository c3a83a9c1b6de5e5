import * as z from 'zod';
import { endpoint } from '@/lib/core/endpoint';
import { instant, optionalPaging, pageOf } from '@/lib/api/fields';

export const baselineName = z
  .string()
  .regex(/^\w[\w.-]{0,99}$/, 'must be up to 100 letters, digits, dots, dashes and underscores');

export const listBaselines = endpoint({
  method: 'GET',
  path: '/baselines',
  summary: 'The uploaded Terraform states',
  input: z.object(optionalPaging),
  output: pageOf(
    z.object({
      name: z.string(),
      uploadedAt: instant,
      resources: z.number(),
      drifted: z.number(),
      unchecked: z
        .array(z.string())
        .describe('Addresses whose live side is unreadable or outside the scopes'),
      skipped: z
        .array(z.string())
        .describe(
          'Addresses left out because their name is sensitive, or that bear on Cloud Armor and are not compared',
        ),
      otherTypes: z.array(z.string()).describe('The types of resource in the state that are not compared'),
    }),
  ),
});

export const putBaseline = endpoint({
  method: 'PUT',
  path: '/baselines/{name}',
  summary: 'Upload a Terraform state, replacing any of this name',
  input: z.object({ name: baselineName }),
  upload: true,
  output: z.object({ resources: z.number() }),
});

export const deleteBaseline = endpoint({
  method: 'DELETE',
  path: '/baselines/{name}',
  summary: 'Stop comparing with a state',
  input: z.object({ name: baselineName }),
  output: z.object({}),
});
