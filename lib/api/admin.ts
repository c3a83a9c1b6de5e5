import * as z from 'zod';
import { endpoint } from '@/lib/core/endpoint';
import { instant, labelSelector, newLabelSelector, pageOf, paging, text } from './fields';

export const roles = ['viewer', 'maintainer', 'ci', 'admin'] as const;
const role = z.enum(roles);
export type Role = z.output<typeof role>;

const labelWords = 'Only projects with this KEY=VALUE, or KEY';

const limits = {
  label: labelSelector.optional().describe(labelWords),
  folder: text
    .regex(/^(folders|organizations)\/\d+$/, 'must be folders/N or organizations/N')
    .optional()
    .describe('Only projects under this'),
};

/** Picks the projects that meet all that it names. */
export const selector = {
  ...limits,
  project: text
    .regex(/^[a-z0-9][a-z0-9.:-]*$/, 'must be a project id')
    .optional()
    .describe('Only this project'),
};

const remit = z.array(z.object(selector)).optional();

export const callerSchema = z.object({
  name: z.string(),
  role,
  via: z.enum(['local', 'token', 'session', 'iap']),
  remit: remit.describe('The caller sees only the projects that one of these selects. Left out for all'),
  maintains: remit.describe('The part of its remit in which it may mute and approve'),
});
export type Caller = z.output<typeof callerSchema>;

export const getCaller = endpoint({
  method: 'GET',
  path: '/me',
  summary: 'Who is signed in, and with which role',
  input: z.object({}),
  output: callerSchema,
});

const tokenSchema = z.object({
  id: z.string(),
  name: z.string(),
  role,
  label: z.string().nullable(),
  folder: z.string().nullable(),
  state: z.enum(['active', 'expired', 'revoked']),
  createdBy: z.string(),
  createdAt: instant,
  expiresAt: instant.nullable(),
  lastUsedAt: instant.nullable(),
});
export type Token = z.output<typeof tokenSchema>;

export const listTokens = endpoint({
  method: 'GET',
  path: '/tokens',
  summary: 'API tokens, newest first',
  adminOnly: true,
  input: z.object(paging),
  output: pageOf(tokenSchema),
});

export const postToken = endpoint({
  method: 'POST',
  path: '/tokens',
  summary: 'Make an API token, which is shown this once',
  input: z.object({
    role,
    name: text.trim().min(1, 'must not be empty').max(100, 'must be at most 100 characters').optional(),
    ...limits,
    label: newLabelSelector.optional().describe(labelWords),
    expiresAt: instant.nullish(),
  }),
  output: z.object({
    id: z.string(),
    token: z.string(),
    warnings: z.array(z.string()).describe('Such as that it sees no project'),
  }),
  status: 201,
});

export const removeToken = endpoint({
  method: 'DELETE',
  path: '/tokens/{id}',
  summary: 'Revoke an API token, and end the sessions that it began',
  input: z.object({ id: text }),
  output: z.object({}),
});

export const listAdminActions = endpoint({
  method: 'GET',
  path: '/admin-actions',
  summary: 'Who changed mutes, webhooks, baselines and tokens, or imported files, newest first',
  adminOnly: true,
  input: z.object(paging),
  output: pageOf(
    z.object({ id: z.string(), at: instant, actor: z.string(), action: z.string(), subject: z.string() }),
  ),
});
