import * as z from 'zod';
import { fixSchema } from '@/lib/core/fix';
import { causes } from '@/lib/core/reads';
import { endpoint } from '@/lib/core/endpoint';
import { optionalPaging, pageOf, readKind, subsetFilters } from '@/lib/api/fields';

export const listAccessProblems = endpoint({
  method: 'GET',
  path: '/access',
  summary: 'What could not be read, and how to fix it',
  input: z.object({ ...subsetFilters, ...optionalPaging }),
  output: pageOf(
    z.object({
      at: z.enum(['setup', 'resource']),
      cause: z.enum(causes),
      title: z.string(),
      kinds: z.array(readKind),
      optional: z.boolean().describe('It is only about reads whose failure leaves a project readable'),
      ungranted: z.boolean().describe('Plumbline was never given the permission for some of these reads'),
      notInFiles: z.boolean().describe('No read failed: the imported files lack these kinds'),
      resources: z.array(z.string()),
      message: z.string(),
      fix: fixSchema,
    }),
  ),
});
