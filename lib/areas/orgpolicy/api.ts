import * as z from 'zod';
import { at, project } from '@/lib/api/fields';
import { endpoint } from '@/lib/core/endpoint';

const constraint = z.object({
  constraint: z.string(),
  isSecurity: z.boolean().describe('orgpolicy.weakened watches it'),
  state: z
    .enum(['enforced', 'conditional', 'off', 'default', 'unknown'])
    .describe(
      "`conditional` turns on tags. `default` is Google's, which for some other constraints restricts",
    ),
  rules: z.string().describe('What is in effect, in words, as last read'),
  from: z.array(z.string()).describe('The nodes whose policies count, nearest first'),
  unread: z.array(z.string()).describe('The nodes that could alter it, and were not read'),
  weakens: z.string().nullable().describe('The ancestor whose stricter policy is overridden'),
});
export type ConstraintItem = z.output<typeof constraint>;

export const getOrgPolicies = endpoint({
  method: 'GET',
  path: '/projects/{project}/org-policies',
  summary: 'The organization policies that are in effect in a project, and where each comes from',
  input: z.object({ project, at }),
  output: z.object({ constraints: z.array(constraint) }),
});
