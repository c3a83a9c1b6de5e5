import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { backendModel } from '@/lib/areas/armor/model/backend';
import { diffPolicies } from '@/lib/areas/armor/model/diff';
import { parseArmorPolicy } from '@/lib/areas/armor/model/policy';
import { ignoredFields } from '@/lib/areas/armor/model/unmodelled';
import { same } from '@/lib/util/same';
import {
  bookkeeping,
  isModelled,
  policyFromValues,
  ruleFromValues,
} from '@/lib/areas/armor/terraform/values';
import { discovery } from '@/test/support/discovery';
import { describeWithShared } from '@/test/support/shared';
import { fixture, fixturePath } from '@/test/support/terraform';

/** For each leaf of a discovery schema: its path, and two values that differ in it alone. */
function* leavesOf(schema) {
  if (schema.$ref) yield* leavesOf(discovery('compute').schemas[schema.$ref]);
  else if (schema.items)
    for (const { path, values } of leavesOf(schema.items))
      yield { path, values: values.map((value) => [value]) };
  else if (schema.properties) {
    for (const [field, inner] of Object.entries(schema.properties))
      for (const { path, values } of leavesOf(inner))
        yield { path: [field, ...path], values: values.map((value) => ({ [field]: value })) };
  } else if (schema.additionalProperties) yield { path: [], values: [{ a: '1' }, { a: '2' }] };
  else {
    const values = { boolean: [false, true], integer: [1, 2], number: [0.25, 0.5] };
    yield {
      path: [],
      values: values[schema.type] ?? ['1', schema.enum?.includes('IPV6_ONLY') ? 'IPV6_ONLY' : '2'],
    };
  }
}

/** The fields that tell no two policies apart in what a request gets. */
const harmless = [
  'advancedOptionsConfig.logLevel',
  'description',
  'labels',
  'name',
  'region',
  'rules.description',
  'rules.match.expr.description',
  'rules.match.expr.location',
  'rules.match.expr.title',
  'rules.priority',
];

/** A backend's other fields hold secrets, and none of them says which policy applies. */
const ignoredInBackends = {
  'identifies it, or is set by Google':
    'kind id selfLink creationTimestamp fingerprint usedBy orchestrationInfo',
  'is a label': 'description metadatas params',
  'may hold a secret': 'cdnPolicy securitySettings tlsSettings customRequestHeaders customResponseHeaders',
  'says what is logged': 'logConfig',
  'says how a request that was let in is served': `affinityCookieTtlSec circuitBreakers compressionMode
    connectionDraining connectionTrackingPolicy consistentHash customMetrics enableCDN enableCdn
    externalManagedMigrationState externalManagedMigrationTestingPercentage failoverPolicy haPolicy
    localityLbPolicies localityLbPolicy maxStreamDuration network
    networkPassThroughLbTrafficPolicy outlierDetection port serviceBindings serviceLbPolicy
    sessionAffinity strongSessionAffinityCookie subsetting timeoutSec`,
};

describeWithShared("each field in Google's discovery document", () => {
  it('of a policy is modelled and compared, or ignored with a reason', () => {
    const expression = "evaluatePreconfiguredWaf('sqli') || token.recaptcha_action.valid";
    const policyOf = ({ rules = [], ...fields }) =>
      parseArmorPolicy({
        name: 'web',
        ...fields,
        rules: rules.map((rule) => ({
          ...{ priority: 1, action: 'deny(403)' },
          ...rule,
          ...(!rule.match?.config &&
            !rule.networkMatch && { match: { ...rule.match, expr: { expression, ...rule.match?.expr } } }),
        })),
      });
    const found = { ignored: [], unmodelled: [], harmless: [], real: [] };
    for (const { path, values } of leavesOf({ $ref: 'SecurityPolicy' })) {
      const [before, after] = values.map(policyOf);
      const real = diffPolicies(before, after, false).changes.some((change) => change.real);
      const kept = JSON.stringify(after).includes('"unmodelled"');
      found[same(before, after) ? 'ignored' : kept ? 'unmodelled' : real ? 'real' : 'harmless'].push(
        path.join('.'),
      );
    }
    expect(found.ignored.filter((path) => !ignoredFields.has(path.replace(/^rules\./, '')))).toEqual([]);
    expect(found.unmodelled).toEqual([]);
    expect(found.harmless.sort()).toEqual(harmless);
    expect(found.real.length).toBeGreaterThan(70);
  });

  it.each(['BackendService', 'BackendBucket'])('of a %s is modelled, or ignored with a reason', (name) => {
    const ignored = Object.values(ignoredInBackends).flatMap((fields) => fields.split(/\s+/));
    const parse = (fields) => backendModel.parse({ name: 'web', ...fields });
    const keptIn = { iap: 'enabled', backends: 'group' };
    const isIgnored = ([field, inner]) => (keptIn[field] ? inner !== keptIn[field] : ignored.includes(field));
    const wrong = [...leavesOf({ $ref: name })].filter(
      ({ path, values }) =>
        same(parse(path[0] === 'backends' ? values[0] : {}), parse(values[1])) !== isIgnored(path),
    );
    expect(wrong.map(({ path }) => path.join('.'))).toEqual([]);
  });
});

describe('a backend', () => {
  it('keeps and compares a new kind of attachment', () => {
    const parse = (fields) => backendModel.parse({ name: 'web', ...fields });
    expect(backendModel.updated(parse({ botSecurityPolicy: 'a' }), parse({}))).toEqual([
      { severity: 'medium', text: 'botSecurityPolicy a → none' },
    ]);
  });
});

describe("each attribute in real Terraform's plans", () => {
  /** For each leaf of some values: its path, and the values with that leaf altered. */
  function* alterations(value) {
    if (Array.isArray(value) && value.length) {
      for (const [index, item] of value.entries())
        for (const [path, altered] of alterations(item)) yield [path, value.with(index, altered)];
    } else if (value && typeof value === 'object') {
      for (const [key, inner] of Object.entries(value))
        for (const [path, altered] of alterations(inner))
          yield [[key, ...path], { ...value, [key]: altered }];
    } else if (value !== null)
      yield [[], { boolean: !value, number: value + 1, string: `${value}x` }[typeof value]];
  }

  it('is modelled, or ignored with a reason', () => {
    const resources = readdirSync(fixturePath(''), { recursive: true })
      .filter((path) => path.endsWith('/plan.json'))
      .flatMap((path) => fixture(path.replace('.json', '')).resource_changes)
      .filter(({ type, change }) => isModelled(type) && change.before);
    const [seen, lost, unmodelled] = [new Set(), new Set(), new Set()];
    function walk(values, parse) {
      for (const [path, altered] of alterations(values)) {
        const [name, read] = [path.join('.'), parse(altered)];
        seen.add(name);
        if (same(read, parse(values)) && !bookkeeping.has(path[0])) lost.add(name);
        if (read.unmodelled) unmodelled.add(name);
      }
    }
    for (const { type, change } of resources) {
      const { rule, rules, ...values } = change.before;
      if (type.endsWith('_rule')) walk(values, (altered) => ruleFromValues(altered));
      else walk(values, (altered) => policyFromValues(altered, []));
      for (const inline of rule ?? rules ?? []) walk(inline, (altered) => ruleFromValues(altered));
    }
    // This says which policy a separate rule belongs to.
    expect([...lost]).toEqual(['security_policy']);
    expect([...unmodelled]).toEqual([]);
    expect(seen.size).toBeGreaterThan(50);
  });
});
