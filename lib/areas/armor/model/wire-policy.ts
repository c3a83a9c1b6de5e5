import * as z from 'zod';
import { canonicalRanges } from '@/lib/core/net/addresses';
import { sortedBy, sortedSet } from '@/lib/util/sets';
import * as wire from '@/lib/core/wire';

/** A text field whose default means the same as leaving it out. */
function unlessDefault(value: string): z.ZodType<string> {
  return wire.text.transform((text) => (text === value ? '' : text));
}

/** These are 32-bit floats, which each source prints with its own rounding error. */
const float = wire.withDefault(z.number(), 0).transform((value) => Number(value.toPrecision(7)));

const ranges = wire
  .list(z.string())
  .transform((list) => (list.includes('*') ? ['*'] : canonicalRanges(list)))
  .transform((list) => (list.includes('0.0.0.0/0') && list.includes('::/0') ? ['*'] : list));

const headerName = wire.text.transform((name) => name.toLowerCase());
const redirect = wire.block({ type: wire.text, target: wire.text });
const threshold = wire.block({ count: wire.integer, intervalSec: wire.integer });
const excludedFields = wire.list(z.object({ op: wire.text, val: wire.text }));

export const wireRule = z.object({
  priority: wire.integer,
  action: wire.name,
  description: wire.text,
  preview: wire.flag,
  /** Only in a Terraform plan: the fields that are unknown until apply. */
  unknown: wire.textSet,
  match: wire.block({
    versionedExpr: unlessDefault('SRC_IPS_V1'),
    config: wire.block({ srcIpRanges: ranges }),
    expr: wire.block({
      expression: wire.text,
      title: wire.text,
      description: wire.text,
      location: wire.text,
    }),
    exprOptions: wire.block({
      recaptchaOptions: wire.block({ actionTokenSiteKeys: wire.textSet, sessionTokenSiteKeys: wire.textSet }),
    }),
  }),
  networkMatch: wire.block({
    srcIpRanges: ranges,
    destIpRanges: ranges,
    ipProtocols: wire.list(z.string().toLowerCase()).transform(sortedSet),
    srcPorts: wire.textSet,
    destPorts: wire.textSet,
    srcRegionCodes: wire.textSet,
    srcAsns: wire.list(z.coerce.string()).transform(sortedSet),
    userDefinedFields: wire
      .list(z.object({ name: wire.text, values: wire.textSet }))
      .transform((fields) => sortedBy(fields, (field) => field.name)),
  }),
  redirectOptions: redirect,
  headerAction: wire.block({
    requestHeadersToAdds: wire.list(z.object({ headerName, headerValue: wire.text })),
  }),
  rateLimitOptions: wire.block({
    rateLimitThreshold: threshold,
    banThreshold: threshold,
    banDurationSec: wire.integer,
    conformAction: wire.text,
    exceedAction: wire.text,
    exceedRedirectOptions: redirect,
    enforceOnKey: unlessDefault('ALL'),
    enforceOnKeyName: wire.text,
    enforceOnKeyConfigs: wire.list(z.object({ enforceOnKeyType: wire.text, enforceOnKeyName: wire.text })),
  }),
  preconfiguredWafConfig: wire.block({
    exclusions: wire.list(
      z.object({
        targetRuleSet: wire.text,
        targetRuleIds: wire.textSet,
        requestHeadersToExclude: excludedFields,
        requestCookiesToExclude: excludedFields,
        requestQueryParamsToExclude: excludedFields,
        requestUrisToExclude: excludedFields,
        requestBodiesToExclude: excludedFields,
      }),
    ),
  }),
});

const thresholdConfig = z.object({
  name: wire.text,
  autoDeployConfidenceThreshold: float,
  autoDeployExpirationSec: wire.integer,
  autoDeployImpactedBaselineThreshold: float,
  autoDeployLoadThreshold: float,
  detectionAbsoluteQps: float,
  detectionLoadThreshold: float,
  detectionRelativeToBaselineQps: float,
  trafficGranularityConfigs: wire.list(
    z.object({ type: wire.text, value: wire.text, enableEachUniqueValue: wire.flag }),
  ),
});

/** The fields of a policy that bear on how requests are treated, apart from its rules. */
export const wireSettings = z.object({
  adaptiveProtectionConfig: wire.block({
    layer7DdosDefenseConfig: wire.block({
      enable: wire.flag,
      ruleVisibility: unlessDefault('STANDARD'),
      thresholdConfigs: wire.list(thresholdConfig),
    }),
  }),
  advancedOptionsConfig: wire.block({
    jsonParsing: unlessDefault('DISABLED'),
    jsonCustomConfig: wire.block({ contentTypes: wire.textSet }),
    logLevel: unlessDefault('NORMAL'),
    requestBodyInspectionSize: wire.text.transform((size) => size.toUpperCase()),
    // The first header that holds an address wins, so order counts.
    userIpRequestHeaders: wire.list(headerName),
  }),
  ddosProtectionConfig: wire.block({
    ddosProtection: wire.text,
    ddosAdaptiveProtection: wire.text,
    ddosImpactedBaselineThreshold: float,
  }),
  recaptchaOptionsConfig: wire.block({ redirectSiteKey: wire.text }),
  userDefinedFields: wire
    .list(
      z.object({
        name: wire.text,
        base: wire.text,
        offset: wire.integer,
        size: wire.integer,
        mask: wire.text,
      }),
    )
    .transform((fields) => sortedBy(fields, (field) => field.name)),
  associations: wire
    .list(
      z.object({
        name: wire.text,
        attachmentId: wire.text,
        excludedFolders: wire.textSet,
        excludedProjects: wire.textSet,
      }),
    )
    .transform((associations) => sortedBy(associations, (association) => association.attachmentId)),
  parent: wire.text,
  shortName: wire.text,
});

export const wirePolicy = wireSettings.extend({
  name: wire.name,
  region: wire.shortName,
  type: wire.text.transform((type) => type || 'CLOUD_ARMOR'),
  description: wire.text,
  labels: wire.labels,
  rules: wire.list(wireRule),
});
