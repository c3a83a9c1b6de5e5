import * as z from 'zod';
import { endpoint } from '@/lib/core/endpoint';
import { area, instant, pageOf, paging, registered, severity, text } from './fields';

const webhookFormats = ['standard', 'slack', 'google-chat', 'splunk', 'pagerduty'] as const;
export const format = z.enum(webhookFormats);
export type WebhookFormat = z.output<typeof format>;

/** The signature's, and those that say where a request goes and where it ends. */
const ownHeaders =
  /^(webhook-.*|content-.*|proxy-.*|host|user-agent|transfer-encoding|connection|keep-alive|upgrade|expect|te|trailer)$/i;
const mostHeaders = 20;

function headerFault(names: string[]): string | undefined {
  if (names.length > mostHeaders) return `must be at most ${mostHeaders}`;
  const [odd, own] = [
    names.find((name) => !/^[a-z0-9][\w.-]{0,99}$/i.test(name)),
    names.find((name) => ownHeaders.test(name)),
  ];
  // What is not a name may be a value in the wrong place, so it is not repeated.
  if (odd !== undefined) return 'each name must be up to 100 letters, digits and dashes, such as X-Api-Key';
  if (own) return `${own} is set by Plumbline itself`;
  return new Set(names.map((name) => name.toLowerCase())).size < names.length
    ? 'must not hold a name twice'
    : undefined;
}

export function headersOf(value: z.ZodString): z.ZodRecord<z.ZodString, z.ZodString> {
  return z.record(z.string(), value).superRefine((headers, context) => {
    const message = headerFault(Object.keys(headers));
    if (message) context.addIssue({ code: 'custom', message });
  });
}

const options = {
  token: z
    .string()
    .trim()
    .regex(/^[!-~]{1,2000}$/, 'must be the token alone, with no space in it')
    .optional()
    .describe("Splunk's token, or PagerDuty's integration key. Stored encrypted, and never shown"),
  headers: headersOf(
    z.string().regex(/^[\t -~]{0,4000}$/, 'must be one line of up to 4,000 ASCII characters'),
  )
    .optional()
    .describe('Sent with each message. Stored encrypted, and never shown'),
};
export type WebhookOptions = z.output<z.ZodObject<typeof options>>;

export const fields = {
  name: text.max(100),
  severity: severity.describe('Send this severity or worse'),
  areas: z.array(registered('areas')).describe('Empty for every area'),
  folder: text.nullable().describe('Only projects under this, and what they inherit'),
  label: text.nullable().describe('Only projects with this KEY=VALUE or KEY'),
  unreviewed: z.boolean().describe('Leave out the changes that a recorded review foretold and let through'),
  reports: z.boolean().describe('Also send a summary of the weekly report'),
  complete: z.boolean().describe('Send as many messages as it takes to leave nothing out'),
  enabled: z.boolean().describe('An answer of 410 switches it off'),
};
export type WebhookFields = z.output<z.ZodObject<typeof fields>>;

const deliverySchema = z.object({
  id: z.string().describe('The webhook-id header'),
  headline: z.string(),
  state: z.enum(['pending', 'delivered', 'failed']),
  attempts: z.number(),
  outcome: z.string().nullable().describe('Of the last try'),
  tries: z
    .array(z.object({ at: instant, outcome: z.string() }))
    .describe('Oldest first, with those before a replay'),
  createdAt: instant,
  triedAt: instant.nullable(),
  nextAt: instant.nullable(),
});
export type Delivery = z.output<typeof deliverySchema>;

const warnings = z.array(z.string()).describe('Such as that its label matches no project');

const webhookSchema = z.object({
  id: z.string(),
  ...fields,
  areas: z.array(area).describe('Empty for every area'),
  format,
  destination: z.string().describe('The origin of its URL. The rest is never shown'),
  headerCount: z.number(),
  locked: z.boolean().describe('Saved under another PLUMBLINE_SECRET_KEY, so this server cannot send it'),
  configured: z.boolean().describe('It comes from the configuration, and is changed only there'),
  lastDelivery: deliverySchema.nullable(),
  warnings,
});
export type Webhook = z.output<typeof webhookSchema>;

const ignored = z.unknown().describe('Ignored, so that a listed webhook can be sent back');
const id = z.object({ id: text });
const secret = z.string().describe('Shown this once');

export const listWebhooks = endpoint({
  method: 'GET',
  path: '/webhooks',
  summary: 'Webhooks, by name',
  input: z.object(paging),
  output: pageOf(webhookSchema),
});

export const postWebhook = endpoint({
  method: 'POST',
  path: '/webhooks',
  summary: 'Add a webhook',
  input: z.strictObject({
    url: z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }).max(2000),
    format: format.default('standard'),
    name: fields.name.default(''),
    severity: fields.severity.default('info'),
    areas: fields.areas.default([]),
    folder: fields.folder.default(null),
    label: fields.label.default(null),
    unreviewed: fields.unreviewed.default(false),
    reports: fields.reports.default(false),
    complete: fields.complete.default(false),
    enabled: fields.enabled.default(true),
    ...options,
  }),
  output: z.object({ id: z.string(), secret, warnings }),
  status: 201,
});

export const patchWebhook = endpoint({
  method: 'PATCH',
  path: '/webhooks/{id}',
  summary: "Alter a webhook's name, filters, token or headers, or switch it on or off",
  input: z
    .strictObject({
      ...fields,
      ...options,
      format: ignored,
      headerCount: ignored,
      destination: ignored,
      locked: ignored,
      configured: ignored,
      lastDelivery: ignored,
      warnings: ignored,
    })
    .partial()
    .extend(id.shape),
  output: z.object({ warnings }),
});

export const removeWebhook = endpoint({
  method: 'DELETE',
  path: '/webhooks/{id}',
  summary: 'Remove a webhook and its delivery log',
  input: id,
  output: z.object({}),
});

export const testWebhook = endpoint({
  method: 'POST',
  path: '/webhooks/{id}/test',
  summary: 'Queue a test message',
  input: id,
  output: id,
  status: 202,
});

export const rotateWebhookSecret = endpoint({
  method: 'POST',
  path: '/webhooks/{id}/secret',
  summary: 'Make a new secret. Messages are signed with both for a day',
  input: id,
  output: z.object({ secret }),
});

export const listDeliveries = endpoint({
  method: 'GET',
  path: '/webhooks/{id}/deliveries',
  summary: "A webhook's messages, newest first",
  input: id.extend(paging),
  output: pageOf(deliverySchema.extend({ body: z.string() })),
});

export const replay = endpoint({
  method: 'POST',
  path: '/deliveries/{id}/replay',
  summary: 'Send a message again, under the same webhook-id',
  input: id,
  output: id,
  status: 202,
});
