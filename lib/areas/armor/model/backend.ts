import * as z from 'zod';
import { fieldEffects, toldBy, valueEffect, when } from '@/lib/core/effects';
import type { Effect, Model } from '@/lib/core/model';
import { lastSegment, locationPath, pathInProject } from '@/lib/core/names';
import { apiPath, billingPath, needing } from '@/lib/core/needs';
import * as wire from '@/lib/core/wire';
import { sortedSet } from '@/lib/util/sets';
import { type Unmodelled, unmodelledIn } from './unmodelled';

/** GKE makes these to answer 404 or 500. An Ingress's may have any name, so its description tells. */
function isGkeErrorPage(name: string, description: string): boolean {
  return (
    /^(gkegw1?|gkemcg1)-.*-gw-serve(404|500)-80-/.test(name) ||
    /"kubernetes\.io\/service-name":\s*"kube-system\/default-http-backend"/.test(description)
  );
}

/** A backend service can use only its own project's groups and health checks. */
const ownPath = wire.text.transform(pathInProject);

const wireServing = z
  .object({
    backends: wire.list(z.object({ group: ownPath })),
    healthChecks: wire.list(ownPath),
    portName: wire.text,
    ipAddressSelectionPolicy: wire.text,
  })
  .transform(({ backends, healthChecks, portName, ipAddressSelectionPolicy }) => ({
    ...(backends.length > 0 && { groups: sortedSet(backends.map(({ group }) => group)) }),
    ...(healthChecks.length > 0 && { healthChecks }),
    // Google's default.
    ...(portName && portName !== 'http' ? { portName } : {}),
    ...(/^(IPV6_ONLY|PREFER_IPV6)$/.test(ipAddressSelectionPolicy) && { ipv6: true }),
  }));

const wireBackend = z
  .object({
    name: wire.name,
    region: wire.shortName,
    bucketName: wire.text,
    loadBalancingScheme: wire.text,
    protocol: wire.text,
    securityPolicy: wire.link,
    edgeSecurityPolicy: wire.link,
    description: wire.text,
    iap: wire.block({ enabled: wire.flag }),
    logConfig: wire.block({ enable: wire.flag, sampleRate: wire.withDefault(z.coerce.number(), 1) }),
  })
  .transform(({ bucketName, description, iap, logConfig, ...backend }) => ({
    ...backend,
    type: bucketName ? 'bucket' : 'service',
    ...(iap.enabled && { iap: true }),
    ...(isGkeErrorPage(backend.name, description) && { errorPage: true }),
    // The share of requests that is logged, kept where a policy's verdicts are among them. It is a 32-bit float.
    ...(!bucketName &&
      Boolean(backend.securityPolicy || backend.edgeSecurityPolicy) && {
        logRate: logConfig.enable ? Number(logConfig.sampleRate.toPrecision(6)) : 0,
      }),
  }));

export interface Backend extends z.output<typeof wireBackend>, z.output<typeof wireServing> {
  unmodelled?: Unmodelled;
}

/** Other fields of a backend hold secrets, so of those that the model lacks only these are kept. */
export const attachmentField = /security_?polic|armor/i;

function parseBackend(body: unknown): Backend {
  const backend = wireBackend.parse(body);
  const attachments = Object.entries(body as object).filter(([field]) => attachmentField.test(field));
  return {
    ...backend,
    ...wireServing.parse(body),
    ...unmodelledIn(Object.fromEntries(attachments), backend),
  };
}

export function isGuarded({ securityPolicy, edgeSecurityPolicy, iap }: Backend): boolean {
  return Boolean(securityPolicy || edgeSecurityPolicy || iap);
}

export function needsPolicy(backend: Backend): boolean {
  const { loadBalancingScheme, protocol, errorPage } = backend;
  const isPublic = loadBalancingScheme.startsWith('EXTERNAL') && /^(HTTP|H2C)/.test(protocol);
  return isPublic && !isGuarded(backend) && !errorPage;
}

export function attachmentEffects(what: string, before: string, after: string): Effect[] {
  if (before === after) return [];
  if (!after)
    return toldBy('armor.unprotected-backend', [
      { severity: 'critical', text: `lost its ${what} ${lastSegment(before)}` },
    ]);
  if (!before) return [{ severity: 'low', text: `now guarded by the ${what} ${lastSegment(after)}` }];
  return [{ severity: 'high', text: `${what} ${lastSegment(before)} replaced by ${lastSegment(after)}` }];
}

export function policyEffects(before: Backend, after: Backend): Effect[] {
  return [
    ...attachmentEffects('Cloud Armor policy', before.securityPolicy, after.securityPolicy),
    ...attachmentEffects('edge policy', before.edgeSecurityPolicy, after.edgeSecurityPolicy),
  ];
}

function iapEffects(before: Backend, after: Backend): Effect[] {
  if (!before.iap || after.iap) return when(Boolean(!before.iap && after.iap), 'low', 'now behind IAP');
  const text = 'no longer behind IAP';
  return needsPolicy(after)
    ? [{ severity: 'critical', text, check: 'armor.unprotected-backend' }]
    : [{ severity: 'high', text }];
}

export const logRateAddition = 'backend log rate';

function logEffects({ logRate: before }: Backend, { logRate: after }: Backend): Effect[] {
  if (before === undefined || after === undefined || before === after) return [];
  if (!after)
    return [{ severity: 'low', text: 'no longer logs its requests', check: 'armor.unlogged-backend' }];
  return before
    ? valueEffect('log sample rate', String(before), String(after), 'info')
    : [{ severity: 'low', text: 'now logs its requests' }];
}

export const backendModel: Model<Backend> = {
  parse: parseBackend,
  path: ({ region, type, name }) =>
    `${locationPath(region)}/${type === 'bucket' ? 'backendBuckets' : 'backendServices'}/${name}`,
  references: (backend) => [backend.securityPolicy, backend.edgeSecurityPolicy].filter(Boolean),
  needs: ({ securityPolicy, edgeSecurityPolicy, groups = [], healthChecks = [] }) => [
    ...needing('serves from it', groups),
    ...needing('is probed by it', healthChecks),
    ...needing('is guarded by it', [securityPolicy, edgeSecurityPolicy]),
    ...needing('needs it', [apiPath('compute'), billingPath]),
  ],
  // Controllers add groups, and Google names those of a managed instance group.
  declared: (backend) => ({ ...backend, groups: undefined, healthChecks: undefined, portName: undefined }),
  label: (backend) => `Backend ${backend.type} ${backend.name}`,
  // Buckets are read only while the project has an edge policy.
  created: ({ type }) => when(type !== 'bucket', 'low', 'created'),
  deleted: ({ type }) => when(type !== 'bucket', 'low', 'deleted'),
  updated: (before, after) => [
    ...policyEffects(before, after),
    ...iapEffects(before, after),
    ...logEffects(before, after),
    ...fieldEffects(before.unmodelled, after.unmodelled, 'medium'),
    ...valueEffect('load-balancing scheme', before.loadBalancingScheme, after.loadBalancingScheme, 'medium'),
    ...valueEffect('protocol', before.protocol, after.protocol, 'low'),
  ],
  additions: [
    { without: (backend) => ({ ...backend, unmodelled: undefined, iap: undefined, errorPage: undefined }) },
    { name: logRateAddition, without: (backend) => ({ ...backend, logRate: undefined }) },
    {
      without: (backend) => ({
        ...backend,
        groups: undefined,
        healthChecks: undefined,
        portName: undefined,
        ipv6: undefined,
      }),
    },
  ],
};

/** A backend can use only its own project's policies, whether the link names that by id or by number. */
export function isGuardedBy({ securityPolicy, edgeSecurityPolicy }: Backend, policy: string): boolean {
  return [securityPolicy, edgeSecurityPolicy].map(pathInProject).includes(pathInProject(policy));
}
