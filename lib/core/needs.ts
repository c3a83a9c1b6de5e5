import { sortedSet } from '@/lib/util/sets';
import { isAgentAddress } from './agents';
import type { Dependency, Model } from './model';
import { projectOf } from './names';

// One index answers "what live thing needs this?". A document is filed under the project of each thing that it needs.

/** A Cloud Storage bucket's name does not tell its project, so it is filed under itself. */
export function needReference(thing: string): string {
  const project = projectOf(thing);
  return `needs/${project && project !== '_' ? `projects/${project}` : thing}`;
}

const isWholeName = (thing: string): boolean => /^(projects|folders|organizations)\//.test(thing);

/** Every name under which a document's version can be looked up. */
export function referencesOf<Body>(model: Model<Body>, body: Body): string[] {
  const needs = (model.needs?.(body) ?? []).filter(({ thing }) => isWholeName(thing));
  return [...(model.references?.(body) ?? []), ...sortedSet(needs.map(({ thing }) => needReference(thing)))];
}

/** With whole names. `owner` is the public name of the document's node. */
export function needsOf<Body>(model: Model<Body>, body: Body, owner: string): Dependency[] {
  return (model.needs?.(body) ?? []).map(({ thing, how }) => ({
    thing: isWholeName(thing) ? thing : `${owner}/${thing}`,
    how,
  }));
}

/** One need for each of the things that is set. */
export function needing(how: string, things: (string | undefined | false)[]): Dependency[] {
  return [...new Set(things)].flatMap((thing) => (thing ? { thing, how } : []));
}

export const apiPath = (api: string): string => `services/${api}.googleapis.com`;
export const billingPath = 'billingInfo';
export const defaultAccountPath = 'serviceAccounts/default';

/** The name of a service account that someone made, or of a project's default one. Google's own agents have none. */
export function accountName(email: string): string | undefined {
  if (email === 'default') return defaultAccountPath;
  const [, number] = /^(\d+)-compute@developer\.gserviceaccount\.com$/.exec(email) ?? [];
  if (number) return `projects/${number}/${defaultAccountPath}`;
  if (isAgentAddress(email)) return undefined;
  const [, project] = /^[^@]+@(.+)\.iam\.gserviceaccount\.com$/.exec(email) ?? [];
  return project && `projects/${project.replace(/^([^.]+)\.(.+)$/, '$2:$1')}/serviceAccounts/${email}`;
}
