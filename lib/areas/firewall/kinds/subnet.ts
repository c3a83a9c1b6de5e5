import * as z from 'zod';
import { valueEffect } from '@/lib/core/effects';
import type { Composition, Kind } from '@/lib/core/kind';
import { readOnDemand } from '@/lib/core/model';
import { lastSegment, projectOf, relativeName } from '@/lib/core/names';
import { followUp } from '@/lib/core/reader';
import { requirement } from '@/lib/core/requirement';
import * as wire from '@/lib/core/wire';
import { unlessAbsent } from '@/lib/sources/google/errors';
import { joinListings, readPages } from '@/lib/sources/google/paging';
import { groupBy } from '@/lib/util/sets';
import { networkNeeds, policiesSignal } from './network-needs';

const wireSubnet = z.object({ name: wire.name, region: wire.shortName, ipCidrRange: wire.text });

type Subnet = z.output<typeof wireSubnet>;

/** An export gives every subnet, so that a planned cluster's is known too. */
const exportedSubnets: Composition<{ project?: string; subnet: Subnet }> = {
  types: ['compute.googleapis.com/Subnetwork'],
  partOf: ({ name, data }) => ({ project: projectOf(relativeName(name)), subnet: wireSubnet.parse(data) }),
  compose(parts) {
    const inProject = groupBy(parts, ({ project }) => project);
    return ({ name, projectId }) => {
      const own = [...new Set([projectId ?? '', lastSegment(name)])].flatMap((id) => inProject.get(id) ?? []);
      return parts.length ? { items: own.map(({ subnet }) => subnet) } : undefined;
    };
  },
};

export const subnetKind: Kind<Subnet> = {
  name: 'subnet',
  label: "clusters' subnets",
  requires: requirement('compute', 'compute.viewer', 'compute.subnetworks.get'),
  auxiliary: true,
  ofNetwork: true,
  model: {
    ...readOnDemand,
    parse: (body) => wireSubnet.parse(body),
    path: ({ region, name }) => `regions/${region}/subnetworks/${name}`,
    label: ({ name }) => `Subnet ${name}`,
    updated: (before, after) => valueEffect('range', before.ipCidrRange, after.ipCidrRange, 'low'),
  },
  followUp: followUp({
    needs: networkNeeds,
    signal: policiesSignal,
    read: ({ google, project }, { subnets }) =>
      joinListings(
        subnets.map((link) =>
          readPages(async () => {
            const compute = await google.client('compute');
            const [, , , region, , subnetwork] = link.split('/');
            const reply = await unlessAbsent(
              compute.call('subnetworks', 'get', { project: project.id, region, subnetwork }),
            );
            return { items: reply ? [{ ...reply, name: subnetwork, region }] : [] };
          }),
        ),
      ),
  }),
  composed: exportedSubnets,
};
