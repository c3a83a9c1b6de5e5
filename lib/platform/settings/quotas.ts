import * as z from 'zod';
import type { GoogleApi, QuotaGroup } from '@/lib/core/google';

/** Calls a minute: at most four fifths of Google's default quotas. Compute's are counted for each project that is read. */
export const defaultQuotas: Quotas = {
  cloudresourcemanager: 480,
  'cloudresourcemanager.list': 480,
  serviceusage: 480,
  iam: 4800,
  compute: 24_000,
  container: 2400,
  monitoring: 4800,
  logging: 48,
  'logging.config': 480,
  cloudasset: 80,
  orgpolicy: 480,
  storage: 600,
  pubsub: 600,
  bigquery: 600,
};

/** A group without a limit of its own shares its API's. */
export type Quotas = Record<GoogleApi, number> & Partial<Record<QuotaGroup, number>>;

export const quotas = z.string().transform((text, context): Quotas | null => {
  if (text === 'off') return null;
  const given: Partial<Quotas> = {};
  for (const entry of text.split(',').filter((part) => part.trim())) {
    const [, api = '', calls] = /^\s*([\w.]+)\s*=\s*([1-9]\d{0,8})\s*$/.exec(entry) ?? [];
    if (Object.hasOwn(defaultQuotas, api)) given[api as keyof Quotas] = Number(calls);
    else
      context.addIssue(
        `has "${entry}"; write off, or API=CALLS with one of ${Object.keys(defaultQuotas).join(', ')}`,
      );
  }
  // A limit that is set for an API holds for all of its calls, unless a group is given its own.
  const defaults = Object.entries(defaultQuotas).filter(
    ([name]) => !Object.hasOwn(given, name.replace(/\..*/, '')),
  );
  // Reading entries has a tenth of the quota of listing sinks, so a limit that suits the first would stall the second.
  const listings = Math.max(defaultQuotas['logging.config'] ?? 0, given.logging ?? 0);
  return { ...Object.fromEntries(defaults), 'logging.config': listings, ...given } as Quotas;
});
