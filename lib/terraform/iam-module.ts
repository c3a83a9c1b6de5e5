import type { Values } from '@/lib/core/planned-resource';
import { referencesIn } from './configuration';
import type { Referent, Tracer } from './references';
import { fieldOf, records } from './shape';

// Given one target that is unknown until apply, such as a new folder, terraform-google-modules/iam leaves every value
// of its grants unknown. It builds each grant's for_each key from the same values, so they can be read there.

const role = String.raw`(?:(?:projects|organizations)/[^/]+/)?roles/[\w.]+`;
const member = String.raw`allUsers|allAuthenticatedUsers|(?:user|group|domain|serviceAccount|principal\w*|project[A-Z]\w+|deleted):[^\\]{1,1000}`;
const start = String.raw`^\["default--(?<role>${role})(?:--(?<title>[^\\]{1,100}?))??`;

/** By the helper module's output that a grant's values come from. */
const keyForms = new Map([
  ['module.helper.bindings_additive', new RegExp(`${start}--(?<member>${member})"]$`)],
  ['module.helper.bindings_authoritative', new RegExp(`${start}"]$`)],
]);

/** A binding's members are not in its key, and the plan has them only where the module's input is a constant. */
function membersIn(inputs: unknown, role: string, title?: string): unknown {
  const constant = (name: string): unknown => fieldOf(fieldOf(inputs, name), 'constant_value');
  if (title === undefined) return fieldOf(constant('bindings'), role);
  return records(constant('conditional_bindings')).find((each) => each.role === role && each.title === title)
    ?.members;
}

/** A resource's values and its mask of unknowns, with what that module hides filled in. Undefined for any other. */
export function withIamModuleValues(
  { module: { call }, holder, key, unknown }: Referent,
  after: Values,
  { follow }: Tracer,
): { after: Values; unknown: Values } | undefined {
  if (!call || unknown.role !== true) return undefined;
  const [output = ''] = referencesIn(fieldOf(fieldOf(holder, 'expressions'), 'role'));
  const { role, title, member } = keyForms.get(output)?.exec(key)?.groups ?? {};
  if (!role) return undefined;
  const inputs = fieldOf(call.block, 'expressions');
  // An unknown condition hides even a known target, which must not be taken for what the condition refers to.
  const frame = { module: call.parent, holder: call.block, key: call.key };
  if (follow(frame, fieldOf(inputs, 'conditional_bindings')).origins.length) return undefined;
  const holders = member ? { member } : { members: membersIn(inputs, role, title) };
  if (!member && !Array.isArray(holders.members)) return undefined;

  const isConditional = title !== undefined;
  return {
    after: { ...after, role, ...holders, condition: isConditional ? [{ title }] : [] },
    unknown: {
      ...unknown,
      role: false,
      member: false,
      members: false,
      condition: isConditional && [{ expression: true }],
    },
  };
}
