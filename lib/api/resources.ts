import * as z from 'zod';
import { causes, readStates } from '@/lib/core/reads';
import { endpoint } from '@/lib/core/endpoint';
import { effects } from './changes';
import { at, instant, kind, pageOf, paging, project, registered, serial, text } from './fields';

const body = z
  .unknown()
  .describe(
    'The canonical form. A secret reads (hidden N), where N is the same for equal ones within a reply',
  );

const versionSchema = z.object({
  id: z.string(),
  kind,
  resource: z.string(),
  validFrom: instant,
  validTo: instant.nullable(),
  body,
});
export type Version = z.output<typeof versionSchema>;

export const listResources = endpoint({
  method: 'GET',
  path: '/projects/{project}/resources',
  summary: "A project's resources, by name",
  input: z.object({ project, kind: registered('kinds'), at, ...paging }),
  output: pageOf(versionSchema),
});

const readPeriod = z.object({
  state: z.enum([...readStates, 'unobserved']).describe('unobserved: no poll ran'),
  cause: z.enum(causes).nullable(),
  validFrom: instant,
  validTo: instant.nullable(),
});
export type ReadPeriod = z.output<typeof readPeriod>;

export const listVersions = endpoint({
  method: 'GET',
  path: '/versions',
  summary: "A resource's versions, newest first, and when it could be read",
  input: z.object({ resource: text, kind: registered('kinds'), at, ...paging }),
  output: pageOf(versionSchema).extend({ readPeriods: z.array(readPeriod) }),
});

export const compareVersions = endpoint({
  method: 'GET',
  path: '/versions/compare',
  summary: 'What differs in meaning between two versions of one kind',
  input: z.object({ from: serial, to: serial }),
  output: z.object({ effects, before: body, after: body }),
});
