import * as z from 'zod';
import { endpoint } from '@/lib/core/endpoint';
import { instant, newLabelSelector, pageOf, paging, severity, text } from './fields';

export const mostMutedAtOnce = 1000;

/** A variable that was never set would otherwise mute the check everywhere. */
const limit = text.min(1, 'must not be empty').optional();

export const muteSchema = z.object({
  id: z.string(),
  findingId: z.string().nullable(),
  check: z.string(),
  service: z.string().nullable(),
  project: z.string().nullable(),
  folder: z.string().nullable(),
  label: z.string().nullable(),
  resource: z.string().nullable(),
  severity: severity.nullable().describe('For a mute of one finding, the worst that it covers'),
  configured: z.boolean().describe('It comes from the configuration, and ends only there'),
  reason: z.string(),
  createdBy: z.string(),
  createdAt: instant,
  expiresAt: instant,
});
export type Mute = z.output<typeof muteSchema>;

export const listMutes = endpoint({
  method: 'GET',
  path: '/mutes',
  summary: 'The mutes in force, the soonest to end first',
  input: z.object(paging),
  output: pageOf(muteSchema.extend({ findings: z.number() })),
});

export const postMute = endpoint({
  method: 'POST',
  path: '/mutes',
  summary: 'Mute some findings, or a check for a service, resource, project, folder or label',
  // A scope that is misspelt, and then ignored, would mute everything.
  input: z.strictObject({
    findingId: limit,
    findingIds: z.array(text).min(1).max(mostMutedAtOnce).optional(),
    check: text.optional(),
    service: limit,
    project: limit.describe('A project id or number'),
    folder: limit,
    label: newLabelSelector.optional(),
    resource: limit,
    reason: text.trim().min(1, 'must say why'),
    expiresAt: instant,
  }),
  output: z.object({ id: z.string() }),
  status: 201,
});

export const removeMute = endpoint({
  method: 'DELETE',
  path: '/mutes/{id}',
  summary: 'End a mute now',
  input: z.object({ id: text }),
  output: z.object({}),
});
