import * as z from 'zod';
import { unlessApiOff } from '@/lib/areas/iam/kinds/api-off';
import type { OrgPolicy } from '@/lib/areas/orgpolicy/model/policy';
import { orgPolicyModel } from '@/lib/areas/orgpolicy/model/policy-model';
import type { Google } from '@/lib/core/google';
import type { Kind } from '@/lib/core/kind';
import type { Listing, ReaderInput } from '@/lib/core/reader';
import { emptyDigest } from '@/lib/core/reading';
import { requirement } from '@/lib/core/requirement';
import { listAssets } from '@/lib/sources/google/assets';
import { pageOf, readPages } from '@/lib/sources/google/paging';
import { lastSegment } from '@/lib/core/names';

const assetTypes = ['orgpolicy.googleapis.com/Policy'];
const methods = [
  'SetOrgPolicy',
  'ClearOrgPolicy',
  ...['Create', 'Update', 'Delete'].map((verb) => `OrgPolicy.${verb}Policy`),
];

async function listPolicies({ google, name, previous }: ReaderInput): Promise<Listing> {
  const client = await google.client('orgpolicy');
  const { items, failure } = await readPages(async (pageToken) => {
    const query = pageToken ? `?${new URLSearchParams({ pageToken })}` : '';
    const url = `https://orgpolicy.googleapis.com/v2/${name}/policies${query}`;
    return pageOf((await client.request<Record<string, unknown>>({ url })).data, 'policies');
  });
  return { items, failure: unlessApiOff(failure, previous(orgPolicyKind)) };
}

const named = z.object({ name: z.string() });

/** The projects that have policies of their own, by id or number. Undefined where Asset Inventory does not say. */
async function projectsWithPolicies(google: Google, scope: string): Promise<Set<string> | undefined> {
  const projects = new Set<string>();
  const failure = await listAssets(google, scope, { contentType: 'RESOURCE', assetTypes }, (asset) => {
    projects.add(/\/projects\/([^/]+)\/policies\//.exec(named.parse(asset).name)?.[1] ?? '');
  });
  return failure ? undefined : projects;
}

/** Few projects have any, so one listing spares the rest a call each. It lags, so it never takes a policy away. */
async function hasNone({
  google,
  project,
  scope,
  previous,
  shared,
  isEdited,
}: ReaderInput): Promise<boolean> {
  const last = previous(orgPolicyKind);
  const isInDoubt = last && (last.state !== 'ok' || last.digest !== emptyDigest);
  if (!project.id || !scope || scope.startsWith('projects/') || isInDoubt || isEdited(orgPolicyKind))
    return false;
  const projects = await shared(`org policies of ${scope}`, () => projectsWithPolicies(google, scope));
  return projects !== undefined && !projects.has(project.id) && !projects.has(project.number);
}

export const orgPolicyKind: Kind<OrgPolicy> = {
  name: 'org-policy',
  label: 'organization policies',
  requires: requirement('orgpolicy', 'iam.securityReviewer', 'orgpolicy.policies.list'),
  model: orgPolicyModel,
  informsOthers: true,
  provedBy: methods,
  reader: {
    on: ['organization', 'folder', 'project'],
    read: async (input) => ((await hasNone(input)) ? { items: [] } : listPolicies(input)),
  },
  assets: {
    types: assetTypes,
    wire: ({ name, data }) => ({ name, ...data }),
    olderForm: 'orgPolicy',
  },
  // An export leaves out a node that has none. One above it shows that policies were exported this high.
  impliedByExport: ({ heldAbove }) => (heldAbove ? [] : undefined),
  logged: {
    methods,
    services: ['orgpolicy.googleapis.com', 'cloudresourcemanager.googleapis.com'],
    // The first API's entries name only the node, which is enough to read it again.
    path: (name) => (name.includes('/policies/') ? `policies/${lastSegment(name)}` : 'policies'),
  },
};
