import { parseArmorPolicy } from '@/lib/areas/armor/model/policy';
import { armorPolicyPath } from '@/lib/areas/armor/model/policy-model';
import type { NotReviewed } from '@/lib/areas/armor/model/review-schema';
import { projectOf, relativeName } from '@/lib/core/names';
import type { Values } from '@/lib/core/planned-resource';
import { isRecord } from '@/lib/util/is-record';
import { UserError } from '@/lib/util/user-error';
import { isModelled } from './values';
import { readPlan } from '@/lib/terraform/plan';
import { plannedPolicies } from './planned-policies';
import { reading, textOf } from '@/lib/terraform/shape';
import { isPlan, stateResources } from '@/lib/terraform/state';
import { setAsideIn } from './review';
import { type NamedPolicy, statePolicies } from './state-policies';

export interface PolicyFile {
  policies: NamedPolicy[];
  /** Whatever else it holds. */
  others: NotReviewed[];
}

const notPolicy = (address: string): NotReviewed => ({ address, reason: 'not a Cloud Armor policy' });

function joined(parts: PolicyFile[]): PolicyFile {
  return {
    policies: parts.flatMap(({ policies }) => policies),
    others: parts.flatMap(({ others }) => others),
  };
}

function fromApi(body: Values): NamedPolicy {
  const policy = reading('The policy', () => parseArmorPolicy({ ...body, name: body.name ?? 'policy' }));
  const twice = policy.rules.find(({ priority }, index) => priority === policy.rules[index - 1]?.priority);
  if (twice) throw new UserError(`The policy ${policy.name} has two rules at priority ${twice.priority}.`);
  const project = projectOf(relativeName(textOf(body.selfLink)));
  const resource = `${project ? `projects/${project}/` : ''}${armorPolicyPath(policy)}`;
  return { resource, address: policy.name, policy, sensitive: false };
}

function fromTerraform(policies: NamedPolicy[], resources: { address: string; type: string }[]): PolicyFile {
  const partial = policies.filter(({ policy }) => policy.partial);
  return {
    policies: policies.filter(({ policy }) => !policy.partial),
    others: [
      ...partial.map(({ resource }) => ({ address: resource, reason: 'only some of its rules are here' })),
      ...resources.filter(({ type }) => !isModelled(type)).map(({ address }) => notPolicy(address)),
    ],
  };
}

function fromPlan(document: unknown): PolicyFile {
  const plan = readPlan(document);
  const policies = plannedPolicies(plan.resources).flatMap(
    ({ after, resource, address, sensitive, unknown }) =>
      after ? { resource, address, sensitive, unknown, policy: after } : [],
  );
  return joined([fromTerraform(policies, plan.resources), { policies: [], others: setAsideIn(plan) }]);
}

function contentsOf(document: unknown): PolicyFile {
  if ([document].flat().some(isPlan)) return fromPlan(document);
  const state = stateResources(document);
  if (state) return fromTerraform(statePolicies(state), state);
  if (Array.isArray(document)) return joined(document.map(contentsOf));
  if (!isRecord(document)) return joined([]);
  if (Array.isArray(document.rules) || document.kind === 'compute#securityPolicy')
    return { policies: [fromApi(document)], others: [] };
  if (typeof document.name === 'string') return { policies: [], others: [notPolicy(document.name)] };
  // The reply to a list or an aggregated list.
  const { items, securityPolicies, nextPageToken } = document;
  const rest = nextPageToken ? [{ address: 'the rest of the list', reason: 'on further pages' }] : [];
  return joined([
    contentsOf(isRecord(items) ? Object.values(items) : (items ?? securityPolicies)),
    { policies: [], others: rest },
  ]);
}

/** The Cloud Armor policies in API or gcloud output, in a state, or as a plan would leave them. */
export function readPolicyFile(document: unknown): PolicyFile {
  const file = contentsOf(document);
  if (file.policies.length) return file;
  throw new UserError(
    'It holds no Cloud Armor policy. Make one with: gcloud compute security-policies describe NAME --format=json',
  );
}

export function policiesIn(document: unknown): NamedPolicy[] {
  return readPolicyFile(document).policies;
}
