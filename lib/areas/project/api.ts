import * as z from 'zod';
import { endpoint } from '@/lib/core/endpoint';
import { kind, text } from '@/lib/api/fields';

const how = z.string().describe('What the dependent does with it, as in "runs on it"');

const dependencies = z.object({
  needs: z.array(
    z.object({
      resource: z.string(),
      kind: kind.nullable().describe('Null for something that Plumbline does not store'),
      how,
    }),
  ),
  neededBy: z
    .array(z.object({ resource: z.string(), kind, project: z.string().nullable(), label: z.string(), how }))
    .describe('The first 200, by name. What needs a project is listed only where it lies outside it'),
  neededByCount: z.number(),
});
export type Dependencies = z.output<typeof dependencies>;

export const getDependencies = endpoint({
  method: 'GET',
  path: '/dependencies',
  summary: 'What a resource needs, and what needs it, as last read',
  input: z.object({ resource: text }),
  output: dependencies,
});
