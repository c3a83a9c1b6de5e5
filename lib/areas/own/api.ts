import * as z from 'zod';
import { ownCheck } from '@/lib/api/own-checks';
import { endpoint } from '@/lib/core/endpoint';

export const mostListed = 200;

const place = { project: z.string(), resource: z.string() };

export const tryCheck = endpoint({
  method: 'POST',
  path: '/check-trials',
  summary: 'Run an expression over the stored estate, as a check would. Nothing is stored',
  input: ownCheck.pick({ kind: true, when: true, label: true, folder: true, project: true }),
  output: z.object({
    projects: z.number().describe('How many are in its scope'),
    resources: z.number().describe('How many it was run on'),
    matchCount: z.number(),
    matches: z.array(z.object(place)).describe(`The first ${mostListed}`),
    unknownCount: z.number().describe('Resources that it failed on, and projects where the kind is unread'),
    unknown: z.array(z.object({ ...place, reason: z.string() })).describe(`The first ${mostListed}`),
  }),
});

const field = z.object({ name: z.string(), type: z.string(), about: z.string() });
export type FieldItem = z.output<typeof field>;

export const listCheckKinds = endpoint({
  method: 'GET',
  path: '/check-kinds',
  summary: "The kinds that the organization's own checks can be about, with the fields of each",
  input: z.object({}),
  output: z.object({
    kinds: z.array(z.object({ name: z.string(), about: z.string(), fields: z.array(field) })),
  }),
});
