import {
  type ArmorPolicy,
  type ArmorRule,
  orderedRules,
  parseArmorPolicy,
  parseArmorRule,
} from '@/lib/areas/armor/model/policy';
import type { Values } from '@/lib/core/planned-resource';
import { isRecord } from '@/lib/util/is-record';
import { memoize } from '@/lib/util/memoize';
import { lastSegment, locationPath } from '@/lib/core/names';
import { records, textOf } from '@/lib/terraform/shape';

export const policyType = /^google_compute_(region_)?security_policy$/;
export const ruleType = /^google_compute_(region_)?security_policy_rule$/;

export const addressGroupType = 'google_network_security_address_group';
/** Cloud Armor's own resources, modelled or not. */
export const armorType = /^google_compute_.*(security_policy|edge_security_service)/;

export function isModelled(type: string): boolean {
  return policyType.test(type) || ruleType.test(type);
}

/** The attributes of a resource that bear on no request, and why. */
export const bookkeeping = new Map(
  Object.entries({
    'identify the resource':
      'id policy_id service_id self_link self_link_with_policy_id self_link_with_service_id project',
    'are set by Google': 'fingerprint label_fingerprint creation_timestamp create_time update_time',
    'are labels': 'labels terraform_labels effective_labels',
    'steer the provider': 'deletion_policy timeouts',
  }).flatMap(([reason, fields]) => fields.split(' ').map((field) => [field, reason] as const)),
);

export function isBookkeeping(path: string): boolean {
  return bookkeeping.has(path.split('.', 1)[0] ?? '');
}

/** Where the API's name is not just Terraform's in camel case. */
const renamed = new Map(
  Object.entries({
    exclusion: 'exclusions',
    request_header: 'requestHeadersToExclude',
    request_cookie: 'requestCookiesToExclude',
    request_uri: 'requestUrisToExclude',
    request_query_param: 'requestQueryParamsToExclude',
    request_body: 'requestBodiesToExclude',
  }),
);

/** Terraform writes every block as a list. These are the ones that the API has as lists too. */
const repeated = new Set([
  ...renamed.keys(),
  ...[
    'request_headers_to_adds',
    'enforce_on_key_configs',
    'threshold_configs',
    'traffic_granularity_configs',
    'user_defined_fields',
  ],
]);

const apiName = memoize(
  (key) => renamed.get(key) ?? key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()),
);

const excludedField = new Map([
  ['operator', 'op'],
  ['value', 'val'],
]);

function toApi(values: Values, leftOut?: (key: string) => boolean): Values {
  const api: [string, unknown][] = [];
  for (const [key, value] of Object.entries(values)) {
    if (value === null || value === undefined || leftOut?.(key)) continue;
    const name = ('operator' in values && excludedField.get(key)) || apiName(key);
    // An unknown item of a list is null.
    const items = Array.isArray(value)
      ? value.filter((item) => item !== null).map((item: unknown) => (isRecord(item) ? toApi(item) : item))
      : undefined;
    const lone = items?.length === 1 && isRecord(items[0]) && !repeated.has(key);
    if (!items || items.length) api.push([name, lone ? items[0] : (items ?? value)]);
  }
  return Object.fromEntries(api);
}

/** A separate rule names its policy by these. */
export const placeFields = ['region', 'security_policy'];

export function ruleFromValues(values: Values, unknown: string[] = []): ArmorRule {
  return parseArmorRule({
    ...toApi(values, (key) => bookkeeping.has(key) || placeFields.includes(key)),
    action: unknown.length ? (values.action ?? 'unknown') : values.action,
    unknown,
  });
}

export function inlineRules(values: Values): Values[] {
  return records(values.rule ?? values.rules);
}

export function policyFromValues(values: Values, rules: ArmorRule[]): ArmorPolicy {
  const policy = parseArmorPolicy({
    ...toApi(values, (key) => bookkeeping.has(key) || /^rules?$/.test(key)),
    name: values.name || '(unknown until apply)',
    labels: values.effective_labels ?? values.labels,
  });
  return { ...policy, rules: orderedRules(rules) };
}

/** Separate rules whose policy is elsewhere. Nothing is assumed of its default rule. */
export function partialPolicy(resource: string, rules: ArmorRule[]): ArmorPolicy {
  const place = { name: lastSegment(resource), region: /regions\/([^/]+)/.exec(resource)?.[1] };
  return {
    ...parseArmorPolicy(place),
    rules: rules.toSorted((a, b) => a.priority - b.priority),
    partial: true,
  };
}

/** The policy that a policy or rule resource belongs to, if its name is known. */
export function policyNameOf(values: Values): string | undefined {
  const name = 'priority' in values || 'security_policy' in values ? values.security_policy : values.name;
  if (typeof name !== 'string' || !name) return undefined;
  const region = lastSegment(textOf(values.region));
  return `projects/${textOf(values.project)}/${locationPath(region)}/securityPolicies/${lastSegment(name)}`;
}
