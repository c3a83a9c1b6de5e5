import * as z from 'zod';
import { toldBy, valueEffect, when } from '@/lib/core/effects';
import type { Effect } from '@/lib/core/model';
import { addressSet, canonicalRanges } from '@/lib/core/net/addresses';
import * as wire from '@/lib/core/wire';
import { isInternet } from './internet';

/** Who may reach a control plane's public endpoint: `nobody` where it is off, and `anyone` where it has no list. */
export type Admission = 'nobody' | 'anyone' | string[];

export const admissionAddition = 'authorized networks';
export const openingCheck = 'firewall.control-plane-open';

const authorizedNetworks = z
  .object({ enabled: wire.flag, cidrBlocks: wire.list(z.object({ cidrBlock: wire.text })) })
  .nullish();

const wireAccess = z.object({
  masterAuthorizedNetworksConfig: authorizedNetworks,
  privateClusterConfig: wire.block({ enablePrivateEndpoint: wire.flag }),
  controlPlaneEndpointsConfig: wire.block({
    ipEndpointsConfig: wire.block({
      enabled: z.boolean().nullish(),
      enablePublicEndpoint: z.boolean().nullish(),
      authorizedNetworksConfig: authorizedNetworks,
    }),
  }),
});

/** Undefined where the cluster's record does not say. */
export function parseAdmission(body: unknown): Admission | undefined {
  const access = wireAccess.parse(body);
  const endpoints = access.controlPlaneEndpointsConfig.ipEndpointsConfig;
  const isPublic = endpoints.enablePublicEndpoint ?? !access.privateClusterConfig.enablePrivateEndpoint;
  if (!isPublic || endpoints.enabled === false) return 'nobody';
  const list = endpoints.authorizedNetworksConfig ?? access.masterAuthorizedNetworksConfig;
  if (!list) return undefined;
  return list.enabled ? canonicalRanges(list.cidrBlocks.map(({ cidrBlock }) => cidrBlock)) : 'anyone';
}

export function isOpen(admission: Admission | undefined): boolean {
  return admission === 'anyone' || (Array.isArray(admission) && isInternet(addressSet(admission)));
}

export function admissionEffects(before: Admission | undefined, after: Admission | undefined): Effect[] {
  if (!before || !after) return [];
  const opening = when(!isOpen(before) && isOpen(after), 'high', 'control plane opened to 0.0.0.0/0');
  const words = (admission: Admission): string => String(admission) || 'no outside range';
  return opening.length
    ? toldBy(openingCheck, opening)
    : valueEffect('public endpoint admits', words(before), words(after), isOpen(before) ? 'low' : 'medium');
}
