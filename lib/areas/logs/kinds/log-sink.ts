import { type Sink, sinkModel } from '@/lib/areas/logs/model/sink';
import type { Kind } from '@/lib/core/kind';
import { requirement } from '@/lib/core/requirement';
import { readPages } from '@/lib/sources/google/paging';
import { hour } from '@/lib/util/time';

const methods = ['Create', 'Update', 'Delete'].flatMap((verb) => [`${verb}Sink`, `${verb}Exclusion`]);

export const logSinkKind: Kind<Sink> = {
  name: 'log-sink',
  label: 'log sinks',
  requires: requirement('logging', 'iam.securityReviewer', 'logging.sinks.list'),
  model: sinkModel,
  provedBy: methods,
  precedesDestinations: true,
  reader: {
    on: ['organization', 'folder', 'project'],
    async read({ google, name, project }) {
      const { sinks } = await google.client('logging');
      const parent = project.id ? `projects/${project.id}` : name;
      return readPages(async (pageToken) => {
        const { data } = await sinks.list({ parent, pageSize: 1000, pageToken });
        return { items: data.sinks, nextPageToken: data.nextPageToken };
      });
    },
  },
  assets: {
    types: ['logging.googleapis.com/LogSink'],
    numerous: true,
    lag: 7 * hour,
    wire: ({ name, data }) => (name.includes('/billingAccounts/') ? undefined : { name, ...data }),
  },
  logged: {
    methods,
    // The exclusions that have methods of their own are those of _Default.
    path: (name) => (name.includes('/exclusions') ? 'sinks/_Default' : /sinks\/[^/]+$/.exec(name)?.[0]),
  },
};
