import * as z from 'zod';
import { changeSchema } from '@/lib/api/changes';
import { at, instant, pageOf, paging, project, subsetFilters, text } from '@/lib/api/fields';
import { download, endpoint, type InputOf } from '@/lib/core/endpoint';

const { actor } = changeSchema.shape;

const grantSchema = z.object({
  member: z.string(),
  role: z.string(),
  on: z.string().describe('The organization, folder, project or resource whose policy holds it'),
  condition: z.object({ title: z.string(), expression: z.string() }).nullable(),
  since: instant.describe('When it was first seen'),
  until: instant.nullable().describe('When it was first seen to be gone'),
  grantedBy: actor.describe('Null where no log entry was found'),
});
export type ShownGrant = z.output<typeof grantSchema>;

const chain = z
  .array(grantSchema.extend({ account: z.string() }))
  .describe('Each grant lets its member act as its account, which is the member of the next');
export type ShownChain = z.output<typeof chain>;

const itemSchema = grantSchema.extend({
  actors: z
    .array(z.object({ member: z.string(), chain }))
    .describe('With permission or role: who can act as this member, if it is a service account'),
  change: z
    .enum(['added', 'removed', 'first-read', 'role-edited'])
    .nullable()
    .describe('With changedSince: what happened to it since then'),
  removedBy: actor,
});
export type GrantItem = z.output<typeof itemSchema>;

const unseenSchema = z.object({
  code: z.enum([
    'stale',
    'policies',
    'resource-policies',
    'roles',
    'later-roles',
    'between-reads',
    'moved',
    'chains',
    'groups',
    'wider-members',
    'never-read',
  ]),
  text: z.string(),
});
export type Unseen = z.output<typeof unseenSchema>;

/** What no poll can see. Any other code is a gap in this one answer. */
export function isStanding({ code }: Unseen): boolean {
  return ['groups', 'wider-members', 'never-read'].includes(code);
}

const name = text.trim();

const filters = z.object({
  project: project.optional(),
  ...subsetFilters,
  member: name.optional().describe('With or without its prefix, such as user:'),
  role: name.optional().describe("A role's name, with or without roles/"),
  permission: name.optional().describe('Such as secretmanager.versions.access'),
  at,
  changedSince: instant.optional().describe('Also list the grants removed since then, and mark what changed'),
});

export const listGrants = endpoint({
  method: 'GET',
  path: '/grants',
  summary: 'Who holds what, with inherited grants and those on resources, by role and member',
  input: filters.extend(paging),
  output: pageOf(itemSchema).extend({
    actsAs: z
      .array(z.object({ account: z.string(), chain }))
      .describe('With member, on the first page: the accounts that it can act as, and that match the rest'),
    unseen: z.array(unseenSchema).describe('What the answer could not see'),
  }),
});

export const exportGrants = endpoint({
  method: 'GET',
  path: '/grants/export',
  summary: 'An access review: who holds what, since when and granted by whom, as CSV',
  input: filters,
  ...download('text/csv'),
});

export type GrantFilters = InputOf<typeof exportGrants>;
