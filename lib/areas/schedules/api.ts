import * as z from 'zod';
import { scheduleAccessSchema } from '@/lib/areas/schedules/model/access';
import { endpoint } from '@/lib/core/endpoint';
import { pageOf, paging, project, subsetFilters } from '@/lib/api/fields';

export const listSchedules = endpoint({
  method: 'GET',
  path: '/schedules',
  summary: 'Scheduled VMs, and whether the Compute service agent can start and stop them',
  input: z.object({
    project: project.optional(),
    state: scheduleAccessSchema.shape.state.optional(),
    ...subsetFilters,
    ...paging,
  }),
  output: pageOf(scheduleAccessSchema),
});
