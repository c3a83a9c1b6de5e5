import type { BackendRates } from '@/lib/areas/armor/model/coverage';
import { type ArmorPolicy, orderedRules } from '@/lib/areas/armor/model/policy';
import type { Proposal } from '@/lib/areas/armor/model/replay';
import { lastSegment, projectOf, relativeName } from '@/lib/core/names';
import { UserError } from '@/lib/util/user-error';
import { listOf } from '@/lib/util/words';
import { addressGroupType } from './values';
import { readPlan } from '@/lib/terraform/plan';
import { plannedPolicies } from './planned-policies';
import { policiesIn } from './policy-file';
import { type PlannedResource, refersTo, type Values } from '@/lib/core/planned-resource';
import { records, textOf } from '@/lib/terraform/shape';
import { isPlan, stateResources } from '@/lib/terraform/state';

interface Named {
  resource: string;
  address: string;
  policy: ArmorPolicy;
}

/** `touched` says that a plan changes it. */
type FileProposal = Proposal & { touched?: boolean };

const backendType = /^google_compute_(region_)?backend_service$/;

const fieldFor = ({ type }: ArmorPolicy): string =>
  type === 'CLOUD_ARMOR_EDGE' ? 'edge_security_policy' : 'security_policy';

function isGuarded(backend: Values | null, { resource, policy }: Named): boolean {
  const link = relativeName(textOf(backend?.[fieldFor(policy)]));
  const [theirs, own] = [projectOf(link) ?? textOf(backend?.project), projectOf(resource)];
  return (
    lastSegment(link) === policy.name &&
    lastSegment(textOf(backend?.region)) === policy.region &&
    (!theirs || !own || theirs === own)
  );
}

/** A backend names a policy that is yet to be made only in the configuration. */
function willBeGuarded(backend: PlannedResource, named: Named, policies: PlannedResource[]): boolean {
  const field = fieldFor(named.policy);
  return backend.symbols[field]?.isWritten
    ? policies.some((policy) => policy.address === named.address && refersTo(backend, field, policy))
    : isGuarded(backend.after, named);
}

function rateOf(backend: Values | null): number | null {
  if (!backend || !('log_config' in backend)) return null;
  const [logging] = records(backend.log_config);
  return logging?.enable ? Number(logging.sample_rate ?? 1) : 0;
}

function fromPlan(document: unknown): FileProposal[] {
  const { resources: changes } = readPlan(document);
  const backends = changes.filter(({ type }) => backendType.test(type));
  const groupsChange = changes.some(({ type, action }) => type === addressGroupType && action !== 'no-op');
  return plannedPolicies(changes).flatMap(
    ({ before, after, resource, address, touched, sensitive, unknown }) => {
      if (!after) return [];
      const named = { resource, address, policy: after };
      const guarded = backends.filter((backend) => willBeGuarded(backend, named, changes));
      const leaving = backends.filter(
        (backend) =>
          !guarded.includes(backend) && isGuarded(backend.before, { ...named, policy: before ?? after }),
      );
      return {
        ...{ resource, policy: after, current: before, touched, sensitive, unknown, groupsChange },
        // The log was made under the backend's present settings.
        backends: new Map(guarded.map((backend) => [textOf(backend.after?.name), rateOf(backend.before)])),
        leaving: leaving.map((backend) => textOf(backend.before?.name)),
      };
    },
  );
}

/** Each policy of a policy file, state or plan, with what the file says of its backends and its present version. */
export function proposalsIn(document: unknown): FileProposal[] {
  if ([document].flat().some(isPlan)) return fromPlan(document);
  const backends = (stateResources(document) ?? []).filter(({ type }) => backendType.test(type));
  return policiesIn(document).map((named) => {
    const guarded = backends.filter(({ values }) => isGuarded(values, named));
    const rates: BackendRates = new Map(guarded.map(({ values }) => [textOf(values.name), rateOf(values)]));
    return { ...named, backends: rates };
  });
}

/** By its name or its whole resource name. Without either, the only one, or the only one that a plan changes. */
export function chooseProposal(all: FileProposal[], name: string | undefined, howToChoose: string): Proposal {
  if (!all.length) throw new UserError('It leaves no Cloud Armor policy to replay requests through.');
  const named = all.filter(({ resource, policy }) => !name || name === policy.name || name === resource);
  const [chosen, ...others] = named.length > 1 && !name ? named.filter(({ touched }) => touched) : named;
  if (chosen && !others.length) return chosen;
  const names = listOf(
    all.map(({ resource }) => resource),
    10,
  );
  throw new UserError(
    named.length
      ? `It holds the policies ${names}. ${howToChoose}`
      : `It has no policy ${name}, only ${names}.`,
  );
}

/** Given the version that made the log. Separate rules whose policy is in another state are laid over it. */
export function withCurrent(proposal: Proposal, current: ArmorPolicy): Proposal {
  const { policy } = proposal;
  if (!policy.partial) return { ...proposal, current };
  const owned = new Set(
    [...policy.rules, ...(proposal.current?.rules ?? [])].map(({ priority }) => priority),
  );
  const rules = orderedRules([
    ...current.rules.filter(({ priority }) => !owned.has(priority)),
    ...policy.rules,
  ]);
  return { ...proposal, current, policy: { ...current, rules } };
}
