import * as z from 'zod';
import {
  type Account,
  accountIdIn,
  accountIn,
  type ListedPolicy,
  listedPolicy,
  policiesByProject,
} from '@/lib/areas/iam/model/policy-assets';
import { resourceTypes } from '@/lib/core/iam/resource-names';
import { type ResourcePolicy, resourcePolicyModel } from '@/lib/areas/iam/model/resource-policy';
import type { Google } from '@/lib/core/google';
import type { Composition, Kind, ReadKind } from '@/lib/core/kind';
import { publicName } from '@/lib/core/node';
import type { Answer, ReaderInput } from '@/lib/core/reader';
import { requirement } from '@/lib/core/requirement';
import { type AssetQuery, listAssets } from '@/lib/sources/google/assets';
import { unlessApiOff } from './api-off';
import { iamPolicyKind } from './iam-policy';
import type { Failure } from '@/lib/core/reads';
import { secondaryFailure } from '@/lib/core/secondary-failure';

const assetTypes: string[] = resourceTypes.map(({ assetType }) => assetType);
const accountsQuery: AssetQuery = {
  contentType: 'RESOURCE',
  assetTypes: ['iam.googleapis.com/ServiceAccount'],
};

const fields = z.record(z.string(), z.unknown());
const wireAsset = z.object({
  name: z.string(),
  assetType: z.string(),
  ancestors: z.array(z.string()).default([]),
  iamPolicy: fields.default({}),
  resource: z.object({ data: fields.optional() }).optional(),
});

interface Listed {
  failure?: Failure;
  startedAt: number;
  policiesOf: ReturnType<typeof policiesByProject>;
}

async function listPolicies(google: Google, scope: string, startedAt: number): Promise<Listed> {
  const policies: ListedPolicy[] = [];
  const accounts: Account[] = [];
  let failure = await listAssets(google, scope, { contentType: 'IAM_POLICY', assetTypes }, (asset) => {
    const { name, assetType, ancestors, iamPolicy } = wireAsset.parse(asset);
    if (assetTypes.includes(assetType))
      policies.push(listedPolicy({ name, data: iamPolicy }, ancestors[0] ?? ''));
  });
  if (!failure && policies.some(accountIdIn)) {
    failure = await listAssets(google, scope, accountsQuery, (asset) => {
      const account = accountIn(wireAsset.parse(asset).resource?.data);
      if (account) accounts.push(account);
    });
  }
  const policiesOf = policiesByProject(failure ? [] : policies, accounts);
  return { startedAt, policiesOf, failure };
}

function listScope({ google, now, shared }: ReaderInput, scope: string): Promise<Listed> {
  return shared(`resource policies of ${scope}`, () => listPolicies(google, scope, now));
}

async function readPolicies(input: ReaderInput): Promise<Answer> {
  const { google, name, project, scope, now, previous } = input;
  if (!scope) return undefined;
  const whole = await listScope(input, scope);
  // The log watch may have stored something newer since the listing began.
  const isOvertaken =
    project.id && !whole.failure && (previous(resourcePolicyKind)?.readAt ?? 0) > whole.startedAt;
  const listed = isOvertaken ? await listPolicies(google, name, now) : whole;
  const failure = unlessApiOff(listed.failure, previous(resourcePolicyKind));
  return {
    items: listed.policiesOf([name, `projects/${project.id}`]),
    failure: failure && secondaryFailure('ASSET_LISTING', failure),
  };
}

/** An export leaves out an empty policy, so one that holds any of these is taken to hold all. */
const exportedPolicies: Composition<ListedPolicy | Account> = {
  types: assetTypes,
  isPolicy: true,
  partOf: listedPolicy,
  partOfResource: ({ data }) => accountIn(data),
  compose(parts, files) {
    const policies = parts.filter((part) => 'bindings' in part);
    const accounts = parts.filter((part) => 'email' in part);
    const policiesOf = policiesByProject(policies, accounts);
    return (node) => {
      if (!node.projectId && !node.name.startsWith('projects/')) return { items: [] };
      const items = policiesOf([node.name, publicName(node)]);
      const isCovered = policies.length && files.documents(node, iamPolicyKind).length;
      return isCovered || items.length ? { items } : undefined;
    };
  },
};

const requires = requirement(
  'cloudasset',
  'cloudasset.viewer',
  'cloudasset.assets.listIamPolicy',
  'cloudasset.assets.listIamServiceAccounts',
);

/** From Asset Inventory, whichever the source. One listing serves a whole scope. */
export const resourcePolicyKind: Kind<ResourcePolicy> = {
  name: 'resource-policy',
  label: "resources' IAM policies",
  requires,
  model: resourcePolicyModel,
  hasFallback: true,
  informsOthers: true,
  reader: { on: ['organization', 'folder', 'project'], read: readPolicies },
  composed: exportedPolicies,
};

/** A scope carries the outcome of its listing, so that one cause makes one finding. */
export const policyListingKind: ReadKind = {
  name: 'policy-listing',
  label: "resources' IAM policies in Asset Inventory",
  requires,
  auxiliary: true,
  reader: {
    on: ['organization', 'folder', 'project'],
    async read(input) {
      const { name, project, scope, previous } = input;
      const last = previous(policyListingKind);
      if (scope === name || scope === `projects/${project.id}`)
        return { items: [], failure: unlessApiOff((await listScope(input, scope)).failure, last) };
      return last?.failure ? { items: [] } : undefined;
    },
  },
};
