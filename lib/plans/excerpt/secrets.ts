import type { PlannedResource } from '@/lib/core/planned-resource';
import { records, fieldOf } from '@/lib/terraform/shape';
import { isRecord } from '@/lib/util/is-record';

// A value is shown in its canonical form, where no search would find it. So whatever is worked out from a sensitive
// value is withheld, and the values themselves are then blanked wherever else they stand, as in live data.

/** A name keeps its letters and digits in every spelling, so blanking it is enough. */
const namingArguments = new Set([
  ...['project', 'project_id', 'folder', 'folder_id', 'parent', 'org_id', 'organization', 'billing_account'],
  ...['name', 'region', 'zone', 'location', 'role_id', 'bucket_id', 'account_id'],
]);

export function isSensitive({ sensitive }: PlannedResource): boolean {
  return sensitive.some((path) => !namingArguments.has(path));
}

function textsIn(value: unknown): string[] {
  if (Array.isArray(value) || isRecord(value)) return Object.values(value).flatMap(textsIn);
  if (typeof value !== 'string') return [];
  // A policy_data holds its values as JSON. A member is also known by its address, and a link by its end.
  const quoted = value.startsWith('{')
    ? [...value.matchAll(/"([^"]*[@.:][^"]*)"/g)].map(([, text]) => text)
    : [];
  const address = /^\w+:(.+@.+)$/.exec(value)?.[1];
  const end = /^(?:https:|projects\/|folders\/|organizations\/).*?([^/]+)$/.exec(value)?.[1];
  return [value, address ?? '', end ?? '', ...quoted.flatMap(textsIn)].filter((text) => text.trim());
}

function valuesAt(value: unknown, [field, ...rest]: string[]): unknown {
  if (!field) return value;
  return Array.isArray(value)
    ? records(value).map((item) => valuesAt(item, [field, ...rest]))
    : valuesAt(fieldOf(value, field), rest);
}

export function secretsOf(resources: PlannedResource[]): string[] {
  const values = resources.flatMap(({ before, after, sensitive }) =>
    sensitive.map((path) => valuesAt([before, after], path.split('.'))),
  );
  return [...new Set(textsIn(values))];
}

/** Blanks each secret where it stands as a whole word, in any case, and with its signs turned into `_` or `-`. */
export function blanking(secrets: string[]): (text: string) => string {
  if (!secrets.length) return (text) => text;
  const choices = secrets
    .toSorted((a, b) => b.length - a.length)
    .map((secret) =>
      secret.slice(0, 2000).replace(/[^a-z0-9]/gi, (sign, index: number) => {
        const itself = `\\u${sign.charCodeAt(0).toString(16).padStart(4, '0')}`;
        return index ? `[${itself}_-]` : itself;
      }),
    );
  const pattern = new RegExp(`(?<![a-z0-9])(?:${choices.join('|')})(?![a-z0-9])`, 'gi');
  return (text) => text.replace(pattern, '(sensitive)');
}
