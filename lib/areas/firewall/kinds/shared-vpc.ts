import * as z from 'zod';
import { setEffect } from '@/lib/core/effects';
import type { Kind } from '@/lib/core/kind';
import { readOnDemand } from '@/lib/core/model';
import { attachedName } from '@/lib/core/names';
import { followUp } from '@/lib/core/reader';
import { requirement } from '@/lib/core/requirement';
import * as wire from '@/lib/core/wire';
import { unlessAbsent } from '@/lib/sources/google/errors';
import { pageOf, readPagedDocument } from '@/lib/sources/google/paging';
import { sortedSet } from '@/lib/util/sets';
import { networkNeeds, policiesSignal } from './network-needs';

const wireSharedVpc = z.object({ resources: wire.list(z.object({ id: wire.name })) });

export const sharedVpcKind: Kind<{ serviceProjects: string[] }> = {
  name: 'shared-vpc',
  label: 'Shared VPC service projects',
  requires: requirement('compute', 'compute.viewer', 'compute.projects.get'),
  auxiliary: true,
  ofNetwork: true,
  model: {
    ...readOnDemand,
    parse: (body) => ({
      serviceProjects: sortedSet(wireSharedVpc.parse(body).resources.map(({ id }) => id)),
    }),
    label: () => 'Shared VPC',
    references: ({ serviceProjects }) => serviceProjects.map(attachedName),
    mergePartial: (known, seen) => ({
      serviceProjects: sortedSet([...known.serviceProjects, ...seen.serviceProjects]),
    }),
    updated: (before, after) =>
      setEffect('service project', before.serviceProjects, after.serviceProjects, 'low'),
  },
  followUp: followUp({
    needs: networkNeeds,
    signal: policiesSignal,
    async read({ google, project }, { serviceProjects }) {
      if (!serviceProjects) return { items: [] };
      const compute = await google.client('compute');
      return readPagedDocument<{ id?: string | null }>(
        'resources',
        ({ id }) => id,
        async (pageToken) => {
          const call = compute.call('projects', 'getXpnResources', {
            project: project.id,
            maxResults: 500,
            pageToken,
          });
          // A project that is not a host answers 400.
          return pageOf(await unlessAbsent(call, pageToken ? [] : [400, 404]), 'resources');
        },
      );
    },
  }),
  // A Shared VPC never reaches past its organization, so an export of the whole one holds every service project.
  impliedByExport: ({ wholeOrganization }) => (wholeOrganization ? [] : undefined),
};
