import { onTestFinished } from 'vitest';
import * as argument from '@/lib/core/arguments';
import { contentsOf } from '@/lib/core/estate';
import { register } from '@/lib/core/registry';
import { requirement } from '@/lib/core/requirement';
import { resourceType } from '@/lib/core/resource-type';
import { listGlobal } from '@/lib/sources/google/compute-lists';
import { ownerOf, putDocument } from '@/lib/terraform/documents';

/** A kind, a check and a resource type that the product does not have, written as an area's own would be. */
export const routeKind = {
  name: 'route',
  label: 'routes',
  requires: requirement('compute', 'compute.viewer', 'compute.routes.list'),
  model: {
    parse: ({ name, destRange }) => ({ name, destRange }),
    path: ({ name }) => `global/routes/${name}`,
    label: ({ name }) => `Route ${name}`,
    updated: (_, after) => [{ severity: 'medium', text: `now leads to ${after.destRange}` }],
  },
  reader: { read: (input) => listGlobal(input, 'routes') },
  assets: { types: ['compute.googleapis.com/Route'] },
};

export const routeFacts = {
  name: 'routes',
  about: 'project',
  reads: { node: [routeKind] },
  gather: (estate, { node }) => contentsOf(estate, node.name, routeKind),
};

export const defaultRoute = {
  id: 'routes.default',
  expects: 'No route leads everywhere',
  risk: 'Traffic can leave.',
  remedy: () => 'Narrow routes',
  severity: 'high',
  facts: routeFacts,
  inputs: ['route'],
  evaluate: ({ state, documents }) => ({
    violations: documents
      .filter(({ body }) => body.destRange === '0.0.0.0/0')
      .map(({ resource, body }) => ({ resource, title: `${body.name} leads everywhere`, evidence: body })),
    unknown: state === 'unreadable' ? 'all' : [],
  }),
  resolution: () => 'fixed',
  explain: ({ destRange }) => [`It leads to ${destRange}.`],
  fix: () => ({ summary: 'Narrow it.', notes: [], steps: [] }),
};

const routeType = resourceType({
  matches: /^google_compute_route$/,
  arguments: { project: argument.project, name: argument.ownName, dest_range: argument.text() },
  identity: ({ project, name }) => `projects/${project}/global/routes/${name}`,
  put: async (editor, values) =>
    putDocument(editor, await ownerOf(editor, values), routeKind, {
      name: values.name,
      destRange: values.dest_range,
    }),
});

export function registerRoutes(checks = [defaultRoute]) {
  onTestFinished(register({ name: 'routes', kinds: [routeKind], checks, planRules: { types: [routeType] } }));
}

/** Gives the project `app` these routes, and every other none. */
export function serveRoutes(cloud, routes) {
  cloud.faults.push(
    { match: /app\/global\/routes/, outcome: () => ({ body: { items: routes } }) },
    { match: /global\/routes/, outcome: { body: {} } },
  );
}
