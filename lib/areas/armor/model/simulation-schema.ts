import * as z from 'zod';
import { parseRange } from '@/lib/core/net/addresses';

export const isAddress = (text: string): boolean => !text.includes('/') && parseRange(text) !== undefined;
const part = z.string().max(16_384);

export const requestSchema = z.object({
  ip: part.trim().refine(isAddress, 'must be an IPv4 or IPv6 address'),
  method: part.toUpperCase().default('GET'),
  path: part.startsWith('/', 'must begin with /').default('/'),
  query: part.default(''),
  headers: z
    .array(part.regex(/^[^:\s]+:/, 'must be written as NAME: VALUE'))
    .max(100)
    .default([]),
  region: part
    .toUpperCase()
    .regex(/^[A-Z]{2}$/, 'must be a two-letter country code')
    .optional(),
});
export type ArmorRequest = z.output<typeof requestSchema>;

const ruleOutcome = z.object({
  priority: z.number(),
  action: z.string(),
  outcome: z.string(),
  dependsOn: z.string().optional(),
});
export type RuleOutcome = z.output<typeof ruleOutcome>;

export const simulationSchema = z.object({
  summary: z.string(),
  decidedBy: ruleOutcome.nullable().describe('The deciding rule, if none of dependsOn matches'),
  dependsOn: z.array(ruleOutcome).describe('Earlier rules that only Google can evaluate'),
  previews: z.array(ruleOutcome).describe('Preview rules that would match, or might'),
  notReviewed: z.array(z.string()).describe('The parts of the policy that Plumbline does not understand'),
});
export type Simulation = z.output<typeof simulationSchema>;
