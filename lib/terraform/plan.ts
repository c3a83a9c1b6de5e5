import * as z from 'zod';
import type { PlannedResource, ProviderSettings, Values } from '@/lib/core/planned-resource';
import * as wire from '@/lib/core/wire';
import { isRecord } from '@/lib/util/is-record';
import { groupBy } from '@/lib/util/sets';
import { UserError } from '@/lib/util/user-error';
import { modulesOf } from './configuration';
import { withIamModuleValues } from './iam-module';
import { providersOf } from './providers';
import { createTracer, type Referent } from './references';
import { markedPaths, reading, records } from './shape';
import { isPlan, stateResources } from './state';
import { unknownsOf } from './unknowns';

/** One or more plans that are applied together, as a graph: each symbol names the resources that it may come from. */
export interface Plan {
  /** Every managed resource, no-ops included. */
  resources: PlannedResource[];
  /** The data sources that are read only during the apply. */
  reads: PlannedResource[];
  /** The changes that Terraform leaves to a later plan. */
  deferred: PlannedResource[];
  /** The deletions of old copies, which failed replacements left. */
  deposed: PlannedResource[];
  /** The providers' settings that come from sensitive variables. */
  secrets: string[];
}

type Part = Exclude<keyof Plan, 'secrets'>;

const side = z.custom<Values>(isRecord, 'Invalid input: expected object').nullish();
const mask = z.unknown().optional();
const changeSchema = z.object({
  address: wire.text,
  module_address: wire.text,
  mode: wire.text,
  type: wire.text,
  name: wire.text,
  deposed: mask,
  change: z.object({
    actions: z.array(z.string()),
    before: side,
    after: side,
    after_unknown: mask,
    before_sensitive: mask,
    after_sensitive: mask,
    replace_paths: wire.list(z.array(z.unknown())),
  }),
});

function actionOf(all: string[]): PlannedResource['action'] {
  // A resource that is only being forgotten stays as it is.
  const [first = 'no-op', second] = all.filter((action) => action !== 'forget');
  if (second) return 'replace';
  return first === 'no-op' || first === 'create' || first === 'delete' ? first : 'update';
}

function requirePlan(document: unknown): Values {
  if (!isRecord(document) || !isPlan(document)) {
    throw new UserError(
      `It is ${stateResources(document) ? 'a Terraform state, ' : ''}not a plan. Make the right file with: terraform show -json PLANFILE > plan.json`,
    );
  }
  if (document.errored) throw new UserError('Terraform failed while making this plan, so it is incomplete.');
  return document;
}

function readOne(given: unknown, number: number, environment: ProviderSettings): Plan {
  const document = requirePlan(given);
  const unit = `${number} `;
  const moduleAt = modulesOf(document.configuration);
  const now = reading('The plan', () => wire.list(z.unknown()).parse(document.resource_changes));
  const later = records(document.deferred_changes).map(({ resource_change }) => resource_change);

  const entries = [...now, ...later].map((item, index) => {
    const entry = reading('A resource change', () => changeSchema.parse(item));
    const { address, module_address, mode, name, deposed, change } = entry;
    const type = mode === 'data' ? `data.${entry.type}` : entry.type;
    const module = moduleAt(module_address && `${module_address}.`);
    const referent: Referent = {
      address,
      module,
      holder: module.resources.get(`${type}.${name}`),
      key: address.slice(`${module.prefix}${type}.${name}`.length),
      passesOn: !type.startsWith('google_'),
      unknown: isRecord(change.after_unknown) ? change.after_unknown : {},
    };
    const changed: Part = deposed ? 'deposed' : index < now.length ? 'resources' : 'deferred';
    return { part: mode === 'data' ? 'reads' : changed, type, change, referent };
  });
  const current = entries.flatMap(({ part, referent }) => (part === 'deposed' ? [] : referent));
  const tracer = createTracer(unit, moduleAt, current);
  const creations = entries
    .filter(({ type, change }) => type.startsWith('google_') && actionOf(change.actions) === 'create')
    .map(({ referent, change }) => ({ block: referent.holder, after: change.after }));
  const providerOf = providersOf(document, environment, creations);

  const plan: Plan = { resources: [], reads: [], deferred: [], deposed: [], secrets: [] };
  const secrets = new Set<string>();
  for (const { part, type, change, referent } of entries) {
    const action = part === 'reads' ? 'read' : actionOf(change.actions);
    const given = (action === 'no-op' ? change.before : change.after) ?? null;
    const { after = given, unknown = referent.unknown } =
      withIamModuleValues(referent, given ?? {}, tracer) ?? {};
    const provider = providerOf(referent.holder);
    for (const secret of provider.secrets) secrets.add(secret);
    plan[part as Part].push({
      address: referent.address,
      id: unit + referent.address,
      type,
      action,
      createsFirst: action === 'replace' && change.actions[0] === 'create',
      replacedFor: change.replace_paths.map((path) =>
        path.filter((key) => typeof key === 'string').join('.'),
      ),
      before: (action === 'create' ? null : change.before) ?? null,
      after,
      ...unknownsOf({ ...referent, unknown }, after ?? {}, tracer),
      sensitive: markedPaths([change.before_sensitive, change.after_sensitive]),
      provider: provider.settings,
    });
  }
  return { ...plan, secrets: [...secrets] };
}

/** The plans in a file. Terragrunt writes one for each unit. */
export function plansIn(document: unknown): Values[] {
  return (Array.isArray(document) && document.some(isPlan) ? document : [document]).map(requirePlan);
}

/** `environment` holds the settings of a provider that takes them from there. */
export function readPlan(document: unknown, environment: ProviderSettings = {}): Plan {
  const plans = plansIn(document).map((each, number) => readOne(each, number, environment));
  const uses = groupBy(
    plans.flatMap(({ resources }) => resources),
    ({ address }) => address,
  );
  const all = (part: Part): PlannedResource[] =>
    plans.flatMap((plan, index) =>
      plan[part].map((resource) =>
        plans.length > 1 && (uses.get(resource.address)?.length ?? 0) > 1
          ? { ...resource, address: `${resource.address} (plan ${index + 1})` }
          : resource,
      ),
    );
  return {
    resources: all('resources'),
    reads: all('reads'),
    deferred: all('deferred'),
    deposed: all('deposed'),
    secrets: plans.flatMap(({ secrets }) => secrets),
  };
}

export const oldCopyWords = 'an old copy, left by a failed replacement, would be destroyed';
