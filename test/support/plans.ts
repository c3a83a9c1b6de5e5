import { excerptOf } from '@/lib/plans/excerpt/excerpt';
import { examineStored } from '@/lib/reviews/review-stored';

export const reviewStored = async (context, excerpt, at = new Date()) =>
  (await examineStored(context, excerpt, at)).review;

export const reviewOf = ({ context }, plan, at) => reviewStored(context, excerptOf(plan), at);

/** An item of `resource_changes`. `more` are further fields of its change. */
function resourceChange(address, before, after, more = {}) {
  const [, module_address, type, name] = /^(?:(module\..*)\.)?(\w+)\.([\w-]+)(?:\[.*\])?$/.exec(address);
  const actions = [!before ? 'create' : after ? 'update' : 'delete'];
  return {
    address,
    module_address,
    mode: 'managed',
    type,
    name,
    change: { actions, before, after, after_unknown: {}, ...more },
  };
}

export const create = (address, after, more) => resourceChange(address, null, after, more);
export const destroy = (address, before, more) => resourceChange(address, before, null, more);
export const update = (address, before, edits, more) =>
  resourceChange(address, before, { ...before, ...edits }, more);
export const replace = (address, before, edits, more) =>
  update(address, before, edits, { actions: ['delete', 'create'], ...more });
export const unchanged = (address, values, more) =>
  update(address, values, {}, { actions: ['no-op'], ...more });

export const planOf = (...resource_changes) => ({ format_version: '1.2', resource_changes });

const nameOf = ({ check, severity, project, resource }) => `${check} ${severity} ${project} ${resource}`;

/** What a review foretells, and what a poll then shows, in one form. */
export function foretold({ opens, closes }) {
  return {
    opened: opens
      .filter(({ check, spreadsTo }) => !check.startsWith('plan.') && !spreadsTo)
      // A new project's id is unknown until apply, so the tests give it its display name.
      .map((finding) => nameOf(finding).replace(/\((made-\d+)\)/g, '$1'))
      .sort(),
    closed: closes.map(nameOf).sort(),
  };
}

export function observed(before, after) {
  const ranks = ['critical', 'high', 'medium', 'low', 'info'];
  const was = new Map(before.map(({ id, severity }) => [id, ranks.indexOf(severity)]));
  const open = new Set(after.map(({ id }) => id));
  return {
    opened: after
      .filter(({ id, severity }) => ranks.indexOf(severity) < (was.get(id) ?? Infinity))
      .map(nameOf)
      .sort(),
    closed: before
      .filter(({ id }) => !open.has(id))
      .map(nameOf)
      .sort(),
  };
}

/** The projects of the findings that a review opens, by check. */
export function opensIn({ opens }) {
  const checks = [...new Set(opens.map(({ check }) => check))];
  const projectsOf = (wanted) => opens.filter(({ check }) => check === wanted).map(({ project }) => project);
  return Object.fromEntries(checks.map((check) => [check, [...new Set(projectsOf(check))].sort()]));
}

export const refer = (...references) => ({ references });
export const unknown = (...names) => ({
  after_unknown: Object.fromEntries(names.map((name) => [name, true])),
});

/** With a configuration in which the root module's resources have these expressions, by address. */
export function withExpressions(plan, expressions, rest = {}) {
  const resources = Object.entries(expressions).map(([address, own]) => ({ address, expressions: own }));
  return { ...plan, configuration: { ...rest, root_module: { resources, ...rest.root_module } } };
}

export const titlesOf = ({ blockers }) => blockers.map(({ title }) => title);
