import * as z from 'zod';
import { type Binding, type IamPolicy, parseIamPolicy } from '@/lib/core/iam/policy';
import { deltaOf, policyLines } from '@/lib/core/iam/policy-lines';
import { type Effect, type Model, readOnDemand } from '@/lib/core/model';
import { lastSegment } from '@/lib/core/names';
import * as wire from '@/lib/core/wire';
import { grantEffects } from './grant-effects';
import { bucketName, nounOf, pathOf, placeWords } from '@/lib/core/iam/resource-names';
import { needsOfGrants } from './policy-model';

export interface ResourcePolicy {
  /** Below its project, as `buckets/B` or `topics/T`. */
  path: string;
  /** A service account's unique id, by which its log entries name it. */
  id?: string;
  bindings: Binding[];
}

/** One that was read because something names it, and is stored with that thing. */
export interface NamedPolicy {
  /** With its project, or as `projects/_/buckets/B`. */
  name: string;
  /** The id or number of a bucket's project, where that is known. */
  project?: string;
  bindings: Binding[];
}

const asPolicy = (bindings: Binding[] = []): IamPolicy => ({ bindings, auditConfigs: [] });

/** Google gives these to every new bucket and dataset. */
const isDefault = ({ members }: Binding): boolean =>
  members.every((member) => /^project(Owner|Editor|Viewer):/.test(member));

const effectsOn = (name: string, before: Binding[], after: Binding[]): Effect[] =>
  grantEffects(asPolicy(before), asPolicy(after), { on: name });

const subjects = (before: { bindings: Binding[] }, after: { bindings: Binding[] }): string[] =>
  deltaOf(policyLines(asPolicy(before.bindings)), policyLines(asPolicy(after.bindings)));

/** An empty policy has no document, except a bucket's, since nothing else tells which project that is in. */
export function isWorthKeeping({ path, bindings }: ResourcePolicy): boolean {
  return bindings.length > 0 || nounOf(path) === 'bucket';
}

const wireResource = z.object({ path: wire.name, id: z.string().optional() });

export const resourcePolicyModel: Model<ResourcePolicy> = {
  parse: (body) => ({ ...wireResource.parse(body), bindings: parseIamPolicy(body).bindings }),
  path: ({ path }) => path,
  label: ({ path }) => `IAM policy of ${placeWords(path)}`,
  needs: ({ bindings }) => needsOfGrants(bindings),
  references({ path, id }) {
    const noun = nounOf(path);
    if (noun === 'bucket') return [bucketName(lastSegment(path))];
    const names = noun === 'service account' ? [lastSegment(path), id ?? []].flat() : [];
    return names.map((name) => `projects/-/serviceAccounts/${name}`);
  },
  created: ({ path, bindings }) => effectsOn(path, bindings.filter(isDefault), bindings),
  deleted: ({ path, bindings }) => effectsOn(path, bindings, bindings.filter(isDefault)),
  updated: (before, after) => effectsOn(after.path, before.bindings, after.bindings),
  declared: ({ bindings }) => ({ bindings: bindings.filter((binding) => !isDefault(binding)) }),
  isShared: true,
  subjects,
};

const wireNamed = z.object({ name: wire.name, project: z.string().optional() });

export const namedPolicyModel: Model<NamedPolicy> = {
  ...readOnDemand,
  parse: (body) => ({ ...wireNamed.parse(body), bindings: parseIamPolicy(body).bindings }),
  path: ({ name }) => `uses/${name}`,
  label: ({ name }) => `IAM policy of ${placeWords(pathOf(name))}`,
  references: ({ name }) => [name],
  updated: (before, after) => effectsOn(after.name, before.bindings, after.bindings),
  isShared: true,
  subjects,
};
