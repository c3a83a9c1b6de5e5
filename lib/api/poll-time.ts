import * as z from 'zod';

export const pollTimeSchema = z.object({
  requestedSeconds: z.number().describe('About how long a poll that reads everything takes'),
  scheduledSeconds: z.number().nullable().describe('The same for a scheduled poll, if there are any'),
  suggestsAssets: z
    .boolean()
    .describe(
      'Rate limits make a whole poll outlast the interval or 15 minutes, which Asset Inventory would avoid',
    ),
});
export type PollTime = z.output<typeof pollTimeSchema>;
