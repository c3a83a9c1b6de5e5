import * as z from 'zod';
import { endpoint } from '@/lib/core/endpoint';
import { reviewEventTypes } from '@/lib/core/review-life';
import { changeSchema } from './changes';
import { instant, pageOf, paging, registered, subsetFilters, serial, severity, text } from './fields';
import { findingSchema } from './findings';
import { reviewSchema } from './reviews';

const head = {
  id: z.string().describe('A whole number below 2^53. A later event has a greater one, with gaps between'),
  at: instant,
};

const eventSchema = z.discriminatedUnion('type', [
  z.object({ ...head, type: z.literal('change'), data: changeSchema }),
  z.object({
    ...head,
    type: z.enum(['finding.opened', 'finding.worsened', 'finding.updated', 'finding.resolved']),
    data: findingSchema.describe('As it was then'),
  }),
  z.object({ ...head, type: z.enum(reviewEventTypes), data: reviewSchema.describe('As it is now') }),
]);
export type FeedEvent = z.output<typeof eventSchema>;

const ocsfEventSchema = z
  .looseObject({
    class_uid: z.number().describe('2003 for a finding, 3004 for a change, and 0 for a review'),
    time: z.number(),
    metadata: z.looseObject({ uid: z.string() }),
  })
  .describe('OCSF 1.8');
export type OcsfEvent = z.output<typeof ocsfEventSchema>;

const position = z.union([serial, z.literal('latest')], 'must be the id of an event, or latest');

export const listEvents = endpoint({
  method: 'GET',
  path: '/events',
  summary: 'Changes, findings that opened, got worse or were resolved, and recorded reviews, oldest first',
  input: z.object({
    after: position.optional().describe('The last id that was read, or latest to skip all that there is'),
    through: serial.optional().describe('The last id that is wanted'),
    format: z.enum(['json', 'ocsf']).default('json'),
    updates: z
      .enum(['true', 'false'])
      .optional()
      .describe('Also finding.updated, for a mute, its end, or a severity that is no news'),
    severity: severity.optional().describe('This severity or worse'),
    areas: text
      .transform((list) => list.split(','))
      .pipe(z.array(registered('areas')))
      .optional()
      .describe('Separated by commas'),
    unreviewed: z
      .stringbool({ truthy: ['true'], falsy: ['false'] })
      .optional()
      .describe('No change that a recorded review foretold and let through'),
    ...subsetFilters,
    limit: paging.limit,
    cursor: serial.optional().describe('The nextCursor of the previous page. It takes the place of after'),
  }),
  output: pageOf(z.union([eventSchema, ocsfEventSchema])).extend({
    lastId: z
      .string()
      .describe('How far this page has read, past what the filters left out. Pass it as after'),
  }),
});
