import * as z from 'zod';
import { endpoint } from '@/lib/core/endpoint';
import { gateModes } from '@/lib/core/gate';
import { logTypes } from '@/lib/core/log-types';
import { selector } from './admin';
import { words } from './config-fields';
import { mostChecks, override, ownCheck } from './own-checks';
import { at, instant, pageOf, paging, project, severity, text } from './fields';
import { fields as webhookFields, format, headersOf } from './webhooks';

/** Only such variables can be named, so that a configuration cannot send the server's other secrets anywhere. */
export const hookPrefix = 'PLUMBLINE_HOOK_';
export const mostEntries = 1000;

const list = <Item extends z.ZodType>(item: Item): z.ZodOptional<z.ZodArray<Item>> =>
  z.array(item).max(mostEntries).optional();
const service = text.regex(/^[a-z0-9-]+(\.[a-z0-9-]+)+$/, 'must be a service such as storage.googleapis.com');
const variable = text.regex(
  new RegExp(`^${hookPrefix}[A-Z0-9_]+$`),
  `must name an environment variable that begins with ${hookPrefix}`,
);

const serviceSelector = {
  ...selector,
  services: z.array(service).min(1).optional().describe('Only these services'),
};

const auditRule = z.strictObject({ ...serviceSelector, logTypes: z.array(z.enum(logTypes)) });
const retentionRule = z.strictObject({ ...serviceSelector, days: z.int().min(1).max(3650) });
const member = text.regex(
  /^([a-zA-Z]+:\S+|allUsers|allAuthenticatedUsers)$/,
  'must be a member such as serviceAccount:NAME@PROJECT.iam.gserviceaccount.com',
);
const exemption = z.strictObject({ ...serviceSelector, member, reason: words });
const approvedGrant = z.strictObject({
  ...selector,
  member,
  role: text.regex(
    /^((projects|organizations)\/[^/\s]+\/)?roles\/[\w.]+$/,
    'must be a role such as roles/viewer',
  ),
  resource: words
    .optional()
    .describe("Only on this: a bucket's or other resource's own name, or a name such as folders/42"),
  reason: words,
});

const team = z
  .strictObject({
    ...selector,
    role: z.enum(['viewer', 'maintainer']).optional().describe('A viewer unless given'),
    people: list(z.email('must be an e-mail address')),
    groups: list(words).describe("As the identity provider's groups claim names them"),
  })
  .refine(({ label, folder, project }) => label ?? folder ?? project, 'must have a label, folder or project')
  .refine(({ people = [], groups = [] }) => people.length + groups.length, 'must have people or groups');

export const configSchema = z.strictObject({
  $schema: text.optional(),
  ownerLabel: text
    .regex(/^[^\s=:]+$/, "must be a label's key")
    .optional()
    .describe('The project label that names its owner'),
  automation: list(text.regex(/^\S+$/, 'must be a principal')).describe(
    "Principals whose writes are the pipeline's. * matches any text",
  ),
  audit: list(auditRule).describe('A project needs the log types of all the entries that match it'),
  retention: list(retentionRule).describe(
    'How long Data Access logs must be kept. The longest that matches counts',
  ),
  exemptions: list(exemption).describe('Approved exemptions from audit logs'),
  trustedDomains: list(
    text.regex(/^[a-z0-9-]+(\.[a-z0-9-]+)+$/i, 'must be a domain such as example.com'),
  ).describe(
    "Their members, and those of their subdomains, are no outsiders. The organization's own is always trusted",
  ),
  approvedGrants: list(approvedGrant).describe('Grants that open no finding'),
  gate: list(z.strictObject({ ...selector, mode: z.enum(gateModes) })).describe(
    'Whether a harmful plan is blocked or only warned of. The narrowest entry wins, and the default is block',
  ),
  teams: list(team).describe('Who may sign in, and then see only some projects'),
  checks: z.array(ownCheck).max(mostChecks).optional().describe("The organization's own checks"),
  overrides: list(override).describe(
    "Another severity for a check's findings, or off. The last that matches counts",
  ),
  mutes: list(
    z.strictObject({
      ...selector,
      check: words,
      service: service.optional(),
      resource: words.optional(),
      reason: words,
      expiresAt: z.union(
        [z.iso.date(), z.iso.datetime({ offset: true })],
        'must be a date such as 2027-03-31, or an RFC 3339 instant',
      ),
    }),
  ),
  webhooks: list(
    z.strictObject({
      name: words.max(100),
      urlFromEnv: variable.describe('The variable that holds its URL'),
      secretFromEnv: variable.optional().describe('The variable that holds its signing secret, whsec_…'),
      tokenFromEnv: variable
        .optional()
        .describe("The variable that holds Splunk's token, or PagerDuty's integration key"),
      headersFromEnv: headersOf(variable)
        .optional()
        .describe('For each custom header, the variable that holds its value'),
      format: format.optional(),
      complete: webhookFields.complete.optional(),
      severity: webhookFields.severity.optional(),
      areas: z.array(text).optional().describe('Left out for every area'),
      folder: selector.folder,
      label: selector.label,
      unreviewed: webhookFields.unreviewed.optional(),
      reports: webhookFields.reports.optional(),
    }),
  ),
});
export type Config = z.output<typeof configSchema>;

/** The keys whose entries pick projects. */
export const selectingKeys = [
  'audit',
  'retention',
  'exemptions',
  'approvedGrants',
  'checks',
  'overrides',
  'gate',
  'teams',
  'mutes',
  'webhooks',
] as const;

export function configJsonSchema(): Record<string, unknown> {
  return {
    ...z.toJSONSchema(configSchema, { io: 'input', target: 'draft-7' }),
    title: 'Plumbline configuration',
  };
}

const affected = z.array(
  z.object({
    id: z.string(),
    check: z.string(),
    severity,
    project: z.string().nullable(),
    resource: z.string(),
    title: z.string(),
  }),
);

const outcomeSchema = z.object({
  changed: z.boolean(),
  version: z.number().nullable().describe('The version in force, which a dry run leaves as it is'),
  warnings: z.array(z.string()),
  opens: affected.describe(`Worst first, and at most ${mostEntries}`),
  openCount: z.number(),
  closes: affected.describe('Those no longer required, or muted'),
  closeCount: z.number(),
  removedWebhooks: z.array(
    z.object({
      name: z.string(),
      destination: z.string(),
      queued: z.number().describe('How many unsent messages go with it'),
    }),
  ),
  endedMutes: z.array(z.object({ scope: z.string(), reason: z.string() })),
});
export type ConfigOutcome = z.output<typeof outcomeSchema>;

export const getConfig = endpoint({
  method: 'GET',
  path: '/config',
  summary: "The organization's configuration, as it was applied",
  input: z.object({ at }),
  output: configSchema,
});

export const putConfig = endpoint({
  method: 'PUT',
  path: '/config',
  summary: 'Replace the configuration, whole or not at all. The body is JSON or YAML',
  input: z.object({ dryRun: z.enum(['true', 'false']).optional().describe('Only say what would happen') }),
  upload: true,
  output: outcomeSchema,
});

export const getConfigSchema = endpoint({
  method: 'GET',
  path: '/config/schema',
  summary: 'The JSON Schema of the configuration',
  input: z.object({}),
  output: z.record(z.string(), z.unknown()),
});

export const listConfigVersions = endpoint({
  method: 'GET',
  path: '/config/versions',
  summary: 'Each version of the configuration, newest first',
  input: z.object(paging),
  output: pageOf(
    z.object({ version: z.number(), appliedBy: z.string(), appliedAt: instant, body: configSchema }),
  ),
});

const matches = { projects: z.number().describe('How many polled projects it applies to') };

export const getRules = endpoint({
  method: 'GET',
  path: '/rules',
  summary: 'The rules in force: all, or those that apply to one project',
  input: z.object({ project: project.optional(), at }),
  output: z.object({
    auditFromSetting: z
      .boolean()
      .describe('The configuration has no audit key, so PLUMBLINE_REQUIRED_LOG_TYPES holds'),
    audit: z.array(auditRule.extend(matches)),
    retention: z.array(retentionRule.extend(matches)),
    exemptions: z.array(exemption.extend(matches)),
    checks: z.array(ownCheck.extend(matches)),
    overrides: z.array(override.extend(matches)),
  }),
});
