import * as z from 'zod';

const examples = z
  .array(
    z.object({
      at: z.string().nullable(),
      address: z.string(),
      method: z.string(),
      url: z.string(),
      userAgent: z.string(),
    }),
  )
  .describe('A few of the requests. They are personal data, and are never stored');
export type RequestExample = z.output<typeof examples>[number];

const sampleRate = z
  .number()
  .nullable()
  .describe('The share of requests that is logged, or null if it is not known');

const coverageSchema = z.object({
  requests: z.number(),
  period: z.object({ from: z.string(), to: z.string() }).nullable().describe('Of the first and last request'),
  sampleRate: sampleRate.describe('Null if it is not known, or differs between the backends'),
  backends: z.array(z.object({ name: z.string(), requests: z.number(), sampleRate })),
  notes: z.array(z.string()).describe('What the counts assume, and what they leave out'),
});
/** What a set of counts was taken from. */
export type Coverage = z.output<typeof coverageSchema>;

export const replaySchema = coverageSchema.extend({
  policy: z.string(),
  unchanged: z.number(),
  undecided: z.number().describe('What the log does not hold could change their outcome'),
  decidedShare: z.number().nullable(),
  changed: z.array(
    z.object({
      from: z.string().describe('allow, deny(STATUS) or redirect(TYPE)'),
      to: z.string(),
      rule: z.number().describe('The priority that now decides'),
      count: z.number(),
      examples,
    }),
  ),
  undecidedBy: z.array(z.object({ rule: z.number().nullable(), reason: z.string(), count: z.number() })),
  skipped: z.number().describe('Records of other policies, backends and logs'),
});
export type Replay = z.output<typeof replaySchema>;

export const ruleHitsSchema = coverageSchema.extend({
  rules: z.array(
    z.object({
      priority: z.number(),
      since: z.string().nullable().describe('When the rule last changed, if that cuts the sample short'),
      requests: z.number().describe('Of the sample, since then'),
      hits: z.number().nullable().describe('Null where there were none, but some requests go unseen'),
      preview: z
        .object({
          wouldBlock: z.number().describe('Allowed, and would have been denied or redirected'),
          wouldAdmit: z.number().describe('Denied or redirected, and would have been allowed'),
          undecided: z.number().describe('An earlier preview rule was logged in its place'),
          examples,
        })
        .nullable(),
    }),
  ),
});
export type RuleHits = z.output<typeof ruleHitsSchema>;
