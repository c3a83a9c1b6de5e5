import * as z from 'zod';
import { at, project } from '@/lib/api/fields';
import { getFix } from '@/lib/api/fixes';
import { endpoint } from '@/lib/core/endpoint';
import { routeStates } from '@/lib/core/log-routes';
import { ends, shares, stops } from './model/path-terms';

const path = z.object({
  sink: z.string().describe('A project, folder or organization, where its sinks are unread'),
  via: z
    .object({ sink: z.string(), intercepts: z.boolean() })
    .nullable()
    .describe("The sink that sent the entries to this one's project"),
  takes: z.enum(shares),
  stop: z.enum(stops).nullable().describe('Why it takes none'),
  exclusions: z.array(z.string()).describe('Those that leave out some of the entries, or may'),
  failing: z.boolean(),
  end: z.enum(ends),
  destination: z.string(),
  retentionDays: z.number().nullable(),
  locked: z.boolean().nullable(),
});
export type PathItem = z.output<typeof path>;

const serviceRoute = z.object({
  service: z.string(),
  state: z.enum(routeStates),
  retentionDays: z.number().nullable().describe('For how long all that is kept is sure to be'),
  locked: z.boolean().nullable(),
  sinks: z.array(z.string()).describe('Those that pass some of the log on, or may'),
  switchedOn: z.boolean().nullable().describe('Whether any of its log types is. Null where that is unknown'),
  requiredDays: z.number().nullable().describe('What the retention rules ask'),
  paths: z.array(path),
});
export type RouteItem = z.output<typeof serviceRoute>;

export const getLogRoutes = endpoint({
  method: 'GET',
  path: '/projects/{project}/log-routes',
  summary: "Where the Data Access log of each of a project's services goes, and for how long it is kept",
  input: z.object({ project, at }),
  output: z.object({
    services: z.array(serviceRoute),
    complete: z
      .boolean()
      .describe('False when the enabled APIs were not read in full, so services may be missing'),
  }),
});

export const getFixCost = endpoint({
  method: 'GET',
  path: '/fixes/{id}/cost',
  summary:
    "What the logs that a fix turns on may cost, from Monitoring's request counts, which are fetched on demand",
  input: getFix.input,
  output: z.object({
    monthly: z
      .object({ low: z.number(), high: z.number() })
      .nullable()
      .describe('In US dollars, for the measured logs. Null where none is'),
    measured: z.number(),
    unmeasured: z.number().describe('Logs without counts. Their cost is unknown, and in no figure'),
    assumptions: z.array(z.string()),
  }),
});
