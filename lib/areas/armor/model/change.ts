import * as z from 'zod';
import type { Effect } from '@/lib/core/model';
import { severities } from '@/lib/core/severity';
import { requestSchema } from './simulation-schema';

export const policyChangeSchema = z.object({
  type: z.enum(['added', 'removed', 'edited', 'moved', 'preview', 'default-action', 'policy']),
  priority: z.number().nullable(),
  real: z.boolean().describe('Some request could be treated differently'),
  severity: z.enum(severities),
  text: z.string(),
  example: z.object({ request: requestSchema, text: z.string() }).optional(),
});
export type PolicyChange = z.output<typeof policyChangeSchema>;

export function policyChange({ severity, text }: Effect): PolicyChange {
  return { type: 'policy', priority: null, real: severity !== 'info', severity, text };
}
